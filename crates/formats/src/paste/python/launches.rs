//! How Numba, Triton, CuPy and PyCUDA write a launch.

use blockwave_sim::scenario::Dim;

use super::Script;
use super::lines::{Tokens, bracketed, is_name, parts};
use super::values::{Value, keyword};
use crate::paste::{Details, PastedKernel, Tool, text};

const WARP: u64 = 32;
const TRITON_WARPS: u64 = 4;

impl<'a> Script<'a> {
    pub(super) fn launches(&mut self, tokens: Tokens<'a>) {
        for at in (0..tokens.len()).filter(|&at| is_name(tokens[at]) && tokens[0] != "def") {
            let (name, rest) = (tokens[at], &tokens[at + 1..]);
            // A link in Markdown has a space before its bracket.
            let touches = rest
                .first()
                .is_some_and(|next| name.as_bytes().as_ptr_range().end == next.as_ptr());
            let Some((inner, after)) = touches.then(|| bracketed(rest)).flatten() else {
                continue;
            };
            let (inner, arguments) = (
                parts(inner, ","),
                bracketed(after).filter(|_| after[0] == "("),
            );
            match (rest[0], &inner[..], arguments) {
                ("[", [grid], Some((arguments, _))) if self.mentions.triton => {
                    self.triton(name, grid, parts(arguments, ","))
                }
                ("[", [grid, block, options @ ..], Some(_)) => {
                    self.numba(name, [grid, block], options)
                }
                ("(", arguments, _) if self.mentions.cupy => self.raw(name, arguments),
                _ => {}
            }
        }
    }

    fn numba(&mut self, name: &str, [grid, block]: [Tokens<'a>; 2], options: &[Tokens<'a>]) {
        let stream = options.first().filter(|it| self.whole(it) != Ok(0));
        let is_indexed = stream.is_some_and(|it| it.contains(&"["));
        let stream = (!is_indexed).then(|| self.streams.number(stream.map(|it| it.concat())));
        let bytes = options.get(1).map_or(Ok(0), |it| self.whole(it));
        self.add(
            "Numba",
            Some(name),
            [grid, block].map(|it| self.shape(it)),
            Some(bytes),
            stream,
        );
    }

    fn triton(&mut self, name: &str, grid: Tokens<'a>, arguments: Vec<Tokens<'a>>) {
        let warps = match keyword(&arguments, "num_warps") {
            Some(warps) => self.whole(warps).map(u64::from),
            None if self.mentions.autotuning || arguments.iter().any(|it| it[0] == "**") => {
                Err("num_warps".to_owned())
            }
            None => Ok(TRITON_WARPS),
        };
        let blocks = match self.scope.value(grid) {
            Some(Value::Lambda(parameter, body)) => {
                self.scope.meta = Some((parameter, arguments));
                self.shape(body)
            }
            Some(Value::Tuple(_)) => self.shape(grid),
            None if grid.concat().contains("grid") || name.contains("kernel") => self.shape(grid),
            _ => return,
        };
        self.scope.meta = None;
        self.add(
            "Triton",
            Some(name),
            [blocks, warps.map(|it| Dim::from(it * WARP))],
            None,
            self.current_stream(),
        );
    }

    fn raw(&mut self, name: &str, arguments: &[Tokens<'a>]) {
        let argument =
            |name, position: usize| keyword(arguments, name).or(arguments.get(position).copied());
        let (Some(grid), Some(block)) = (argument("grid", 0), argument("block", 1)) else {
            return;
        };
        let is_tuple = |it| matches!(self.scope.value(it), Some(Value::Tuple(_)));
        let name = match self.scope.variables.get(name) {
            Some(&Value::Kernel(own)) => own.or(Some(name)),
            _ if is_tuple(grid)
                && is_tuple(block)
                && arguments.get(2).is_some_and(|it| it[0] == "(") =>
            {
                Some(name)
            }
            _ => return,
        };
        let bytes = keyword(arguments, "shared_mem")
            .or(keyword(arguments, "shared"))
            .map_or(Ok(0), |it| self.whole(it));
        self.add(
            "CuPy or PyCUDA",
            name,
            [grid, block].map(|it| self.shape(it)),
            Some(bytes),
            self.current_stream(),
        );
    }

    fn current_stream(&self) -> Option<u32> {
        (!self.mentions.streams).then_some(0)
    }

    fn whole(&self, tokens: Tokens<'a>) -> Result<u32, String> {
        let number = self.scope.value(tokens).and_then(|it| it.number());
        number
            .filter(|it| *it >= 0.0)
            .and_then(text::to_whole)
            .ok_or_else(|| tokens.concat())
    }

    fn shape(&self, tokens: Tokens<'a>) -> Result<Dim, String> {
        let whole =
            |axis: Option<f64>| text::to_whole(axis.filter(|it| *it >= 0.0)?).map(u64::from);
        let axes = self.scope.value(tokens).and_then(|it| {
            it.axes()?
                .into_iter()
                .map(whole)
                .collect::<Option<Vec<_>>>()
        });
        axes.and_then(|it| Dim::from_axes(&it))
            .ok_or_else(|| tokens.concat())
    }

    fn add(
        &mut self,
        source: &'static str,
        name: Option<&str>,
        [grid, block]: [Result<Dim, String>; 2],
        bytes: Option<Result<u32, String>>,
        stream: Option<u32>,
    ) {
        let kernel = PastedKernel {
            blocks: self.reading.certain("grid", grid),
            threads: self.reading.certain("block size", block),
            dynamic_shared_bytes: bytes
                .and_then(|it| self.reading.certain("dynamic shared memory", it)),
            ..PastedKernel::new(Tool::LaunchCode, name)
        };
        if self.loops > 0 {
            self.reading.note_loop(name);
        }
        self.reading.add_kernel(
            kernel,
            Details {
                stream,
                ..Details::of(source)
            },
        );
    }
}
