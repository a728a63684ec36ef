use super::*;
use crate::{ledger::expiry::lapse_credits, limits::MAX_AMOUNT};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"transaction_id": "txn_000000000000002a", "amount": 5_000})))]
pub struct Refund {
    pub transaction_id: TransactionId,
    /// If left out: what was paid for `items`, or else all that is left to refund.
    pub amount: Option<Amount>,
    /// Puts an order's units back in stock: those in `items`, or else all that are still out.
    #[serde(default)]
    pub restock: bool,
    #[schema(value_type = Option<Vec<Item>>, min_items = 1, max_items = 100)]
    pub items: Option<Items>,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Rule for Refund {
    fn needs(&self, needs: &mut Needs) {
        needs.transactions.push(self.transaction_id);
    }

    fn decide(&self, book: &mut Book, actor: &Actor) -> Result<Receipt, Refusal> {
        let original = refundable(book.movement(self.transaction_id)?)?;
        if book.inbox.payments.get(&original.id).is_some() {
            return Err(Refusal::NotRefundable(
                "A gateway paid this top-up. Refund it there, and its notification will reverse it here.",
            ));
        }
        same_currency(self.currency, original.currency)?;
        let lines = book.order_lines.get(&OrderId(original.id.0)).map_or(&[][..], Vec::as_slice);
        let returned = self.returned_units(book, original, lines)?;
        let refunded = book.refunds.get(&original.id).map_or(0, |so_far| so_far.refunded);
        let left = original.amount - refunded;
        let price = |item: &Item| {
            lines
                .iter()
                .find(|line| line.product_id == item.product_id)
                .map_or(0, |line| line.price)
        };
        let worth =
            |items: &Items| items.iter().map(|item| price(item) * item.quantity.get()).sum();
        let amount =
            self.amount.map(Amount::get).or(self.items.as_ref().map(worth)).unwrap_or(left);
        if left == 0 || amount > left {
            return Err(Refusal::RefundExceedsOriginal(left));
        }
        // A refund unwinds a payment from its end: cash comes back first, then each credit as itself.
        let portions = original.portions.between(left - amount, left);
        let (payer, payee) = (original.to_account, original.from_account);
        if payer.is_wallet() {
            can_give_back(book, book.account(payer).active()?, amount, &portions)?;
        }
        if payee.is_wallet() {
            book.account(payee).active()?.can_receive(amount)?;
        }

        let total = Refunded {
            transaction_id: original.id,
            original: original.amount,
            refunded: refunded + amount,
        };
        let wallet = if payee.is_wallet() { payee } else { payer };
        if payee.is_wallet() {
            book.add_credit(payee, &portions);
        } else {
            book.remove_credit(payer, &portions);
        }
        let posting =
            Posting::new(Kind::Refund, payer, payee, amount).noted(&self.reference, &self.metadata);
        let id = book.post(Posting { parent_id: Some(self.transaction_id.0), portions, ..posting });
        lapse_credits(book, wallet);
        restock(book, OrderId(self.transaction_id.0), returned, actor);
        let receipt = PaymentReceipt {
            original_transaction_id: Some(self.transaction_id),
            refunded_total: Some(total.refunded),
            ..PaymentReceipt::new(book, id, wallet, amount)
        };
        book.refunds.put(self.transaction_id, total);
        Ok(Receipt::Payment(receipt))
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.currency)
    }
}

impl Refund {
    fn returned_units(
        &self,
        book: &Book,
        original: &Movement,
        lines: &[OrderLine],
    ) -> Result<Vec<(ProductId, i64)>, Refusal> {
        match (self.restock, &self.items) {
            (false, None) => return Ok(Vec::new()),
            (false, Some(_)) => return Err(Refusal::invalid("items", "needs \"restock\": true")),
            (true, _) if original.kind != Kind::Order => {
                return Err(Refusal::invalid("restock", "applies only to the refund of an order"));
            }
            (true, _) => {}
        }
        let still_out = |line: &OrderLine| line.quantity - line.restocked;
        let returned: Vec<_> = match &self.items {
            Some(items) => {
                items.iter().map(|item| (item.product_id.clone(), item.quantity.get())).collect()
            }
            None => lines.iter().map(|line| (line.product_id.clone(), still_out(line))).collect(),
        };
        for (product_id, quantity) in &returned {
            let left =
                lines.iter().find(|line| line.product_id == *product_id).map_or(0, still_out);
            if *quantity > left {
                return Err(Refusal::RestockExceedsOrder { product_id: product_id.clone(), left });
            }
            if book.product(product_id)?.stock + quantity > MAX_AMOUNT {
                return Err(Refusal::StockLimit);
            }
        }
        Ok(returned)
    }
}

fn refundable(original: &Movement) -> Result<&Movement, Refusal> {
    match original.kind {
        Kind::Topup | Kind::Charge | Kind::Transfer | Kind::Capture | Kind::Order => Ok(original),
        _ => Err(Refusal::NotRefundable(
            "Only top-ups, charges, captures, orders and transfers can be refunded.",
        )),
    }
}

/// A promotional top-up can be taken back only from what is left of that same credit.
fn can_give_back(
    book: &Book,
    wallet: &Wallet,
    amount: i64,
    portions: &Portions,
) -> Result<(), Refusal> {
    let Some(portion) = portions.0.first() else { return wallet.can_spend_cash(amount) };
    let available = book.credits.get(&portion.credit).map_or(0, |credit| credit.remaining);
    if amount > available {
        return Err(Refusal::InsufficientFunds { available, amount });
    }
    Ok(())
}

fn restock(book: &mut Book, order: OrderId, returned: Vec<(ProductId, i64)>, actor: &Actor) {
    for (product_id, quantity) in returned.into_iter().filter(|(_, quantity)| *quantity > 0) {
        for line in
            book.order_lines.edit(&order).iter_mut().filter(|line| line.product_id == product_id)
        {
            line.restocked += quantity;
        }
        change_stock(book, &product_id, quantity, Some(order), actor);
    }
}
