use std::iter;

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{
    CurrencyField, Item, Items, Offered, Rule,
    product::change_stock,
    rule::same_currency,
    takings::{Return, Takings, worth},
};
use crate::{
    ledger::{
        Account, AmountOrZero, Book, Currency, Gist, KeyName, Kind, Label, Mandate, Metadata,
        Movement, Needs, OrderId, OrderLine, PaymentReceipt, Portions, Posting, ProductId, Receipt,
        Refunded, Refusal, Share, TransactionId, TransactionLink, Wallet, WalletView,
        expiry::lapse_credits,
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
    /// The `refunded` that you last saw. If it is another now, this is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_refunded: Option<AmountOrZero>,
    /// The same for an order's units: the sum of its lines' `restocked`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_restocked: Option<AmountOrZero>,
}

impl Offered for Refund {
    const SUMMARY: &str = "Reverse a transaction, in part or whole";
    const REFUSALS: &[&str] = &[
        "transaction_not_found",
        "not_refundable",
        "currency_mismatch",
        "refund_outdated",
        "refund_exceeds_original",
        "restock_exceeds_order",
        "stock_limit_exceeded",
        "wallet_frozen",
        "insufficient_funds",
        "balance_limit_exceeded",
        "wallet_closed",
        "key_limit_exceeded",
    ];
}

impl Rule for Refund {
    fn needs(&self, needs: &mut Needs) {
        needs.transactions.extend(self.transaction_id.id());
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let original = book.movement(&self.transaction_id)?.clone();
        self.check_mandate(book, &original)?;
        check_refundable(book, &original)?;
        same_currency(self.currency, original.currency)?;
        let lines = book.order_lines.get(&OrderId(original.id.0)).cloned().unwrap_or_default();
        self.check_up_to_date(book, &original, &lines)?;
        let returns = self.returns(book, &original, &lines)?;
        let left = original.amount - book.refunded(original.id);
        let takings = self.takings(book, &original, &returns, &lines)?;
        let amount = takings.total();
        book.key_may_move(amount, original.currency)?;
        // A refund unwinds a payment from its end: cash comes back first, then each credit as itself.
        let portions = original.portions.between(left - amount, left);
        let (giver, receiver) = (original.to_account, original.from_account);
        if giver.is_wallet() {
            self.can_give_back(book, book.account(giver), amount, &portions)?;
        }
        let shares = self.approve_shares(book, &takings)?;
        if receiver.is_wallet() && amount > 0 {
            self.can_get_back(book, book.account(receiver), amount)?;
        }

        let wallet = if receiver.is_wallet() {
            book.add_credit(receiver, &portions);
            if let Some(usage) = &mut book.account_mut(receiver).usage {
                usage.take_back(original.id, amount);
            }
            receiver
        } else {
            book.remove_credit(giver, &portions);
            giver
        };
        let posting = Posting {
            parent_id: Some(original.id.0),
            portions,
            source: original.source.clone(),
            ..Posting::new(Kind::Refund, giver, receiver, amount, original.currency)
        };
        let id = book.post_with_shares(posting.noted(&self.reference, &self.metadata), &shares);
        book.count_for_key(amount, original.currency);
        for (paid, amount) in iter::once((&original, amount)).chain(takings.parts()) {
            record_refund(book, paid, amount);
            if self.force && paid.to_account.is_wallet() {
                record_debt(book, paid.to_account, id);
            }
        }
        lapse_credits(book, wallet);
        restock(book, OrderId(original.id.0), &returns);
        Ok(Receipt::Payment(PaymentReceipt {
            original_transaction_id: Some(original.id),
            refunded_total: Some(book.refunded(original.id)),
            ..PaymentReceipt::new(book, id, wallet, amount).with_shares(book, &shares)
        }))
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
    /// A till refunds only sales that were wholly its own, and learns nothing of others.
    fn check_mandate(&self, book: &Book, original: &Movement) -> Result<(), Refusal> {
        let Mandate::Till(own) = &book.author.mandate else { return Ok(()) };
        let is_own = |share: &Movement| {
            share.kind == Kind::Share && book.account(share.to_account).user_id == *own
        };
        match book.shares_of(original).into_iter().find(|share| is_own(share)) {
            Some(share) if share.amount + share.commission.unwrap_or(0) == original.amount => {
                Ok(())
            }
            Some(_) => Err(Refusal::Forbidden(
                "This payment also paid others, so a till's key cannot refund it.",
            )),
            // The next guard says which payment to refund in its place.
            None if is_own(original) => Ok(()),
            None => {
                Err(Refusal::TransactionNotFound { transaction_id: self.transaction_id.clone() })
            }
        }
    }

    /// Two people who answer one complaint have both seen the payment without its refund.
    fn check_up_to_date(
        &self,
        book: &Book,
        original: &Movement,
        lines: &[OrderLine],
    ) -> Result<(), Refusal> {
        let refunded = book.refunded(original.id);
        let restocked = lines.iter().map(|line| line.restocked).sum();
        if self.expected_refunded.is_some_and(|seen| seen.get() != refunded)
            || self.expected_restocked.is_some_and(|seen| seen.get() != restocked)
        {
            let currency = original.currency;
            return Err(Refusal::RefundOutdated { refunded, restocked, currency });
        }
        Ok(())
    }

    fn returns<'a>(
        &self,
        book: &Book,
        original: &Movement,
        lines: &'a [OrderLine],
    ) -> Result<Vec<Return<'a>>, Refusal> {
        if !self.restock {
            return match self.items {
                Some(_) => Err(Refusal::invalid("items", "needs \"restock\": true")),
                None => Ok(Vec::new()),
            };
        }
        if original.kind != Kind::Order {
            return Err(Refusal::invalid("restock", "applies only to the refund of an order"));
        }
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
                returns.push(Return { line, quantity });
            }
        }
        Ok(returns)
    }

    fn takings(
        &self,
        book: &Book,
        original: &Movement,
        returns: &[Return],
        lines: &[OrderLine],
    ) -> Result<Takings, Refusal> {
        let refundable = original.amount - book.refunded(original.id);
        let asked = self.amount.map(AmountOrZero::get);
        if asked == Some(0) && returns.is_empty() {
            return Err(Refusal::invalid("amount", "may be 0 only when units are restocked"));
        }
        // Goods can come back after the money has.
        if asked.is_some_and(|asked| asked > refundable) || (refundable == 0 && returns.is_empty())
        {
            return Err(Refusal::RefundExceedsOriginal { refundable, currency: original.currency });
        }

        let mut takings = Takings::of(book, original);
        takings.take_for_returns(asked.unwrap_or(MAX_AMOUNT).min(worth(returns)), returns, lines);
        // Listed items alone never cost another seller anything.
        if asked.is_some() || self.items.is_none() {
            takings.take_in_proportion(asked.unwrap_or(refundable) - takings.total());
        }
        Ok(takings)
    }

    fn approve_shares(&self, book: &Book, takings: &Takings) -> Result<Vec<Share>, Refusal> {
        let mut shares = Vec::new();
        for (share, amount) in takings.parts() {
            let wallet = book.account(share.to_account);
            if self.force {
                wallet.can_owe(amount)?;
            } else if amount > wallet.active()?.withdrawable() {
                let (user_id, currency) = (wallet.user_id.clone(), wallet.currency);
                return Err(Refusal::ShareSpent {
                    user_id,
                    available: wallet.withdrawable(),
                    amount,
                    currency,
                });
            }
            shares.push(Share { wallet: wallet.id, amount, commission: None });
        }
        Ok(shares)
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

    fn can_get_back(&self, book: &Book, wallet: &Wallet, amount: i64) -> Result<(), Refusal> {
        if self.force { wallet.can_count(amount) } else { book.can_get_back(wallet, amount) }
    }
}

