//! Banks' statements, whose references repeat from row to row, month to month and bank to bank.

use chrono::{TimeDelta, Utc};

use super::*;

/// Each row is its day, counted from today, its reference and its amount.
fn statement(server: &Server, source: &str, rows: &[(i64, &str, i64)]) -> Value {
    let mut file = String::from("day,text,credit\n");
    for (days, text, amount) in rows {
        file += &format!("{},{text},{amount}\n", Utc::now().date_naive() + TimeDelta::days(*days));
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
    statement(&server, "bri", &[(0, "0001", 5)]);
    assert_eq!(kinds(&statement(&server, "bca", &[(0, "0001", 5), (1, "0001", 5)])), ["duplicate"]);
    assert_eq!(statement(&server, "bca", &[(0, "0001", 5)])["matched"], 1);
    assert_eq!(server.list("/differences?status=open").len(), 2);
}

#[test]
fn a_top_up_answers_for_one_transfer_however_soon_its_reference_is_repeated() {
    let server = Server::start();
    top_up(&server, "bni", "VA-77", 200);
    let [last_week, today] = [-7, 0].map(|day| [(day, "VA-77", 200)]);
    assert_eq!(statement(&server, "bni", &last_week)["matched"], 1);
    assert_eq!(kinds(&statement(&server, "bni", &today)), ["missing_in_ledger"]);
    // The earlier transfer is still matched, and settles nothing of the later one.
    assert_eq!(statement(&server, "bni", &last_week)["matched"], 1);
    assert_eq!(server.list("/differences?status=open").len(), 1);

    top_up(&server, "bni", "VA-77", 200);
    assert_eq!(statement(&server, "bni", &[today[0], last_week[0]])["matched"], 2);
    assert_eq!(server.list("/differences?status=open").len(), 0);
}

#[test]
fn an_older_top_up_matches_only_if_the_statement_of_its_day_lacked_it() {
    let server = Server::start();
    top_up(&server, "bni", "VA-77", 200);
    let next_month = [(30, "VA-77", 200)];
    assert_eq!(kinds(&statement(&server, "bni", &next_month)), ["missing_in_ledger"]);
    let its_days = statement(&server, "bni", &[(-1, "Interest", 1), (1, "Interest", 1)]);
    assert_eq!(kinds(&its_days).last(), Some(&"missing_in_file"));
    for _ in 0..2 {
        assert_eq!(statement(&server, "bni", &next_month)["matched"], 1);
    }
    assert_eq!(server.list("/differences?status=open").len(), 2);
}

#[test]
fn rows_with_no_date_are_told_apart_by_their_files_days() {
    let server = Server::start();
    top_up(&server, "bni", "VA-77", 200);
    let run = |days: &str| {
        let path = format!("/reconciliations?gateway=other&id_column=Ref&{days}");
        server.post(&path, "Ref,Amount\nVA-77,200").ok()
    };
    run("from=2001-01-01&to=2001-02-01&dry_run=true");
    assert_eq!(run("from=2001-02-01&to=2001-03-01")["matched"], 1);
    assert_eq!(run("from=2001-02-10&to=2001-03-10")["matched"], 1);
    assert_eq!(run("from=2001-03-01&to=2001-04-01")["open"], 1);
    assert_eq!(run("from=2001-04-01&to=2001-05-01")["open"], 1);
    assert_eq!(server.list("/differences?status=open").len(), 2);
}

#[test]
fn a_row_is_known_again_in_a_download_with_other_columns() {
    let server = Server::start();
    top_up(&server, "bni", "VA-77", 200);
    let path = "/reconciliations?gateway=other&id_column=Ref&date_column=Day";
    for number in [1, 2] {
        let file = format!("No,Day,Ref,Amount\n{number},2001-01-05,VA-77,200");
        assert_eq!(server.post(path, file).ok()["matched"], 1);
    }
}

#[test]
fn each_further_copy_of_a_row_is_a_difference() {
    let server = Server::start();
    top_up(&server, "bni", "VA-77", 200);
    assert_eq!(kinds(&statement(&server, "bni", &[(0, "VA-77", 200); 3])), ["duplicate"; 2]);
}
