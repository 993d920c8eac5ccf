//! A view that is too large to build at once, and so gains one part at each render.

use super::job::Work;

pub struct Rendering {
    pub done: usize,
    pub parts: usize,
}

impl Work for Rendering {
    const NAME: &'static str = "render";
    const HAS_ONE_STEP_A_SLICE: bool = true;

    fn step(&mut self) {
        self.done += 1;
    }

    fn is_done(&self) -> bool {
        self.done >= self.parts
    }

    fn progress(&self) -> f64 {
        self.done as f64 / self.parts as f64
    }
}
