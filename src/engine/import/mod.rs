//! Top-ups from a spreadsheet. The whole file is checked first, and applied only if every row is good.
//! A row's reference is its idempotency key, so running the file again, or after an interruption, is safe.

pub mod amount;
mod sheet;

use std::collections::{BTreeMap, VecDeque, hash_map::Entry};

use foldhash::HashMap;
use siphasher::sip128::SipHasher13;

pub use self::sheet::{Sheet, SheetError};
use super::{Answer, Engine, Mode, Outcome, Pending, Problem, Request, Submission};
use crate::{
    ledger::{Amount, Author, Currency, Operation, WalletName, operations::Topup},
    store::Key,
};

/// Small enough that a live server's own writes wait only briefly behind each.
const ROWS_PER_COMMIT: usize = 2_000;
const OWNER: &str = "import";

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error(transparent)]
    Engine(#[from] Problem),
    #[error(
        "line {line}: {reason} Other rows may be imported. Put this right, and run the same file again"
    )]
    Interrupted { line: u64, reason: String },
}

#[derive(Debug, Default)]
pub struct Summary {
    /// How many rows are new, and their sum, by currency.
    pub new: BTreeMap<Currency, (u64, i128)>,
    /// Rows that an earlier run, or an identical row above, has already paid.
    pub repeated: u64,
    pub bad: u64,
}

impl Summary {
    fn count(&mut self, row: &Row, answer: &Answer) {
        if answer.replayed {
            self.repeated += 1;
        } else {
            let (rows, sum) = self.new.entry(row.wallet.1).or_default();
            (*rows, *sum) = (*rows + 1, *sum + i128::from(row.amount));
        }
    }
}

pub trait Observer {
    fn bad_row(&mut self, line: u64, reason: &str);
    /// How many bytes of the sheet this pass has read.
    fn progress(&mut self, bytes: u64);
}

struct Row {
    line: u64,
    wallet: WalletName,
    amount: i64,
}

/// Sends rows to the writer in chunks, and reads the next chunk while one is being decided.
struct Feeder<'a> {
    engine: &'a Engine,
    mode: Mode,
    filling: (Vec<Row>, Vec<Request>),
    sent: VecDeque<(Vec<Row>, Pending<Outcome>)>,
}

type Decided = Vec<(Row, Answer)>;

impl<'a> Feeder<'a> {
    fn new(engine: &'a Engine, mode: Mode) -> Self {
        Self { engine, mode, filling: Default::default(), sent: VecDeque::new() }
    }

    fn push(&mut self, row: Row, request: Request) -> Result<Decided, Problem> {
        self.filling.0.push(row);
        self.filling.1.push(request);
        if self.filling.0.len() < ROWS_PER_COMMIT { Ok(Vec::new()) } else { self.send(1) }
    }

    /// Sends what has gathered, and waits until at most `leave` chunks are undecided.
    fn send(&mut self, leave: usize) -> Result<Decided, Problem> {
        let (rows, requests) = std::mem::take(&mut self.filling);
        let submission =
            Submission { mode: self.mode, ..Submission::new(requests, Author::system(OWNER)) };
        self.sent.push_back((rows, self.engine.submit(submission)));
        let mut decided = Vec::new();
        for (rows, outcome) in self.sent.drain(..self.sent.len().saturating_sub(leave)) {
            decided.extend(rows.into_iter().zip(outcome.wait()?.answers));
        }
        Ok(decided)
    }
}

fn prepare(engine: &Engine, line: u64, topup: Topup) -> (Row, Request) {
    let default = engine.default_currency();
    let row = Row {
        line,
        wallet: (topup.user_id.clone(), topup.currency.unwrap_or(default)),
        amount: topup.amount.get(),
    };
    let name = topup
        .reference
        .as_ref()
        .and_then(|it| it.as_str().parse().ok())
        .expect("a row's reference is a valid key");
    let topup = Topup { usual_source: OWNER.parse().ok(), ..topup };
    (row, Request::new(topup.into(), Some(Key { owner: OWNER.into(), name }), default))
}

fn reason(answer: &Answer) -> String {
    if answer.status == 422 {
        return "reference: was imported before with another user, amount, currency or expiry."
            .into();
    }
    answer.detail()
}

struct Check<'a> {
    summary: Summary,
    observer: &'a mut dyn Observer,
    /// The sum of each wallet's new rows, if there are several, and the line of its last.
    sums: HashMap<WalletName, (i64, u32, bool)>,
}

