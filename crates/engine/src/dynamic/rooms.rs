//! The SM with the most room for one kernel, found without a scan of the SMs.

const WORD: usize = u64::BITS as usize;

/// SMs, by their rank in the tie order, sorted into one bit set for each amount of room.
#[derive(Clone, Debug)]
pub(crate) struct Rooms {
    room_by_rank: Vec<u8>,
    words_per_set: usize,
    /// The set for room r starts at (r - 1) × `words_per_set`.
    sets: Vec<u64>,
    sizes: [u16; WORD],
    /// Bit r - 1 says that some SM has room r.
    rooms_in_use: u64,
    uses_sets: bool,
}

impl Rooms {
    pub fn new(sm_count: usize, uses_sets: bool) -> Self {
        let words_per_set = sm_count.div_ceil(WORD);
        Self {
            room_by_rank: vec![0; sm_count],
            words_per_set,
            sets: vec![0; WORD * words_per_set],
            sizes: [0; WORD],
            rooms_in_use: 0,
            uses_sets,
        }
    }

    pub fn room(&self, rank: usize) -> u32 {
        self.room_by_rank[rank].into()
    }

    pub fn set(&mut self, rank: usize, room: u32) {
        let before = std::mem::replace(&mut self.room_by_rank[rank], room as u8);
        let (word, bit) = (rank / WORD, 1 << (rank % WORD));
        if let Some(set) = usize::from(before).checked_sub(1) {
            self.sets[set * self.words_per_set + word] &= !bit;
            self.sizes[set] -= 1;
            self.rooms_in_use &= !(u64::from(self.sizes[set] == 0) << set);
        }
        if let Some(set) = (room as usize).checked_sub(1) {
            self.sets[set * self.words_per_set + word] |= bit;
            self.sizes[set] += 1;
            self.rooms_in_use |= 1 << set;
        }
    }

    /// The lowest rank among the SMs with the most room, if any has room.
    #[inline]
    pub fn best(&self) -> Option<usize> {
        let set = self.rooms_in_use.checked_ilog2()? as usize;
        if !self.uses_sets {
            return self.best_by_scan();
        }
        let words = &self.sets[set * self.words_per_set..][..self.words_per_set];
        let word = words.iter().position(|&word| word != 0)?;
        Some(word * WORD + words[word].trailing_zeros() as usize)
    }

    #[cold]
    fn best_by_scan(&self) -> Option<usize> {
        let most = self.room_by_rank.iter().max().filter(|&&room| room > 0)?;
        self.room_by_rank.iter().position(|room| room == most)
    }
}
