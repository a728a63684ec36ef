//! How much of a payment has gone back, given all that its gateway has said.

use std::{cmp::Reverse, collections::BTreeMap};

use super::case::{Case, Credited, Obstacle};
use crate::{
    ledger::{
        Account, Claim, Currency, Intent, Kind, Label, Notification, Payment, Posting, Reason,
        TransactionId,
    },
    limits::MAX_AMOUNT,
};

impl Case<'_> {
    /// The money has moved at the gateway already, so no freeze or limit of the wallet's stops this.
    /// The wallet gives back its part before revenue gives back the fee.
    pub fn reverse(
        &mut self,
        fact: &Notification,
        Credited { payment, intent, .. }: Credited,
    ) -> Result<TransactionId, Obstacle> {
        let (top_up, currency) = (payment.transaction_id, self.currency_of(&intent));
        let credited = payment.credited(&intent);
        let whole = credited + payment.fee.unwrap_or(0);
        self.can_be_counted(fact, &intent, whole)?;
        let applied = self.facts().filter(|it| it.transaction_id == Some(top_up));
        let reversed = Losses { facts: applied.chain([fact]).collect(), currency }.up_to(whole);
        if reversed == payment.reversed {
            return Ok(top_up);
        }

        let from_wallet = reversed.min(credited) - payment.reversed.min(credited);
        let from_revenue = reversed - payment.reversed - from_wallet;
        if (self.book.account(intent.wallet_id).balance - from_wallet).abs() > MAX_AMOUNT {
            let detail = format!("The balance would be more than {MAX_AMOUNT} away from zero.");
            return Err((Reason::BalanceLimitExceeded, detail));
        }

        for (account, taken) in [(intent.wallet_id, from_wallet), (Account::REVENUE, from_revenue)]
        {
            let funding = Account::FUNDING;
            let posting = match taken {
                0 => continue,
                1.. => Posting::new(Kind::Reversal, account, funding, taken, currency),
                ..0 => Posting::new(Kind::Reinstatement, funding, account, -taken, currency),
            };
            self.post(Posting { parent_id: Some(top_up.0), ..posting }, fact, &intent);
        }
        let wallet = self.book.account_mut(intent.wallet_id);
        wallet.debt = wallet.shortfall();
        let action = if reversed > payment.reversed { "reversed" } else { "reinstated" };
        self.record(action, Payment { reversed, ..payment }, &intent);
        Ok(top_up)
    }

    /// A file may know a refund by another id, so only a person can tell an equal one from it.
    pub fn repeats_no_row(&self, fact: &Notification, credited: &Credited) -> Result<(), Obstacle> {
        if fact.claim != Claim::Refund || fact.is_from_file() {
            return Ok(());
        }
        let top_up = Some(credited.payment.transaction_id);
        let applied: Vec<_> = self.facts().filter(|it| it.transaction_id == top_up).collect();
        if applied.iter().any(|it| it.part_id == fact.part_id || is_same_part(it, fact)) {
            return Ok(());
        }
        let losses = Losses { facts: applied, currency: self.currency_of(&credited.intent) };
        let mut rows = losses.stating(Claim::Refund).filter(|it| it.is_from_file());
        if rows.any(|row| row.amount == fact.amount && !losses.is_superseded(row)) {
            let detail = "A refund of this amount was already taken back from a report file, under \
                another id. Dismiss this one if it is the same, and apply it if it is not.";
            return Err((Reason::FoundInFile, detail.into()));
        }
        Ok(())
    }

    /// Exchange rates leave fractions in disputes. In a refund, one matters unless all is refunded.
    fn can_be_counted(
        &self,
        fact: &Notification,
        intent: &Intent,
        whole: i64,
    ) -> Result<(), Obstacle> {
        if fact.claim == Claim::Voided {
            return Ok(());
        }
        let is_dispute = matches!(
            fact.claim,
            Claim::Chargeback | Claim::ChargebackReduced | Claim::ChargebackWon
        );
        match self.amount(fact, intent)?.whole_units(self.currency_of(intent)) {
            Some(units) if is_dispute || units >= whole => Ok(()),
            _ => self.units(fact, intent).map(drop),
        }
    }
}

