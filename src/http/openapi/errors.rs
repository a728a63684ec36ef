//! Which errors each operation can give, with an example of each.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use utoipa::PartialSchema;

use super::schemas::{Schemas, reference};
use crate::{
    engine::{Problem, reconcile::ReconcileError},
    http::{
        policy::{Access, Idempotency},
        route::Route,
    },
    ledger::{
        DeliveryId, DifferenceId, Direction, HoldId, HoldLink, HoldStatus, JobId, NotificationId,
        NotificationStatus, OrderId, Period, ReconciliationId, Refusal, TransactionId,
        TransactionLink, WebhookId,
    },
};

pub fn of(route: &Route) -> Vec<Problem> {
    let shared = of_kind(route).into_iter().filter(|(_, applies)| *applies).map(|it| it.0);
    let examples = examples();
    let example_of = |code: &&str| {
        let example = examples.iter().find(|problem| problem.code == *code);
        example.unwrap_or_else(|| panic!("`{code}` needs an example in {}", file!())).clone()
    };
    shared.chain(route.refusals.iter().map(example_of)).collect()
}

/// Adds `ErrorCode`, and `Problem` with each fact that some code has.
pub fn add_schemas(schemas: &mut Schemas, routes: &[Route]) {
    let mut problems: Vec<_> = routes.iter().flat_map(of).collect();
    problems.extend(examples());
    let mut codes: BTreeSet<_> = problems.iter().map(|problem| problem.code).collect();
    // These are given before any route is chosen.
    codes.extend(["method_not_allowed", "headers_too_large"]);
    let about = "Names an error, for programs to act on.";
    let error_code = json!({"type": "string", "enum": codes, "description": about});
    schemas.insert("ErrorCode".into(), error_code);

    let mut schema = json!(Problem::schema());
    let fields = &mut schema["properties"];
    fields["code"] = reference("ErrorCode");
    for (name, example) in problems.iter().flat_map(|problem| &problem.extra) {
        let has_it = problems.iter().filter(|problem| problem.extra.contains_key(name));
        let codes: BTreeSet<_> = has_it.map(|problem| format!("`{}`", problem.code)).collect();
        fields[name] = fact(name, example);
        fields[name]["description"] = json!(format!("With {}.", Vec::from_iter(codes).join(", ")));
    }
    schemas.insert("Problem".into(), schema);

    // These carry the facts of the refusal behind them.
    for name in ["JobError", "ImportFlaw"] {
        schemas[name]["additionalProperties"] = json!(true);
    }
}

fn fact(name: &str, example: &Value) -> Value {
    match (name, example) {
        ("cause", _) => reference("Problem"),
        ("reason", _) => json!({"type": ["string", "null"]}),
        ("lines", _) => json!({"type": "array", "items": {
            "type": "object", "required": ["line", "reason"],
            "properties": {"line": {"type": "integer", "format": "int64"}, "reason": {"type": "string"}},
        }}),
        (_, Value::Number(_)) => json!({"type": "integer", "format": "int64"}),
        (_, Value::Object(_)) => json!({"type": "object"}),
        _ => json!({"type": "string"}),
    }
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
            route.idempotency == Idempotency::Required,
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
        (Problem::cancelled(), route.idempotency != Idempotency::Ignored),
        (
            Problem::new(429, "rate_limited", "This user is sending requests too fast.")
                .with("retry_after", 1),
            matches!(route.access, Access::KeyOrUser(_)),
        ),
        (Problem::internal(), guarded || writes),
        (Problem::overloaded(), guarded || writes),
        (Problem::new(503, "unavailable", unavailable), route.path != "/healthz"),
    ]
}

fn sample<T: std::str::FromStr>(text: &str) -> T {
    text.parse().ok().expect("the sample is well formed")
}

fn missing(code: &'static str, thing: impl std::fmt::Display) -> Problem {
    Problem::new(404, code, format!("There is no {thing}."))
}