impl Check<'_> {
    fn bad(&mut self, line: u64, reason: &str) {
        self.summary.bad += 1;
        self.observer.bad_row(line, reason);
    }

    fn judge(&mut self, decided: Decided) {
        for (row, answer) in decided {
            if !answer.is_success() {
                self.bad(row.line, &reason(&answer));
                continue;
            }
            self.summary.count(&row, &answer);
            if !answer.replayed {
                let (sum, line, several) = self.sums.entry(row.wallet).or_default();
                (*several, *sum, *line) =
                    (*sum > 0, sum.saturating_add(row.amount), row.line as u32);
            }
        }
    }

    /// Rehearsed chunks do not see each other, so a wallet's ceiling is tried against its whole sum.
    fn judge_sums(&mut self, engine: &Engine) -> Result<(), Problem> {
        let (mut feeder, mut refused) = (Feeder::new(engine, Mode::Rehearsal), Vec::new());
        let note = |decided: Decided| {
            decided
                .into_iter()
                .filter(|it| !it.1.is_success())
                .map(|it| (it.0.line, reason(&it.1)))
                .collect::<Vec<_>>()
        };
        for (wallet, (sum, line, _)) in
            std::mem::take(&mut self.sums).into_iter().filter(|(_, (.., several))| *several)
        {
            let row = Row { line: line.into(), wallet, amount: sum };
            match Amount::new(sum) {
                Ok(sum) => {
                    let topup =
                        Operation::from(Topup::new(row.wallet.0.clone(), sum, Some(row.wallet.1)));
                    refused.extend(note(feeder.push(row, Request::unkeyed(topup))?));
                }
                Err(rule) => refused.push((row.line, format!("their sum {rule}."))),
            }
        }
        refused.extend(note(feeder.send(0)?));
        refused.sort();
        refused.into_iter().for_each(|(line, reason)| {
            self.bad(line, &format!("with this user's rows above: {reason}"))
        });
        Ok(())
    }
}

/// Rehearses every row through the real rules, and changes nothing.
pub fn check(
    engine: &Engine,
    sheet: &Sheet,
    observer: &mut dyn Observer,
) -> Result<Summary, ImportError> {
    let mut check = Check { summary: Summary::default(), observer, sums: HashMap::default() };
    let mut feeder = Feeder::new(engine, Mode::Rehearsal);
    // By a hash of each reference: its first line, and the start of that row's fingerprint.
    let mut seen = HashMap::<[u8; 16], (u32, [u8; 8])>::default();
    for read in sheet.rows()? {
        let read = read?;
        check.observer.progress(read.bytes);
        let (row, request) = match read.topup {
            Ok(topup) => prepare(engine, read.line, topup),
            Err(reason) => {
                check.bad(read.line, &reason);
                continue;
            }
        };
        let (key, fingerprint) = request.key.as_ref().expect("every row has a key");
        let meaning = *fingerprint.first_chunk().expect("a fingerprint has 16 bytes");
        match seen.entry(SipHasher13::new().hash(key.name.as_str().as_bytes()).as_bytes()) {
            Entry::Occupied(first) if first.get().1 == meaning => check.summary.repeated += 1,
            Entry::Occupied(first) => {
                let reason = format!(
                    "reference: line {} has it too, with another user, amount, currency or expiry.",
                    first.get().0
                );
                check.bad(row.line, &reason);
            }
            Entry::Vacant(place) => {
                place.insert((row.line as u32, meaning));
                check.judge(feeder.push(row, request)?);
            }
        }
    }
    check.judge(feeder.send(0)?);
    drop(seen);
    check.judge_sums(engine)?;
    Ok(check.summary)
}

/// Applies a sheet that has passed [`check`]. Each chunk is atomic, so a refusal uses up no reference.
pub fn apply(
    engine: &Engine,
    sheet: &Sheet,
    observer: &mut dyn Observer,
) -> Result<Summary, ImportError> {
    let (mut summary, mut feeder) = (Summary::default(), Feeder::new(engine, Mode::Atomic));
    let mut count = |decided: Decided| {
        decided.iter().try_for_each(|(row, answer)| match answer.is_success() {
            true => {
                summary.count(row, answer);
                Ok(())
            }
            false => Err(ImportError::Interrupted { line: row.line, reason: reason(answer) }),
        })
    };
    for read in sheet.rows()? {
        let read = read?;
        observer.progress(read.bytes);
        let topup =
            read.topup.map_err(|reason| ImportError::Interrupted { line: read.line, reason })?;
        let (row, request) = prepare(engine, read.line, topup);
        count(feeder.push(row, request)?)?;
    }
    count(feeder.send(0)?)?;
    Ok(summary)
}
