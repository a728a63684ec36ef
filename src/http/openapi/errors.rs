//! Which errors each operation can give, with an example of each.

use crate::{
    engine::Problem,
    http::{Access, Route, router::Idempotency},
    ledger::{Refusal::*, *},
};

const SPENDING: &str = "charge withdraw transfer place_hold checkout purchase";
const BUYING: &str = "checkout purchase";
const WALLET_READS: &str =
    "get_wallet edit_wallet wallet_history wallet_holds wallet_credits wallet_changes export";
const GATEWAYS: &str = "midtrans xendit stripe";
const SETTLING: &str = "retry_notification dismiss_notification";
const HOLD_ENDS: &str = "capture_hold release_hold";

pub fn of(route: &Route, operation_id: &str) -> Vec<Problem> {
    let named = |operations: &[&str]| {
        operations.iter().flat_map(|it| it.split(' ')).any(|it| it == operation_id)
    };
    let shared = of_kind(route).into_iter().filter(|(_, applies)| *applies).map(|it| it.0);
    let own = by_operation().into_iter().filter(|(_, operations)| named(operations)).map(|it| it.0);
    shared.chain(own).collect()
}

fn of_kind(route: &Route) -> Vec<(Problem, bool)> {
    let (guarded, writes) = (route.access != Access::Open, route.method != "GET");
    let unavailable = "The database could not do this now. Retry shortly, with the same key.";
    let key_required = "Send an Idempotency-Key header: a new one for each operation.";
    vec![
        (
            Problem::invalid("amount", "must be a whole number from 1 to 9007199254740991"),
            guarded || writes,
        ),
        (
            Problem::new(400, "idempotency_key_required", key_required),
            route.idempotency == Idempotency::Required || route.path == "/batch",
        ),
        (
            Problem::new(401, "unauthorized", "This key or token is unknown, revoked or expired."),
            guarded,
        ),
        (Problem::forbidden("This needs a secret key with the write scope."), guarded),
        (
            Problem::new(404, "not_found", "The id in the path is not UTF-8."),
            route.path.contains('{'),
        ),
        (Problem::new(408, "request_timeout", "The body did not arrive within 10s."), writes),
        (
            Problem::new(413, "body_too_large", "This route takes a body of at most 65536 bytes."),
            writes,
        ),
        (Problem::key_reused(), route.idempotency != Idempotency::Ignored),
        (Problem::internal(), guarded || writes),
        (Problem::overloaded(), writes),
        (Problem::new(503, "unavailable", unavailable), route.path != "/healthz"),
    ]
}

fn sample<T: std::str::FromStr>(text: &str) -> T {
    text.parse().ok().expect("the sample is well formed")
}

fn missing(code: &'static str, thing: impl std::fmt::Display) -> Problem {
    Problem::new(404, code, format!("There is no {thing}."))
}

fn by_operation() -> Vec<(Problem, &'static [&'static str])> {
    let (user, product, idr) = (|| sample("user-42"), || sample("sneakers"), sample("IDR"));
    let duplicate = "This same checkout is being processed, or has just succeeded.";
    let batch_failed =
        "Nothing changed, because operation 1 was refused: Product sneakers has 0 in stock.";
    vec![
        (
            InsufficientFunds { available: 5_000, amount: 8_000 }.into(),
            &[SPENDING, "refund capture_hold"],
        ),
        (TransactionNotFound(TransactionId(42)).into(), &["refund get_transaction"]),
        (HoldNotFound(HoldId(42)).into(), &[HOLD_ENDS, "get_hold"]),
        (ProductNotFound(product()).into(), &[BUYING, "get_product edit_product adjust_stock"]),
        (JobNotFound(JobId(42)).into(), &["get_job"]),
        (missing("order_not_found", OrderId(42)), &["get_order"]),
        (WalletNotFound(user(), idr).into(), &[SPENDING, WALLET_READS]),
        (WalletFrozen(user()).into(), &[SPENDING, "topup refund capture_hold create_intent"]),
        (
            BalanceLimit { user_id: user(), ceiling: 2_000_000 }.into(),
            &["topup transfer refund create_intent"],
        ),
        (TooManyCredits.into(), &["topup"]),
        (
            CurrencyMismatch { asked: sample("USD"), actual: idr }.into(),
            &[BUYING, HOLD_ENDS, "refund"],
        ),
        (CurrencyExists(Denomination { code: idr, decimals: 0 }).into(), &["declare_currency"]),
        (HoldClosed(HoldId(42), HoldStatus::Captured).into(), &[HOLD_ENDS]),
        (HoldClosed(HoldId(42), HoldStatus::Expired).into(), &[HOLD_ENDS]),
        (CaptureExceedsHold(5_000).into(), &["capture_hold"]),
        (
            NotRefundable("Only top-ups, charges, captures, orders and transfers can be refunded.")
                .into(),
            &["refund"],
        ),
        (RefundExceedsOriginal(5_000).into(), &["refund"]),
        (RestockExceedsOrder { product_id: product(), left: 1 }.into(), &["refund"]),
        (ProductExists(product()).into(), &["create_product"]),
        (ProductInactive(product()).into(), &[BUYING]),
        (OutOfStock { product_id: product(), stock: 0 }.into(), &[BUYING, "adjust_stock"]),
        (StockLimit.into(), &["adjust_stock refund"]),
        (TotalTooLarge.into(), &[BUYING]),
        (CartAlreadyOrdered(OrderId(42)).into(), &["checkout"]),
        (
            Problem::new(409, "duplicate_submission", duplicate).with("retry_after", 10),
            &["checkout"],
        ),
        (Problem::new(409, "batch_failed", batch_failed).with("index", 1), &["batch"]),
        (VersionMismatch(2).into(), &["edit_product edit_wallet"]),
        (
            Problem::new(
                428,
                "if_match_required",
                "Read the product, and send its ETag as If-Match.",
            ),
            &["edit_product"],
        ),
        (BacklogFull.into(), &["purchase"]),
        (
            missing("intent_not_found", "top-up intent ti_5f0c2a9e41d7b3886e1fa0c4d92b7e63"),
            &["get_intent"],
        ),
        (
            Problem::new(401, "unauthorized", "The signature or token is missing or wrong."),
            &[GATEWAYS],
        ),
        (
            Problem::new(404, "gateway_off", "This gateway's secret is not set."),
            &[GATEWAYS, "retry_notification"],
        ),
        (
            Problem::new(503, "unconfirmed", "Midtrans's status API did not confirm this."),
            &["midtrans retry_notification"],
        ),
        (NotificationNotFound(NotificationId(42)).into(), &[SETTLING]),
        (NotificationClosed(NotificationId(42), NotificationStatus::Dismissed).into(), &[SETTLING]),
        (missing("webhook_not_found", WebhookId(42)), &["get_webhook edit_webhook delete_webhook"]),
        (missing("delivery_not_found", DeliveryId(42)), &["redeliver"]),
        (Problem::new(409, "too_many_webhooks", "Delete a webhook first."), &["create_webhook"]),
    ]
}
