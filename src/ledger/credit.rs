//! Promotional credit: money that is spent first, never leaves as cash, and lapses.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Account, Book, OpenHolds, Refusal, Table, Timestamp, TransactionId, table::Part};
use crate::limits::CREDITS_PER_WALLET;

/// What is left of one promotional top-up.
#[derive(Clone, Debug, PartialEq)]
pub struct Credit {
    pub id: TransactionId,
    pub wallet_id: Account,
    pub expires_at: Timestamp,
    pub remaining: i64,
}

/// The part of a movement or hold that came from one promotional credit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portion {
    pub credit: TransactionId,
    pub amount: i64,
    pub expires_at: Timestamp,
}

/// The promotional part of a payment, soonest expiry first. Cash pays for what follows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Portions(pub Vec<Portion>);

impl Portions {
    pub fn total(&self) -> i64 {
        self.0.iter().map(|portion| portion.amount).sum()
    }

    /// The portions that paid for the stretch of the payment from `start` to `end`.
    pub fn between(&self, start: i64, end: i64) -> Self {
        let mut overlaps = Vec::new();
        let mut paid = 0;
        for portion in &self.0 {
            let amount = (paid + portion.amount).min(end) - paid.max(start);
            if amount > 0 {
                overlaps.push(Portion { amount, ..*portion });
            }
            paid += portion.amount;
        }
        Self(overlaps)
    }
}

/// A credit's place in the order of spending.
type Turn = (Account, Timestamp, TransactionId);

/// The loaded credits, and the order in which each wallet spends them.
#[derive(Clone, Debug, Default)]
pub struct Credits {
    pub rows: Table<TransactionId, Credit>,
    /// Only those with something left, so that no walk passes over used-up ones.
    order: BTreeSet<Turn>,
    /// The credits that have changed since the savepoint, while there is one.
    changed: Option<Vec<Turn>>,
}

impl Credits {
    pub fn load(&mut self, credit: Credit) {
        self.order.insert((credit.wallet_id, credit.expires_at, credit.id));
        self.rows.load(credit.id, credit);
    }

    pub fn remaining(&self, id: TransactionId) -> i64 {
        self.rows.get(&id).map_or(0, |credit| credit.remaining)
    }

    /// A wallet's credits that are not used up, soonest expiry first.
    pub fn of(&self, wallet: Account) -> impl Iterator<Item = &Credit> {
        let first = (wallet, Timestamp(i64::MIN), TransactionId(0));
        let turns = self.order.range(first..).take_while(move |(owner, ..)| *owner == wallet);
        turns.map(|(.., id)| self.rows.get(id).expect("a credit with a turn is loaded"))
    }

    fn change(&mut self, wallet_id: Account, portion: &Portion, change: i64) {
        let Portion { credit: id, expires_at, .. } = *portion;
        let remaining = self.remaining(id) + change;
        assert!(remaining >= 0, "no more is taken from a credit than it has");
        self.rows.put(id, Credit { id, wallet_id, expires_at, remaining });

        let turn = (wallet_id, expires_at, id);
        self.update_order(turn);
        if let Some(changed) = &mut self.changed {
            changed.push(turn);
        }
    }

    fn update_order(&mut self, turn @ (.., id): Turn) {
        if self.remaining(id) > 0 {
            self.order.insert(turn);
        } else {
            self.order.remove(&turn);
        }
    }
}

impl Part for Credits {
    fn set_savepoint(&mut self) {
        self.rows.set_savepoint();
        self.changed = Some(Vec::new());
    }

    fn release_savepoint(&mut self) {
        self.rows.release_savepoint();
        self.changed = None;
    }

    fn return_to_savepoint(&mut self) {
        self.rows.return_to_savepoint();
        for turn in self.changed.take().unwrap_or_default() {
            self.update_order(turn);
        }
    }

    fn revision(&self) -> u64 {
        self.rows.revision()
    }
}

impl Book {
    /// Takes as much of `amount` as promotional credit can pay.
    pub fn draw_credit(&mut self, wallet: Account, amount: i64) -> Portions {
        let mut portions = Portions::default();
        let mut unpaid = amount;
        for credit in self.credits.of(wallet) {
            if unpaid == 0 {
                break;
            }
            let amount = unpaid.min(credit.remaining);
            portions.0.push(Portion { credit: credit.id, amount, expires_at: credit.expires_at });
            unpaid -= amount;
        }
        self.remove_credit(wallet, &portions);
        portions
    }

    pub fn remove_credit(&mut self, wallet: Account, portions: &Portions) {
        for portion in &portions.0 {
            self.credits.change(wallet, portion, -portion.amount);
            self.account_mut(wallet).promotional -= portion.amount;
        }
    }

    /// Gives promotional credit, or gives it back with the expiry that it always had.
    pub fn add_credit(&mut self, wallet: Account, portions: &Portions) {
        for portion in &portions.0 {
            self.credits.change(wallet, portion, portion.amount);
            self.account_mut(wallet).promotional += portion.amount;
        }
    }

    /// Refuses one more credit, if the wallet has as many as it may. Those that holds reserve count too.
    pub fn has_room_for_credit(&self, wallet: Account) -> Result<(), Refusal> {
        let reserved = self.open_holds.find(&wallet).into_iter().flat_map(OpenHolds::credits);
        let only_reserved = reserved.filter(|id| self.credits.remaining(*id) == 0).count();
        if self.credits.of(wallet).count() + only_reserved >= CREDITS_PER_WALLET {
            return Err(Refusal::TooManyCredits);
        }
        Ok(())
    }
}
