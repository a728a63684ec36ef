//! What becomes of a difference, and of a payment that only a file shows.

use serde_json::{Value, json};

use super::{apply, intent, kinds, notify, paid_row, refund, shop, upload};
use crate::harness::*;

fn settlements(server: &Server) -> Vec<Value> {
    server.list("/differences").iter().map(|it| it["settled_as"].clone()).collect()
}

#[test]
fn a_missed_payment_is_held_and_credited_once_in_either_order() {
    for args in [&[][..], &["--gateway-sandbox"]] {
        let server = shop(&Database::fresh(), args);
        for (user, is_applied_first) in [("ana", true), ("ben", false)] {
            let intent = intent(&server, user);
            let rows = [paid_row(&intent, user)];
            let run = upload(&server, "&from=2001-01-01&to=2001-02-01", &rows);
            assert_eq!(kinds(&run), ["missing_in_ledger"]);
            let held = server.list("/gateway-notifications?status=unapplied").remove(0);
            assert_eq!(held["reason"], "found_in_file");
            let retry = format!("/gateway-notifications/{}/retry", text(&held["notification_id"]));
            assert_eq!(server.post(&retry, "").ok()["reason"], "found_in_file");
            assert_eq!(server.balance(user), 0);

            if is_applied_first {
                apply(&server, &run).ok();
            }
            assert_eq!(notify(&server, &intent, &format!("ewc_{user}")), "applied");
            apply(&server, &run).ok();
            assert_eq!(server.balance(user), 10_000);
            assert_eq!(refund(&server, &format!("ewc_{user}"), user, 4_000), "applied");
            assert_eq!(server.balance(user), 6_000);
        }
        assert_eq!(settlements(&server), ["applied", "applied"]);
        server.assert_sound();
    }
}

#[test]
fn a_payment_that_the_file_knows_by_another_id_is_credited_once_too() {
    let server = shop(&Database::fresh(), &[]);
    let (first, second) = (intent(&server, "ana"), intent(&server, "ben"));
    apply(&server, &upload(&server, "", &[paid_row(&first, "a")])).ok();
    assert_eq!(notify(&server, &first, "py-1"), "unapplied");

    let rows = [paid_row(&first, "a"), paid_row(&second, "b")];
    let run = upload(&server, "", &rows);
    assert_eq!(notify(&server, &second, "py-2"), "applied");
    assert_eq!(
        server.list("/gateway-notifications?status=unapplied")[0]["reason"],
        "intent_already_paid"
    );
    assert_eq!(
        apply(&server, &run).problem(409, "not_applicable")["reason"],
        "intent_already_paid"
    );
    assert_eq!((server.balance("ana"), server.balance("ben")), (10_000, 10_000));
    assert_eq!(upload(&server, "", &rows)["matched"], 2);
    assert_eq!(settlements(&server), ["matched", "applied"]);
}

#[test]
fn a_file_lets_no_sandbox_payment_into_the_books() {
    let database = Database::fresh();
    let server = shop(&database, &[]);
    let intent = intent(&server, "ana");
    server.patch("/wallets/ana", json!({"frozen": true})).ok();
    assert_eq!(notify(&server, &intent, "ewc_1"), "unapplied");
    drop(server);

    // What is held as live is now of the wrong mode, and only that keeps it out.
    let server = shop(&database, &["--gateway-sandbox"]);
    server.patch("/wallets/ana", json!({"frozen": false})).ok();
    let run = upload(&server, "", &[format!("SUCCESS,PAYMENT,EWALLET,IDR,9000,0,{intent},2")]);
    assert_eq!((kinds(&run), server.balance("ana")), (vec!["missing_in_ledger"], 0));
}

#[test]
fn running_a_file_again_adds_nothing_and_a_dry_run_stores_nothing() {
    let database = Database::fresh();
    let servers = [shop(&database, &[]), shop(&database, &[])];
    let rows = [paid_row(&intent(&servers[0], "ana"), "1")];
    let counts = || {
        [
            "reconciliations",
            "differences",
            "difference_sightings",
            "gateway_notifications",
            "journal",
        ]
        .map(|table| database.number(&format!("SELECT count(*) FROM {table}")))
    };
    let preview = upload(&servers[0], "&dry_run=true", &rows);
    assert_eq!(
        (kinds(&preview), &preview["reconciliation_id"]),
        (vec!["missing_in_ledger"], &Value::Null)
    );
    assert_eq!(counts(), [0; 5]);

    let runs = at_once(2, |index| upload(&servers[index], "", &rows));
    assert_eq!(runs[0]["differences"], runs[1]["differences"]);
    let events = database.number("SELECT count(*) FROM events");
    assert_eq!(upload(&servers[0], "&name=again", &rows)["differences"], runs[0]["differences"]);
    assert_eq!(counts(), [1, 1, 1, 1, 0]);
    assert_eq!(database.number("SELECT count(*) FROM events"), events);
}