fn check_refundable(book: &Book, original: &Movement) -> Result<(), Refusal> {
    match original.kind {
        Kind::Topup if book.inbox.payments.get(&original.id).is_some() => {
            Err(Refusal::PaidByGateway)
        }
        Kind::Topup
        | Kind::Charge
        | Kind::Transfer
        | Kind::Capture
        | Kind::Order
        | Kind::Withdraw => Ok(()),
        Kind::Share => {
            let payment = original.parent_id.expect("a share has its payment");
            Err(Refusal::OnlyAShare { original_transaction_id: TransactionId(payment) })
        }
        Kind::Refund
        | Kind::ShareRefund
        | Kind::Expiry
        | Kind::Reversal
        | Kind::Reinstatement
        | Kind::Opening
        | Kind::Fee => Err(Refusal::NotRefundable(
            "Only top-ups, charges, captures, orders, transfers and withdrawals can be refunded.",
        )),
    }
}

/// Adds to what has gone back of a payment or a share.
fn record_refund(book: &mut Book, original: &Movement, amount: i64) {
    let refunded = book.refunded(original.id) + amount;
    book.refunds.put(
        original.id,
        Refunded { transaction_id: original.id, original: original.amount, refunded },
    );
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

fn restock(book: &mut Book, order: OrderId, returns: &[Return]) {
    for &Return { line: OrderLine { product_id, .. }, quantity } in returns {
        let mut lines = book.order_lines.edit(&order).iter_mut();
        let line = lines.find(|line| line.product_id == *product_id);
        line.expect("a guard found this line").restocked += quantity;
        change_stock(book, product_id, quantity, Some(order));
    }
}
