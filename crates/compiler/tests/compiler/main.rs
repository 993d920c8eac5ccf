//! What the compiler refuses, and how. What compiled programs do is tested with the runtime.

mod errors;
mod fuzz;
mod limits;
mod starter;

use blockwave_compiler::{CompileError, Options, STACK_BYTES, SourceFile};
use blockwave_program::Program;

const OPTIONS: Options = Options {
    architecture: 900,
    find_header: &|_, name| (name == "itself.h").then(|| file(name, "#include \"itself.h\"\n")),
};

fn file(name: &str, text: &str) -> SourceFile {
    SourceFile {
        name: name.to_owned(),
        text: text.to_owned(),
    }
}

fn compile(text: &str) -> Result<Program, CompileError> {
    let main = file("main.cu", text);
    // Unoptimised code has much larger frames.
    let thread = std::thread::Builder::new().stack_size(8 * STACK_BYTES);
    let running = thread.spawn(move || blockwave_compiler::compile(&main, &OPTIONS));
    running
        .expect("a thread can be started")
        .join()
        .expect("the compiler doesn't panic")
}
