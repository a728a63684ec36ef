use serde_json::json;

use super::import;
use crate::harness::*;

const OPENING: &[&str] = &["--opening-balances"];
const BALANCES: &str = "user_id,balance\nayu,150000\nbudi,0\ncitra,(20000)\n";

#[test]
fn balances_may_be_zero_or_negative() {
    let server = Server::start();
    let printed = import(&server, BALANCES, OPENING).ok();
    assert!(printed.contains("3 new, 0 already imported.\n  IDR: total 130000"), "{printed}");
    assert_eq!(["ayu", "budi", "citra"].map(|it| server.balance(it)), [150_000, 0, -20_000]);
    assert_eq!(server.list("/transactions?type=opening").len(), 2);
    server.assert_sound();

    assert_eq!(server.wallet("citra")["debt"], 20_000);
    server.topup("citra", 25_000);
    assert_eq!(server.wallet("citra")["available"], 5_000);
    server.assert_sound();
}

#[test]
fn a_wallet_takes_one_opening_balance() {
    let server = Server::start();
    import(&server, BALANCES, OPENING).ok();
    server.post("/charge", json!({"user_id": "ayu", "amount": 1_000})).ok();
    assert!(import(&server, BALANCES, OPENING).ok().contains("0 new, 3 already"));
    for row in ["ayu,150001,", "budi,5,", "ayu,150000,second-try"] {
        import(&server, format!("user_id,amount,reference\n{row}\n"), OPENING)
            .fails_with("line 2: this wallet has had its opening balance");
    }
    import(&server, "user_id,balance,currency\ndewi,5,\ndewi,5,IDR\n", OPENING)
        .fails_with("line 3: line 2 has this wallet too");
    assert_eq!((server.balance("ayu"), server.list("/wallets").len()), (149_000, 3));

    let dollars = "user_id,balance,currency\nayu,-10.50,USD\n";
    import(&server, dollars, OPENING).fails_with("--unit");
    let printed = import(&server, dollars, &["--opening-balances", "--unit", "major"]).ok();
    assert!(printed.contains("USD: total -10.50"), "{printed}");
    assert_eq!(server.balance("ayu?currency=USD"), -1_050);
    server.assert_sound();
}

#[test]
fn a_file_whose_ids_a_spreadsheet_changed_does_not_move_in_twice() {
    let server = Server::start();
    import(&server, "user_id,balance\n0811,500\n", OPENING).ok();
    let saved = "user_id,balance\n811,500\n";
    import(&server, saved, OPENING).fails_with(r#"may be meant for "0811""#);
    import(&server, "user_id,balance\na,5\nTotal,5\n", OPENING).fails_with("looks like a total");
    assert_eq!(server.list("/wallets").len(), 1);
    import(&server, saved, &["--opening-balances", "--open-wallets"]).ok();
}

#[test]
fn a_wallet_that_was_set_up_beforehand_keeps_its_controls() {
    let server = Server::start();
    server.send("PUT", "/wallets/ayu", &[], r#"{"frozen":true,"max_balance":10}"#).expect(201);
    server.send("PUT", "/wallets/citra", &[], r#"{"overdraft_limit":30000}"#).expect(201);
    import(&server, BALANCES, OPENING).ok();
    let (ayu, citra) = (server.wallet("ayu"), server.wallet("citra"));
    assert_eq!((&ayu["balance"], &ayu["frozen"]), (&json!(150_000), &json!(true)));
    assert_eq!((&citra["available"], &citra["debt"]), (&json!(10_000), &json!(0)));
    server.assert_sound();
}
