//! glibc's `rand`: each number is the sum of the 3rd and the 31st before it.

const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;
const DISCARDED: usize = 310;

pub struct Random {
    history: [u32; LONG_LAG],
    /// Where the number of three draws ago lies.
    recent: usize,
}

impl Random {
    /// In the units of the budget.
    pub const SEEDING_WORK: u64 = 1_000;

    pub fn new(seed: u32) -> Self {
        let mut word = i64::from(seed.max(1) as i32);
        let history = std::array::from_fn(|_| {
            let this = word as u32;
            word = (16_807 * word).rem_euclid(i32::MAX.into());
            this
        });
        let mut random = Self { history, recent: 0 };
        for _ in 0..DISCARDED {
            random.draw();
        }
        random
    }

    pub fn draw(&mut self) -> u32 {
        let oldest = (self.recent + SHORT_LAG) % LONG_LAG;
        self.history[oldest] = self.history[oldest].wrapping_add(self.history[self.recent]);
        self.recent = (self.recent + 1) % LONG_LAG;
        self.history[oldest] >> 1
    }
}
