//! Finds references and ids that differ from others only as a spreadsheet would make them differ.

use std::hash::{Hash, Hasher};

use foldhash::HashMap;
use serde::Deserialize;
use siphasher::sip::SipHasher13;

use super::{Flaw, OWNER, entry::ImportRow};
use crate::{
    engine::{
        Engine,
        sheet::likeness::{Likeness, likenesses, numbers_in},
    },
    ledger::{Account, Currency, UserId},
    store::Result,
};

/// Stored rows are read in short snapshots, so that a live server's log can still be reset.
const ROWS_PER_READ: usize = 10_000;

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = SipHasher13::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A likeness in a few bytes, as a file may have millions.
#[derive(Clone, Copy)]
struct Mark {
    meaning: u64,
    spelling: u32,
}

impl Mark {
    /// Only marks with the same `scope` can match.
    fn new(likeness: &Likeness, scope: impl Hash) -> Self {
        let meaning = hash_of((&likeness.meaning, scope));
        Self { meaning, spelling: hash_of(&likeness.spelling) as u32 }
    }
}

/// The first spelling of each meaning in the file, with its line.
#[derive(Default)]
struct Marks(HashMap<u64, (u32, u32)>);

impl Marks {
    fn add(&mut self, marks: &[Mark], line: u64) {
        for mark in marks {
            self.0.entry(mark.meaning).or_insert((mark.spelling, line as u32));
        }
    }

    fn line_of_twin(&self, marks: &[Mark]) -> Option<u64> {
        marks.iter().find_map(|mark| {
            let (spelling, line) = self.0.get(&mark.meaning)?;
            (*spelling != mark.spelling).then_some(u64::from(*line))
        })
    }
}

/// The new references of a file. One is a twin only of another that paid the same user.
#[derive(Default)]
pub struct References(Marks);

#[derive(Deserialize)]
struct Paid {
    user_id: UserId,
    amount: i64,
}

impl References {
    /// Returns the line of a twin further up.
    pub fn add(&mut self, entry: &ImportRow) -> Option<u64> {
        let found = likenesses(entry.key.as_str());
        if found.is_empty() {
            return None;
        }
        let marks = Self::marks(&found, &entry.wallet.0, entry.amount);
        let twin = self.0.line_of_twin(&marks);
        self.0.add(&marks, entry.line);
        twin
    }

    fn marks(found: &[Likeness], user_id: &UserId, amount: i64) -> Vec<Mark> {
        // The same spreadsheet may have changed the user's id too.
        let user = plain_id(user_id);
        found.iter().map(|it| Mark::new(it, (&user, it.is_weak.then_some(amount)))).collect()
    }

    /// The rows whose twin an earlier import has paid.
    pub fn paid_before(&self, engine: &Engine) -> Result<Vec<Flaw>> {
        let mut bad_rows = Vec::new();
        if self.0.0.is_empty() {
            return Ok(bad_rows);
        }
        let mut after = 0;
        loop {
            let answers = engine.store().read(|db| db.successes_of(OWNER, after, ROWS_PER_READ))?;
            let Some(last) = answers.last() else { return Ok(bad_rows) };
            after = last.id;
            for answer in answers {
                let found = likenesses(answer.key.as_str());
                if !found.is_empty()
                    && let Ok(Paid { user_id, amount }) = serde_json::from_str(&answer.response)
                    && let Some(line) = self.0.line_of_twin(&Self::marks(&found, &user_id, amount))
                {
                    let reason = format!(
                        "reference: looks like {:?}, which was imported before for this user. {ADVICE}",
                        answer.key.as_str()
                    );
                    bad_rows
                        .push(Flaw::new(line, "look_alike", reason).with("reference", &answer.key));
                }
            }
        }
    }
}

pub const ADVICE: &str = "A spreadsheet drops leading zeros, cuts long numbers and rewrites dates. Use the original file or, if this is another payment, give it another reference.";

/// The wallets that a file would open.
#[derive(Default)]
pub struct Openings(Marks);

impl Openings {
    pub fn add(&mut self, entry: &ImportRow) {
        self.0.add(&Self::marks(&entry.wallet.0, entry.wallet.1), entry.line);
    }

    fn marks(user_id: &UserId, currency: Currency) -> Vec<Mark> {
        let mut found = likenesses(user_id.as_str());
        let plain = plain_id(user_id);
        if found.iter().all(|it| it.meaning != plain) {
            found.push(Likeness::new(plain, user_id.as_str()));
        }
        found.iter().map(|it| Mark::new(it, currency)).collect()
    }

    /// By the line of a new wallet, the id of an existing one that it resembles.
    pub fn resemblances(&self, engine: &Engine) -> Result<HashMap<u64, UserId>> {
        let mut found = HashMap::default();
        if self.0.0.is_empty() {
            return Ok(found);
        }
        let mut after = Account(0);
        loop {
            let wallets = engine.store().read(|db| db.wallet_names(after, ROWS_PER_READ))?;
            let Some((last, ..)) = wallets.last() else { return Ok(found) };
            after = *last;
            for (_, user_id, currency) in wallets {
                if let Some(line) = self.0.line_of_twin(&Self::marks(&user_id, currency)) {
                    found.insert(line, user_id);
                }
            }
        }
    }
}

/// An id without what typing and spreadsheets change: letter case, leading zeros, and the 62 that
/// stands for the 0 of an Indonesian mobile number.
fn plain_id(user_id: &UserId) -> String {
    match numbers_in(user_id.as_str()).pop() {
        Some(number) if number.starts_with("628") && number.len() > 10 => number[2..].to_owned(),
        Some(number) => number,
        None => user_id.as_str().to_lowercase(),
    }
}
