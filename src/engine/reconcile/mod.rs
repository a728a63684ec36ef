//! Compares a gateway's or a bank's report with the ledger, by id. It never moves money.
//!
//! The file is read once, and the ledger in short snapshots. Nothing is stored until all is compared.

mod banks;
mod candidates;
mod clearing;
mod findings;
mod holding;
mod judging;
mod layouts;
mod line;
mod matching;
mod options;
mod period;
mod remainder;

use std::{io::Read, mem};

use foldhash::{HashMap, HashSet};
use sha2::{Digest, Sha256};

use self::{
    clearing::{cleared_of, name_in_file},
    findings::Findings,
    judging::{Judge, Verdict},
    layouts::Layout,
    line::Reading,
    matching::{Matcher, Tally},
    period::{Covered, Dates},
};
use super::{
    Engine, Problem,
    import::{BadRow, Progress},
    sheet::{Sheet, SheetError},
};
use crate::{
    ledger::{Author, TransactionId},
    limits::RECONCILIATION_DIFFERENCES,
    store::{self, Difference, DifferenceKind, NewRun, Reconciliation, RunSummary, Side},
};

pub use options::Options;

const ROWS_PER_READ: usize = 2_000;
const BAD_ROWS_SHOWN: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum ReconcileError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Engine(#[from] Problem),
    #[error(
        "the file names no payment as sekali knows it. Download it with one of the columns {0}"
    )]
    NoIds(String),
    #[error("line {}: {} Nothing was compared.", .0[0].line, .0[0].reason)]
    BadRows(Vec<BadRow>),
    #[error(
        "there are more than {RECONCILIATION_DIFFERENCES} differences, so nothing was stored. Check that the file is this installation's and that the dates are the file's, or take fewer days at a time"
    )]
    TooManyDifferences,
}

impl ReconcileError {
    fn bad_line(line: u64, reason: String) -> Self {
        Self::BadRows(vec![BadRow { line, reason }])
    }
}

/// A file whose layout is known.
pub struct Comparison<'a> {
    engine: &'a Engine,
    sheet: Sheet,
    reading: Reading<'a>,
    side: Side,
}

impl<'a> Comparison<'a> {
    pub fn open(
        engine: &'a Engine,
        file: impl Read,
        options: &'a Options,
    ) -> Result<Self, ReconcileError> {
        options.check()?;
        let mut layouts = Layout::candidates(options);
        let (sheet, index) =
            Sheet::open_as_one_of(file, layouts.iter().map(Layout::columns).collect())?;
        let layout = layouts.swap_remove(index);
        if !layout.needs_one_of.is_empty() && !layout.needs_one_of.iter().any(|it| sheet.has(it)) {
            return Err(ReconcileError::NoIds(layout.needs_one_of.join(", ")));
        }

        let (declared, zone) = engine.store().read(|db| Ok((db.currencies()?, db.timezone()?)))?;
        let zone = options.zone()?.unwrap_or(zone);
        let reading = Reading {
            layout,
            options,
            default_currency: options.currency.unwrap_or(engine.default_currency()),
            declared,
            zone,
            given: Dates::default().covered(options, zone)?,
        };
        let side = match options.gateway.known() {
            Some(gateway) => Side::Gateway(gateway),
            None => Side::TopUps(options.source.clone()),
        };
        Ok(Self { engine, sheet, reading, side })
    }

    pub fn bytes(&self) -> u64 {
        self.sheet.bytes()
    }

    /// Returns the run with the differences that it found and that are still open.
    pub fn run(
        self,
        author: &Author,
        progress: Progress,
    ) -> Result<Reconciliation, ReconcileError> {
        let Self { engine, mut sheet, reading, side } = self;
        let (store, options) = (engine.store(), reading.options);
        let (began_at, mut earlier, strays) = store.read(|db| {
            let began_at = db.ledger_time()?.now;
            Ok((began_at, db.open_differences(options.gateway)?, db.strays(options.gateway)?))
        })?;

        // Two banks can number their transfers alike.
        earlier.retain(|it| it.finding.source.is_none() || it.finding.source == options.source);
        let watched = earlier.iter().filter_map(|it| name_in_file(&it.finding)).collect();
        let mut matcher = Matcher::new(store, &side, watched);
        let mut findings = Findings::new(&reading);
        let digest = read_all(&mut sheet, &reading, &mut matcher, &mut findings, progress)?;
        let mut tally = matcher.into_tally();

        let covered = tally.dates.covered(options, reading.zone)?;
        if covered.from.is_none() && reading.layout.time.iter().any(|column| sheet.has(column)) {
            let reason = "is needed, as the file has no dated payment to tell its days by";
            return Err(Problem::invalid("from", reason).into());
        }
        untie_older_top_ups(engine, &mut tally, covered, &earlier, &mut findings)?;
        let has_refund_totals = reading.layout.has_refund_totals;
        let judge = Judge {
            store,
            side: &side,
            tally: &tally,
            covered,
            began_at,
            has_refund_totals,
            strays,
        };
        let verdict = judge.judge(&mut findings)?;

        let mut missing = holding::missing_of(&tally.unknown, options.gateway.known(), &findings);
        holding::hold(engine, &mut missing, Some(author).filter(|_| !options.dry_run))?;
        let mut found: Vec<_> =
            missing.into_iter().map(|it| (it.finding, it.notification_id)).collect();
        found.extend(findings.all.into_iter().map(|finding| (finding, None)));
        for (finding, _) in found
            .iter_mut()
            .filter(|(it, _)| it.transaction_id.is_none() || it.kind == DifferenceKind::Duplicate)
        {
            finding.source = options.source.clone();
        }
        found.sort_by_key(|(it, _)| it.place());

        let run = NewRun {
            digest,
            summary: summary_of(&reading, &tally, &verdict, covered, author),
            cleared: cleared_of(&earlier, found.iter().map(|(it, _)| it), &tally, &verdict),
            found,
            strays: strays_of(&tally, covered),
        };
        if options.dry_run {
            return Ok(store.read(|db| db.preview_reconciliation(&run))?);
        }
        banks::keep(engine, &tally.new_ties)?;
        Ok(engine.chore(move |db| db.record_reconciliation(&run)).wait()?)
    }
}

