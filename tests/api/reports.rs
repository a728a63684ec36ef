//! Period reports, through the API and the command.

mod hledger;
mod past;
mod sums;

use serde_json::{Value, json};

use self::past::Past;
pub use self::past::total_all;
use crate::{
    guides::follow,
    harness::{Database, Server},
    keys,
    limits::around_noon,
    services::eventually,
};

const MAX: i64 = (1 << 53) - 1;

/// Two days in Jakarta, with a movement on each side of the midnight between them.
fn two_days() -> Database {
    let past = Past::new("Asia/Jakarta", "2025-01-31T16:59:59.999Z");
    past.topup(json!({"user_id": "ayu", "amount": 1_250_000, "source": "=cash"}));
    past.topup(json!({"user_id": "ayu", "amount": 123_456, "currency": "USD"}));
    past.pass(1);
    past.control("budi", json!({"overdraft_limit": 9_000}));
    past.charge(json!({"user_id": "budi", "amount": 5_000}));
    past.topup(json!({"user_id": "budi", "amount": 2_000, "expires_at": "2999-01-01T00:00:00Z"}));
    past.end()
}

#[test]
fn a_summary_has_each_account_and_does_not_net_debts_against_what_is_owed() {
    let server = Server::on(&two_days(), &[]);
    let tally = |amount: i64| json!({"count": 1, "amount": amount});
    assert_eq!(
        server.get("/reports/summary?from=2025-02-01&to=2025-03-01&currency=idr").ok(),
        json!({"timezone": "Asia/Jakarta", "data": [{
            "from": "2025-02-01", "to": "2025-03-01", "currency": "IDR",
            "opening": 1_250_000, "closing": 1_247_000,
            "types": {"topup": tally(2_000), "charge": tally(-5_000)},
            "accounts": {
                "funding": {"opening": -1_250_000, "closing": -1_250_000, "types": {}},
                "revenue": {"opening": 0, "closing": 5_000, "types": {"charge": tally(5_000)}},
                "payouts": {"opening": 0, "closing": 0, "types": {}},
                "promotions": {"opening": 0, "closing": -2_000, "types": {"topup": tally(-2_000)}},
            },
            "funding_by_source": {},
            "liabilities": {"cash": 1_250_000, "promotional": 2_000, "overdrawn": 5_000},
        }]})
    );

    let months =
        server.list("/reports/summary?from=2025-01-15&to=2025-03-02&by=month&user_id=budi");
    let row = |from: &str, to: &str, (opening, closing): (i64, i64), types: Value| json!({"from": from, "to": to, "currency": "IDR", "opening": opening, "closing": closing, "types": types});
    let february = json!({"topup": tally(2_000), "charge": tally(-5_000)});
    assert_eq!(
        months,
        [
            row("2025-01-15", "2025-02-01", (0, 0), json!({})),
            row("2025-02-01", "2025-03-01", (0, -3_000), february),
            row("2025-03-01", "2025-03-02", (-3_000, -3_000), json!({})),
        ]
    );
}

#[test]
fn the_command_shows_money_to_people_and_whole_units_to_programs() {
    let database = two_days();
    let report = |more: &[&str]| {
        let args = [&["report", "--from", "2025-01-31", "--to", "2025-02-02"], more].concat();
        database.run(&args).ok()
    };
    assert_eq!(
        report(&["--user-id", "ayu", "--currency", "USD"]),
        "The wallet of ayu, in USD. Days begin in Asia/Jakarta.

2025-01-31 to 2025-02-01  count    amount
Wallets
  opening balance                    0.00
  topup                       1  1,234.56
  closing balance                1,234.56
"
    );
    let by_day = report(&["--by", "day", "--currency", "IDR"]);
    let wallets = "
Wallets     opening balance  charge      topup  closing balance
2025-01-31                0       0  1,250,000        1,250,000
2025-02-01        1,250,000  -5,000      2,000        1,247,000
";
    assert!(by_day.contains(wallets), "{by_day}");
    assert!(by_day.ends_with("2025-02-01   1,250,000      5,000        2,000\n"), "{by_day}");

    let csv = report(&["--format", "csv"]);
    assert!(csv.starts_with("from,to,currency,section,item,count,amount\n"));
    for line in ["IDR,funding_by_source,'=cash,1,1250000", "USD,wallets,closing_balance,,123456"] {
        assert!(csv.contains(&format!("2025-01-31,2025-02-02,{line}\n")), "{csv}");
    }
    database.run(&["report", "--user-id", "nobody"]).fails_with("nobody");
}

