use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{
    CurrencyField, Item, Items, Offered, Rule, product::change_stock, rule::same_currency,
};
use crate::{
    ledger::{
        Account, AmountOrZero, Book, Currency, Gist, KeyName, Kind, Label, Metadata, Movement,
        Needs, OrderId, OrderLine, PaymentReceipt, Portions, Posting, ProductId, Receipt, Refunded,
        Refusal, TransactionId, TransactionLink, Wallet, WalletView, expiry::lapse_credits,
    },
    limits::MAX_AMOUNT,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"transaction_id": "txn_000000000000002a", "amount": 5_000})))]
pub struct Refund {
    pub transaction_id: TransactionLink,
    /// If left out: what was paid for `items`, or else all that is left to refund. 0 only restocks.
    pub amount: Option<AmountOrZero>,
    /// Puts an order's units back in stock: those in `items`, or else all that are still out.
    #[serde(default)]
    pub restock: bool,
    #[schema(value_type = Option<Vec<Item>>, min_items = 1, max_items = 100)]
    pub items: Option<Items>,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    /// Passes a freeze and a maximum balance, and lets a payee who has spent the money go into debt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub force: bool,
}

impl Offered for Refund {
    const SUMMARY: &str = "Reverse a transaction, in part or whole";
    const REFUSALS: &[&str] = &[
        "transaction_not_found",
        "not_refundable",
        "currency_mismatch",
        "refund_exceeds_original",
        "restock_exceeds_order",
        "stock_limit_exceeded",
        "wallet_frozen",
        "insufficient_funds",
        "balance_limit_exceeded",
    ];
}

/// Units of one line of an order that go back in stock.
struct Return {
    product_id: ProductId,
    quantity: i64,
    price: i64,
}

impl Rule for Refund {
    fn needs(&self, needs: &mut Needs) {
        needs.transactions.extend(self.transaction_id.id());
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let original = book.movement(&self.transaction_id)?.clone();
        check_refundable(book, &original)?;
        same_currency(self.currency, original.currency)?;
        let returns = self.returns(book, &original)?;
        let refunded = book.refunds.get(&original.id).map_or(0, |so_far| so_far.refunded);
        let left = original.amount - refunded;
        let amount = self.amount(left, &returns, original.currency)?;
        // A refund unwinds a payment from its end: cash comes back first, then each credit as itself.
        let portions = original.portions.between(left - amount, left);
        let (giver, receiver) = (original.to_account, original.from_account);
        if giver.is_wallet() {
            self.can_give_back(book, book.account(giver), amount, &portions)?;
        }
        if receiver.is_wallet() && amount > 0 {
            self.can_get_back(book.account(receiver), amount)?;
        }

        let wallet = if receiver.is_wallet() {
            book.add_credit(receiver, &portions);
            receiver
        } else {
            book.remove_credit(giver, &portions);
            giver
        };
        let posting = Posting {
            parent_id: Some(original.id.0),
            portions,
            source: original.source,
            ..Posting::new(Kind::Refund, giver, receiver, amount, original.currency)
        };
        let id = book.post(posting.noted(&self.reference, &self.metadata));
        if giver.is_wallet() && self.force {
            record_debt(book, giver, id);
        }
        lapse_credits(book, wallet);
        restock(book, OrderId(original.id.0), returns);
        let total = Refunded {
            transaction_id: original.id,
            original: original.amount,
            refunded: refunded + amount,
        };
        let receipt = PaymentReceipt {
            original_transaction_id: Some(original.id),
            refunded_total: Some(total.refunded),
            ..PaymentReceipt::new(book, id, wallet, amount)
        };
        book.refunds.put(original.id, total);
        Ok(Receipt::Payment(receipt))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Checks(&mut self.currency))
    }

    fn linked_key(&self) -> Option<&KeyName> {
        self.transaction_id.key()
    }

    fn follow_link(&mut self, made: &Gist) {
        if let Some(id) = made.transaction_id {
            self.transaction_id = TransactionLink::Id(id);
        }
    }
}

