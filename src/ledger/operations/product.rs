use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{CurrencyField, Offered, Rule, present, rule::same_version};
use crate::{
    ledger::{
        AmountOrZero, Book, Currency, Label, Needs, OrderId, Product, ProductId, Receipt, Refusal,
        Stock, StockChange, StockDelta, StockReceipt, UserId, check_new_id,
    },
    limits::MAX_AMOUNT,
};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"id": "sneakers", "name": "Sneakers", "price": 25_000, "stock": 100})))]
pub struct CreateProduct {
    pub id: ProductId,
    pub name: Label,
    pub price: AmountOrZero,
    pub stock: Stock,
    pub currency: Option<Currency>,
    /// Its sales pay this user's wallet, which must exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seller_id: Option<UserId>,
}

impl Rule for CreateProduct {
    fn needs(&self, needs: &mut Needs) {
        needs.products.push(self.id.clone());
        needs.currency(self.currency);
        if let Some(seller) = &self.seller_id {
            needs.wallet(seller, self.currency);
        }
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        if book.products.find(&self.id).is_some() {
            return Err(Refusal::ProductExists { product_id: self.id.clone() });
        }
        check_new_id(self.id.as_str()).map_err(|reason| Refusal::invalid("id", reason))?;
        let currency = self.currency.unwrap_or(book.policy.default_currency);
        if let Some(seller) = &self.seller_id {
            book.wallet(seller, Some(currency))?.open()?;
        }
        book.adopt_currency(currency)?;

        let product = Product {
            id: self.id.clone(),
            number: book.take_id(),
            currency,
            created_at: book.now,
            name: self.name.clone(),
            price: self.price.get(),
            stock: 0,
            active: true,
            version: 1,
            seller_id: self.seller_id.clone(),
        };
        book.products.put(self.id.clone(), product);
        let product = change_stock(book, &self.id, self.stock.get(), None);
        Ok(Receipt::NewProduct(product.clone()))
    }

    fn currency(&mut self) -> Option<CurrencyField<'_>> {
        Some(CurrencyField::Chooses(&mut self.currency))
    }
}

/// Stock is not here: it changes only by a delta, which no simultaneous sale can be lost under.
#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"price": 20_000})))]
pub struct EditProduct {
    pub product_id: ProductId,
    pub name: Option<Label>,
    pub price: Option<AmountOrZero>,
    pub active: Option<bool>,
    /// `null` makes its sales pay revenue. Orders that were made keep their seller.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<UserId>)]
    pub seller_id: Option<Option<UserId>>,
    #[serde(skip)]
    pub if_version: Option<i64>,
}

impl Rule for EditProduct {
    fn needs(&self, needs: &mut Needs) {
        needs.products.push(self.product_id.clone());
        needs.users.extend(self.seller_id.clone().flatten());
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let product = book.product(&self.product_id)?;
        same_version(self.if_version, product.version)?;
        if let Some(Some(seller)) = &self.seller_id {
            book.wallet(seller, Some(product.currency))?.open()?;
        }

        let product = book.products.edit(&self.product_id);
        if let Some(name) = &self.name {
            product.name = name.clone();
        }
        if let Some(seller_id) = &self.seller_id {
            product.seller_id = seller_id.clone();
        }
        product.price = self.price.map_or(product.price, AmountOrZero::get);
        product.active = self.active.unwrap_or(product.active);
        product.version += 1;
        Ok(Receipt::Product(product.clone()))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"delta": 25})))]
pub struct AdjustStock {
    pub product_id: ProductId,
    pub delta: StockDelta,
}

impl Offered for AdjustStock {
    const SUMMARY: &str = "Add units to stock, or remove some";
    const REFUSALS: &[&str] = &["product_not_found", "out_of_stock", "stock_limit_exceeded"];
}

impl Rule for AdjustStock {
    fn needs(&self, needs: &mut Needs) {
        needs.products.push(self.product_id.clone());
    }

    fn decide(&self, book: &mut Book) -> Result<Receipt, Refusal> {
        let (delta, now) = (self.delta.get(), book.now);
        if delta == 0 {
            return Err(Refusal::invalid("delta", "must not be zero"));
        }
        let product = book.product(&self.product_id)?;
        in_stock(product, -delta)?;
        if product.stock + delta > MAX_AMOUNT {
            return Err(Refusal::StockLimit);
        }

        let product = change_stock(book, &self.product_id, delta, None);
        Ok(Receipt::Stock(StockReceipt::new(product, delta, now)))
    }
}

pub(super) fn in_stock(product: &Product, quantity: i64) -> Result<(), Refusal> {
    if quantity > product.stock {
        return Err(Refusal::OutOfStock { product_id: product.id.clone(), stock: product.stock });
    }
    Ok(())
}

/// Changes stock for any reason but a sale, and records it.
pub(super) fn change_stock<'a>(
    book: &'a mut Book,
    id: &ProductId,
    delta: i64,
    order_id: Option<OrderId>,
) -> &'a Product {
    let change = StockChange {
        id: book.take_id(),
        product_id: id.clone(),
        at: book.now,
        delta,
        order_id,
        key_id: book.author.key_id.clone(),
        actor: book.author.actor.clone(),
        currency: Some(book.products.edit(id).currency),
    };
    book.stock_changes.push(change);
    move_stock(book, id, delta)
}

pub(super) fn move_stock<'a>(book: &'a mut Book, id: &ProductId, delta: i64) -> &'a Product {
    if -delta > book.policy.stock_drop_alert {
        let before = book.products.edit(id).stock;
        book.flag(
            "stock_drop",
            &json!({"product_id": id, "before": before, "after": before + delta}),
        );
    }
    let product = book.products.edit(id);
    product.stock += delta;
    product
}
