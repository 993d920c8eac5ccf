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
                ("(", [[own]], Some((arguments, _))) if name == "get_function" => self.raw(
                    name,
                    Some(own.trim_matches(['"', '\''])),
                    &parts(arguments, ","),
                ),
                ("(", arguments, _) if self.mentions.cupy => self.raw(name, None, arguments),
                _ => {}
            }
        }
    }

    fn numba(&mut self, name: &str, [grid, block]: [Tokens<'a>; 2], options: &[Tokens<'a>]) {
        // Then it is an index.
        if [grid, block]
            .iter()
            .any(|it| self.whole(it) == Ok(0) && it.len() == 1)
        {
            return;
        }
        let stream = options.first().map_or(Some(0), |it| self.stream(it));
        let bytes = options.get(1).map_or(Ok(0), |it| self.whole(it));
        self.add(
            Some(name),
            [grid, block].map(|it| self.shape(it)),
            Some(bytes),
            Details {
                stream,
                ..Details::of("Numba")
            },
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
        let cluster = keyword(&arguments, "num_ctas").and_then(|it| self.whole(it).ok());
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
            Some(name),
            [blocks, warps.map(|it| Dim::from(it * WARP))],
            None,
            Details {
                stream: self.current_stream(),
                cluster,
                ..Details::of("Triton")
            },
        );
    }

    /// CuPy has the sizes first, and PyCUDA has them last, by name.
    fn raw(&mut self, name: &'a str, own: Option<&'a str>, arguments: &[Tokens<'a>]) {
        let is_tuple = |it: &Tokens<'a>| matches!(self.scope.value(it), Some(Value::Tuple(_)));
        let is_prepared = name.starts_with("prepared_");
        let (is_kernel, own) = match self.scope.variables.get(name) {
            Some(&Value::Kernel(own)) => (true, own.or(Some(name))),
            _ => (
                is_prepared || own.is_some(),
                own.or(Some(name).filter(|_| !is_prepared)),
            ),
        };
        let (grid, block) = match (
            keyword(arguments, "grid"),
            keyword(arguments, "block"),
            arguments,
        ) {
            (Some(grid), Some(block), _) => (grid, block),
            (None, Some(block), [grid, ..]) if is_kernel && is_tuple(grid) => (*grid, block),
            (None, Some(block), _) if is_kernel => (&["1"][..], block),
            (None, None, [grid, block, rest @ ..])
                if is_kernel
                    || is_tuple(grid)
                        && is_tuple(block)
                        && rest.first().is_some_and(|it| it[0] == "(") =>
            {
                (*grid, *block)
            }
            _ => return,
        };
        let bytes = ["shared_mem", "shared", "shared_size"]
            .into_iter()
            .find_map(|it| keyword(arguments, it));
        let given = keyword(arguments, "stream").or(arguments
            .get(2)
            .copied()
            .filter(|_| name.contains("_async_")));
        let stream = given.map_or(self.current_stream(), |it| self.stream(it));
        self.add(
            own,
            [grid, block].map(|it| self.shape(it)),
            Some(bytes.map_or(Ok(0), |it| self.whole(it))),
            Details {
                stream,
                ..Details::of("CuPy or PyCUDA")
            },
        );
    }

    fn current_stream(&self) -> Option<u32> {
        (!self.mentions.streams).then_some(0)
    }

    /// It is known only by a name that is given a value at most once.
    fn stream(&mut self, tokens: Tokens<'a>) -> Option<u32> {
        match tokens {
            ["0" | "None"] | [.., "default_stream" | "legacy_default_stream", "(", ")"] => Some(0),
            [name] if self.assignments.get(name) <= Some(&1) => {
                Some(self.streams.number(Some((*name).to_owned())))
            }
            _ => None,
        }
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
        name: Option<&str>,
        [grid, block]: [Result<Dim, String>; 2],
        bytes: Option<Result<u32, String>>,
        details: Details,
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
        self.reading.add_kernel(kernel, details);
    }
}
