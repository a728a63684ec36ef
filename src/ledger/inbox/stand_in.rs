//! Credits that an admin made from a file's row or an unread message. The gateway's own notifications
//! may know such a payment by another id.

use super::case::{Case, Credited};
use crate::ledger::{Caution, Claim, Gateway, IntentId, Label, Notification};

/// As in `ewc_` and `qrpy_`.
const LONGEST_PREFIX: usize = 4;

/// Two ids with one prefix are of one kind, so they are two payments.
fn kind_of(id: &Label) -> Option<&str> {
    let (prefix, _) = id.as_str().split_once(['_', '-'])?;
    (prefix.len() <= LONGEST_PREFIX).then_some(prefix)
}

impl Case<'_> {
    /// The intent's credit, unless its gateway has said which payment that is.
    pub fn stand_in(&self, intent: IntentId, gateway: Gateway) -> Option<Credited> {
        let of_intent = |fact: &&Notification| {
            matches!(fact.claim, Claim::Paid | Claim::Voided)
                && self.payment_of(fact).is_some_and(|it| it.intent_id == intent)
        };
        let is_second_hand = |fact: &Notification| {
            let is_doubted =
                matches!(fact.caution, Some(Caution::FromFile | Caution::Unrecognized));
            fact.claim == Claim::Paid && fact.gateway == gateway && is_doubted
        };
        let facts: Vec<_> = self.facts().filter(of_intent).collect();
        if !facts.iter().all(|it| is_second_hand(it)) {
            return None;
        }
        self.credit_of(facts.first()?)
    }

    /// The credit that the gateway's own fact is about, though it has another kind of id for it.
    pub fn stand_in_for(&self, fact: &Notification) -> Option<Credited> {
        let credited = self.stand_in(fact.intent()?, fact.gateway)?;
        let ours = kind_of(&credited.payment.payment_id);
        let mut ids = [&fact.payment_id].into_iter().chain(&fact.alias);
        if fact.caution.is_some() || ids.any(|id| kind_of(id) == ours) {
            return None;
        }
        let is_the_same = if fact.claim == Claim::Paid {
            self.agrees_with(fact, &credited).is_ok()
        } else {
            !self.facts().any(|it| it.claim == Claim::Paid && it.shares_payment_with(fact))
        };
        is_the_same.then_some(credited)
    }
}
