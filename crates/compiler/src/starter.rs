//! Writes a small `main` for source that has only a kernel.

use std::fmt::Write;

use crate::front::Front;
use crate::tree::{Function, Parameter};
use crate::types::Number;
use crate::{Options, SourceFile};

/// For source with a kernel and no `main`: the text of a small `main` to add after it. It launches
/// the last kernel on arrays of small numbers, and prints the start of what the kernel may change.
pub fn starter_main(main: &SourceFile, options: &Options) -> Option<String> {
    let front = crate::read(main, options, false)
        .ok()
        .filter(|front| front.main().is_none())?;
    let kernel = front
        .functions
        .iter()
        .rfind(|it| it.marks.is_kernel && !it.at.is_library && it.instance_of.is_none())?;
    let mentions = |text: &str| main.text.contains(text);
    let is_flat = !mentions("Idx.y");
    let mut text = String::from(
        "\n// Blockwave wrote this main to try the kernel. Change the sizes and the values as you like.\nint main() {\n",
    );
    text += match is_flat {
        true => {
            "  const int size = 1024, elements = size;\n  const int threads = 256, blocks = (size + threads - 1) / threads;\n"
        }
        false => {
            "  const int size = 64, elements = size * size;\n  const dim3 threads(16, 16), blocks((size + 15) / 16, (size + 15) / 16);\n"
        }
    };
    let names = names(&front, kernel);
    for (parameter, name) in kernel.parameters.iter().zip(&names) {
        text += &declaration(&front, parameter, name);
    }
    let shared = if mentions("extern __shared__") {
        ", 256 * sizeof(double)"
    } else {
        ""
    };
    let (name, arguments) = (front.spelling(kernel.name), names.join(", "));
    writeln!(text, "  {name}<<<blocks, threads{shared}>>>({arguments});").ok()?;
    text += "  cudaError_t launched = cudaGetLastError(), ran = cudaDeviceSynchronize();\n";
    text += "  printf(\"%s\\n\", cudaGetErrorString(launched != cudaSuccess ? launched : ran));\n";
    for (parameter, name) in kernel.parameters.iter().zip(&names) {
        if front
            .types
            .pointee(parameter.ty)
            .is_some_and(|it| !it.is_const && front.types.number(it).is_some())
        {
            writeln!(text, "  for (int i = 0; i < 4; i++) printf(\"{name}[%d] = %g\\n\", i, (double){name}[i]);").ok()?;
        }
    }
    Some(text + "}\n")
}

/// The parameters' own, unless `main` needs them.
fn names(front: &Front, kernel: &Function) -> Vec<String> {
    let each =
        kernel
            .parameters
            .iter()
            .enumerate()
            .map(|(position, it)| match front.spelling(it.name) {
                "" | "size" | "elements" | "threads" | "blocks" | "i" | "launched" | "ran" => {
                    format!("argument{}", position + 1)
                }
                _ if it.name == kernel.name => format!("argument{}", position + 1),
                name => name.to_owned(),
            });
    each.collect()
}

fn declaration(front: &Front, parameter: &Parameter, name: &str) -> String {
    let types = &front.types;
    let Some(element) = types.pointee(parameter.ty) else {
        let value = match types.number(parameter.ty) {
            Some(Number::Float | Number::Double) => " = 2",
            Some(number) if number >= Number::Short && parameter.ty.is(number.ty()) => " = size",
            _ => "{}",
        };
        return format!(
            "  {} {name}{value};\n",
            front.show(parameter.ty.unqualified())
        );
    };
    let shown = if types.bytes(element).is_some() {
        front.show(element.unqualified())
    } else {
        "char".to_owned()
    };
    let fill = match types.number(element) {
        Some(number) if element.is(number.ty()) => {
            format!("for (int i = 0; i < elements; i++) {name}[i] = i % 10;")
        }
        _ => format!("memset({name}, 0, elements * sizeof({shown}));"),
    };
    format!(
        "  {shown} *{name};\n  cudaMallocManaged(&{name}, elements * sizeof({shown}));\n  {fill}\n"
    )
}
