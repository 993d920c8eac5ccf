//! The seeded generator behind every problem. Any change here changes students' graded problems.

use std::ops::RangeInclusive;

/// SplitMix64. It works in `u64` alone, so that native and wasm builds draw alike.
pub(crate) struct Dice {
    /// Which of the kind's forms to pose, from 0.
    pub form: u64,
    state: u64,
}

impl Dice {
    pub fn new(kind_id: &str, forms: u64, seed: u64) -> Self {
        Self {
            form: (seed % forms + forms - 1) % forms,
            state: hash([kind_id, &seed.to_string()]),
        }
    }

    pub fn within(&mut self, range: RangeInclusive<u64>) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        range.start() + mix(self.state) % (range.end() - range.start() + 1)
    }

    pub fn one_in(&mut self, chances: u64) -> bool {
        self.within(1..=chances) == 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0..=choices.len() as u64 - 1) as usize]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.within(0..=last as u64) as usize);
        }
    }

    /// Draws again until the draw makes a problem worth posing.
    pub fn until<T>(&mut self, mut draw: impl FnMut(&mut Self) -> Option<T>) -> T {
        loop {
            if let Some(found) = draw(self) {
                return found;
            }
        }
    }
}

/// FNV-1a, with each text ended by a byte that UTF-8 never holds.
pub(crate) fn hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    let bytes = (texts.into_iter()).flat_map(|text| text.bytes().chain([0xFF]));
    mix(bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    }))
}

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
