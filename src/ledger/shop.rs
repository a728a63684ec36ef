use compact_str::CompactString;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Actor, CartId, Currency, JobId, KeyName, Label, Metadata, OrderId, ProductId, Timestamp,
    UserId, named_enum,
};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Product {
    pub id: ProductId,
    /// Orders products by age.
    #[serde(skip)]
    pub number: i64,
    pub currency: Currency,
    pub created_at: Timestamp,
    pub name: Label,
    pub price: i64,
    pub stock: i64,
    /// An inactive product cannot be bought.
    pub active: bool,
    /// The `ETag`. Edits raise it; sales do not, so a product can be edited during a sale.
    pub version: i64,
    /// Its sales pay this user's wallet. Without one, they pay revenue.
    pub seller_id: Option<UserId>,
}

/// Any change of stock but a sale.
#[derive(Clone, Debug, PartialEq)]
pub struct StockChange {
    pub id: i64,
    pub product_id: ProductId,
    pub at: Timestamp,
    pub delta: i64,
    /// The order whose units came back.
    pub order_id: Option<OrderId>,
    pub key_id: CompactString,
    pub actor: Option<Actor>,
    /// The product's, for the audit to compare. `None` on rows from format 1.
    pub currency: Option<Currency>,
}

/// An order has the number of the movement that paid for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub id: OrderId,
    pub user_id: UserId,
    pub cart_id: Option<CartId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct OrderLine {
    #[serde(skip)]
    pub order_id: OrderId,
    pub product_id: ProductId,
    pub quantity: i64,
    /// The price of one unit when it was ordered.
    pub price: i64,
    pub restocked: i64,
    pub seller_id: Option<UserId>,
}

named_enum!(JobStatus {
    Queued = "queued",
    Succeeded = "succeeded",
    /// The purchase was refused.
    Failed = "failed",
    /// The purchase could not be run, and will not be tried again.
    Parked = "parked",
});

/// A purchase that was accepted now and runs later.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub id: JobId,
    pub user_id: UserId,
    pub product_id: ProductId,
    pub quantity: i64,
    pub reference: Option<Label>,
    pub metadata: Option<Metadata>,
    pub created_at: Timestamp,
    pub status: JobStatus,
    pub attempts: i64,
    pub order_id: Option<OrderId>,
    pub error_code: Option<String>,
    pub error_detail: Option<String>,
    /// The refusal's fields, as a JSON object. Jobs from format 1 have none.
    pub error_fields: Option<String>,
    pub finished_at: Option<Timestamp>,
    pub expected_amount: Option<i64>,
    /// Who queued it, and so is the author of its order. Jobs from format 1 have nobody.
    pub key_id: Option<CompactString>,
    pub actor: Option<Actor>,
    pub idempotency_key: Option<KeyName>,
}
