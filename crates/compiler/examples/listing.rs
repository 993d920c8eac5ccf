//! Compiles files and says what stops each. With `--code`, it lists the instructions too.

use std::path::Path;

use blockwave_compiler::{Options, SourceFile, compile};

fn read(path: &Path) -> Option<SourceFile> {
    let text = String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned();
    Some(SourceFile {
        name: path.display().to_string(),
        text,
    })
}

fn list(paths: &[String], shows_code: bool) {
    let find_header = |from: &str, name: &str| {
        let folder = Path::new(from).parent()?;
        read(&folder.join(name)).or_else(|| read(&folder.join(Path::new(name).file_name()?)))
    };
    for main in paths.iter().filter_map(|path| read(Path::new(path))) {
        match compile(
            &main,
            &Options {
                architecture: 900,
                find_header: &find_header,
            },
        ) {
            Err(error) => println!("{error}\n    {}", error.source_line.trim()),
            Ok(program) => {
                for function in program.functions.iter().filter(|_| shows_code) {
                    println!(
                        "{}: {} registers, the last {:x?}",
                        function.name, function.registers, function.constants
                    );
                    for position in function.entry as usize..function.end as usize {
                        let line = program.sites[program.site_of[position] as usize].line;
                        println!("{position:6} line {line:<4} {:?}", program.code[position]);
                    }
                }
            }
        }
    }
}

fn main() -> std::io::Result<()> {
    let (flags, paths): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|it| it == "--code");
    let thread = std::thread::Builder::new().stack_size(16 * blockwave_compiler::STACK_BYTES);
    let _ = thread
        .spawn(move || list(&paths, !flags.is_empty()))?
        .join();
    Ok(())
}
