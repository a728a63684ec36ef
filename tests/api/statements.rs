use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn filters_and_past_balances_agree_with_a_long_history() {
    let server = Server::start();
    for round in 0..6 {
        let operation = |index| match (round, index) {
            (1 | 4, 77) => {
                json!({"type": "withdraw", "user_id": "u", "amount": 1, "reference": "rare"})
            }
            (_, _) if index % 5 == 4 => {
                json!({"type": "topup", "user_id": "other", "amount": 1, "reference": "rare"})
            }
            _ => {
                json!({"type": if index % 3 == 2 { "charge" } else { "topup" }, "user_id": "u", "amount": 5})
            }
        };
        server.batch((0..200).map(operation)).ok();
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let all = server.list("/wallets/u/transactions?limit=1000");
    let history = |query: &str| server.list(&format!("/wallets/u/transactions?limit=37&{query}"));
    let only = |keep: &dyn Fn(&Value) -> bool| {
        all.iter().filter(|entry| keep(entry)).cloned().collect::<Vec<_>>()
    };
    assert_eq!((all.len(), &history("")), (960, &all));
    assert_eq!(history("reference=rare"), only(&|it| it["type"] == "withdraw"));

    let (from, to) = (text(&all[700]["processed_at"]), text(&all[200]["processed_at"]));
    let within = |entry: &Value| (from..to).contains(&text(&entry["processed_at"]));
    assert_eq!(history(&format!("from={from}&to={to}")), only(&within));
    for kind in ["topup", "charge", "withdraw", "refund"] {
        assert_eq!(history(&format!("type={kind}")), only(&|it| it["type"] == kind));
        assert_eq!(
            history(&format!("type={kind}&from={from}&to={to}")),
            only(&|it| it["type"] == kind && within(it))
        );
    }
    assert_eq!(server.list(&format!("/transactions?from={from}&to={to}&limit=250")).len(), 600);

    for last_of_a_round in all.iter().step_by(160) {
        let then =
            server.get(&format!("/wallets/u?at={}", text(&last_of_a_round["processed_at"]))).ok();
        assert_eq!(then["balance"], last_of_a_round["balance_after"]);
    }
    assert_eq!(server.get("/wallets/u?at=2001-01-01T00:00:00%2B07:00").ok()["balance"], 0);
}

#[test]
fn wallets_are_listed_by_age_and_searched_by_prefix() {
    let server = Server::start();
    ["bo", "an%", "ani", "ana", "An"].iter().for_each(|user| drop(server.topup(user, 1)));
    let users = |query| {
        server
            .list(&format!("/wallets?limit=2&{query}"))
            .iter()
            .map(|it| it["user_id"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(users(""), ["An", "ana", "ani", "an%", "bo"]);
    assert_eq!(users("search=an"), ["an%", "ana", "ani"]);
    assert_eq!(users("search=an%25"), ["an%"]);
    for (query, field) in [
        ("limit=0", "limit"),
        ("limit=1001", "limit"),
        ("cursor=x", "cursor"),
        ("serach=a", "serach"),
    ] {
        server.get(&format!("/wallets?{query}")).invalid(field);
    }
}

#[test]
fn exports_hold_every_row_and_no_formula() {
    let server = Server::start();
    server
        .batch(
            (0..2_100)
                .map(|index| json!({"type": "topup", "user_id": index % 2, "amount": index + 1})),
        )
        .ok();
    server.post("/topup", json!({"user_id": "=1+1", "amount": 1, "reference": "a;@SUM(A1)", "metadata": {"k": "x;-2"}})).ok();

    let exported = server.get("/export").text;
    assert_eq!(exported, server.database.run(&["export"]).ok());
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(exported.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert!(rows[..2_100].iter().map(|row| row["amount"].parse::<i64>().unwrap()).eq(1..=2_100));
    let last = &rows[2_100];
    assert_eq!(
        [&last["to_user_id"], &last["reference"], &last["metadata"]],
        ["'=1+1", "a;'@SUM(A1)", r#"{"k":"x;'-2"}"#]
    );

    let lines = server.database.run(&["export", "--format", "jsonl"]).ok();
    assert_eq!(
        serde_json::from_str::<Value>(lines.lines().last().unwrap()).unwrap()["user_id"],
        "=1+1"
    );
    assert_eq!(server.get("/export?format=jsonl&user_id=1").text.lines().count(), 1_050);
    assert_eq!(server.get("/export?type=refund").text.lines().count(), 1);
    server.get("/export?user_id=nobody").problem(404, "wallet_not_found");
}
