//! Once the whole file is read: which amounts differ, and what the file lacks.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{
    ROWS_PER_READ, ReconcileError,
    findings::Findings,
    line::Refunded,
    matching::{GoneBack, Tally},
    period::Covered,
};
use crate::{
    ledger::{TimeRange, Timestamp, TransactionId},
    store::{Background, DifferenceItem, InFile, JournalFilter, Side, Span, Store, TakenBack},
};

pub struct Judge<'a> {
    pub store: &'a (dyn Store + 'static),
    pub side: &'a Side,
    pub tally: &'a Tally,
    pub covered: Covered,
    pub began_at: Timestamp,
    pub has_refund_totals: bool,
    /// Credits that another file had, though they were made outside its days.
    pub strays: HashSet<TransactionId>,
}

#[derive(Default)]
pub struct Verdict {
    pub matched: u64,
    pub matched_refunds: u64,
    pub undecided: u64,
    /// How much has gone back of each credit whose refunds agree.
    pub agreed_refunds: HashMap<TransactionId, i64>,
}

impl Judge<'_> {
    pub fn judge(&self, findings: &mut Findings) -> Result<Verdict, ReconcileError> {
        let mut verdict =
            Verdict { matched: self.tally.payments.len() as u64, ..Verdict::default() };
        let Covered { from, to } = self.covered;
        let filter = JournalFilter::during(TimeRange { from, to });
        let all = Span { after: 0, before: i64::MAX, oldest_first: true };
        let span = self.store.read(|db| db.narrow(all, &filter))?;
        self.judge_amounts(findings, &mut verdict)?;
        self.find_absent_payments(span, findings, &mut verdict)?;
        self.judge_refunds(span, findings, &mut verdict)?;
        Ok(verdict)
    }

    fn each_background(
        &self,
        ids: &[TransactionId],
        findings: &mut Findings,
        mut visit: impl FnMut(Background, &mut Findings),
    ) -> Result<(), ReconcileError> {
        for ids in ids.chunks(ROWS_PER_READ) {
            for background in self.store.read(|db| db.backgrounds(ids))? {
                visit(background, findings);
            }
            findings.check_room(self.tally.unknown.len())?;
        }
        Ok(())
    }

    fn judge_amounts(
        &self,
        findings: &mut Findings,
        verdict: &mut Verdict,
    ) -> Result<(), ReconcileError> {
        let ids: Vec<_> = self.tally.doubtful.keys().copied().collect();
        self.each_background(&ids, findings, |background, findings| {
            let credit = &background.credit;
            let row = &self.tally.doubtful[&credit.id];
            let paid = row.paid - self.tally.released.get(&credit.id).unwrap_or(&0);
            if paid != credit.amount || row.currency != credit.currency {
                verdict.matched -= 1;
                let file = InFile { line: Some(row.line), amount: paid, currency: row.currency };
                findings.other_amount(credit, file, row.row_hash.clone());
            }
        })
    }

    /// A payment happened between its intent and its credit, so both must be within the file's days.
    fn find_absent_payments(
        &self,
        mut span: Span,
        findings: &mut Findings,
        verdict: &mut Verdict,
    ) -> Result<(), ReconcileError> {
        let core = self.covered.core(self.began_at);
        loop {
            let mut ids = self.store.read(|db| db.credit_ids(self.side, span, ROWS_PER_READ))?;
            let Some(last) = ids.last() else { return Ok(()) };
            span.after = last.0;
            ids.retain(|id| !self.tally.payments.contains_key(id) && !self.strays.contains(id));
            self.each_background(&ids, findings, |background, findings| {
                let credit = &background.credit;
                if background.is_voided
                    || background.is_from_file
                    || !self.covered.contains(credit.at)
                {
                    return;
                }
                if core.contains(background.asked_at) && core.contains(credit.at) {
                    let file = InFile { line: None, amount: 0, currency: credit.currency };
                    findings.disagreement(credit, DifferenceItem::Payment, file, credit.amount);
                } else {
                    verdict.undecided += 1;
                }
            })?;
        }
    }

    fn judge_refunds(
        &self,
        span: Span,
        findings: &mut Findings,
        verdict: &mut Verdict,
    ) -> Result<(), ReconcileError> {
        let core = self.covered.core(self.began_at);
        let taken = self.taken_back(span)?;
        let mut ids: BTreeSet<_> = self.tally.gone_back.keys().copied().collect();
        for (id, steps) in &taken {
            // Totals tell only of the payments that are in the file.
            let is_due = if self.has_refund_totals {
                self.tally.payments.contains_key(id)
            } else {
                steps.iter().any(|step| core.contains(step.at))
            };
            if is_due {
                ids.insert(*id);
            }
        }

        let nothing = GoneBack::default();
        self.each_background(&Vec::from_iter(ids), findings, |background, findings| {
            let credit = &background.credit;
            let file = self.tally.gone_back.get(&credit.id).unwrap_or(&nothing);
            let steps = taken.get(&credit.id).map_or(&[][..], Vec::as_slice);
            let is_total = self.has_refund_totals && file.rows == 0;
            let is_unstated = file.rows == 0 && file.stated == Some(Refunded::Part);
            let has_any_refund = !steps.is_empty();
            let too_old = steps.partition_point(|step| self.covered.is_long_after(step.at));
            let steps = if is_total { steps } else { &steps[too_old..] };
            let amount = match file.stated {
                Some(Refunded::Total(total)) if is_total => total,
                _ => file.sum,
            };
            // A total has all that came before the file's days too.
            let due = if is_total { Covered { from: None, ..core } } else { core };
            // Where refunds have rows, this one's may be in another file, but the ledger must know of it.
            let agrees = if is_unstated && (is_total || !has_any_refund) {
                has_any_refund
            } else {
                can_add_up_to(steps, due, amount.min(credit.amount))
            };
            if agrees {
                if file.line > 0 {
                    verdict.matched_refunds += file.rows.max(1);
                    verdict.agreed_refunds.insert(credit.id, amount);
                }
                return;
            }
            // A cancelled payment may have no rows at all, and Stripe's totals leave disputes out.
            let is_cancelled =
                background.is_voided && !self.tally.payments.contains_key(&credit.id);
            // The refunds that were applied with a file's payment belong to that file.
            let is_old_news =
                background.is_from_file && steps.iter().all(|step| step.at == credit.at);
            if ((is_cancelled || is_old_news) && file.line == 0)
                || (background.is_disputed && is_total)
            {
                return;
            }
            let line = Some(file.line).filter(|line| *line > 0);
            let is_counted = |step: &&TakenBack| is_total || self.covered.contains(step.at);
            let ledger = steps.iter().filter(is_counted).map(|step| step.amount).sum();
            let file = InFile { line, amount, currency: credit.currency };
            findings.disagreement(credit, DifferenceItem::Refund, file, ledger);
        })
    }

    /// What the ledger has taken back of each credit, oldest first, as far back as the file reaches.
    fn taken_back(
        &self,
        span: Span,
    ) -> Result<BTreeMap<TransactionId, Vec<TakenBack>>, ReconcileError> {
        let named = self.tally.payments.keys().chain(self.tally.gone_back.keys());
        let mut after = named.map(|id| id.0).fold(span.after, i64::min);
        let mut taken = BTreeMap::<_, Vec<_>>::new();
        loop {
            let steps = self.store.read(|db| db.taken_back(self.side, after, ROWS_PER_READ))?;
            let Some(last) = steps.last() else { return Ok(taken) };
            after = last.id.0;
            for step in steps {
                taken.entry(step.credit).or_default().push(step);
            }
        }
    }
}

/// Whether some steps in a row come to `amount`, with all of those that are `due` among them.
/// The others may be in this file or in its neighbour.
fn can_add_up_to(steps: &[TakenBack], due: Covered, amount: i64) -> bool {
    let first_due = steps.iter().position(|step| due.contains(step.at));
    let last_due = steps.iter().rposition(|step| due.contains(step.at));
    let mut sums_before = HashSet::default();
    let mut sum = 0;
    for end in 0..=steps.len() {
        if first_due.is_none_or(|first| end <= first) {
            sums_before.insert(sum);
        }
        if last_due.is_none_or(|last| end > last)
            && sums_before.contains(&(sum - i128::from(amount)))
        {
            return true;
        }
        sum += steps.get(end).map_or(0, |step| i128::from(step.amount));
    }
    false
}
