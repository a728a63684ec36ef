use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    CurrencyField, Item, Items, Offered, Rule,
    job::enqueue,
    rule::refusals_of_payer,
    sale::{Price, Sale},
};
use crate::ledger::{
    AmountOrZero, Book, CartId, Currency, Label, Metadata, Needs, Payee, Payees, ProductId,
    Quantity, Receipt, Refusal, UserId,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "cart_id": "cart-7", "items": [{"product_id": "sneakers", "quantity": 1}]})))]
pub struct Checkout {
    /// A user token may leave it out.
    pub user_id: UserId,
    pub cart_id: CartId,
    /// The price of a cart that your app has priced. Send this or `items`.
    pub amount: Option<AmountOrZero>,
    #[schema(value_type = Option<Vec<Item>>, min_items = 1, max_items = 100)]
    pub items: Option<Items>,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    /// The total that the buyer saw. Any other total is refused with `price_changed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_amount: Option<AmountOrZero>,
    /// With `amount`: pays these wallets, in cash. What is not assigned goes to revenue.
    #[serde(default, skip_serializing_if = "Payees::is_empty")]
    #[schema(value_type = Option<Vec<Payee>>, max_items = 100)]
    pub payees: Payees,
}

impl Offered for Checkout {
    const SUMMARY: &str = "Order a cart, once";
    const REFUSALS: &[&str] = refusals_of_payer![
        "product_not_found",
        "product_inactive",
        "out_of_stock",
        "currency_mismatch",
        "total_too_large",
        "price_changed",
        "cart_already_ordered",
        "balance_limit_exceeded"
    ];
}

impl Rule for Checkout {
    fn needs(&self, needs: &mut Needs) {
        needs.carts.push((self.user_id.clone(), self.cart_id.clone()));
        match &self.items {
            Some(items) => {
                for item in items.iter() {
                    needs.buyer(&self.user_id, &item.product_id);
                }
            }
            None => {
                needs.wallet(&self.user_id, self.currency);
                needs.payees(&self.payees, self.currency);
            }
        }
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let price = match (self.amount, &self.items) {
            (Some(amount), None) => Price::Named(amount, &self.payees),
            (None, Some(_)) if !self.payees.is_empty() => {
                return Err(Refusal::invalid(
                    "payees",
                    "go with amount; items pay their own sellers",
                ));
            }
            (None, Some(items)) => Price::Of(items),
            _ => {
                return Err(Refusal::invalid(
                    "amount",
                    "send either amount or items, and not both",
                ));
            }
        };
        if let Some(&order_id) = book.carts.find(&(self.user_id.clone(), self.cart_id.clone())) {
            return Err(Refusal::CartAlreadyOrdered { order_id });
        }
        let sale = Sale {
            user_id: &self.user_id,
            cart_id: Some(&self.cart_id),
            price,
            expected_amount: self.expected_amount.map(AmountOrZero::get),
            currency: self.currency,
            reference: &self.reference,
            metadata: &self.metadata,
        };
        sale.close(book).map(Receipt::Payment)
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        match self.items {
            Some(_) => Some(CurrencyField::Checks(&mut self.currency)),
            None => Some(CurrencyField::Chooses(&mut self.currency)),
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "quantity": 1})))]
pub struct Purchase {
    pub product_id: ProductId,
    /// A user token may leave it out.
    pub user_id: UserId,
    #[serde(default)]
    pub quantity: Quantity,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    /// The total that the buyer saw. Any other total is refused with `price_changed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_amount: Option<AmountOrZero>,
    /// A preference and no part of the fingerprint: a retry without it still gets the first answer.
    #[serde(skip)]
    pub queued: bool,
    /// Queues it only if it could be bought now. A failed job is kept for ever, and a refusal is not.
    #[serde(skip)]
    pub screened: bool,
}

impl Offered for Purchase {
    const SUMMARY: &str = "Buy a product at the server's price";
    const REFUSALS: &[&str] = refusals_of_payer![
        "product_not_found",
        "product_inactive",
        "out_of_stock",
        "currency_mismatch",
        "total_too_large",
        "price_changed",
        "backlog_full",
        "balance_limit_exceeded"
    ];
}

impl Rule for Purchase {
    fn needs(&self, needs: &mut Needs) {
        needs.buyer(&self.user_id, &self.product_id);
        needs.backlog |= self.queued;
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let items = [Item { product_id: self.product_id.clone(), quantity: self.quantity }];
        let sale = Sale {
            user_id: &self.user_id,
            cart_id: None,
            price: Price::Of(&items),
            expected_amount: self.expected_amount.map(AmountOrZero::get),
            currency: self.currency,
            reference: &self.reference,
            metadata: &self.metadata,
        };
        if !self.queued {
            return sale.close(book).map(Receipt::Payment);
        }
        if self.screened {
            sale.approve(book)?;
        }
        enqueue(self, book)
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Checks(&mut self.currency))
    }
}
