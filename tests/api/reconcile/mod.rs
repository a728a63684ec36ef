//! Reports compared with the ledger, through the route and the command.

mod banks;
mod files;
mod missed;
mod month;
mod settling;

use serde_json::{Value, json};

use crate::harness::*;

const TOKEN: &str = "xendit-token-only-for-tests";
const HEADER: &str = "Status,Type,Channel,Currency,Amount,Total Fee,Reference,Product ID";

fn shop(database: &Database, args: &[&str]) -> Server {
    Server::with(database, |it| it.env("SEKALI_XENDIT_CALLBACK_TOKEN", TOKEN).args(args))
}

fn intent(server: &Server, user_id: &str) -> String {
    let intent = server.post("/topup-intents", json!({"user_id": user_id, "amount": 10_000})).ok();
    text(&intent["intent_id"]).into()
}

/// Sends Xendit's callback, and returns what became of it.
fn tell(server: &Server, event: &str, mut data: Value) -> Value {
    (data["status"], data["currency"]) = (json!("SUCCEEDED"), json!("IDR"));
    let body = json!({"event": event, "data": data}).to_string();
    server.send("POST", "/gateways/xendit", &[("x-callback-token", TOKEN)], body).ok()["status"]
        .clone()
}

fn notify(server: &Server, intent: &str, id: &str) -> Value {
    tell(
        server,
        "ewallet.capture",
        json!({"id": id, "reference_id": intent, "capture_amount": 10_000}),
    )
}

fn refund(server: &Server, payment: &str, id: &str, amount: i64) -> Value {
    tell(server, "refund.succeeded", json!({"id": id, "payment_id": payment, "amount": amount}))
}

fn paid_row(intent: &str, id: &str) -> String {
    format!("SUCCESS,PAYMENT,EWALLET,IDR,10000,150,{intent},{id}")
}

/// Uploads Xendit's transactions report.
fn upload(server: &Server, query: &str, rows: &[String]) -> Value {
    server
        .post(
            &format!("/reconciliations?gateway=xendit{query}"),
            format!("{HEADER}\n{}", rows.join("\n")),
        )
        .ok()
}

/// Applies the payment that the run's first difference holds.
fn apply(server: &Server, run: &Value) -> Response {
    let id = text(&run["differences"][0]["notification_id"]);
    server.post(&format!("/gateway-notifications/{id}/apply"), "")
}

fn kinds(run: &Value) -> Vec<&str> {
    run["differences"].as_array().unwrap().iter().map(|it| text(&it["kind"])).collect()
}

#[test]
#[ignore = "needs curl, jq and hledger"]
fn the_month_end_guide_runs() {
    let server = shop(&Database::fresh(), &[]);
    let (heard, missed) = (intent(&server, "ayu"), intent(&server, "budi"));
    notify(&server, &heard, "ewc_1");
    let today = chrono::Utc::now().format("%F");
    let report = format!("{HEADER}\n{}\n{}\n", paid_row(&heard, "1"), paid_row(&missed, "2"));
    std::fs::write(server.database.file("xendit.csv"), report).unwrap();
    server
        .post(
            "/topup",
            json!({"user_id": "citra", "amount": 75_000, "reference": "TRF-1", "source": "bca"}),
        )
        .ok();
    let statement =
        format!("Tanggal;Berita;Kredit\n{today};TRF-1;75.000,00\n{today};Bunga;1.250,00\n");
    std::fs::write(server.database.file("bca.csv"), statement).unwrap();

    crate::guides::follow("month-end.md", &server);
    assert_eq!(server.balance("budi"), 10_000);
}

#[test]
fn two_histories_of_one_ledger_share_no_id_of_a_run_or_a_difference() {
    let first_run = || upload(&shop(&Database::fresh(), &[]), "", &[paid_row("stray", "1")]);
    let (one, other) = (first_run(), first_run());
    assert_ne!(text(&one["reconciliation_id"]), text(&other["reconciliation_id"]));
    let difference = |run: &Value| text(&run["differences"][0]["difference_id"]).to_owned();
    assert_ne!(difference(&one), difference(&other));
}
