//! Feeds each of sekali's own parsers damaged and random input. None may panic, and whatever one
//! accepts must mean what a second, plainer reading says.

#[path = "../api/harness.rs"]
mod harness;
#[path = "../services/mod.rs"]
mod services;

mod bodies;
mod gateways;
mod sheets;
mod values;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use fastrand::Rng;

/// What damage puts in, besides random bytes.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "0", "1", "9", "000", "60", "9999", ".", ",", ";", "-", "+", " ", "\t", "\n", "\r\n", "\"", "\\", ":", "=",
    "e", "E+", "_", "%", "%FF", "%2B", "&", "{", "}", "[", "]", "null", "\0", "\u{a0}", "\u{feff}", "٣", "é", "😀",
    "\\u0000", "\\ud800", "9007199254740992", "18446744073709551617",
];

/// One of the samples, with up to three things changed.
fn damaged(rng: &mut Rng, samples: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut bytes = rng.choice(samples).unwrap().as_ref().to_vec();
    for _ in 0..rng.u8(..4) {
        let start = rng.usize(..=bytes.len());
        let end = (start + rng.usize(..3)).min(bytes.len());
        let other = rng.choice(samples).unwrap().as_ref();
        let piece = match rng.u8(..6) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => other[rng.usize(..=other.len())..].iter().copied().take(rng.usize(..24)).collect(),
            3 => bytes[start..end].repeat(rng.usize(..300)),
            _ => rng.choice(PIECES).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, piece);
    }
    bytes
}

fn damaged_text(rng: &mut Rng, samples: &[impl AsRef<[u8]>]) -> String {
    String::from_utf8_lossy(&damaged(rng, samples)).into_owned()
}

/// Runs `cases` cases, and more until `SEKALI_TEST_FUZZ_SECONDS` have passed. `case` tells whether
/// its input was accepted: a run that is all one or the other has tested little.
fn fuzz(name: &str, cases: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let until = Instant::now() + Duration::from_secs(services::setting("FUZZ_SECONDS", 0));
    let (mut rng, mut run, mut accepted) = (services::seeded(), 0, 0);
    while run < cases || Instant::now() < until {
        let outcome = catch_unwind(AssertUnwindSafe(|| case(&mut rng)));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("{name} failed at case {run}")));
        run += 1;
    }
    println!("{name}: {run} cases, {accepted} accepted");
    assert!((run / 50..run - run / 50).contains(&accepted));
}
