//! Takes a file's lines a chunk at a time, and notes which credit each one means.

use std::collections::{BTreeMap, hash_map::Entry};

use foldhash::{HashMap, HashSet};

use super::{
    ReconcileError,
    banks::{Tie, Ties},
    candidates::{Candidates, Found},
    findings::Findings,
    layouts::Meaning,
    line::{Line, Refunded},
    period::Dates,
};
use crate::{
    ledger::{Currency, Label, Timestamp, TransactionId},
    store::{BankRow, Credited, DifferenceItem, Side, Store},
};

/// A reference that more top-ups share is a description, and not an id.
const CREDITS_PER_ID: usize = 100;

/// What the file says of one credit's payment. There is one for each row, so it is small.
pub struct Seen {
    pub line: u64,
    identity: u64,
    is_by_id: bool,
    pub credited_at: Timestamp,
}

/// A payment that is not plainly the credit's amount, to be judged once all its rows are read.
pub struct Doubtful {
    pub line: u64,
    pub currency: Currency,
    pub paid: i64,
    pub row_hash: Option<String>,
}

/// What the file says has gone back of one credit.
#[derive(Default)]
pub struct GoneBack {
    pub line: u64,
    /// How many rows of their own its refunds have, and their sum.
    pub rows: u64,
    pub sum: i64,
    pub stated: Option<Refunded>,
}

#[derive(Default)]
pub struct Tally {
    pub payments: HashMap<TransactionId, Seen>,
    pub doubtful: BTreeMap<TransactionId, Doubtful>,
    pub released: HashMap<TransactionId, i64>,
    pub gone_back: BTreeMap<TransactionId, GoneBack>,
    /// The lines that mean no credit.
    pub unknown: Vec<Line>,
    /// The credits that the ids of earlier differences have turned out to mean.
    pub resolved: HashMap<(DifferenceItem, Label), TransactionId>,
    /// A bank's rows that no earlier run has tied to their top-ups.
    pub new_ties: Vec<BankRow>,
    pub fee_hundredths: BTreeMap<Currency, i128>,
    pub dates: Dates,
    pub rows: u64,
    pub skipped: u64,
}

pub struct Matcher<'a> {
    store: &'a (dyn Store + 'static),
    side: &'a Side,
    /// The ids and row hashes by which open differences know their rows.
    watched: HashSet<Label>,
    /// The first line of each row that is not in `tally.payments`, by its identity.
    first_lines: HashMap<u64, u64>,
    tally: Tally,
}