impl Refund {
    fn returns(&self, book: &Book, original: &Movement) -> Result<Vec<Return>, Refusal> {
        if !self.restock {
            return match self.items {
                Some(_) => Err(Refusal::invalid("items", "needs \"restock\": true")),
                None => Ok(Vec::new()),
            };
        }
        if original.kind != Kind::Order {
            return Err(Refusal::invalid("restock", "applies only to the refund of an order"));
        }
        let lines = book.order_lines.get(&OrderId(original.id.0)).map_or(&[][..], Vec::as_slice);
        let still_out = |line: &OrderLine| line.quantity - line.restocked;
        let asked: Vec<(&ProductId, i64)> = match &self.items {
            Some(items) => {
                items.iter().map(|item| (&item.product_id, item.quantity.get())).collect()
            }
            None => lines.iter().map(|line| (&line.product_id, still_out(line))).collect(),
        };

        let mut returns = Vec::new();
        for (product_id, quantity) in asked {
            let product_id = product_id.clone();
            let line = lines.iter().find(|line| line.product_id == product_id);
            let Some(line) = line.filter(|line| quantity <= still_out(line)) else {
                let quantity = line.map_or(0, still_out);
                return Err(Refusal::RestockExceedsOrder { product_id, quantity });
            };
            if book.product(&product_id)?.stock + quantity > MAX_AMOUNT {
                return Err(Refusal::StockLimit);
            }
            if quantity > 0 {
                returns.push(Return { product_id, quantity, price: line.price });
            }
        }
        Ok(returns)
    }

    /// `left` is what has not been refunded yet. Goods can come back after the money has.
    fn amount(&self, left: i64, returns: &[Return], currency: Currency) -> Result<i64, Refusal> {
        let amount = match (self.amount, &self.items) {
            (Some(amount), _) => amount.get(),
            (None, Some(_)) => left.min(returns.iter().map(|it| it.price * it.quantity).sum()),
            (None, None) => left,
        };
        let does_nothing = amount == 0 && returns.is_empty();
        if does_nothing && self.amount.is_some() {
            return Err(Refusal::invalid("amount", "may be 0 only when units are restocked"));
        }
        if does_nothing || amount > left {
            return Err(Refusal::RefundExceedsOriginal { refundable: left, currency });
        }
        Ok(amount)
    }

    fn can_give_back(
        &self,
        book: &Book,
        wallet: &Wallet,
        amount: i64,
        portions: &Portions,
    ) -> Result<(), Refusal> {
        if !self.force {
            wallet.active()?;
        }
        // A promotional top-up is taken back only from what is left of that same credit. The rest
        // may have lapsed, and cash must not pay for that.
        if let Some(portion) = portions.0.first() {
            let (available, currency) = (book.credits.remaining(portion.credit), wallet.currency);
            if amount > available {
                return Err(Refusal::InsufficientFunds { available, amount, currency });
            }
            return wallet.can_owe(amount);
        }
        if self.force { wallet.can_owe(amount) } else { wallet.can_spend_cash(amount) }
    }

    fn can_get_back(&self, wallet: &Wallet, amount: i64) -> Result<(), Refusal> {
        if self.force { wallet.can_count(amount) } else { wallet.active()?.can_receive(amount) }
    }
}

fn check_refundable(book: &Book, original: &Movement) -> Result<(), Refusal> {
    match original.kind {
        Kind::Topup if book.inbox.payments.get(&original.id).is_some() => {
            Err(Refusal::NotRefundable(
                "A gateway paid this top-up. Refund it there, and its notification will reverse it here.",
            ))
        }
        Kind::Topup | Kind::Charge | Kind::Transfer | Kind::Capture | Kind::Order => Ok(()),
        Kind::Withdraw
        | Kind::Refund
        | Kind::Expiry
        | Kind::Reversal
        | Kind::Reinstatement
        | Kind::Opening
        | Kind::Fee => Err(Refusal::NotRefundable(
            "Only top-ups, charges, captures, orders and transfers can be refunded.",
        )),
    }
}

fn record_debt(book: &mut Book, wallet: Account, refund: TransactionId) {
    let wallet = book.account_mut(wallet);
    if wallet.shortfall() > wallet.debt {
        wallet.debt = wallet.shortfall();
        let mut data = json!(WalletView::from(&*wallet));
        data["transaction_id"] = json!(refund);
        book.emit("wallet", "indebted", &data);
    }
}

fn restock(book: &mut Book, order: OrderId, returns: Vec<Return>) {
    for Return { product_id, quantity, .. } in returns {
        let mut lines = book.order_lines.edit(&order).iter_mut();
        let line = lines.find(|line| line.product_id == product_id);
        line.expect("a guard found this line").restocked += quantity;
        change_stock(book, &product_id, quantity, Some(order));
    }
}
