//! Launches in CUDA source, which the compiler's front end finds and works out.

use blockwave_compiler::{WrittenLaunch, survey};
use blockwave_sim::scenario::Dim;
use blockwave_sim::text::{bytes, count};

use super::reading::Streams;
use super::{Details, PastedKernel, Reading, Tool};

const SHARED_BYTES_WITHOUT_OPT_IN: u32 = 48 << 10;

pub(super) fn read(source: &str, reading: &mut Reading) {
    let has_chevrons = source
        .split("<<")
        .skip(1)
        .any(|rest| rest.trim_start().starts_with('<'));
    if !has_chevrons && !source.contains("cudaLaunch") {
        return;
    }
    let found = survey(&without_quoting(source));
    let (has_opt_in, mut streams) = (
        source.contains("MaxDynamicSharedMemorySize"),
        Streams::default(),
    );
    if found.has_arguments && !found.launches.is_empty() {
        reading.note("These are the sizes when the program is run without arguments. Arguments may change them.");
    }
    if source
        .lines()
        .any(|line| line.contains("nvcc ") && line.contains(" -D"))
    {
        reading.note("The -D options of nvcc were not applied. If they set a size, write them as #define lines above the code.");
    }
    for launch in found.launches {
        add(launch, has_opt_in, &mut streams, reading);
    }
    for line in found.unread_lines {
        reading.note(format!(
            "The launch or the #if on line {} was passed over. It is switched off, or it can't be read.",
            count(line)
        ));
    }
    if found.is_cut {
        reading.note("The code is too long or too deeply nested, so launches may be missing. Paste only the part that you need.");
    }
}

fn add(launch: WrittenLaunch, has_opt_in: bool, streams: &mut Streams, reading: &mut Reading) {
    let shape = |[x, y, z]: [u64; 3]| Dim { x, y, z };
    let shared_bytes =
        (launch.shared_bytes).and_then(|it| u32::try_from(it).map_err(|_| it.to_string()));
    let kernel = PastedKernel {
        blocks: reading.certain("grid", launch.grid).map(shape),
        threads: reading.certain("block size", launch.block).map(shape),
        dynamic_shared_bytes: reading.certain("dynamic shared memory", shared_bytes),
        ..PastedKernel::new(Tool::LaunchCode, launch.name.as_deref())
    };
    let name = launch.name.as_deref().unwrap_or("The kernel");
    if let Some(asked) = kernel
        .dynamic_shared_bytes
        .filter(|&it| it > SHARED_BYTES_WITHOUT_OPT_IN && !has_opt_in)
    {
        reading.note(format!(
            "{name} asks for {} of shared memory. Above 48 KiB a launch fails unless the program opts in with \
             cudaFuncSetAttribute, and this text doesn't.",
            bytes(asked)
        ));
    }
    if launch.is_in_loop {
        reading.note_loop(launch.name.as_deref());
    }
    let details = Details {
        stream: launch.stream.ok().map(|name| streams.number(name)),
        cluster: launch.cluster.and_then(|blocks| blocks.try_into().ok()),
        ..Details::of(Tool::LaunchCode.label())
    };
    reading.add_kernel(kernel, details);
}

/// Drops the `>` of quoted mail, but not a launch's own `>>>` at the start of a line.
fn without_quoting(source: &str) -> String {
    let bare_lines = source.lines().map(|line| {
        let bare = line.trim_start_matches(['>', ' ']);
        let prefix = &line[..line.len() - bare.len()];
        match prefix.rfind(">>>") {
            Some(at) if bare.starts_with('(') => &line[at..],
            _ => bare,
        }
    });
    bare_lines.flat_map(|line| [line, "\n"]).collect()
}
