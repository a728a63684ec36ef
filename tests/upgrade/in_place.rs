//! `serve` on a database of format 1.

use serde_json::{Value, json};

use crate::{
    answers::Answers,
    clock::serve,
    fixture::{Fixture, await_seals, stop_cleanly, test_each_fixture, test_each_store},
    gateways::Gateways,
    harness::{Server, at_once, text},
    rows::format_of,
    services::eventually,
};

test_each_fixture!(needs faketime:
    every_answer_stays_the_same,
    new_operations_work_on_old_rows,
    servers_that_start_together_upgrade_once,
);
test_each_store!(needs faketime:
    old_notifications_are_not_applied_again,
    a_job_that_was_waiting_runs_once,
    the_audit_finds_an_old_key_renamed,
);

fn every_answer_stays_the_same(fixture: Fixture) {
    let (database, answers) = (fixture.load(), fixture.answers());
    // The second start finds what the first one left.
    for _ in 0..2 {
        let server = serve(&database);
        assert_eq!(format_of(&database), sekali::store::FORMAT_VERSION);
        answers.assert_all_match(&server, &database);
        await_seals(&database);
        fixture.assert_head_is_in(&database);
        stop_cleanly(server);
    }
}

fn new_operations_work_on_old_rows(fixture: Fixture) {
    let (server, answers) = (serve(&fixture.load()), fixture.answers());
    let before = server.balance("ana");
    refund_old_payments(&server, &answers);
    close_old_holds(&server, &answers);
    assert_eq!(server.balance("ana"), before + 14_000 + 2_000 - 1_000);

    let cart = json!({"user_id": "ana", "cart_id": "cart-1", "amount": 1});
    server.post("/checkout", cart).problem(409, "cart_already_ordered");
    server
        .post_with_key("/topup", "topup", json!({"user_id": "ana", "amount": 1}))
        .problem(422, "idempotency_key_reused");
    answers.client(&server, "ana").post("/products/tea/purchase", "{}").ok();
    for (user_id, in_path, balance) in
        [("ana ", "ana%20", 1_050), ("Jose\u{301}", "Jose%CC%81", 76_004)]
    {
        assert_eq!(server.topup(user_id, 1)["new_balance"], balance + 1);
        assert_eq!(server.balance(in_path), balance + 1);
    }

    // A filtered statement skips along the marks, from new ones to the old one.
    let withdrawals = server.list("/wallets/ana/transactions?type=withdraw");
    server.batch((0..300).map(|_| json!({"type": "topup", "user_id": "ana", "amount": 1}))).ok();
    assert_eq!(withdrawals.len(), 5);
    assert_eq!(server.list("/wallets/ana/transactions?type=withdraw"), withdrawals);

    answers.assert_keys_replay(&server);
    await_seals(&server.database);
    fixture.assert_head_is_in(&server.database);
}

fn refund_old_payments(server: &Server, answers: &Answers) {
    // 6,000 of its 20,000 were refunded before.
    let charge = &answers.to("charge")["transaction_id"];
    let too_much = json!({"transaction_id": charge, "amount": 14_001});
    server.post("/refund", too_much).problem(409, "refund_exceeds_original");
    assert_eq!(server.post("/refund", json!({"transaction_id": charge})).ok()["amount"], 14_000);

    // This order was paid with promotional credit.
    let (stock, credit) = (server.stock("tea"), promotional(server));
    let order = &answers.to("purchase")["transaction_id"];
    server.post("/refund", json!({"transaction_id": order, "amount": 2_000, "restock": true})).ok();
    assert_eq!((server.stock("tea"), promotional(server)), (stock + 1, credit + 2_000));
}

fn promotional(server: &Server) -> i64 {
    server.wallet("ana")["promotional"].as_i64().unwrap()
}

fn close_old_holds(server: &Server, answers: &Answers) {
    let close = |key: &str, action: &str, body: Value| {
        server.post(&format!("/holds/{}/{action}", text(&answers.to(key)["hold_id"])), body)
    };
    close("hold-open", "capture", json!({"amount": 1_000})).ok();
    close("hold-open-usd", "release", json!({})).ok();
    close("hold-captured", "capture", json!({})).problem(409, "hold_closed");
    assert_eq!(server.wallet("ana")["held"], 0);
    assert_eq!(server.wallet("ana?currency=USD")["held"], 0);
}

