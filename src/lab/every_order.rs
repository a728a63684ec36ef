//! Plays a duel in every order that its racers can move in.
//!
//! One order can show that a level breaks. Only all of them show that it cannot. Each duel reports
//! who else could have moved at each turn, and each such turn opens a duel of its own, so every
//! order is played exactly once.

use parking_lot::Mutex;
use serde::Serialize;

use super::ring::{Played, Ring};
use super::scenario::Case;
use super::timeline::LETTERS;
use super::{Lab, Result};

/// Databases at work at once.
const RINGS: usize = 4;

#[derive(Debug, Clone, Serialize)]
pub struct EveryOrder {
    pub orders: usize,
    pub broken: usize,
    /// An order that breaks, if any does.
    pub example: Option<String>,
    /// What keeps the set finite, where retries, polling or a TTL would make it endless.
    pub bound: Option<String>,
    /// In alphabetical order.
    #[serde(skip)]
    pub map: Vec<Tried>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Tried {
    pub order: String,
    pub safe: bool,
}

#[derive(Default)]
struct Findings {
    tried: Vec<Tried>,
    openings: Vec<String>,
}

impl Lab {
    pub fn every_order(&self, case: Case) -> Result<EveryOrder> {
        let mut rings = Vec::new();
        let mut map = Vec::new();
        let mut openings = vec![String::new()];
        while !openings.is_empty() {
            self.progress.plan(openings.len());
            while rings.len() < RINGS.min(openings.len()) {
                rings.push(Ring::open(self, case)?);
            }
            let findings = self.play_all(&mut rings, openings)?;
            map.extend(findings.tried);
            openings = findings.openings;
        }
        map.sort_by(|one, other| one.order.cmp(&other.order));
        let broken: Vec<_> = map.iter().filter(|tried| !tried.safe).collect();
        Ok(EveryOrder {
            orders: map.len(),
            broken: broken.len(),
            example: broken.first().map(|tried| tried.order.clone()),
            bound: case.lesson().bound,
            map,
        })
    }

    fn play_all(&self, rings: &mut [Ring], openings: Vec<String>) -> Result<Findings> {
        let waiting = Mutex::new(openings);
        let findings = Mutex::new(Findings::default());
        let play_on = |ring: &mut Ring| loop {
            self.progress.stop_if_cancelled()?;
            let Some(opening) = waiting.lock().pop() else { return Ok::<_, super::Error>(()) };
            let played = ring.play(&opening)?;
            self.progress.count_one();
            let mut findings = findings.lock();
            findings.openings.extend(turns_not_taken(&played, opening.len()));
            findings.tried.push(Tried { order: played.order, safe: played.verdict.safe });
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> =
                rings.iter_mut().map(|ring| scope.spawn(move || play_on(ring))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("a duel panicked"))
        })?;
        Ok(findings.into_inner())
    }
}

/// The openings that leave this duel's order at turn `from` or later.
fn turns_not_taken(played: &Played, from: usize) -> Vec<String> {
    let mut openings = Vec::new();
    for (turn, mover) in played.order.char_indices().skip(from) {
        for (letter, step) in LETTERS.into_iter().zip(&played.choices[turn]) {
            if letter != mover && step.is_some() {
                openings.push(format!("{}{letter}", &played.order[..turn]));
            }
        }
    }
    openings
}
