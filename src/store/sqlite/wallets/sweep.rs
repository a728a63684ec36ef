//! One pass through the late wallets in the order of their rows, paced by the movements that come in.

use super::cache::{Cached, Place};

/// A sweep lasts this many movements for each of its rows, within the bounds below. Longer ones write
/// less, and leave more of the journal to be read again after a crash.
const MOVEMENTS_PER_ROW: usize = 32;
const FEWEST_MOVEMENTS: usize = 8 * 1024;
const MOST_MOVEMENTS: usize = 512 * 1024;
/// Fewer would mostly rewrite the page on which the step before ended.
const FEWEST_ROWS_PER_STEP: usize = 256;

pub struct Sweep {
    /// When it ends, every row includes the journal up to this id.
    pub through: i64,
    places: Vec<Place>,
    written: usize,
    movements: usize,
}

impl Sweep {
    pub fn new(mut places: Vec<Place>, through: i64) -> Self {
        places.sort_unstable();
        Self { through, places, written: 0, movements: 0 }
    }

    pub fn left(&self) -> &[Place] {
        &self.places[self.written..]
    }

    pub fn advance(&mut self, rows: usize) {
        self.written += rows;
    }

    /// Large wallets that are kept back count as several movements, so that the late ones fit the cache.
    pub fn count(&mut self, movements: usize, bytes_kept_back: usize) {
        self.movements += movements.max(bytes_kept_back / size_of::<Cached>());
    }

    pub fn rows_due(&self) -> usize {
        let rows = self.places.len();
        let duration = (rows * MOVEMENTS_PER_ROW).clamp(FEWEST_MOVEMENTS, MOST_MOVEMENTS);
        if self.movements >= duration {
            return self.left().len();
        }
        let due = (rows * self.movements / duration).saturating_sub(self.written);
        if due >= FEWEST_ROWS_PER_STEP { due } else { 0 }
    }
}