fn servers_that_start_together_upgrade_once(fixture: Fixture) {
    let (database, answers) = (fixture.load(), fixture.answers());
    let servers = at_once(5, |_| serve(&database));
    let upgraders = servers.iter().filter(|it| it.log().contains("upgraded the database"));
    assert_eq!(upgraders.count(), 1);
    answers.assert_all_match(&servers[0], &database);

    let body = json!({"user_id": "newcomer", "amount": 100});
    let paid = at_once(servers.len(), |index| servers[index].post_with_key("/topup", "new", &body));
    assert!(paid.iter().all(|it| it.ok()["new_balance"] == 100));
    assert_eq!(paid.iter().filter(|it| !it.is_replay()).count(), 1);
    fixture.assert_head_is_in(&database);
}

fn old_notifications_are_not_applied_again(fixture: Fixture) {
    let (gateways, answers) = (Gateways::after_the_recording(&fixture.load()), fixture.answers());
    let server = &gateways.server;
    for notification in answers.notifications.iter().filter(|it| it.confirmed) {
        assert_eq!(gateways.notify(notification).ok()["new"], false, "{}", notification.body);
    }
    answers.assert_reads_match(server);

    let journal = server.list("/transactions");
    let from_gateways = journal.iter().rev().filter(|it| !it["source"].is_null());
    let credits = from_gateways.filter(|it| it["type"] == "topup");
    let credits: Vec<_> =
        credits.map(|it| [text(&it["source"]), text(&it["payment_id"])]).collect();
    assert_eq!(credits[..3], [["stripe", "pi_1"], ["stripe", "pi_2"], ["xendit", "inv-1"]]);
    assert_eq!(credits.len(), 5);

    let intent = answers.to("intent-waiting");
    let held =
        server.list(&format!("/gateway-notifications?intent_id={}", text(&intent["intent_id"])));
    server.patch("/wallets/waiting", json!({"frozen": false})).ok();
    let retry = format!("/gateway-notifications/{}/retry", text(&held[0]["notification_id"]));
    assert_eq!(server.post_without_key(&retry, "").ok()["status"], "applied");
    assert_eq!(server.balance("waiting"), 10_000);
    server.assert_sound();
}

/// A server runs its jobs at once, so none can be recorded while it waits. The parked one is put back.
fn a_job_that_was_waiting_runs_once(fixture: Fixture) {
    let database = fixture.load();
    let stock = database.number("SELECT stock FROM products WHERE id = 'tea'");
    database.execute(
        "UPDATE jobs SET status = 'queued', attempts = 0, error_code = NULL, error_detail = NULL, finished_at = NULL
         WHERE status = 'parked';
         DELETE FROM events WHERE topic = 'job' AND action = 'parked';
         DELETE FROM webhook_deliveries WHERE event_type = 'job.parked'",
    );
    let server = serve(&database);
    let job = format!("/jobs/{}", text(&fixture.answers().to("job-parked")["job_id"]));
    eventually("the job ends", || server.get(&job).ok()["status"] != "queued");
    assert_eq!(server.get(&job).ok()["status"], "succeeded");
    assert_eq!(server.stock("tea"), stock - 2);
    await_seals(&database);
    fixture.assert_head_is_in(&database);
}

/// An old movement does not say which key made it.
fn the_audit_finds_an_old_key_renamed(fixture: Fixture) {
    let database = fixture.load();
    stop_cleanly(serve(&database));
    database.run(&["audit"]).ok();
    database
        .execute("UPDATE idempotency_keys SET key = 'renamed' WHERE owner = '' AND key = 'topup'");
    database.run(&["audit"]).fails_with("a retry");
}

#[test]
#[ignore = "needs faketime and PostgreSQL"]
fn two_restores_of_an_old_dump_give_out_different_ids() {
    let next_id = || {
        let paid = serve(&Fixture::Postgres.load()).topup("ana", 1);
        u64::from_str_radix(text(&paid["transaction_id"]).trim_start_matches("txn_"), 16).unwrap()
    };
    let (first, second) = (next_id(), next_id());
    assert!(first.min(second) > 1 << 50 && first != second, "{first:x} and {second:x}");
}
