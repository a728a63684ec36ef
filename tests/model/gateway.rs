//! Top-up intents, and notifications of their payments and refunds in any order.

mod arrivals;

use serde_json::{Value, json};

use crate::{number, rules::*, wallet::Coins};

#[derive(Clone, Default)]
pub struct Intent {
    wallet: String,
    pub amount: i64,
    paid: bool,
    /// The greatest total of refunds that the gateway has stated.
    refunded: i64,
    /// What the wallet has of it, once it has been credited.
    credited: Option<i64>,
}

pub fn intent_id(op: &Value) -> String {
    format!("ti_{:032x}", number(&op["intent"]))
}

impl Model {
    pub fn create_intent(&mut self, op: &Value) -> Expected {
        let (wallet, amount) = (self.wallet_or_new(op)?.unfrozen()?, number(&op["amount"]));
        wallet.clone().receive(&Coins::cash(amount))?;
        let intent = Intent { wallet: self.keep(&wallet).name(), amount, ..Intent::default() };
        self.intents.put(&intent_id(op), intent);
        Ok((200, json!({"intent_id": intent_id(op), "status": "pending", "amount": amount})))
    }

    pub fn notify(&mut self, op: &Value) -> Expected {
        let (mut intent, amount) = (self.intents[&intent_id(op)].clone(), number(&op["amount"]));
        let (is_refund, is_exact) = (op["type"] == "refunded", amount == intent.amount);
        if is_refund {
            intent.refunded = intent.refunded.max(amount).min(intent.amount);
        } else {
            intent.paid |= is_exact;
        }

        let mut wallet = self.wallet(&intent.wallet)?;
        let debt = wallet.debt();
        if intent.paid && intent.credited.is_none() && !wallet.frozen {
            intent.credited =
                wallet.receive(&Coins::cash(intent.amount)).ok().map(|()| intent.amount);
        }
        if let Some(credited) = &mut intent.credited {
            let due = intent.amount - intent.refunded;
            wallet.cash -= std::mem::replace(credited, due) - due;
        }
        if wallet.debt() > debt && !wallet.frozen {
            (wallet.frozen, wallet.changes) = (true, wallet.changes + 1);
        }
        self.keep(&wallet);
        let applied = intent.credited.is_some() && (is_refund || is_exact);
        self.intents.put(&intent_id(op), intent);
        Ok((200, json!({"status": if applied { "applied" } else { "unapplied" }})))
    }
}