#[test]
fn a_till_and_a_user_token_get_only_their_own_day() {
    let server = Server::on(&Database::fresh(), &around_noon());
    let till = keys::till(&server, "stall");
    server.topup("pupil", 9_000);
    till.post("/charge", json!({"user_id": "pupil", "amount": 1_000})).ok();
    for (client, own, other, closing) in
        [(till, "stall", "pupil", 1_000), (server.as_user("pupil"), "pupil", "stall", 8_000)]
    {
        let rows = client.list("/reports/summary");
        assert_eq!(rows, server.list(&format!("/reports/summary?user_id={own}")));
        assert_eq!((&rows[0]["closing"], rows[0].get("liabilities")), (&json!(closing), None));
        client.get(&format!("/reports/summary?user_id={other}")).problem(403, "forbidden");
    }
}

#[test]
fn a_question_that_makes_no_sense_names_its_field() {
    let server = Server::start();
    for (query, field) in [
        ("from=2025-02-30", "from"),
        ("from=25-01-02", "from"),
        ("to=2025-01-01T00:00:00Z", "to"),
        ("from=2025-01-02&to=2025-01-02", "to"),
        ("from=0000-01-01&to=9999-12-31&by=day", "to"),
        ("by=week", "by"),
        ("currency=COIN", "currency"),
    ] {
        server.get(&format!("/reports/summary?{query}")).invalid(field);
    }
    server.get("/reports/summary?user_id=nobody").problem(404, "wallet_not_found");
    assert_eq!(server.list("/reports/summary?from=0000-01-01&to=9999-12-31").len(), 1);
    assert_eq!(server.list("/reports/summary?from=2020-01-01&to=2025-06-23&by=day").len(), 2_000);
    server.get("/reports/summary?from=2020-01-01&to=2025-06-24&by=day").invalid("to");
}

#[test]
fn sums_pass_64_bits_and_sources_are_bounded() {
    let server = Server::start();
    let topup = |n: i64| json!({"type": "topup", "user_id": n, "amount": MAX, "source": format!("{:04}", 1_099 - n)});
    server.batch((0..1_100).map(topup)).ok();
    let path = "/reports/summary?from=2020-01-01&to=2999-01-01";
    let summary = server.get(path);
    let times = |count: i128| i128::from(MAX) * count;
    assert!(summary.text.contains(&format!(r#""cash":{}"#, times(1_100))));
    let others = format!(r#""other_sources":{{"count":1050,"amount":{}}}"#, times(1_050));
    assert!(summary.text.contains(&others), "{}", summary.text);
    total_all(&server.database);
    assert_eq!(server.get(path).text, summary.text);
}

#[test]
fn a_server_totals_each_whole_stretch_as_it_fills() {
    let server = Server::start();
    let topup = json!({"type": "topup", "user_id": "ayu", "amount": 2});
    for _ in 0..2 {
        server.batch((0..9_000).map(|_| topup.clone())).ok();
    }
    let untotalled = "SELECT count(*) FROM journal WHERE id > coalesce((SELECT through_id FROM totals_progress), 0)";
    eventually("less than a stretch is left", || server.database.number(untotalled) < 16_384);
    for whose in ["", "&user_id=ayu"] {
        let rows = server.list(&format!("/reports/summary?from=2020-01-01&to=2999-01-01{whose}"));
        assert_eq!(rows[0]["types"], json!({"topup": {"count": 18_000, "amount": 36_000}}));
    }
    server.assert_sound();
}

#[test]
#[ignore = "needs curl, jq and hledger"]
fn the_guide_runs() {
    follow("reports.md", &Server::on(&Database::fresh(), &around_noon()));
}
