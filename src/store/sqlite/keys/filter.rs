//! A Bloom filter over one run, which spares 99 of 100 absent keys the reading of a page.
//!
//! It is never stored. Each page has its own part of it, which is filled when the page is first read.

use super::{hash::KeyHash, run::Page};

/// 12 bits for each key.
const WORDS_PER_PAGE: usize = 48;

pub struct Filter {
    words: Vec<u64>,
    is_learnt: Vec<bool>,
}

impl Filter {
    pub fn new(pages: usize) -> Self {
        Self { words: vec![0; pages * WORDS_PER_PAGE], is_learnt: vec![false; pages] }
    }

    pub fn bytes_for(pages: usize) -> usize {
        pages * WORDS_PER_PAGE * size_of::<u64>()
    }

    pub fn learn(&mut self, number: usize, page: &Page) {
        if self.is_learnt[number] {
            return;
        }
        for entry in page.entries() {
            let word = self.word_of(entry.hash);
            self.words[word] |= bits_of(entry.hash);
        }
        self.is_learnt[number] = true;
    }

    pub fn rules_out(&self, hash: KeyHash) -> bool {
        let (word, bits) = (self.word_of(hash), bits_of(hash));
        self.is_learnt[word / WORDS_PER_PAGE] && self.words[word] & bits != bits
    }

    fn word_of(&self, hash: KeyHash) -> usize {
        hash.part_of(self.words.len() as u64) as usize
    }
}

/// Five bits of a word, chosen by the low bits of the hash, as the high ones chose the word.
fn bits_of(hash: KeyHash) -> u64 {
    let mut bits = 0;
    for shift in [0, 6, 12, 18, 24] {
        bits |= 1 << (hash.0 >> shift & 63);
    }
    bits
}
