//! Jumps ahead in Marsaglia's xorwow generator, which is cuRAND's default.
//!
//! A step is linear in the bits of the state. So 2ⁿ steps are one matrix, the square of the last.

use blockwave_machine::Budget;

use crate::native::Call;

const WORDS: usize = 5;
/// Subsequences start 2⁶⁷ steps apart.
const SUBSEQUENCE_POWER: usize = 67;
/// The budget's units for one matrix times a state.
const JUMP_WORK: u64 = 250;

type State = [u32; WORDS];
/// What each bit of the state becomes.
type Matrix = [State; 32 * WORDS];

#[derive(Default)]
pub struct Jumps {
    powers: Vec<Matrix>,
    /// A warp's lanes each ask for the five words of one state, a word at a time.
    recent: Vec<([u64; 7], State)>,
}

fn step([first, b, c, d, last]: State) -> State {
    let mixed = first ^ (first >> 2);
    [b, c, d, last, last ^ (last << 4) ^ mixed ^ (mixed << 1)]
}

fn apply(matrix: &Matrix, state: State) -> State {
    let mut result = [0; WORDS];
    for (rows, mut word) in matrix.chunks(32).zip(state) {
        while word != 0 {
            let row = rows[word.trailing_zeros() as usize];
            result = std::array::from_fn(|at| result[at] ^ row[at]);
            word &= word - 1;
        }
    }
    result
}

impl Jumps {
    /// The arguments are a state, a subsequence, an offset, and which word of the result to give.
    pub fn word(&mut self, call: &Call, budget: &mut Budget) -> u32 {
        const LANES: usize = 32;
        let (request, [which]) = (call.get::<7>(), call.after(7).get());
        let known = self.recent.iter().rfind(|(other, _)| *other == request);
        let state = known.map(|(_, state)| *state).unwrap_or_else(|| {
            let [.., subsequence, offset] = request;
            let jumps = subsequence.count_ones() + offset.count_ones();
            budget.spend(u64::from(jumps) * JUMP_WORK);
            let start = std::array::from_fn(|at| request[at] as u32);
            let state = self.jump(start, subsequence, SUBSEQUENCE_POWER);
            let state = self.jump(state, offset, 0);
            if self.recent.len() == LANES {
                self.recent.remove(0);
            }
            self.recent.push((request, state));
            state
        });
        state[(which % WORDS as u64) as usize]
    }

    /// By `count` × 2^`power` steps.
    fn jump(&mut self, state: State, count: u64, power: usize) -> State {
        let bits = (0..64).filter(|bit| count >> bit & 1 == 1);
        bits.fold(state, |state, bit| apply(self.power(power + bit), state))
    }

    fn power(&mut self, power: usize) -> &Matrix {
        while self.powers.len() <= power {
            let next = match self.powers.last() {
                Some(last) => last.map(|row| apply(last, row)),
                None => std::array::from_fn(|bit| {
                    step(std::array::from_fn(|word| {
                        u32::from(word == bit / 32) << (bit % 32)
                    }))
                }),
            };
            self.powers.push(next);
        }
        &self.powers[power]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_is_as_many_steps() {
        let start = [1, 22, 333, 4444, 55555];
        let stepped = (0..1001 * 4).fold(start, |state, _| step(state));
        assert_eq!(Jumps::default().jump(start, 1001, 2), stepped);
    }
}
