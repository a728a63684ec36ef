//! The newest keys, which are in no run yet.

use hashbrown::HashTable;

use super::{hash::KeyHash, run::Entry};

#[derive(Default)]
pub struct Waiting {
    entries: Vec<Entry>,
    /// Positions in `entries`. Several may have one hash.
    by_hash: HashTable<u32>,
}

/// The table takes bits from both ends of a 64-bit hash.
fn widened(hash: KeyHash) -> u64 {
    hash.0 << 16 | hash.0 & 0xFFFF
}

impl Waiting {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn add(&mut self, entry: Entry) {
        let position = self.entries.len() as u32;
        self.entries.push(entry);
        let rehash = |position: &u32| widened(self.entries[*position as usize].hash);
        self.by_hash.insert_unique(widened(entry.hash), position, rehash);
    }

    pub fn ids_under(&self, hash: KeyHash) -> impl Iterator<Item = i64> {
        let near = self.by_hash.iter_hash(widened(hash)).map(|at| self.entries[*at as usize]);
        near.filter(move |entry| entry.hash == hash).map(|entry| entry.id)
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.by_hash.clear();
    }
}
