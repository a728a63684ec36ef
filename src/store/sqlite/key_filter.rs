//! A Bloom filter over key hashes, which tells at once that nearly every new key is new.
//!
//! It exists only under load, and learns the keys on disk a stretch at a time. It stops growing at
//! 16 MB: with 10 million keys one new key in a hundred is still looked up, and with more keys, more are.

pub const HASH_BITS: u32 = 48;

pub struct KeyFilter {
    words: Vec<u64>,
    /// It has every key in memory, and every key on disk whose hash is below this.
    pub complete_below: i64,
}

/// A word for each key, of which there is about one for every two ids.
fn words_for(last_id: i64) -> usize {
    ((last_id / 2).clamp(1 << 17, 1 << 21) as usize).next_power_of_two()
}

impl KeyFilter {
    pub fn new(last_id: i64) -> Self {
        Self { words: vec![0; words_for(last_id)], complete_below: i64::MIN }
    }

    pub fn is_outgrown(&self, last_id: i64) -> bool {
        words_for(last_id / 4) > self.words.len()
    }

    pub fn add(&mut self, hash: i64) {
        let (word, bits) = self.place(hash);
        self.words[word] |= bits;
    }

    pub fn rules_out(&self, hash: i64) -> bool {
        let (word, bits) = self.place(hash);
        hash < self.complete_below && self.words[word] & bits != bits
    }

    /// A hash's top bits pick the word, so learning keys in hash order runs straight through them.
    fn place(&self, hash: i64) -> (usize, u64) {
        let word =
            (hash >> (HASH_BITS - self.words.len().ilog2())) as usize & (self.words.len() - 1);
        (word, [0, 6, 12, 18].iter().fold(0, |bits, shift| bits | 1 << (hash >> shift & 63)))
    }
}
