//! What the document calls its groups and operations. Generated clients take their names from these.

use serde_json::{Value, json};

/// The tags, in the order in which `/docs` shows them.
const GROUPS: &[(&str, &str)] = &[
    ("money", "Top up, charge, transfer, withdraw and refund. Start with `/topup`."),
    ("wallets", "Balances, statements, controls, tiers and currencies."),
    ("holds", "Reserve money now, and take or free it later."),
    ("products", "What the shop sells, and its stock."),
    ("orders", "Checkout, and purchases that are direct or queued."),
    ("operations", "Find out what became of an idempotency key, or cancel it."),
    ("journal", "Transactions, reports and exports."),
    ("events", "The feed of all that has happened."),
    ("webhooks", "Have events sent to your app."),
    ("gateways", "Top-ups that a gateway pays, and comparing its reports with the ledger."),
    ("access", "Secret keys and user tokens."),
    ("status", "Health, metrics and the audit."),
];

/// An operation is named after its handler, unless that name makes sense only within its module.
pub fn operation_id(handler: &str) -> &str {
    match handler {
        "export" => "export_transactions",
        "get_run" => "get_reconciliation",
        "health" => "get_health",
        "last_audit" => "get_audit",
        "list_runs" => "list_reconciliations",
        "midtrans" => "receive_midtrans",
        "readiness" => "get_readiness",
        "scrape" => "get_metrics",
        "stripe" => "receive_stripe",
        "summary" => "get_summary",
        "trial_balance" => "get_trial_balance",
        "wallet_changes" => "list_wallet_changes",
        "wallet_credits" => "list_wallet_credits",
        "wallet_history" => "list_wallet_transactions",
        "wallet_holds" => "list_wallet_holds",
        "wallet_limits" => "list_wallet_limits",
        "xendit" => "receive_xendit",
        name => name,
    }
}

pub fn tags() -> Vec<Value> {
    GROUPS.iter().map(|(name, about)| json!({"name": name, "description": about})).collect()
}

/// `stock_drop` becomes `StockDrop`.
pub fn type_name(words: &str) -> String {
    words.split(['_', '.']).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
