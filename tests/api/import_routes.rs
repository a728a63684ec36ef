//! Imports over HTTP. The reading of files is tested through the command, whose code this shares.

use serde_json::{Value, json};

use crate::harness::*;

const FILE: &str = "\u{feff}User ID;Name;Class;Amount;Reference\r\nayu;Ayu;7A;10.000;B-1\r\nbudi;Budi;7B;5.000;B-2\r\n";
const SETTLED: &str = "locale=id&ignore_column=name&ignore_column=class&open_wallets=true";

fn plan(client: &Client, options: &str, file: &str) -> Value {
    client.post_without_key(&format!("/imports/plan?{options}"), file).ok()
}

fn apply(client: &Client, plan: &Value, options: &str, file: &str) -> Response {
    let path = format!("/imports?plan_id={}&{options}", text(&plan["plan_id"]));
    client.send("POST", &path, &[("Sekali-Actor", "sari")], file)
}

#[test]
fn a_file_is_paid_once_and_only_after_its_plan() {
    let server = Server::start();
    server.topup("ayu", 1);
    let doubtful = plan(&server, "locale=id", FILE);
    let kinds: Vec<_> =
        doubtful["doubts"].as_array().unwrap().iter().map(|it| &it["kind"]).collect();
    assert_eq!(kinds, ["unknown_column", "unknown_column", "new_wallets"]);
    assert_eq!(doubtful["plan_id"], Value::Null);

    let ready = plan(&server, SETTLED, FILE);
    assert_eq!(ready["new"], json!({"IDR": {"rows": 2, "amount": 15_000, "decimals": 0}}));
    server.post_without_key(&format!("/imports?{SETTLED}"), FILE).invalid("plan_id");
    apply(&server, &ready, SETTLED, &FILE.replace("5.000", "9.000")).problem(409, "plan_mismatch");
    apply(&server, &ready, &format!("{SETTLED}&opening_balances=true"), FILE)
        .problem(409, "plan_mismatch");
    assert_eq!((server.balance("ayu"), server.list("/wallets").len()), (1, 1));

    let paid = apply(&server, &ready, SETTLED, FILE).ok();
    assert_eq!((&paid["new"], &paid["opened_wallets"]), (&ready["new"], &json!(1)));
    let again = apply(&server, &ready, SETTLED, FILE).ok();
    assert_eq!(again, json!({"new": {}, "already_imported": 2, "opened_wallets": 0}));
    assert_eq!((server.balance("ayu"), server.balance("budi")), (10_001, 5_000));
    let last = &server.list("/transactions")[0];
    assert_eq!([&last["key_id"], &last["actor"], &last["source"]], ["key_env", "sari", "import"]);

    let path = server.database.file("bonus.csv");
    std::fs::write(&path, FILE).unwrap();
    let said = server.database.run(&["import", path.to_str().unwrap(), "--locale", "id"]).ok();
    assert!(said.contains("0 new, 2 already imported"), "{said}");
    server.assert_sound();
}

#[test]
fn a_plan_that_the_ledger_has_overtaken_pays_nothing() {
    let server = Server::start();
    server.topup("budi", 1);
    let ready = plan(&server, SETTLED, FILE);
    server.patch("/wallets/budi", json!({"max_balance": 100})).ok();
    apply(&server, &ready, SETTLED, FILE).problem(409, "import_not_ready");
    assert_eq!(server.list("/transactions").len(), 1);

    let flaw = &plan(&server, SETTLED, FILE)["bad_rows"][0];
    assert_eq!((&flaw["line"], &flaw["code"]), (&json!(3), &json!("balance_limit_exceeded")));
    assert_eq!((&flaw["max_balance"], &flaw["currency"]), (&json!(100), &json!("IDR")));
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let server = Server::start();
    let rows = "ayu,5,a\nayu,5,a\n".to_owned() + &"ayu,five,b\n".repeat(1_200);
    let flawed = plan(&server, "", &format!("user_id,amount,reference\n{rows}"));
    let shown = flawed["bad_rows"].as_array().unwrap();
    assert_eq!((&flawed["bad_row_count"], shown.len()), (&json!(1_201), 1_000));
    assert_eq!([&shown[0]["code"], &shown[1]["code"]], ["repeated", "unreadable"]);
    assert_eq!(shown[0]["first_line"], 2);

    for file in [&b""[..], b"name,age\nayu,7\n", b"PK\x03\x04\xff\xfe\x00"] {
        server.send("POST", "/imports/plan", &[], file).problem(422, "unreadable_file");
    }
    server.post_without_key("/imports/plan?ignore_column=amount", FILE).invalid("ignore_column");
    let too_long = [("Content-Length", "16777217"), ("Expect", "100-continue")];
    let answer = server.try_send("POST", "/imports/plan", &too_long, vec![b'a'; 16_777_217]);
    // The server may hang up on the rest of the body before its answer is read.
    assert!(answer.is_err() || answer.is_ok_and(|it| it.status == 413));
}
