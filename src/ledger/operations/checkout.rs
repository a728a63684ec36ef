use serde::{Deserializer, de};

use super::*;
use crate::limits::{MAX_AMOUNT, ORDER_LINES};

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub product_id: ProductId,
    #[serde(default)]
    pub quantity: Quantity,
}

/// Sorted by product, each product once, so that carts with the same contents are equal.
#[derive(Clone, Debug, Serialize)]
pub struct Items(Vec<Item>);

impl std::ops::Deref for Items {
    type Target = [Item];

    fn deref(&self) -> &[Item] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Items {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut sent = Vec::<Object<Item>>::deserialize(input)?;
        if !(1..=ORDER_LINES).contains(&sent.len()) {
            return Err(de::Error::custom(format!("must list 1 to {ORDER_LINES} products")));
        }
        sent.sort_by(|a, b| a.0.product_id.cmp(&b.0.product_id));
        let mut items: Vec<Item> = Vec::with_capacity(sent.len());
        for Object(item) in sent {
            match items.last_mut().filter(|last| last.product_id == item.product_id) {
                Some(last) => {
                    let sum = Quantity::new(last.quantity.get() + item.quantity.get());
                    last.quantity = sum.map_err(|rule| {
                        de::Error::custom(format!("a product's quantity {rule}"))
                    })?;
                }
                None => items.push(item),
            }
        }
        Ok(Self(items))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42", "cart_id": "cart-7", "items": [{"product_id": "sneakers", "quantity": 1}]})))]
pub struct Checkout {
    /// A user token may leave it out.
    pub user_id: UserId,
    pub cart_id: CartId,
    /// The price of a cart that your app has priced. Send this or `items`.
    pub amount: Option<Amount>,
    #[schema(value_type = Option<Vec<Item>>, min_items = 1, max_items = 100)]
    pub items: Option<Items>,
    pub currency: Option<Currency>,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
}

impl Rule for Checkout {
    fn needs(&self, needs: &mut Needs) {
        needs.carts.push((self.user_id.clone(), self.cart_id.clone()));
        match &self.items {
            Some(items) => {
                items.iter().for_each(|item| needs.buyer(&self.user_id, &item.product_id))
            }
            None => needs.wallet(&self.user_id, self.currency),
        }
    }

    fn decide(&self, book: &mut Book, actor: &Actor) -> Result<Receipt, Refusal> {
        let price = match (self.amount, &self.items) {
            (Some(amount), None) => Price::Named(amount),
            (None, Some(items)) => Price::Of(items),
            _ => {
                return Err(Refusal::invalid(
                    "amount",
                    "send either amount or items, and not both",
                ));
            }
        };
        if let Some(order) = book.carts.get(&(self.user_id.clone(), self.cart_id.clone())) {
            return Err(Refusal::CartAlreadyOrdered(*order));
        }
        let sale = Sale {
            user_id: &self.user_id,
            cart_id: Some(&self.cart_id),
            price,
            currency: self.currency,
            reference: &self.reference,
            metadata: &self.metadata,
        };
        sale.close(book, actor).map(Receipt::Payment)
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.currency)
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
    /// A preference and no part of the meaning: a retry without it still gets the first answer.
    #[serde(skip)]
    pub queued: bool,
}

impl Rule for Purchase {
    fn needs(&self, needs: &mut Needs) {
        needs.buyer(&self.user_id, &self.product_id);
        needs.backlog |= self.queued;
    }

    fn decide(&self, book: &mut Book, actor: &Actor) -> Result<Receipt, Refusal> {
        if self.queued { enqueue(self, book) } else { self.buy(book, actor).map(Receipt::Payment) }
    }

    fn currency(&mut self) -> Option<&mut Option<Currency>> {
        Some(&mut self.currency)
    }
}

impl Purchase {
    pub(super) fn buy(&self, book: &mut Book, actor: &Actor) -> Result<PaymentReceipt, Refusal> {
        let item = Item { product_id: self.product_id.clone(), quantity: self.quantity };
        let sale = Sale {
            user_id: &self.user_id,
            cart_id: None,
            price: Price::Of(&[item]),
            currency: self.currency,
            reference: &self.reference,
            metadata: &self.metadata,
        };
        sale.close(book, actor)
    }
}

enum Price<'a> {
    Named(Amount),
    Of(&'a [Item]),
}

/// The one rule behind checkouts, purchases and queued purchases.
struct Sale<'a> {
    user_id: &'a UserId,
    cart_id: Option<&'a CartId>,
    price: Price<'a>,
    currency: Option<Currency>,
    reference: &'a Option<Label>,
    metadata: &'a Option<Metadata>,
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
    fn close(self, book: &mut Book, actor: &Actor) -> Result<PaymentReceipt, Refusal> {
        let (amount, currency, items) = match self.price {
            Price::Named(amount) => (amount.get(), self.currency, &[][..]),
            Price::Of(items) => {
                let (amount, currency) = total(book, items, self.currency)?;
                (amount, currency, items)
            }
        };
        let wallet = book.wallet(self.user_id, currency)?.active()?;
        wallet.can_spend(amount)?;

        let (wallet, currency) = (wallet.id, wallet.currency);
        let payment = Posting::new(Kind::Order, wallet, Account::REVENUE, amount);
        let transaction_id = book.spend(payment.noted(self.reference, self.metadata));
        let order_id = OrderId(transaction_id.0);
        let take = |item: &Item| {
            let quantity = item.quantity.get();
            let price = move_stock(book, &item.product_id, -quantity, actor).price;
            OrderLine {
                order_id,
                product_id: item.product_id.clone(),
                quantity,
                price,
                restocked: 0,
            }
        };
        let lines: Vec<_> = items.iter().map(take).collect();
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
        let receipt = PaymentReceipt::new(book, transaction_id, wallet, amount);
        Ok(PaymentReceipt { order_id: Some(order_id), ..receipt })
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
        same_currency(currency, product.currency)?;
        currency = Some(product.currency);
        if !product.active {
            return Err(Refusal::ProductInactive(product.id.clone()));
        }
        in_stock(product, item.quantity.get())?;
        total = product.price.saturating_mul(item.quantity.get()).saturating_add(total);
    }
    if total > MAX_AMOUNT {
        return Err(Refusal::TotalTooLarge);
    }
    Ok((total, currency))
}
