//! Gives the exported books to the real hledger.

use std::{fs, process::Command};

use serde_json::json;

use super::past::Past;
use crate::harness::{Database, Run, Server};

fn hledger(database: &Database, journal: &str, args: &[&str]) -> Run {
    let file = database.file("books.journal");
    fs::write(&file, journal).unwrap();
    // The locale in which it reads the least.
    Run::of(Command::new("hledger").env("LC_ALL", "C").arg("-f").arg(file).args(args))
}

fn export(database: &Database, more: &[&str]) -> String {
    database.run(&[&["export", "--format", "hledger"], more].concat()).ok()
}

#[test]
#[ignore = "needs hledger"]
fn the_books_pass_and_agree_with_the_report_for_any_dates() {
    let past = Past::new("Asia/Jakarta", "2025-08-30T00:00:00Z");
    past.trade();
    let database = past.end();
    let (from, to) = ("2025-09-02T00:00:00+07:00", "2025-09-05T00:00:00+07:00");
    let report =
        database.run(&["report", "--from", "2025-09-02", "--to", "2025-09-05", "--format", "json"]);
    let report: serde_json::Value = serde_json::from_str(&report.ok()).unwrap();
    let owed = format!("{} IDR", -report["data"][0]["closing"].as_i64().unwrap());

    for dates in [&[][..], &["--to", to], &["--from", from], &["--from", from, "--to", to]] {
        let journal = export(&database, dates);
        let query = ["balance", "liabilities", "cur:IDR", "--depth=1", "--end=2025-09-05", "-N"];
        let balance = hledger(&database, &journal, &query).ok();
        assert_eq!(balance.trim(), format!("{owed}  liabilities"), "{dates:?}");
    }
}

#[test]
#[ignore = "needs hledger"]
fn the_books_fail_without_any_one_movement() {
    let server = Server::start();
    server.post("/topup", json!({"user_id": "ayu", "amount": 1_000, "currency": "KWD"})).ok();
    server.post("/topup", json!({"user_id": "ayu", "amount": 500, "source": "cash"})).ok();
    server.topup("budi", 7);
    server
        .post("/transfer", json!({"from_user_id": "ayu", "to_user_id": "budi", "amount": 9}))
        .ok();
    server.post("/withdraw", json!({"user_id": "ayu", "amount": 20})).ok();
    let database = &server.database;
    let journal = server.get("/export?format=hledger").text;
    assert_eq!(journal, export(database, &[]));
    assert!(
        journal.contains("    liabilities:wallets:ayu  -1.000 KWD = -1.000 KWD\n"),
        "{journal}"
    );
    hledger(database, &journal, &["check"]).ok();

    let movements: Vec<_> = journal.split("\n\n").filter(|it| it.contains("(txn_")).collect();
    assert_eq!(movements.len(), 5);
    for movement in movements {
        hledger(database, &journal.replace(movement, ""), &["check"]).fails_with("assertion");
    }
    database.tamper("DELETE FROM journal WHERE kind = 'transfer'");
    hledger(database, &export(database, &[]), &["check"]).fails_with("assertion");
}

#[test]
#[ignore = "needs hledger"]
fn users_text_stays_text() {
    let server = Server::start();
    server.post("/currencies", json!({"code": "E5_X", "decimals": 3})).expect(201);
    let texts =
        ["a", "a:b", "a%3Ab", "a  5 IDR ; x", "(a)", "é 名", "x, date:1999-01-01 [1999-01-01]"];
    // A new user id may not have two spaces in a row.
    let as_id = |text: &str| text.replace("  ", " ");
    for text in texts {
        let body = json!({"user_id": as_id(text), "amount": 5, "currency": "E5_X", "reference": text, "source": text});
        server.post("/topup", body).ok();
    }
    let journal = export(&server.database, &[]);
    let ask = |args: &[&str]| hledger(&server.database, &journal, args).ok();
    assert_eq!(ask(&["tags"]), "reference\n");
    assert_eq!(ask(&["register", "--end=2000"]), "");
    for (parent, mut sent) in
        [("liabilities:wallets:", texts.map(as_id)), ("assets:funding:", texts.map(String::from))]
    {
        let accounts = ask(&["accounts", parent]);
        let decoded = |name: &str| {
            let name = name.strip_prefix(parent).unwrap();
            assert!(!name.contains(':'));
            percent_encoding::percent_decode_str(name).decode_utf8().unwrap().into_owned()
        };
        let mut found: Vec<_> = accounts.lines().map(decoded).collect();
        found.sort();
        sent.sort();
        assert_eq!(found, sent);
    }
}

#[test]
fn books_that_would_lack_movements_are_refused() {
    let server = Server::start();
    for field in ["user_id", "type", "reference", "key_id", "actor"] {
        server.get(&format!("/export?format=hledger&{field}=topup")).invalid(field);
    }
}
