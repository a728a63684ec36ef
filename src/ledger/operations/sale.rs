//! The one rule behind checkouts, purchases and queued purchases.

use serde::Serialize;

use super::{
    Item,
    product::{in_stock, move_stock},
    rule::same_currency,
};
use crate::{
    ledger::{
        Account, AmountOrZero, Book, CartId, Currency, Kind, Label, Mandate, Metadata, Order,
        OrderId, OrderLine, Payees, PaymentReceipt, Posting, Refusal, Share, TransactionId, UserId,
    },
    limits::MAX_AMOUNT,
};

pub(super) enum Price<'a> {
    Named(AmountOrZero, &'a Payees),
    Of(&'a [Item]),
}

pub(super) struct Sale<'a> {
    pub user_id: &'a UserId,
    pub cart_id: Option<&'a CartId>,
    pub price: Price<'a>,
    pub expected_amount: Option<i64>,
    pub currency: Option<Currency>,
    pub reference: &'a Option<Label>,
    pub metadata: &'a Option<Metadata>,
}

#[derive(Serialize)]
struct OrderCreated<'a> {
    order_id: OrderId,
    transaction_id: TransactionId,
    user_id: &'a UserId,
    cart_id: Option<&'a CartId>,
    currency: Currency,
    amount: i64,
    items: &'a [OrderLine],
}

impl Sale<'_> {
    /// Runs every guard, and returns the payment and its shares.
    pub fn approve(&self, book: &Book) -> Result<(Posting, Vec<Share>), Refusal> {
        let (amount, currency, payees) = match self.price {
            Price::Named(amount, payees) => (amount.get(), self.currency, payees.clone()),
            Price::Of(items) => {
                let (amount, currency) = total(book, items, self.currency)?;
                (amount, currency, sellers(book, items)?)
            }
        };
        let wallet = book.wallet(self.user_id, currency)?.active()?;
        if let Some(expected_amount) = self.expected_amount
            && expected_amount != amount
        {
            return Err(Refusal::PriceChanged {
                amount,
                expected_amount,
                currency: wallet.currency,
            });
        }
        book.can_pay(wallet, amount)?;
        let shares = book.approve_shares(wallet, amount, &payees)?;
        Ok((Posting::out_of_wallet(Kind::Order, wallet, Account::REVENUE, amount), shares))
    }

    pub fn close(self, book: &mut Book) -> Result<PaymentReceipt, Refusal> {
        let (payment, shares) = self.approve(book)?;

        let Posting { from: wallet, amount, currency, .. } = payment;
        let transaction_id = book.pay(payment.noted(self.reference, self.metadata), &shares);
        let order_id = OrderId(transaction_id.0);
        let lines = self.take_stock(book, order_id);
        let Self { user_id, cart_id, .. } = self;
        let event = OrderCreated {
            order_id,
            transaction_id,
            user_id,
            cart_id,
            currency,
            amount,
            items: &lines,
        };
        book.emit("order", "created", &event);
        book.order_lines.put(order_id, lines);
        book.orders.push(Order {
            id: order_id,
            user_id: user_id.clone(),
            cart_id: cart_id.cloned(),
        });
        if let Some(cart_id) = cart_id {
            book.carts.put((user_id.clone(), cart_id.clone()), order_id);
        }
        let receipt =
            PaymentReceipt::new(book, transaction_id, wallet, amount).with_shares(book, &shares);
        Ok(PaymentReceipt { order_id: Some(order_id), ..receipt })
    }

    fn take_stock(&self, book: &mut Book, order_id: OrderId) -> Vec<OrderLine> {
        let Price::Of(items) = self.price else { return Vec::new() };
        let mut lines = Vec::with_capacity(items.len());
        for item in items {
            let quantity = item.quantity.get();
            let product = move_stock(book, &item.product_id, -quantity);
            lines.push(OrderLine {
                order_id,
                product_id: product.id.clone(),
                quantity,
                price: product.price,
                restocked: 0,
                seller_id: product.seller_id.clone(),
            });
        }
        lines
    }
}

/// Prices the items, provided that all are on sale, in stock and in one currency.
fn total(
    book: &Book,
    items: &[Item],
    mut currency: Option<Currency>,
) -> Result<(i64, Option<Currency>), Refusal> {
    let mut total = 0;
    for item in items {
        let product = book.product(&item.product_id)?;
        if let Mandate::Till(own) = &book.author.mandate
            && product.seller_id.as_ref() != Some(own)
        {
            return Err(Refusal::Forbidden(
                "A till's key sells only products whose seller_id is its own wallet.",
            ));
        }
        same_currency(currency, product.currency)?;
        currency = Some(product.currency);
        if !product.active {
            return Err(Refusal::ProductInactive { product_id: product.id.clone() });
        }
        in_stock(product, item.quantity.get())?;
        total = product.price.saturating_mul(item.quantity.get()).saturating_add(total);
    }
    if total > MAX_AMOUNT {
        return Err(Refusal::TotalTooLarge);
    }
    Ok((total, currency))
}

/// What each seller's items come to. Their total is known to be within bounds.
fn sellers(book: &Book, items: &[Item]) -> Result<Payees, Refusal> {
    let mut sellers = Payees::default();
    for item in items {
        let product = book.product(&item.product_id)?;
        if let Some(seller) = &product.seller_id {
            sellers
                .add(seller, product.price * item.quantity.get())
                .map_err(|_| Refusal::TotalTooLarge)?;
        }
    }
    Ok(sellers)
}
