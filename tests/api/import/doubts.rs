//! What stops an import until an option settles it.

use serde_json::json;

use super::{HEADER, OPEN, import};
use crate::harness::*;

#[test]
fn an_unknown_column_stops_the_import_until_it_is_ignored() {
    let server = Server::start();
    server.topup("m1", 1);
    let typed = "user_id,amount,reference,type\nm1,150000,b1,deposit\nm1,40000,b2,withdraw\n";
    import(&server, typed, &[]).fails_with("--ignore-column type\n");
    import(&server, typed, &["--dry-run"]).fails_with("--ignore-column type\n");
    import(&server, typed, &["--ignore-column", "note"]).fails_with("--ignore-column type\n");
    import(&server, typed, &["--ignore-column", "Currency"]).fails_with("cannot be ignored");

    let file = "user_id,,amount,Payer's Name,reference\nm1,withdraw,5,Ayu,b3\n";
    import(&server, file, &[])
        .fails_with(r"--ignore-column 'Payer'\''s Name'")
        .fails_with("--ignore-column 2\n");
    assert_eq!(server.balance("m1"), 1);
    import(&server, file, &["--ignore-column", "payer's name", "--ignore-column", "2"]).ok();
    assert_eq!(server.balance("m1"), 6);
    assert!(import(&server, file, &[]).ok().contains("0 new, 1 already"));
}

#[test]
fn opening_wallets_must_be_asked_for_and_look_alikes_are_shown_first() {
    let server = Server::start();
    for user in ["081100000001", "+6281200000002", "Sari", "known"] {
        server.topup(user, 1);
    }
    let users = ["a", "b", "c", "d", "a", "known", "81100000001", "081200000002", "sari"];
    let rows = users.iter().enumerate().map(|(row, user)| format!("{user},5,r{row}\n"));
    let file = HEADER.to_owned() + &rows.collect::<String>();
    let shown = r#"7 new wallets, 3 with an id like that of another wallet:
  "81100000001" in IDR (line 8), which may be meant for "081100000001"
  "081200000002" in IDR (line 9), which may be meant for "+6281200000002"
  "sari" in IDR (line 10), which may be meant for "Sari"
  "a" in IDR (line 2)
  "b" in IDR (line 3)
  and 2 more
"#;
    import(&server, &file, &[]).fails_with(shown).fails_with("--open-wallets");
    assert_eq!((server.list("/wallets").len(), server.balance("known")), (4, 1));

    assert!(import(&server, &file, OPEN).ok().contains(&format!("Opened {shown}")));
    assert_eq!((server.list("/wallets").len(), server.balance("a")), (11, 10));
    let dollars = "user_id,amount,reference,currency\nknown,5,usd,USD\n";
    import(&server, dollars, &["--unit", "minor"]).fails_with(r#""known" in USD"#);
}

#[test]
fn a_currency_with_decimals_needs_its_unit_and_totals_are_money() {
    let server = Server::start();
    let file = "user_id,amount,reference,currency\na,25,u1,USD\na,100,u2,USD\na,700,i1,\n";
    import(&server, file, OPEN).fails_with("--unit major if 25 means 25.00 USD");
    assert!(server.list("/wallets").is_empty());

    let minor = import(&server, file, &["--open-wallets", "--unit", "minor", "--dry-run"]).ok();
    assert!(minor.contains("IDR: total 700, rows 1\n  USD: total 1.25, rows 2"), "{minor}");
    let major = import(&server, file, &["--open-wallets", "--unit", "major"]).ok();
    assert!(major.contains("IDR: total 700, rows 1\n  USD: total 125.00, rows 2"), "{major}");
    import(&server, file, &[]).fails_with("--unit major");
    import(&server, file, &["--unit", "minor"]).fails_with("imported before");

    let file = "user_id,amount,reference,currency\na,10.50,u3,USD\n";
    import(&server, file, &[]).fails_with("--unit major if");
    import(&server, file, &["--unit", "major"]).ok();
    assert_eq!((server.balance("a?currency=USD"), server.balance("a")), (13_550, 700));

    server.post("/currencies", json!({"code": "GOLD", "decimals": 4})).expect(201);
    let file = "user_id,amount,reference,currency\na,0.125,g1,GOLD\n";
    assert!(import(&server, file, &["--unit", "major", "--open-wallets"]).ok().contains("0.1250"));
    assert_eq!(server.balance("a?currency=GOLD"), 1_250);
}