/// Returns a digest of the rows and of how they were read, which tells a run that is repeated.
fn read_all(
    sheet: &mut Sheet,
    reading: &Reading,
    matcher: &mut Matcher,
    findings: &mut Findings,
    progress: Progress,
) -> Result<[u8; 32], ReconcileError> {
    let options = Options { name: None, ..reading.options.clone() };
    let mut digest =
        Sha256::new_with_prefix(serde_json::to_vec(&options).expect("options are plain data"));
    let (mut lines, mut bad_rows) = (Vec::new(), Vec::new());
    let mut rows = sheet.rows()?;
    while bad_rows.len() < BAD_ROWS_SHOWN
        && let Some(row) = rows.next_row()?
    {
        progress(row.bytes_read);
        digest.update(row.all_bytes());
        match reading.read(&row) {
            Ok(line) if bad_rows.is_empty() => lines.extend(line),
            Ok(_) => {}
            Err(reason) => bad_rows.push(BadRow { line: row.line, reason }),
        }
        if lines.len() == ROWS_PER_READ {
            matcher.add(mem::take(&mut lines), findings)?;
        }
    }
    if !bad_rows.is_empty() {
        return Err(ReconcileError::BadRows(bad_rows));
    }
    matcher.add(lines, findings)?;
    Ok(digest.finalize().into())
}

/// A top-up from before a bank's file may be for an earlier transfer with the same reference.
/// It counts only if the statement of its own days has been run, and lacked it.
fn untie_older_top_ups(
    engine: &Engine,
    tally: &mut Tally,
    covered: Covered,
    earlier: &[Difference],
    findings: &mut Findings,
) -> Result<(), ReconcileError> {
    let lacking = earlier.iter().filter(|it| it.finding.kind == DifferenceKind::MissingInFile);
    let lacking: HashSet<_> = lacking.filter_map(|it| it.finding.transaction_id).collect();
    let older = tally.new_ties.extract_if(.., |row| {
        let id = row.transaction_id;
        covered.begins_well_after(tally.payments[&id].credited_at) && !lacking.contains(&id)
    });
    let older: HashMap<_, _> = older.map(|row| (row.transaction_id, row)).collect();
    findings.check_room(tally.unknown.len() + older.len())?;

    let ids: Vec<_> = older.keys().copied().collect();
    for background in engine.store().read(|db| db.backgrounds(&ids))? {
        let credit = &background.credit;
        if let Some(seen) = tally.payments.remove(&credit.id) {
            findings.only_older_top_up(seen.line, &older[&credit.id], credit);
        }
    }
    Ok(())
}

fn summary_of(
    reading: &Reading,
    tally: &Tally,
    verdict: &Verdict,
    covered: Covered,
    author: &Author,
) -> RunSummary {
    let rounded = |hundredths: i128| {
        let units = (hundredths + 50 * hundredths.signum()) / 100;
        units.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    };
    RunSummary {
        gateway: reading.options.gateway,
        source: reading.options.source.clone(),
        name: reading.options.name.clone(),
        layout: reading.layout.name.into(),
        key_id: author.key_id.to_string(),
        from: covered.from,
        to: covered.to,
        rows: tally.rows,
        matched: verdict.matched,
        matched_refunds: verdict.matched_refunds,
        skipped: tally.skipped,
        undecided: verdict.undecided,
        fees: tally.fee_hundredths.iter().map(|(code, sum)| (*code, rounded(*sum))).collect(),
    }
}

/// The credits that the file has though they were made outside its days, so that no other file need have them.
fn strays_of(tally: &Tally, covered: Covered) -> Vec<TransactionId> {
    let outside = tally.payments.iter().filter(|(_, seen)| !covered.contains(seen.credited_at));
    outside.map(|(id, _)| *id).take(RECONCILIATION_DIFFERENCES).collect()
}
