//! Which open differences a run settles, because it has compared their payments or refunds again.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{judging::Verdict, matching::Tally};
use crate::{
    ledger::{DifferenceId, Label, TransactionId},
    store::{Difference, DifferenceItem, DifferenceKind, Finding},
};

/// How a later file shows the same row, unless the finding is known by its credit.
/// A bank's reference, and so its top-up, may be another transfer's too.
pub fn name_in_file(finding: &Finding) -> Option<Label> {
    match &finding.row_hash {
        Some(hash) => hash.parse().ok(),
        None => finding.name().filter(|_| finding.transaction_id.is_none()).cloned(),
    }
}

/// Whose payment or refund a finding is about.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Credit(TransactionId),
    Row(Label),
}

/// Each comes with the position of the finding that replaces it, if both sides do not agree now.
/// The store leaves out those that the run has found again.
pub fn cleared_of<'a>(
    earlier: &[Difference],
    found: impl Iterator<Item = &'a Finding>,
    tally: &Tally,
    verdict: &Verdict,
) -> BTreeMap<DifferenceId, Option<usize>> {
    // A later file may simply leave a second row out.
    let is_comparable = |finding: &Finding| finding.kind != DifferenceKind::Duplicate;
    let mut disputed = HashMap::default();
    for (position, finding) in
        found.enumerate().filter(|(_, it)| is_comparable(it) && it.line.is_some())
    {
        let credit = finding.transaction_id.map(Subject::Credit);
        for subject in credit.into_iter().chain(subject_of(finding, tally)) {
            disputed.insert((finding.item, subject), position);
        }
    }

    let outcome = |finding: &Finding| {
        let subject = (finding.item, subject_of(finding, tally)?);
        let successor = disputed.get(&subject).copied();
        let is_compared = match subject {
            (DifferenceItem::Payment, Subject::Row(_)) => successor.is_some(),
            (DifferenceItem::Payment, Subject::Credit(id)) => tally.payments.contains_key(&id),
            // Its payment has been credited since, and now stands for its refunds.
            (DifferenceItem::Refund, Subject::Credit(_)) if successor.is_some() => {
                finding.transaction_id.is_none()
            }
            (DifferenceItem::Refund, Subject::Credit(id)) => is_agreed(finding, id, verdict),
            (DifferenceItem::Refund, Subject::Row(_)) => false,
        };
        is_compared.then_some(successor)
    };
    let comparable = earlier.iter().filter(|it| is_comparable(&it.finding));
    comparable.filter_map(|it| it.difference_id.zip(outcome(&it.finding))).collect()
}

fn subject_of(finding: &Finding, tally: &Tally) -> Option<Subject> {
    let Some(name) = name_in_file(finding) else {
        return finding.transaction_id.map(Subject::Credit);
    };
    let row = (finding.item, name);
    Some(tally.resolved.get(&row).map_or(Subject::Row(row.1), |id| Subject::Credit(*id)))
}

/// A later file may agree on another refund of the same payment.
fn is_agreed(refund: &Finding, credit: TransactionId, verdict: &Verdict) -> bool {
    let amounts = [refund.file_amount, refund.ledger_amount];
    let agreed = verdict.agreed_refunds.get(&credit);
    agreed.is_some_and(|agreed| amounts.contains(&Some(*agreed)) || amounts == [None, None])
}
