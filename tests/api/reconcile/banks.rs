//! Banks' statements, whose references repeat from row to row, month to month and bank to bank.

use chrono::{Days, Utc};

use super::*;

/// Each row is its day, counted from today, its reference and its amount.
fn statement(server: &Server, source: &str, rows: &[(u64, &str, i64)]) -> Value {
    let mut file = String::from("day,text,credit\n");
    for (days, text, amount) in rows {
        file += &format!("{},{text},{amount}\n", Utc::now().date_naive() + Days::new(*days));
    }
    let columns = "id_column=text&amount_column=credit&date_column=day";
    server.post(&format!("/reconciliations?gateway=other&source={source}&{columns}"), file).ok()
}

fn top_up(server: &Server, source: &str, reference: &str, amount: i64) {
    let top_up =
        json!({"user_id": "u", "amount": amount, "reference": reference, "source": source});
    server.post("/topup", top_up).ok();
}

#[test]
fn a_settled_row_hides_no_other_with_its_text_and_amount() {
    let server = Server::start();
    let first = statement(&server, "bri", &[(0, "CASH", 500), (1, "CASH", 500)]);
    assert_eq!(kinds(&first), ["missing_in_ledger"; 2]);
    for difference in first["differences"].as_array().unwrap() {
        let path = format!("/differences/{}/settle", text(&difference["difference_id"]));
        server.post(&path, json!({"note": "The owner's own"})).ok();
    }
    assert_eq!(statement(&server, "bri", &[(0, "CASH", 500)])["open"], 0);
    assert_eq!(statement(&server, "bri", &[(30, "CASH", 500)])["open"], 1);
    assert_eq!(statement(&server, "bca", &[(0, "CASH", 500)])["open"], 1);
}

#[test]
fn neither_another_bank_nor_a_shorter_file_settles_a_difference() {
    let server = Server::start();
    top_up(&server, "bca", "0001", 5);
    statement(&server, "bri", &[(0, "0001", 900)]);
    assert_eq!(kinds(&statement(&server, "bca", &[(0, "0001", 5), (1, "0001", 5)])), ["duplicate"]);
    assert_eq!(statement(&server, "bca", &[(0, "0001", 5)])["matched"], 1);
    assert_eq!(server.list("/differences?status=open").len(), 2);
}

#[test]
fn last_months_top_up_does_not_match_this_months_transfer() {
    let server = Server::start();
    top_up(&server, "bni", "VA-77", 200);
    assert_eq!(statement(&server, "bni", &[(2, "VA-77", 200)])["matched"], 1);
    assert_eq!(kinds(&statement(&server, "bni", &[(30, "VA-77", 200)])), ["missing_in_ledger"]);
}
