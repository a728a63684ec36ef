//! Compares reports with plain sums of the export, whatever state the kept totals are in.

use std::collections::BTreeMap;

use chrono::DateTime;
use chrono_tz::Tz;
use serde_json::{Value, json};

use super::past::{HOUR, Past};
use crate::harness::{Database, text};

fn report(database: &Database, args: &[&str]) -> Vec<Value> {
    let printed = database.run(&[&["report", "--format", "json"], args].concat()).ok();
    serde_json::from_str::<Value>(&printed).unwrap()["data"].as_array().unwrap().clone()
}

fn add(tally: &mut Value, amount: i64) {
    let so_far = |field| tally.get(field).and_then(Value::as_i64).unwrap_or(0);
    *tally = json!({"count": so_far("count") + 1, "amount": so_far("amount") + amount});
}

/// What a row for these dates and this currency should be.
fn expected(row: &Value, movements: &[(String, Value)], user_id: Option<&str>) -> Value {
    let (from, to) = (text(&row["from"]), text(&row["to"]));
    let by_the_close: Vec<_> = movements
        .iter()
        .filter(|(date, it)| date.as_str() < to && it["currency"] == row["currency"])
        .map(|(date, it)| (date.as_str() >= from, it))
        .collect();
    let activity = |field: &str, name: &str| {
        let (mut opening, mut closing, mut types) = (0, 0, json!({}));
        for (is_within, it) in &by_the_close {
            let is = |side| i64::from(it[format!("{side}_{field}")] == name);
            let change = (is("to") - is("from")) * it["amount"].as_i64().unwrap();
            closing += change;
            if !is_within {
                opening += change;
            } else if is("to") + is("from") > 0 {
                add(&mut types[text(&it["type"])], change);
            }
        }
        json!({"opening": opening, "closing": closing, "types": types})
    };
    let mut all = match user_id {
        Some(user_id) => activity("user_id", user_id),
        None => activity("account", "wallets"),
    };
    for field in ["from", "to", "currency"] {
        all[field] = row[field].clone();
    }
    if user_id.is_some() {
        return all;
    }

    for name in ["funding", "revenue", "payouts", "promotions"] {
        all["accounts"][name] = activity("account", name);
    }
    all["funding_by_source"] = json!({});
    let (mut cash, mut promotional) = (BTreeMap::<_, i64>::new(), 0);
    for (is_within, it) in &by_the_close {
        let (amount, credit) =
            (it["amount"].as_i64().unwrap(), it["promotional_amount"].as_i64().unwrap());
        for (side, sign) in [("from", -1), ("to", 1)] {
            if let Some(user_id) = it[format!("{side}_user_id")].as_str() {
                *cash.entry(user_id).or_default() += sign * (amount - credit);
                promotional += sign * credit;
            }
            if *is_within && it[format!("{side}_account")] == "funding" {
                let source = it["source"].as_str().unwrap_or("");
                add(&mut all["funding_by_source"][source], -sign * amount);
            }
        }
    }
    all["liabilities"] = json!({
        "cash": cash.values().map(|it| it.max(&0)).sum::<i64>(),
        "promotional": promotional,
        "overdrawn": -cash.values().map(|it| it.min(&0)).sum::<i64>(),
    });
    all
}

#[track_caller]
fn assert_reports_match_the_export(database: &Database, zone: Tz) {
    let dated = |line| {
        let movement: Value = serde_json::from_str(line).unwrap();
        let time = DateTime::parse_from_rfc3339(text(&movement["processed_at"])).unwrap();
        (time.with_timezone(&zone).date_naive().to_string(), movement)
    };
    let export = database.run(&["export", "--format", "jsonl"]).ok();
    let movements: Vec<_> = export.lines().map(dated).collect();
    for user_id in [None, Some("stall"), Some("u1")] {
        for range in [
            "--from 2025-08-29 --to 2025-09-12 --by day",
            "--from 2025-08-01 --to 2025-10-01 --by month",
            "--from 2025-09-02 --to 2025-09-05",
        ] {
            let mut args: Vec<_> = range.split(' ').collect();
            args.extend(user_id.iter().flat_map(|user_id| ["--user-id", user_id]));
            let rows = report(database, &args);
            assert!(rows.iter().any(|row| row["types"] != json!({})));
            for row in rows {
                assert_eq!(row, expected(&row, &movements, user_id), "{args:?}");
            }
        }
    }
    database.run(&["audit"]).ok();
}

#[test]
fn reports_are_the_same_with_some_totals_all_of_them_or_those_of_another_zone() {
    let past = Past::new("Asia/Kathmandu", "2025-08-30T00:00:00Z");
    past.trade();
    let database = &past.database;
    let kinds = database.number("SELECT count(DISTINCT kind) FROM journal");
    assert_eq!(kinds, 8, "every sort of trade occurred");
    assert!(database.number("SELECT count(*) FROM wallet_totals") > 0);
    assert!(database.number("SELECT count(*) FROM day_totals WHERE overdrawn <> '0'") > 0);
    assert_reports_match_the_export(database, Tz::Asia__Kathmandu);

    // Its clocks skip the midnight at which 7 September begins.
    past.set_zone("America/Santiago");
    assert_reports_match_the_export(database, Tz::America__Santiago);
    past.total();
    let current = "SELECT count(*) FROM totals_progress
        WHERE basis LIKE 'America/Santiago%' AND through_id = (SELECT max(id) FROM journal)";
    assert_eq!(database.number(current), 1);
    assert_reports_match_the_export(database, Tz::America__Santiago);
    past.end();
}

#[test]
fn what_a_wrong_clock_stamped_counts_on_the_day_of_the_reset() {
    let past = Past::new("UTC", "2025-03-01T12:00:00Z");
    let topup = |amount: i64| past.topup(json!({"user_id": "ayu", "amount": amount}));
    topup(1);
    past.pass(400 * 24 * HOUR);
    (0..40).for_each(|_| topup(10));
    past.total();
    past.pass(-399 * 24 * HOUR);
    assert!(past.engine.chore(|db| db.accept_clock()).wait().unwrap().is_in_doubt());
    past.pass(24 * HOUR);
    topup(5_000);

    for _before_and_after_new_totals in 0..2 {
        for whose in [&[][..], &["--user-id", "ayu"]] {
            let days = ["--from", "2025-03-01", "--to", "2025-03-04", "--by", "day"];
            let rows = report(&past.database, &[&days, whose].concat());
            let amounts: Vec<_> = rows.iter().map(|row| &row["types"]["topup"]["amount"]).collect();
            assert_eq!(amounts, [1, 400, 5_000]);
        }
        past.total();
    }
    let journal = past.database.run(&["export", "--format", "hledger"]).ok();
    assert_eq!(journal.matches("\n2025-03-02 (").count(), 40);
    past.end().run(&["audit"]).ok();
}
