//! The one way to pay: the payer pays revenue, and revenue pays each payee its share.
//!
//! So a payment is one entry in the payer's statement, whose credit a refund gives back as credit,
//! and payees get only cash.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use utoipa::ToSchema;

use super::{
    Account, Actor, AmountOrZero, Book, Currency, Kind, Label, Object, Posting, Refusal, Timestamp,
    TransactionId, UserId, Wallet,
};
use crate::limits::PAYEES;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Payee {
    pub user_id: UserId,
    /// Before commission.
    pub amount: AmountOrZero,
}

/// Each wallet once, in the order in which they were sent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Payees(pub Vec<Payee>);

impl Payees {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds to a payee's amount, if it is listed already.
    pub fn add(&mut self, user_id: &UserId, amount: i64) -> Result<(), String> {
        match self.0.iter_mut().find(|payee| payee.user_id == *user_id) {
            Some(payee) => payee.amount = AmountOrZero::new(payee.amount.get() + amount)?,
            None => {
                self.0.push(Payee { user_id: user_id.clone(), amount: AmountOrZero::new(amount)? })
            }
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Payees {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let sent = Option::<Vec<Object<Payee>>>::deserialize(input)?.unwrap_or_default();
        if sent.len() > PAYEES {
            return Err(de::Error::custom(format!("must list at most {PAYEES} wallets")));
        }
        let mut payees = Self::default();
        for Object(Payee { user_id, amount }) in sent {
            let added = payees.add(&user_id, amount.get());
            added.map_err(|rule| de::Error::custom(format!("a payee's amount {rule}")))?;
        }
        Ok(payees)
    }
}

/// Sorted, so that their order is no part of a fingerprint.
impl Serialize for Payees {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut sorted: Vec<_> = self.0.iter().collect();
        sorted.sort_by_key(|payee| &payee.user_id);
        sorted.serialize(output)
    }
}

/// One payee's part of a payment or of a refund, once it is approved.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub wallet: Account,
    /// After commission.
    pub amount: i64,
    pub commission: Option<i64>,
}

/// What a payee got of a payment, after commission, or gave back for a refund.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ShareView {
    pub user_id: UserId,
    pub amount: i64,
}

/// A payment as one of its payees sees it. The payer's balance is not for a payee to know.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SaleView {
    /// The payment, which is what a refund names.
    pub transaction_id: TransactionId,
    pub processed_at: Timestamp,
    pub currency: Currency,
    pub payer_user_id: UserId,
    /// This payee's part, before commission.
    pub amount: i64,
    pub commission: i64,
    /// How much has been refunded. `null` if a part of the payment went elsewhere.
    pub refunded: Option<i64>,
    pub reference: Option<Label>,
    pub actor: Option<Actor>,
}

impl Book {
    /// Runs the guards of every payee of a payment of `amount`.
    pub fn approve_shares(
        &self,
        payer: &Wallet,
        amount: i64,
        payees: &Payees,
    ) -> Result<Vec<Share>, Refusal> {
        let assigned: i64 = payees.0.iter().map(|payee| payee.amount.get()).sum();
        if assigned > amount {
            let reason =
                format!("add up to {assigned}, which is more than the payment of {amount}");
            return Err(Refusal::invalid("payees", reason));
        }
        let mut shares = Vec::with_capacity(payees.0.len());
        for payee in &payees.0 {
            // That would turn promotional credit into cash.
            if payee.user_id == payer.user_id {
                return Err(Refusal::invalid("user_id", "cannot be its own payee or seller"));
            }
            let wallet = self.wallet(&payee.user_id, Some(payer.currency))?;
            let commission = part_of(payee.amount.get(), wallet.commission_bps, 10_000);
            let amount = payee.amount.get() - commission;
            self.can_receive(wallet, amount).map_err(|refusal| self.as_told(payer, refusal))?;
            shares.push(Share { wallet: wallet.id, amount, commission: Some(commission) });
        }
        Ok(shares)
    }

    /// A payee's limits would tell its takings to a payer who is asking in person, as with a user token.
    fn as_told(&self, payer: &Wallet, refusal: Refusal) -> Refusal {
        let is_payer_asking = payer.user_id.is_actor(self.author.actor.as_ref());
        match &refusal {
            Refusal::PeriodLimit { user_id, .. } | Refusal::BalanceLimit { user_id, .. }
                if is_payer_asking =>
            {
                Refusal::PayeeFull { user_id: user_id.clone(), code: refusal.code() }
            }
            _ => refusal,
        }
    }

    /// Posts a payment or a refund, and right after it each of its shares.
    pub fn post_with_shares(&mut self, whole: Posting, shares: &[Share]) -> TransactionId {
        if shares.is_empty() {
            return self.post(whole);
        }
        let (kind, currency, reference) = (whole.kind, whole.currency, whole.reference.clone());
        let id = self.post(Posting { shares: Some(shares.len() as i64), ..whole });
        for &Share { wallet, amount, commission } in shares {
            let part = match kind {
                Kind::Refund => {
                    Posting::new(Kind::ShareRefund, wallet, Account::REVENUE, amount, currency)
                }
                _ => Posting::new(Kind::Share, Account::REVENUE, wallet, amount, currency),
            };
            self.post(Posting {
                parent_id: Some(id.0),
                commission,
                reference: reference.clone(),
                ..part
            });
        }
        id
    }

    /// Posts a payment out of a wallet, promotional credit first.
    pub fn pay(&mut self, payment: Posting, shares: &[Share]) -> TransactionId {
        let portions = self.draw_credit(payment.from, payment.amount);
        self.post_with_shares(Posting { portions, ..payment }, shares)
    }
}

/// `amount` times `numerator` over `denominator`, rounded down. Of nothing, it is nothing.
pub(super) fn part_of(amount: i64, numerator: i64, denominator: i64) -> i64 {
    let part = (i128::from(amount) * i128::from(numerator)).checked_div(denominator.into());
    part.unwrap_or(0) as i64
}
