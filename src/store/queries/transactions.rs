//! Movements as callers see them.

use std::cmp::Reverse;

use compact_str::CompactString;
use foldhash::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::shares::Parties;
use crate::{
    ledger::{
        Account, Actor, Currency, Gateway, HoldId, KeyName, Kind, Label, Metadata, Movement,
        OrderId, Payment, ShareView, Source, Timestamp, TransactionId, UserId, Wallet,
    },
    store::{
        Db, Result,
        sql::{Lookup, params, record},
    },
};

/// A movement with the owners of its wallets, and the gateway's payment behind it.
#[derive(Debug)]
pub struct Transaction {
    pub movement: Movement,
    pub from_user_id: Option<UserId>,
    pub to_user_id: Option<UserId>,
    pub parties: Parties,
    pub payment_id: Option<Label>,
}

struct Owner {
    id: Account,
    user_id: UserId,
}

record!(Owner, "wallets", key: [id], fixed: [user_id], changing: []);

#[derive(Debug, Serialize, ToSchema)]
pub struct TransactionView {
    pub transaction_id: TransactionId,
    pub processed_at: Timestamp,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub currency: Currency,
    pub amount: i64,
    /// The wallet's owner; the sender, where there are two.
    pub user_id: Option<UserId>,
    /// `wallets`, `funding`, `revenue`, `payouts` or `promotions`.
    pub from_account: &'static str,
    pub from_user_id: Option<UserId>,
    pub from_balance_after: Option<i64>,
    pub to_account: &'static str,
    pub to_user_id: Option<UserId>,
    pub to_balance_after: Option<i64>,
    /// The part of the amount that was promotional credit.
    pub promotional_amount: i64,
    /// What a refund pays back, the payment of a share, or the top-up that expired, was reversed or was reinstated.
    pub original_transaction_id: Option<TransactionId>,
    pub hold_id: Option<HoldId>,
    pub order_id: Option<OrderId>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    /// The key that asked for it, or the gateway or the part of sekali that did. `null` on rows from format 1.
    #[schema(value_type = Option<String>)]
    pub key_id: Option<CompactString>,
    pub actor: Option<Actor>,
    pub idempotency_key: Option<KeyName>,
    pub source: Option<Source>,
    /// What each payee got of a payment, after commission, or gave back for a refund.
    pub shares: Vec<ShareView>,
    /// What revenue kept of a `share`.
    pub commission: Option<i64>,
    /// The gateway's id for the payment, on its top-up, fee, reversals and reinstatements.
    pub payment_id: Option<Label>,
}

impl From<Transaction> for TransactionView {
    fn from(transaction: Transaction) -> Self {
        let Transaction { movement, from_user_id, to_user_id, parties, payment_id } = transaction;
        let (original, hold) = match movement.kind {
            Kind::Refund | Kind::Expiry | Kind::Reversal | Kind::Reinstatement | Kind::Fee => {
                (movement.parent_id, None)
            }
            Kind::Share | Kind::ShareRefund => (parties.payment.map(|it| it.0), None),
            Kind::Capture => (None, movement.parent_id),
            Kind::Topup
            | Kind::Charge
            | Kind::Withdraw
            | Kind::Transfer
            | Kind::Order
            | Kind::Opening => (None, None),
        };
        Self {
            transaction_id: movement.id,
            processed_at: movement.at,
            kind: movement.kind,
            currency: movement.currency,
            amount: movement.amount,
            user_id: from_user_id.clone().or_else(|| to_user_id.clone()),
            from_account: movement.from_account.name(),
            from_user_id,
            from_balance_after: movement.from_balance,
            to_account: movement.to_account.name(),
            to_user_id,
            to_balance_after: movement.to_balance,
            promotional_amount: movement.portions.total(),
            original_transaction_id: original.map(TransactionId),
            hold_id: hold.map(HoldId),
            order_id: (movement.kind == Kind::Order).then_some(OrderId(movement.id.0)),
            reference: movement.reference,
            metadata: movement.metadata,
            key_id: movement.key_id,
            actor: movement.actor,
            idempotency_key: movement.idempotency_key,
            source: movement.source,
            shares: parties.shares,
            commission: movement.commission,
            payment_id,
        }
    }
}