#[test]
fn a_difference_stays_open_until_something_settles_it() {
    let server = shop(&Database::fresh(), &[]);
    let (first, second) = (intent(&server, "ana"), intent(&server, "ben"));
    notify(&server, &first, "ewc_1");
    notify(&server, &second, "ewc_2");
    let rows = [paid_row(&first, "1").replace(",10000,", ",9000,")];
    let run = upload(&server, "", &rows);
    assert_eq!(kinds(&run), ["amount_differs", "missing_in_file"]);
    let differs = &run["differences"][0];
    assert_eq!(
        (
            &differs["intent_id"],
            &differs["line"],
            &differs["file_amount"],
            &differs["ledger_amount"]
        ),
        (&json!(first), &json!(2), &json!(9_000), &json!(10_000))
    );

    // A file of other days settles only what it has.
    upload(&server, "&from=2001-01-01&to=2001-02-01", &[paid_row(&second, "2")]);
    assert_eq!(settlements(&server), [json!("matched"), Value::Null]);
    assert_eq!(kinds(&upload(&server, "", &rows)), ["amount_differs"]);
    assert_eq!(server.list("/differences?status=open").len(), 1);

    let settle = format!("/differences/{}/settle", text(&differs["difference_id"]));
    server.post(&settle, "{}").invalid("note");
    assert_eq!(server.post(&settle, json!({"note": "A discount"})).ok()["settled_as"], "explained");
    assert_eq!(server.post(&settle, json!({"note": "Another"})).ok()["note"], "A discount");
    assert_eq!(upload(&server, "", &rows)["open"], 0);

    let listed = server.list("/reconciliations?limit=1");
    assert_eq!(
        (listed.len(), &listed[1]["open"], &listed[1]["settled"]),
        (2, &json!(0), &json!(2))
    );
    let stored = server.get(&format!("/reconciliations/{}", text(&run["reconciliation_id"]))).ok();
    assert_eq!(kinds(&stored), ["amount_differs", "missing_in_file"]);
    server.get("/reconciliations/rec_00000000000000ff").problem(404, "reconciliation_not_found");
}

#[test]
fn a_refund_is_found_by_its_own_id_and_settled_when_its_notification_has_come() {
    let server = shop(&Database::fresh(), &[]);
    let intent = intent(&server, "ana");
    notify(&server, &intent, "ewc_1");
    let rows = [paid_row(&intent, "1"), "SUCCESS,REFUND,EWALLET,IDR,4000,0,our-refund,7".into()];
    let run = upload(&server, "", &rows);
    assert_eq!(
        (kinds(&run), &run["differences"][0]["item"]),
        (vec!["missing_in_ledger"], &json!("refund"))
    );
    assert_eq!(server.balance("ana"), 10_000);

    refund(&server, "ewc_1", "rfd-7", 4_000);
    assert_eq!(upload(&server, "", &rows)["matched_refunds"], 1);
    assert_eq!(settlements(&server), ["matched"]);
}

#[test]
fn only_a_payment_that_could_be_credited_is_held() {
    let server = shop(&Database::fresh(), &[]);
    let (twice, undone, waiting) =
        (intent(&server, "ana"), intent(&server, "ben"), intent(&server, "cy"));
    notify(&server, &twice, "ewc_1");
    server.patch("/wallets/cy", json!({"frozen": true})).ok();
    notify(&server, &waiting, "ewc_4");
    let rows = [
        paid_row(&twice, "1"),
        paid_row(&twice, "2"),
        paid_row(&waiting, "4"),
        paid_row("another-shops-order", "5"),
        paid_row(&undone, "3"),
        format!("SUCCESS,REFUND,EWALLET,IDR,10000,0,{undone},r3"),
    ];
    let run = upload(&server, "", &rows);
    assert_eq!(kinds(&run), ["missing_in_ledger"; 5]);
    let held =
        run["differences"].as_array().unwrap().iter().map(|it| it["notification_id"].is_string());
    assert_eq!(held.collect::<Vec<_>>(), [true, true, false, false, false]);
    assert_eq!(server.list("/gateway-notifications?status=unapplied").len(), 2);
}

#[test]
fn a_top_up_entered_late_is_not_missing_from_the_next_statement() {
    let server = Server::start();
    for reference in ["late", "lost"] {
        server
            .post("/topup", json!({"user_id": "ana", "amount": 500, "reference": reference}))
            .ok();
    }
    let path = "/reconciliations?gateway=other&id_column=Ref";
    let earlier =
        server.post(&format!("{path}&from=2001-01-01&to=2001-02-01"), "Ref,Amount\nlate,500").ok();
    assert_eq!((&earlier["matched"], &earlier["open"]), (&json!(1), &json!(0)));
    let next = server.post(&format!("{path}&from=2001-02-01"), "Ref,Amount\n").ok();
    assert_eq!(
        (kinds(&next), &next["differences"][0]["payment_id"]),
        (vec!["missing_in_file"], &json!("lost"))
    );
}

#[test]
fn a_file_without_the_second_row_settles_no_duplicate() {
    let server = shop(&Database::fresh(), &[]);
    let intent = intent(&server, "ana");
    notify(&server, &intent, "ewc_1");
    let rows = [paid_row(&intent, "1"), paid_row(&intent, "1")];
    assert_eq!(kinds(&upload(&server, "", &rows)), ["duplicate"]);
    upload(&server, "", &rows[..1]);
    assert_eq!(settlements(&server), [Value::Null]);
}
