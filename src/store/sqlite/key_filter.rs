//! A Bloom filter over key hashes, which tells at once that nearly every new key is new.
//!
//! It exists only under load, and learns the keys on disk a stretch at a time. Its size is fixed:
//! at 10 million keys one new key in a hundred is still looked up, and with more keys, more are.

/// 16 MB. A hash's top bits pick one word, so learning keys in hash order runs straight through it.
const WORD_BITS: u32 = 21;
pub const HASH_BITS: u32 = 48;

pub struct KeyFilter {
    words: Vec<u64>,
    /// It has every key in memory, and every key on disk whose hash is below this.
    pub complete_below: i64,
}

impl KeyFilter {
    pub fn new() -> Self {
        Self { words: vec![0; 1 << WORD_BITS], complete_below: i64::MIN }
    }

    pub fn add(&mut self, hash: i64) {
        let (word, bits) = place(hash);
        self.words[word] |= bits;
    }

    pub fn rules_out(&self, hash: i64) -> bool {
        let (word, bits) = place(hash);
        hash < self.complete_below && self.words[word] & bits != bits
    }
}

fn place(hash: i64) -> (usize, u64) {
    let word = (hash >> (HASH_BITS - WORD_BITS)) as usize % (1 << WORD_BITS);
    (word, [0, 6, 12, 18].iter().fold(0, |bits, shift| bits | 1 << (hash >> shift & 63)))
}
