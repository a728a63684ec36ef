//! The one way in which money moves.

use super::{
    Account, Book, Currency, Direction, Kind, Label, Metadata, Movement, Portions, Source,
    TransactionId, Wallet,
};
use crate::limits::MAX_AMOUNT;

/// A movement that its rule has approved, before the book gives it an id and balances.
pub struct Posting {
    pub kind: Kind,
    pub from: Account,
    pub to: Account,
    pub amount: i64,
    pub currency: Currency,
    pub parent_id: Option<i64>,
    pub portions: Portions,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    pub source: Option<Source>,
    pub shares: Option<i64>,
    pub commission: Option<i64>,
}

impl Posting {
    pub fn new(kind: Kind, from: Account, to: Account, amount: i64, currency: Currency) -> Self {
        Self {
            kind,
            from,
            to,
            amount,
            currency,
            parent_id: None,
            portions: Portions::default(),
            reference: None,
            metadata: None,
            source: None,
            shares: None,
            commission: None,
        }
    }

    pub fn into_wallet(kind: Kind, from: Account, wallet: &Wallet, amount: i64) -> Self {
        Self::new(kind, from, wallet.id, amount, wallet.currency)
    }

    pub fn out_of_wallet(kind: Kind, wallet: &Wallet, to: Account, amount: i64) -> Self {
        Self::new(kind, wallet.id, to, amount, wallet.currency)
    }

    pub fn noted(self, reference: &Option<Label>, metadata: &Option<Metadata>) -> Self {
        Self { reference: reference.clone(), metadata: metadata.clone(), ..self }
    }
}

/// What the journal records of one side of a movement. A system account has neither.
#[derive(Default)]
struct Side {
    balance: Option<i64>,
    previous: Option<TransactionId>,
}

impl Book {
    /// Moves the money and journals it. Every guard has passed by now.
    pub fn post(&mut self, posting: Posting) -> TransactionId {
        assert_ne!(posting.from, posting.to, "a posting has two accounts");
        assert!((0..=MAX_AMOUNT).contains(&posting.amount), "a posting's amount is in range");
        assert!(posting.portions.total() <= posting.amount, "credit pays at most the whole");

        let id = TransactionId(self.take_id());
        let from = self.enter(id, &posting, Direction::Out);
        let to = self.enter(id, &posting, Direction::In);
        self.journal.push(Movement {
            id,
            at: self.now,
            kind: posting.kind,
            currency: posting.currency,
            amount: posting.amount,
            from_account: posting.from,
            from_balance: from.balance,
            from_previous: from.previous,
            to_account: posting.to,
            to_balance: to.balance,
            to_previous: to.previous,
            parent_id: posting.parent_id,
            portions: posting.portions,
            reference: posting.reference,
            metadata: posting.metadata,
            key_id: Some(self.author.key_id.clone()),
            actor: self.author.actor.clone(),
            idempotency_key: self.author.idempotency_key.clone(),
            source: posting.source,
            shares: posting.shares,
            commission: posting.commission,
        });
        id
    }

    fn enter(&mut self, id: TransactionId, posting: &Posting, direction: Direction) -> Side {
        let (account, change) = match direction {
            Direction::In => (posting.to, posting.amount),
            Direction::Out => (posting.from, -posting.amount),
        };
        if !account.is_wallet() {
            return Side::default();
        }
        let (now, periods) = (self.now, self.periods);
        let wallet = self.account_mut(account);
        assert_eq!(wallet.currency, posting.currency, "a posting has one currency");
        let previous = wallet.last_entry;
        wallet.enter(id, change);
        if let Some(usage) = &mut wallet.usage
            && direction.counts(posting.kind)
        {
            usage.move_on(now, &periods);
            usage.add(id, direction, posting.amount);
        }
        Side { balance: Some(wallet.balance), previous }
    }
}