/// The top-up under which to look for a gateway's payment, if the movement may have one.
fn gateway_top_up(movement: &Movement) -> Option<TransactionId> {
    let names_a_gateway = |source: &Source| source.as_str().parse::<Gateway>().is_ok();
    let is_from_format_1 = movement.key_id.is_none();
    match movement.kind {
        Kind::Topup
            if is_from_format_1 || movement.source.as_ref().is_some_and(names_a_gateway) =>
        {
            Some(movement.id)
        }
        Kind::Fee | Kind::Reversal | Kind::Reinstatement => movement.parent_id.map(TransactionId),
        _ => None,
    }
}

impl Db<'_> {
    pub fn transaction(&mut self, id: TransactionId) -> Result<Option<Transaction>> {
        Ok(self.transactions_by_id(&[id])?.pop())
    }

    /// Newest first.
    pub(super) fn transactions_by_id(&mut self, ids: &[TransactionId]) -> Result<Vec<Transaction>> {
        let movements = self.movements_by_id(ids)?;
        self.with_owners(movements, None)
    }

    /// Newest first.
    pub(super) fn movements_by_id(&mut self, ids: &[TransactionId]) -> Result<Vec<Movement>> {
        let mut movements: Vec<Movement> = self.look_up(Lookup::by(&["id"], ids))?;
        movements.sort_by_key(|movement| Reverse(movement.id));
        Ok(movements)
    }

    /// A wallet that is at hand is not looked up again.
    pub(super) fn owners(
        &mut self,
        movements: &[Movement],
        at_hand: Option<&Wallet>,
    ) -> Result<HashMap<Account, UserId>> {
        let sides =
            movements.iter().flat_map(|movement| [&movement.from_account, &movement.to_account]);
        let others =
            sides.filter(|side| side.is_wallet() && at_hand.is_none_or(|it| it.id != **side));
        let owners: Vec<Owner> = self.look_up(Lookup::by(&["id"], others))?;
        let mut owners: HashMap<_, _> =
            owners.into_iter().map(|owner| (owner.id, owner.user_id)).collect();
        owners.extend(at_hand.map(|wallet| (wallet.id, wallet.user_id.clone())));
        Ok(owners)
    }

    pub(super) fn with_owners(
        &mut self,
        movements: Vec<Movement>,
        at_hand: Option<&Wallet>,
    ) -> Result<Vec<Transaction>> {
        let owners = self.owners(&movements, at_hand)?;
        let parties = self.parties(&movements)?;
        let top_ups: Vec<_> = movements.iter().filter_map(gateway_top_up).collect();
        let payments: Vec<Payment> = self.look_up(Lookup::by(&["transaction_id"], &top_ups))?;
        let payments: HashMap<_, _> =
            payments.into_iter().map(|payment| (payment.transaction_id, payment)).collect();

        let named = |(mut movement, parties): (Movement, Parties)| {
            let payment = gateway_top_up(&movement).and_then(|id| payments.get(&id));
            if let Some(payment) = payment {
                // Format 1 stored no source.
                movement.source = Some(payment.gateway.into());
            }
            Transaction {
                from_user_id: owners.get(&movement.from_account).cloned(),
                to_user_id: owners.get(&movement.to_account).cloned(),
                payment_id: payment.map(|it| it.payment_id.clone()),
                movement,
                parties,
            }
        };
        Ok(movements.into_iter().zip(parties).map(named).collect())
    }

    pub fn refunded(&mut self, id: TransactionId) -> Result<i64> {
        Ok(self
            .one("SELECT refunded FROM refunds WHERE transaction_id = ?1", params![id])?
            .unwrap_or(0))
    }
}
