//! Which open differences a run settles, because it has compared their payments or refunds again.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{judging::Verdict, matching::Tally};
use crate::{
    ledger::{DifferenceId, Label, TransactionId},
    store::{Difference, DifferenceItem, DifferenceKind, Finding, Settlement},
};

/// How a later file shows the same row. A bank's reference may be another transfer's too.
pub fn name_in_file(finding: &Finding) -> Option<Label> {
    match &finding.row_hash {
        Some(hash) => hash.parse().ok(),
        None => finding.name().cloned(),
    }
}

/// Whose payment or refund a finding is about.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Credit(TransactionId),
    Row(Label),
}

/// The store leaves out those that the run has found again.
pub fn cleared_of<'a>(
    earlier: &[Difference],
    found: impl Iterator<Item = &'a Finding>,
    tally: &Tally,
    verdict: &Verdict,
) -> BTreeMap<DifferenceId, Settlement> {
    // A later file may simply leave a second row out.
    let is_comparable = |finding: &&Finding| finding.kind != DifferenceKind::Duplicate;
    let found = found.filter(is_comparable).filter(|it| it.line.is_some());
    let disputed: HashSet<_> =
        found.filter_map(|it| Some((it.item, subject_of(it, tally)?))).collect();

    let settlement = |finding: &Finding| {
        let subject = (finding.item, subject_of(finding, tally)?);
        let is_disputed = disputed.contains(&subject);
        let is_compared = match subject {
            (DifferenceItem::Payment, Subject::Row(_)) => is_disputed,
            (DifferenceItem::Payment, Subject::Credit(id)) => tally.payments.contains_key(&id),
            // Its payment has been credited since, and now stands for its refunds.
            (DifferenceItem::Refund, Subject::Credit(_)) if is_disputed => {
                finding.transaction_id.is_none()
            }
            (DifferenceItem::Refund, Subject::Credit(id)) => is_agreed(finding, id, verdict),
            (DifferenceItem::Refund, Subject::Row(_)) => false,
        };
        is_compared.then_some(if is_disputed { Settlement::Replaced } else { Settlement::Matched })
    };
    let comparable = earlier.iter().filter(|it| is_comparable(&&it.finding));
    comparable.filter_map(|it| it.difference_id.zip(settlement(&it.finding))).collect()
}

fn subject_of(finding: &Finding, tally: &Tally) -> Option<Subject> {
    if let Some(id) = finding.transaction_id {
        return Some(Subject::Credit(id));
    }
    let row = (finding.item, name_in_file(finding)?);
    Some(tally.resolved.get(&row).map_or(Subject::Row(row.1), |id| Subject::Credit(*id)))
}

/// A later file may agree on another refund of the same payment.
fn is_agreed(refund: &Finding, credit: TransactionId, verdict: &Verdict) -> bool {
    let amounts = [refund.file_amount, refund.ledger_amount];
    let agreed = verdict.agreed_refunds.get(&credit);
    agreed.is_some_and(|agreed| amounts.contains(&Some(*agreed)) || amounts == [None, None])
}