impl<'a> Matcher<'a> {
    pub fn new(store: &'a (dyn Store + 'static), side: &'a Side, watched: HashSet<Label>) -> Self {
        Self { store, side, watched, first_lines: HashMap::default(), tally: Tally::default() }
    }

    pub fn into_tally(self) -> Tally {
        self.tally
    }

    pub fn add(
        &mut self,
        mut lines: Vec<Line>,
        findings: &mut Findings,
    ) -> Result<(), ReconcileError> {
        self.tally.rows += lines.len() as u64;
        for line in lines.extract_if(.., |line| !line.is_about_a_payment()) {
            let is_fee = matches!(line.meaning, Meaning::Fee | Meaning::FeeUndone);
            if is_fee && self.earlier_line(&line).is_none() {
                self.count_fee(&line);
            } else {
                self.tally.skipped += 1;
            }
        }

        let (candidates, ties) = self.store.read(|db| {
            let candidates = Candidates::load(db, self.side, &lines)?;
            let is_bank = matches!(self.side, Side::TopUps(_));
            let top_ups = if is_bank { candidates.ids() } else { Vec::new() };
            Ok((candidates, Ties::load(db, &top_ups, findings.reading.given)?))
        })?;
        for line in lines {
            if let Some(time) = line.time {
                self.tally.dates.add(time);
            }
            match candidates.of(&line) {
                Some(found) if found.credits.len() > CREDITS_PER_ID => {
                    let reason = format!(
                        "more than {CREDITS_PER_ID} top-ups have this reference, so it is not an id."
                    );
                    return Err(ReconcileError::bad_line(line.number, reason));
                }
                Some(found) if line.meaning == Meaning::Paid => {
                    self.add_payment(line, found, &ties, findings)
                }
                Some(found) => self.add_reversal(&line, &found.credits[0], findings),
                None => self.add_unknown(line, findings),
            }
        }
        findings.check_room(self.tally.unknown.len())
    }

    fn add_payment(&mut self, line: Line, found: Found, ties: &Ties, findings: &mut Findings) {
        let is_equal = |it: &Credited| (it.amount, it.currency) == (line.amount, line.currency);
        let is_free = |it: &&Credited| ties.between(&line, it) != Tie::ToAnotherRow;
        let credits: Vec<_> = found.credits.iter().filter(is_free).collect();
        if credits.is_empty() {
            return self.add_unknown(Line { has_taken_top_up: true, ..line }, findings);
        }
        let rank =
            |it: &&Credited| (!is_equal(it), ties.between(&line, it), ties.distance(&line, it));
        let unseen = credits.iter().copied().filter(|it| !self.tally.payments.contains_key(&it.id));
        let Some(credit) = unseen.min_by_key(rank) else {
            let credit = credits[0];
            let first = &self.tally.payments[&credit.id];
            let is_another_payment =
                first.identity != line.identity && first.is_by_id && !found.is_by_id;
            if is_another_payment {
                return self.add_unknown(line, findings);
            }
            return findings.duplicate(&line, first.line, Some(credit));
        };

        let (number, identity, is_by_id) = (line.number, line.identity, found.is_by_id);
        let seen = Seen { line: number, identity, is_by_id, credited_at: credit.at };
        self.tally.payments.insert(credit.id, seen);
        if !is_equal(credit) {
            let row_hash = findings.reading.row_hash(&line);
            let doubtful =
                Doubtful { line: number, currency: line.currency, paid: line.amount, row_hash };
            self.tally.doubtful.insert(credit.id, doubtful);
        } else if line.is_a_banks && ties.between(&line, credit) == Tie::None {
            self.tally.new_ties.push(ties.row_of(&line, credit));
        }
        let says_refunded =
            matches!(line.stated, Meaning::PaidAndRefunded | Meaning::PaidAndPartlyRefunded);
        let refunded = line.refunded.or(says_refunded.then_some(Refunded::Part));
        if refunded.is_some_and(|it| it != Refunded::Total(0)) {
            let gone_back = self.tally.gone_back.entry(credit.id).or_default();
            gone_back.stated = refunded;
            if gone_back.rows == 0 {
                gone_back.line = number;
            }
        }
        self.count_fee(&line);
        self.resolve(&line, credit, findings);
    }

    fn add_reversal(&mut self, line: &Line, credit: &Credited, findings: &mut Findings) {
        if let Some(first) = self.earlier_line(line) {
            return findings.duplicate(line, first, Some(credit));
        }
        self.count_fee(line);
        self.resolve(line, credit, findings);
        if line.meaning == Meaning::Release {
            let released = self.tally.released.entry(credit.id).or_default();
            *released = released.saturating_add(line.amount);
            return;
        }
        let amount = if line.meaning == Meaning::Refund { line.amount } else { -line.amount };
        let gone_back = self.tally.gone_back.entry(credit.id).or_default();
        gone_back.line = line.number;
        gone_back.rows += 1;
        gone_back.sum = gone_back.sum.saturating_add(amount);
    }

    fn add_unknown(&mut self, line: Line, findings: &mut Findings) {
        // A bank's statement also has what the business itself has paid.
        if line.meaning != Meaning::Paid && matches!(self.side, Side::TopUps(_)) {
            self.tally.skipped += 1;
        } else if let Some(first) = self.earlier_line(&line) {
            findings.duplicate(&line, first, None);
        } else {
            self.count_fee(&line);
            self.tally.unknown.push(line);
        }
    }

    /// The line that this one repeats. If there is none, this one is remembered.
    fn earlier_line(&mut self, line: &Line) -> Option<u64> {
        match self.first_lines.entry(line.identity) {
            Entry::Occupied(first) => Some(*first.get()),
            Entry::Vacant(place) => {
                place.insert(line.number);
                None
            }
        }
    }

    fn count_fee(&mut self, line: &Line) {
        if line.fee.hundredths != 0 {
            *self.tally.fee_hundredths.entry(line.fee.currency).or_default() += line.fee.hundredths;
        }
    }

    fn resolve(&mut self, line: &Line, credit: &Credited, findings: &Findings) {
        if self.watched.is_empty() {
            return;
        }
        let hash: Option<Label> = findings.reading.row_hash(line).and_then(|it| it.parse().ok());
        for id in
            line.ids.iter().chain(&line.order).chain(&hash).filter(|id| self.watched.contains(id))
        {
            self.tally.resolved.insert((line.item(), id.clone()), credit.id);
        }
    }
}
