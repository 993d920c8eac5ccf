//! A stretch of bytes, and the record of which of them have a value.

use std::ops::Range;

use blockwave_program::Scalar;

const WORD_BITS: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub(crate) struct Page {
    /// Empty until it is touched, so the check of a slice also sends that case to the slow path.
    pub data: Vec<u8>,
    /// Until it is touched: what every byte holds, if they have a value.
    pub fill: Option<u8>,
    /// How many bytes have no value.
    missing: usize,
    /// A bit for each such byte. It is out of date while none is missing.
    unwritten: Vec<u64>,
}

impl Page {
    pub fn untouched(fill: Option<u8>) -> Self {
        Self {
            fill,
            ..Self::default()
        }
    }

    pub fn filled(bytes: usize, fill: Option<u8>) -> Self {
        let mut page = Self {
            data: vec![fill.unwrap_or(0); bytes],
            ..Self::default()
        };
        page.set_written(0..bytes, fill.is_some());
        page
    }

    /// `None` unless it is inside the page and has a value.
    #[inline(always)]
    pub fn load(&self, at: usize, scalar: Scalar) -> Option<u64> {
        let value = decode(self.data.get(at..)?, scalar)?;
        let has_value =
            self.missing == 0 || self.unwritten[at / WORD_BITS] >> (at % WORD_BITS) & 1 == 0;
        has_value.then_some(value)
    }

    /// `None` unless it is inside the page.
    #[inline(always)]
    pub fn store(&mut self, at: usize, scalar: Scalar, value: u64) -> Option<()> {
        encode(self.data.get_mut(at..)?, scalar, value)?;
        if self.missing > 0 {
            self.note_store(at, scalar.bytes() as usize);
        }
        Some(())
    }

    #[inline]
    fn note_store(&mut self, at: usize, bytes: usize) {
        let all = (1 << bytes) - 1;
        let word = &mut self.unwritten[at / WORD_BITS];
        let bits = *word >> (at % WORD_BITS) & all;
        if bits == all && self.missing > bytes {
            *word &= !(all << (at % WORD_BITS));
            self.missing -= bytes;
        } else if bits != 0 || at % WORD_BITS + bytes > WORD_BITS {
            self.set_written(at..at + bytes, true);
        }
    }

    /// These bytes, if they are inside the page and all have a value.
    #[inline]
    pub fn ready(&self, range: Range<usize>) -> Option<&[u8]> {
        let bytes = self.data.get(range.clone())?;
        self.is_written(range).then_some(bytes)
    }

    #[inline(always)]
    pub fn is_complete(&self) -> bool {
        self.missing == 0
    }

    #[inline]
    pub fn is_written(&self, range: Range<usize>) -> bool {
        self.missing == 0 || words(range).all(|(word, bits)| self.unwritten[word] & bits == 0)
    }

    /// Whether none of these bytes has a value.
    #[inline]
    pub fn is_blank(&self, range: Range<usize>) -> bool {
        self.missing > 0 && words(range).all(|(word, bits)| self.unwritten[word] & bits == bits)
    }

    pub fn set_written(&mut self, range: Range<usize>, is_written: bool) {
        if self.missing == 0 {
            if is_written {
                return;
            }
            self.unwritten.clear();
            (self.unwritten).resize(self.data.len().div_ceil(WORD_BITS), 0);
        }
        for (word, bits) in words(range) {
            let word = &mut self.unwritten[word];
            let flipped = bits & if is_written { *word } else { !*word };
            *word ^= flipped;
            match is_written {
                true => self.missing -= flipped.count_ones() as usize,
                false => self.missing += flipped.count_ones() as usize,
            }
        }
    }

    /// The stretches of `range` that have no value.
    pub fn gaps(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut gaps: Vec<Range<usize>> = Vec::new();
        if self.missing == 0 {
            return gaps;
        }
        for (word, bits) in words(range) {
            let mut left = self.unwritten[word] & bits;
            while left != 0 {
                let first = left.trailing_zeros();
                let end = first + (left >> first).trailing_ones();
                left &= u64::MAX.unbounded_shl(end);
                let [start, end] = [first, end].map(|bit| word * WORD_BITS + bit as usize);
                match gaps.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => gaps.push(start..end),
                }
            }
        }
        gaps
    }
}

/// The words of a bit set that a range covers, each with its bits.
#[inline]
fn words(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (range.start / WORD_BITS..range.end.div_ceil(WORD_BITS)).map(move |word| {
        let before = range.start.saturating_sub(word * WORD_BITS);
        let after = ((word + 1) * WORD_BITS).saturating_sub(range.end);
        (word, (u64::MAX << before) & (u64::MAX >> after))
    })
}

#[inline(always)]
pub(crate) fn decode(bytes: &[u8], scalar: Scalar) -> Option<u64> {
    Some(match scalar {
        Scalar::I8 => *bytes.first()? as i8 as u64,
        Scalar::U8 => (*bytes.first()?).into(),
        Scalar::I16 => i16::from_le_bytes(*bytes.first_chunk()?) as u64,
        Scalar::U16 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
        Scalar::I32 => i32::from_le_bytes(*bytes.first_chunk()?) as u64,
        Scalar::U32 | Scalar::F32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
        Scalar::I64 | Scalar::U64 | Scalar::F64 => u64::from_le_bytes(*bytes.first_chunk()?),
    })
}

#[inline(always)]
fn encode(bytes: &mut [u8], scalar: Scalar, value: u64) -> Option<()> {
    match scalar {
        Scalar::I8 | Scalar::U8 => *bytes.first_mut()? = value as u8,
        Scalar::I16 | Scalar::U16 => *bytes.first_chunk_mut()? = (value as u16).to_le_bytes(),
        Scalar::I32 | Scalar::U32 | Scalar::F32 => {
            *bytes.first_chunk_mut()? = (value as u32).to_le_bytes();
        }
        Scalar::I64 | Scalar::U64 | Scalar::F64 => *bytes.first_chunk_mut()? = value.to_le_bytes(),
    }
    Some(())
}
