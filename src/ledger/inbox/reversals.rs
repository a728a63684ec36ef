//! How much of a payment has gone back, given all that its gateway has said.

use std::collections::BTreeMap;

use crate::ledger::{Claim, Currency, Notification};

/// The facts' amounts are exact in `currency`. The result is never more than `paid`.
pub fn reversed(facts: &[&Notification], paid: i64, currency: Currency) -> i64 {
    let units = |fact: &Notification| {
        i128::from(fact.amount.and_then(|it| it.units(currency)).unwrap_or(0))
    };
    let stating = |claim| facts.iter().copied().filter(move |fact| fact.claim == claim);
    // Several notifications may tell of one refund or dispute. The earliest counts.
    let parts = |claim| {
        let mut latest_first: Vec<_> = stating(claim).collect();
        latest_first.sort_by_key(|fact| std::cmp::Reverse((fact.happened_at, fact.amount)));
        latest_first.into_iter().map(|fact| (&fact.part_id, fact)).collect::<BTreeMap<_, _>>()
    };
    let standing = |taken, undone| -> i128 {
        let undone = parts(undone);
        parts(taken)
            .values()
            .filter(|it| !undone.contains_key(&it.part_id))
            .map(|it| units(it))
            .sum()
    };
    if stating(Claim::Voided).next().is_some() {
        return paid;
    }

    // A running total includes the refunds that were made before it was stated, and failed after.
    let failures = parts(Claim::RefundFailed);
    let less_failures = |total: &Notification| {
        let stated = total.happened_at;
        let included = |failure: &Notification| {
            failure.happened_at >= stated && (stated.is_none() || failure.began_at <= stated)
        };
        units(total) - failures.values().filter(|it| included(it)).map(|it| units(it)).sum::<i128>()
    };
    // The totals and the single refunds describe the same money, and either may be behind.
    let refunded = stating(Claim::RefundTotal)
        .map(less_failures)
        .fold(standing(Claim::Refund, Claim::RefundFailed), i128::max);
    (refunded + standing(Claim::Chargeback, Claim::ChargebackWon)).min(paid.into()) as i64
}