/// At least one for each code that a route can list. The route shows the first.
fn examples() -> Vec<Problem> {
    let mut examples: Vec<_> = example_refusals().into_iter().map(Problem::from).collect();
    let duplicate = "This same checkout is being processed, or has just succeeded.";
    let batch_failed =
        "Nothing changed, because operation 1 was refused: Product sneakers has 0 in stock.";
    let if_match = "Read the product, and send its ETag as If-Match.";
    let performed = "The operation under this key has succeeded, so it cannot be cancelled.";
    examples.extend([
        missing("key_not_found", "key with this id"),
        Problem::new(409, "key_ended", "This key is revoked or expired, so it cannot be rotated."),
        missing("order_not_found", OrderId(42)),
        missing("operation_not_found", "answer under this idempotency key"),
        missing("intent_not_found", "top-up intent ti_5f0c2a9e41d7b3886e1fa0c4d92b7e63"),
        missing("reconciliation_not_found", ReconciliationId(42)),
        missing("difference_not_found", DifferenceId(42)),
        Problem::new(422, "unreadable_file", "line 7: Amount: is empty. Nothing was compared.")
            .with("lines", json!([{"line": 7, "reason": "Amount: is empty"}])),
        Problem::new(422, "too_many_differences", ReconcileError::TooManyDifferences.to_string()),
        Problem::new(409, "refund_outdated", "This transaction has had another refund meanwhile.")
            .with("refunded", 5_000)
            .with("restocked", 0)
            .with("currency", "IDR"),
        Problem::new(409, "plan_mismatch", "This plan_id is of another file or other options."),
        Problem::new(409, "import_not_ready", "1 row is bad, so nothing was imported."),
        Problem::new(409, "import_interrupted", "line 7: The wallet of user-42 is closed.")
            .with("line", 7),
        missing("webhook_not_found", WebhookId(42)),
        missing("delivery_not_found", DeliveryId(42)),
        Problem::new(
            400,
            "idempotency_key_required",
            "idempotency_key: each operation needs one of its own",
        ),
        Problem::new(401, "unauthorized", "The signature or token is missing or wrong."),
        Problem::new(404, "gateway_off", "This gateway's secret is not set."),
        Problem::new(409, "already_performed", performed)
            .with("status_code", 200)
            .with("body", json!({"status": "success", "transaction_id": TransactionId(42)})),
        Problem::new(409, "duplicate_submission", duplicate).with("retry_after", 10),
        Problem::new(409, "batch_failed", batch_failed).with("index", 1).with(
            "cause",
            Problem::from(Refusal::OutOfStock { product_id: sample("sneakers"), stock: 0 }),
        ),
        Problem::new(409, "too_many_webhooks", "Delete a webhook first."),
        Problem::new(409, "webhook_disabled", "Enable the webhook first.")
            .with("webhook_id", WebhookId(42)),
        Problem::new(428, "if_match_required", if_match),
        Problem::new(503, "unconfirmed", "Midtrans's status API did not confirm this."),
    ]);
    examples
}

fn example_refusals() -> Vec<Refusal> {
    let (user, product, currency) = (|| sample("user-42"), || sample("sneakers"), sample("IDR"));
    let resets_at = sample("2030-01-31T17:00:00Z");
    let (hold_id, notification_id) = (HoldId(42), NotificationId(42));
    vec![
        Refusal::InsufficientFunds { available: 5_000, amount: 8_000, currency },
        Refusal::ShareSpent { user_id: user(), available: 5_000, amount: 8_000, currency },
        Refusal::TransactionNotFound { transaction_id: TransactionLink::Id(TransactionId(42)) },
        Refusal::HoldNotFound { hold_id: HoldLink::Id(hold_id) },
        Refusal::ProductNotFound { product_id: product() },
        Refusal::JobNotFound { job_id: JobId(42) },
        Refusal::WalletNotFound { user_id: user(), currency },
        Refusal::WalletFrozen { user_id: user() },
        Refusal::BalanceLimit { user_id: user(), max_balance: 2_000_000, currency },
        Refusal::DebtLimit { user_id: user() },
        Refusal::WalletBlocked { user_id: user() },
        Refusal::WalletClosed { user_id: user() },
        Refusal::WalletNotEmpty { balance: 5_000, held: 0, currency },
        Refusal::PeriodLimit {
            user_id: user(),
            direction: Direction::Out,
            period: Period::Day,
            limit: 25_000,
            remaining: 10_000,
            resets_at,
            currency,
        },
        Refusal::KeyLimit { limit: 500_000, remaining: 10_000, resets_at, currency },
        Refusal::TierNotFound { tier: sample("verified"), currency },
        Refusal::TooManyTiers,
        Refusal::TooManyCredits,
        Refusal::TooManyHolds,
        Refusal::CurrencyMismatch { asked: sample("USD"), currency },
        Refusal::CurrencyExists { currency, decimals: 0 },
        Refusal::HoldClosed { hold_id, hold_status: HoldStatus::Captured },
        Refusal::HoldClosed { hold_id, hold_status: HoldStatus::Expired },
        Refusal::CaptureExceedsHold { held: 5_000, currency },
        Refusal::NotRefundable("A refund cannot be refunded."),
        Refusal::OnlyAShare { original_transaction_id: TransactionId(42) },
        Refusal::RefundExceedsOriginal { refundable: 5_000, currency },
        Refusal::RestockExceedsOrder { product_id: product(), quantity: 1 },
        Refusal::ProductExists { product_id: product() },
        Refusal::ProductInactive { product_id: product() },
        Refusal::OutOfStock { product_id: product(), stock: 0 },
        Refusal::StockLimit,
        Refusal::TotalTooLarge,
        Refusal::PriceChanged { amount: 15_000, expected_amount: 10_000, currency },
        Refusal::CartAlreadyOrdered { order_id: OrderId(42) },
        Refusal::VersionMismatch { version: 2 },
        Refusal::WalletExists { version: 2 },
        Refusal::BacklogFull,
        Refusal::NotApplicable {
            reason: Some(sample("currency_mismatch")),
            detail: "The gateway states USD, and the intent is in IDR.".into(),
        },
        Refusal::ApplyExceedsPayment { paid: 45_000, currency },
        Refusal::NotificationNotFound { notification_id },
        Refusal::NotificationClosed {
            notification_id,
            notification_status: NotificationStatus::Dismissed,
        },
    ]
}
