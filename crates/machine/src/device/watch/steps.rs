//! Cuts the watched block's instructions into steps, and follows its values through registers.

use std::rc::Rc;

use blockwave_program::{Instruction, Register};
use blockwave_replay::{Source, Step, Value, Variable};

use super::{MOST_STEPS, Position, Watcher};
use crate::device::Core;
use crate::device::rows::{LANES, lanes};

impl Core<'_, '_> {
    /// Before each instruction of the watched block.
    #[cold]
    pub(in crate::device) fn observe(&mut self, instruction: Instruction) {
        self.with_watcher(|core, watcher| {
            let (path, warp) = (&core.path, core.warp.number as usize);
            // These have the line of whatever came before them.
            let is_filler = matches!(
                instruction,
                Instruction::Jump { .. } | Instruction::Frame { .. }
            ) || path.pc + 1 == core.program.functions[path.function as usize].end;
            let site = core.site();
            // A round of a loop on one line ends before its counter changes, so it shows the value that it used.
            let loop_steps = &core.program.functions[path.function as usize].loop_steps;
            let mut awaits_round = loop_steps.contains(&path.pc);
            let under_way = (watcher.open.zip(watcher.replay.steps.last()))
                .filter(|(_, step)| (step.site, step.active) == (site, path.mask) && !awaits_round);
            let goes_on = under_way.is_some_and(|(open, _)| {
                let is_onward = open.pc < path.pc || open.function != path.function;
                awaits_round = open.awaits_round && is_onward;
                is_onward || open.awaits_round
            });
            if !goes_on && !is_filler {
                core.close_step(watcher);
                let replay = &mut watcher.replay;
                let most = MOST_STEPS / replay.warps.len();
                replay.warps[warp].is_cut |= replay.warps[warp].steps.len() >= most;
                if replay.warps[warp].is_cut {
                    return;
                }
                replay.sm = core.block.sm;
                replay.warps[warp].steps.push(replay.steps.len());
                replay.steps.push(Step {
                    warp,
                    site,
                    active: path.mask,
                    alive: core.warp.alive,
                    ..Step::default()
                });
            }
            if let Some(step) = watcher.replay.steps.last_mut().filter(|_| !is_filler) {
                step.ends_at_barrier = matches!(instruction, Instruction::Barrier { .. });
                let (pc, base, function) = (path.pc, path.base, path.function);
                watcher.open = Some(Position {
                    pc,
                    base,
                    function,
                    awaits_round,
                });
            }
            core.follow(watcher, instruction);
        });
    }

    /// When the path stops for now.
    #[cold]
    pub(in crate::device) fn end_step(&mut self) {
        self.with_watcher(|core, watcher| core.close_step(watcher));
    }

    pub(super) fn with_watcher(&mut self, work: impl FnOnce(&mut Self, &mut Watcher)) {
        if let Some(mut watcher) = self.grid.watcher.take() {
            work(self, &mut watcher);
            self.grid.watcher = Some(watcher);
        }
    }

    fn close_step(&self, watcher: &mut Watcher) {
        let (Some(open), Some(step)) = (watcher.open.take(), watcher.replay.steps.last()) else {
            return;
        };
        let (active, shown) = (
            step.active,
            &self.program.functions[open.function as usize].shown,
        );
        let variables = &mut watcher.replay.variables;
        let first = *watcher
            .first_variables
            .entry(open.function)
            .or_insert_with(|| {
                variables.extend(shown.iter().map(|it| Variable {
                    name: it.name.clone(),
                    scalar: it.scalar,
                    pointee_bytes: it.pointee_bytes,
                }));
                variables.len() - shown.len()
            });
        let known = &mut watcher.warps[self.warp.number as usize].values;
        let mut values: Vec<Value> = Vec::new();
        for (variable, shown) in (first..).zip(shown) {
            if shown.scope.start > open.pc + 1 || shown.scope.end <= open.pc {
                known.remove(&variable);
                continue;
            }
            let before = known.get(&variable);
            // A masked lane keeps the value that it had, though its register may serve another path.
            let mut row = before.map_or([0; LANES], |it| *it.row);
            lanes(active).for_each(|lane| {
                row[lane] = self.lane_of(open.base + usize::from(shown.register), lane)
            });
            let value = Value {
                variable,
                lanes: before.map_or(0, |it| it.lanes) | active,
                row: before
                    .filter(|it| *it.row == row)
                    .map_or_else(|| Rc::new(row), |it| it.row.clone()),
            };
            known.insert(variable, value.clone());
            values.retain(|it| variables[it.variable].name != shown.name);
            values.push(value);
        }
        let position = watcher.replay.steps.len() - 1;
        watcher.replay.steps[position].values = values;
        for finding in self.machine.findings.list() {
            if !watcher
                .known_mistakes
                .contains(&(finding.kind, finding.site))
            {
                watcher.known_mistakes.push((finding.kind, finding.site));
                let is_new =
                    (position > 0).then_some((finding.kind.name(), finding.site, position));
                watcher.replay.mistakes.extend(is_new);
            }
        }
    }

    /// Gives an instruction's result the sources of its operands. Loads and stores are done with their accesses.
    fn follow(&self, watcher: &mut Watcher, mut instruction: Instruction) {
        let (notes, path) = (&mut watcher.warps[self.warp.number as usize], &self.path);
        let mut copy = |to: usize, from: usize, lane_of: &dyn Fn(usize) -> usize| {
            let from = *notes.sources(from);
            lanes(path.mask).for_each(|lane| notes.sources(to)[lane] = from[lane_of(lane)]);
        };
        let (functions, lane_at) = (&self.program.functions, |it: Register, lane| {
            self.lane_of(self.at(it), lane) as u32
        });
        match instruction {
            Instruction::Call {
                function, first, ..
            } => {
                let base = self.at(functions[path.function as usize].registers);
                for parameter in 0..usize::from(functions[function as usize].parameters) {
                    copy(base + parameter, self.at(first) + parameter, &|lane| lane);
                }
            }
            Instruction::Return { value } => {
                let to = path.callers.last().map(|it| it.base + usize::from(it.to));
                to.inspect(|&to| copy(to, self.at(value), &|lane| lane));
            }
            Instruction::Shuffle {
                mode,
                to,
                value,
                lane: which,
                width,
                ..
            } => {
                let source = |lane| {
                    let source = crate::device::exchange::source;
                    source(
                        mode,
                        lane as u32,
                        lane_at(which, lane),
                        lane_at(width, lane),
                    ) as usize
                        % LANES
                };
                copy(self.at(to), self.at(value), &source);
            }
            _ => {
                let Some(to) = instruction.result() else {
                    return;
                };
                let mut sources = [Source::default(); LANES];
                instruction.each_operand(|operand| {
                    let own = notes.sources(self.at(*operand));
                    lanes(path.mask).for_each(|lane| {
                        sources[lane] = watcher.replay.sources.both(sources[lane], own[lane])
                    });
                });
                lanes(path.mask).for_each(|lane| notes.sources(self.at(to))[lane] = sources[lane]);
            }
        }
    }
}
