//! How long the engine may work before it hands back control.

/// The events that may be simulated before stopping.
#[derive(Debug)]
pub(crate) struct Budget {
    allowed: u64,
    spent: u64,
}

impl Budget {
    pub fn new(allowed: u64) -> Self {
        Self { allowed, spent: 0 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    pub fn is_spent(&self) -> bool {
        self.spent >= self.allowed
    }

    pub fn spend(&mut self, events: u64) {
        self.spent += events;
    }
}