/// Whether a file's row has the id of the gateway's own refund or dispute, perhaps without its prefix.
fn is_same_part(row: &Notification, own: &Notification) -> bool {
    let (Some(rows_id), Some(id)) = (&row.part_id, &own.part_id) else { return false };
    let bare = id.as_str().split_once(['_', '-']).map(|(_, bare)| bare);
    row.is_from_file() && !own.is_from_file() && (id == rows_id || bare == Some(rows_id.as_str()))
}

/// All that has been said of one payment.
struct Losses<'a> {
    facts: Vec<&'a Notification>,
    currency: Currency,
}

impl Losses<'_> {
    fn up_to(&self, whole: i64) -> i64 {
        if self.stating(Claim::Voided).next().is_some() {
            return whole;
        }
        (self.refunded() + self.charged_back()).min(whole.into()) as i64
    }

    fn refunded(&self) -> i128 {
        let failures = self.parts(Claim::RefundFailed);
        let refunds = self.parts(Claim::Refund);
        let standing = refunds.values().filter(|it| !failures.contains_key(&it.part_id));
        let standing = standing.filter(|it| !self.is_superseded(it));
        let one_by_one: i128 = standing.map(|it| self.units(it)).sum();

        // A running total includes the refunds that were made before it was stated, and failed after.
        let less_failures = |total: &Notification| {
            let stated = total.happened_at;
            let included = failures.values().filter(|failure| {
                failure.happened_at >= stated && (stated.is_none() || failure.began_at <= stated)
            });
            self.units(total) - included.map(|it| self.units(it)).sum::<i128>()
        };
        // The totals and the single refunds describe the same money, and either may be behind.
        let refunded =
            self.stating(Claim::RefundTotal).map(less_failures).fold(one_by_one, i128::max);

        // Refunds that come to less than a release cannot include it.
        let released = self.greatest(self.stating(Claim::Released));
        if refunded >= released { refunded - released } else { refunded }
    }

    /// Whether the gateway itself has told of a refund or dispute that a file shows.
    fn is_superseded(&self, row: &Notification) -> bool {
        self.facts.iter().any(|it| is_same_part(row, it))
    }

    fn charged_back(&self) -> i128 {
        let (disputes, won) = (self.parts(Claim::Chargeback), self.parts(Claim::ChargebackWon));
        let lost_in = |dispute: &&Notification| {
            let reductions = self.stating(Claim::ChargebackReduced);
            let returned = self.greatest(reductions.filter(|it| it.part_id == dispute.part_id));
            (self.units(dispute) - returned).max(0)
        };
        disputes.values().filter(|it| !won.contains_key(&it.part_id)).map(lost_in).sum()
    }

    fn stating(&self, claim: Claim) -> impl Iterator<Item = &Notification> {
        self.facts.iter().copied().filter(move |fact| fact.claim == claim)
    }

    /// Several notifications may tell of one refund or dispute. The gateway's earliest counts.
    fn parts(&self, claim: Claim) -> BTreeMap<&Option<Label>, &Notification> {
        let mut latest_first: Vec<_> = self.stating(claim).collect();
        latest_first
            .sort_by_key(|fact| Reverse((fact.is_from_file(), fact.happened_at, fact.amount)));
        latest_first.into_iter().map(|fact| (&fact.part_id, fact)).collect()
    }

    fn greatest<'f>(&self, facts: impl Iterator<Item = &'f Notification>) -> i128 {
        facts.map(|it| self.units(it)).max().unwrap_or(0)
    }

    fn units(&self, fact: &Notification) -> i128 {
        fact.amount.and_then(|it| it.whole_units(self.currency)).unwrap_or(0).into()
    }
}
