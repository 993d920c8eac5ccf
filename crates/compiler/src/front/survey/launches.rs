//! Reads one launch.

use std::ops::Range;

use super::values::Known;
use super::{Surveyor, WrittenLaunch};
use crate::front::scopes::Entity;
use crate::token::Token;
use crate::types::Type;

/// In tokens: what stands between `<<<` and `>>>`, and a kernel's name with its template arguments.
const LONGEST: usize = 400;

impl Surveyor<'_> {
    /// `rest` starts with its `<<<` or with the name of the call, and ends with the statement.
    pub(super) fn launch(&mut self, rest: Range<usize>) {
        let at = rest.start;
        let is_call = self.fixed(at) != "<<";
        let is_closer = |&it: &usize| {
            (it..it + 4)
                .map(|it| self.fixed(it) == ">")
                .eq([true, true, true, false])
        };
        let end = match is_call {
            true => Some(self.outline.after(at + 1) - 1),
            false => self
                .outline
                .outermost(at + 2..rest.end.min(at + LONGEST))
                .find(is_closer),
        };
        let parts = end.map_or(Vec::new(), |end| self.list(at + 2..end));
        let (name_end, [grid, block], options) = match (is_call, &parts[..]) {
            (true, [kernel, grid, block, _, options @ ..]) => (kernel.end, [grid, block], options),
            (false, [grid, block, options @ ..]) => (at, [grid, block], options),
            _ => return self.survey.unread_lines.push(self.front.tokens[at].at.line),
        };
        let name = self.name_start(name_end);
        let cluster = name.and_then(|it| {
            self.outline
                .clusters
                .get(&self.front.tokens[it].symbol)
                .copied()
        });
        let launch = WrittenLaunch {
            name: name.map(|start| self.written(start..name_end)),
            grid: self
                .shape(grid.clone())
                .ok_or_else(|| self.spelled(grid.clone())),
            block: self
                .shape(block.clone())
                .ok_or_else(|| self.spelled(block.clone())),
            shared_bytes: options.first().map_or(Ok(0), |it| {
                self.number(it.clone())
                    .ok_or_else(|| self.spelled(it.clone()))
            }),
            stream: options.get(1).map_or(Ok(None), |it| {
                self.stream(it.clone())
                    .ok_or_else(|| self.spelled(it.clone()))
            }),
            cluster: cluster.and_then(|open| {
                let mut axes = self
                    .list(open + 1..self.outline.after(open) - 1)
                    .into_iter();
                axes.try_fold(1u64, |blocks, axis| blocks.checked_mul(self.number(axis)?))
            }),
            is_in_loop: self.loops > 0,
        };
        self.survey.launches.push(launch);
    }

    pub(super) fn list(&self, tokens: Range<usize>) -> Vec<Range<usize>> {
        let commas = self
            .outline
            .outermost(tokens.clone())
            .filter(|&at| self.fixed(at) == ",");
        let mut start = tokens.start;
        let parts = commas
            .chain([tokens.end])
            .map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// Of `scan<int, 4>`.
    fn name_start(&self, end: usize) -> Option<usize> {
        let mut depth = 0;
        let start = (end.saturating_sub(LONGEST)..end).rfind(|&at| {
            depth += i32::from(self.fixed(at) == ">") - i32::from(self.fixed(at) == "<");
            depth == 0 && self.fixed(at) != "<"
        });
        start.filter(|&at| self.front.tokens[at].is_name() && !self.front.tokens[at].at.is_library)
    }

    fn spelled(&self, tokens: Range<usize>) -> String {
        self.front.sources.spell(&self.front.tokens[tokens])
    }

    /// A kernel's name as the text has it, with the macros among its template arguments.
    fn written(&self, tokens: Range<usize>) -> String {
        let [first, last] = [tokens.start, tokens.end - 1].map(|at| self.front.tokens[at].at);
        let line = self
            .lines
            .get(first.line as usize - 1)
            .filter(|_| first.line == last.line && first.column < last.column);
        let text = line.map(|line| {
            line.chars()
                .take(last.column as usize)
                .skip(first.column as usize - 1)
                .collect::<String>()
        });
        let text = text
            .filter(|it| it.ends_with('>') && it.matches('<').count() == it.matches('>').count());
        let text = text.unwrap_or_else(|| self.spelled(tokens));
        text.split(',')
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn number(&mut self, tokens: Range<usize>) -> Option<u64> {
        match self.worked_out(tokens, |front, value| front.convert(value, Type::SIZE))? {
            Known::Number(bits) => Some(bits),
            Known::Object(_) => None,
        }
    }

    fn shape(&mut self, tokens: Range<usize>) -> Option<[u64; 3]> {
        let name = Token {
            symbol: self.front.sources.symbol("dim3"),
            ..self.front.tokens[tokens.start]
        };
        let Some(Entity::Type(dim3)) = self.front.look_up(name) else {
            return None;
        };
        let Known::Object(parts) =
            self.worked_out(tokens, |front, value| front.convert(value, dim3))?
        else {
            return None;
        };
        let axis = |axis: u64| {
            Some(
                parts
                    .iter()
                    .find(|part| part.0 == axis * size_of::<u32>() as u64)?
                    .2,
            )
        };
        Some([axis(0)?, axis(1)?, axis(2)?])
    }

    /// One of an array of streams is known by its index.
    fn stream(&mut self, tokens: Range<usize>) -> Option<Option<String>> {
        /// The handles of the default stream: 0, and `cudaStreamLegacy`.
        const DEFAULT: [u64; 2] = [0, 1];
        let value = self.worked_out(tokens.clone(), |front, value| front.rvalue(value));
        if matches!(value, Some(Known::Number(handle)) if DEFAULT.contains(&handle)) {
            return Some(None);
        }
        if tokens.len() == 1 {
            return Some(Some(self.origin(tokens.start)));
        }
        let mut name = String::new();
        for at in self.outline.outermost(tokens).collect::<Vec<_>>() {
            name += &match self.fixed(at) {
                "[" => format!("[{}]", self.number(at + 1..self.outline.after(at) - 1)?),
                "?" => return None,
                _ => self.spelled(at..self.outline.after(at)),
            };
        }
        Some(Some(name))
    }

    /// The variable in which a stream was made, and where: one variable may hold several in turn.
    fn origin(&mut self, used_at: usize) -> String {
        let (tokens, mut name, mut made_at) =
            (&self.front.tokens, self.front.tokens[used_at].symbol, 0);
        for at in (1..used_at)
            .rev()
            .take_while(|&at| !tokens[at].at.is_library)
        {
            self.front.steps += u64::from(at % 16 == 0);
            match (tokens[at - 1].fixed(), tokens[at + 1].fixed()) {
                _ if tokens[at].symbol != name => {}
                (_, "=") if tokens[at + 2].is_name() && tokens[at + 3].is(";") => {
                    name = tokens[at + 2].symbol
                }
                ("&", _) | (_, "=") => {
                    made_at = at;
                    break;
                }
                _ => {}
            }
        }
        format!("{} {made_at}", self.front.spelling(name))
    }
}
