//! Files as people save them, and files that cannot be read with certainty.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use super::{HEADER, intent, kinds, notify, paid_row, shop};
use crate::harness::*;

#[test]
fn a_spreadsheets_copy_gives_the_same_result() {
    let server = shop(&Database::fresh(), &[]);
    let intent = intent(&server, "ana");
    notify(&server, &intent, "ewc_1");
    let file = format!(
        "\u{feff}Laporan\r\n\r\nREFERENCE;amount;Status;Type;total_fee\r\n{intent};Rp 10.000,00;Success;Payment;149,5\r\n;;;;\r\nTotal;10.000,00;;;\r\n"
    );
    std::fs::write(server.database.file("report.csv"), file).unwrap();
    let printed = server.database.run(&["reconcile", "report.csv", "--gateway", "xendit"]).ok();
    assert!(printed.contains("Fees: 150 IDR\n"), "{printed}");
    assert!(printed.ends_with("Matched: payments 1, refunds 0. Differences: open 0, settled 0.\n"));
    assert_eq!(server.list("/reconciliations")[0]["name"], "report.csv");
}

#[test]
fn a_doubtful_line_is_named_and_nothing_is_stored() {
    let server = shop(&Database::fresh(), &[]);
    let good = paid_row(&intent(&server, "ana"), "1");
    for (from, to, cause) in [
        (",10000,", ",10.000,", "thousands or decimals"),
        (",10000,", ",10000.50,", "has a fraction"),
        (",10000,", ",,", "Amount: is empty"),
        (",10000,", ",10,000,", "more cells than the header"),
        ("SUCCESS", "ON_HOLD", "not a value that sekali knows"),
        ("IDR", "XYZ", "XYZ is not a currency"),
    ] {
        let file = format!("{HEADER}\n{good}\n\n{}\n", good.replace(from, to));
        let problem =
            server.post("/reconciliations?gateway=xendit", &file).problem(422, "unreadable_file");
        assert_eq!(problem["lines"][0]["line"], 4, "{problem}");
        assert!(text(&problem["detail"]).contains(cause), "{problem}");
        std::fs::write(server.database.file("bad.csv"), file).unwrap();
        server
            .database
            .run(&["reconcile", "bad.csv", "--gateway", "xendit"])
            .fails_with("line 4: ");
    }
    assert_eq!(
        (server.list("/reconciliations").len(), server.list("/gateway-notifications").len()),
        (0, 0)
    );
}

#[test]
fn a_file_or_an_option_that_does_not_fit_is_refused_with_its_cause() {
    let server = Server::start();
    let send =
        |query: &str, file: &str| server.post(&format!("/reconciliations?gateway={query}"), file);
    for (query, file, cause) in [
        ("midtrans", HEADER, "no Order ID or Transaction status column"),
        ("xendit", "", "the header has no"),
        ("stripe", "id,Amount,Amount Refunded,Currency,Status", "PaymentIntent ID"),
        ("other&id_column=Ref", "Ref,Amount,Status\na,5,failed", "--status-column"),
        (
            "other&id_column=Ref&date_column=Day",
            "Ref,Amount,Day\na,5,01/02/2027",
            "day or the month",
        ),
    ] {
        let problem = send(query, file).problem(422, "unreadable_file");
        assert!(text(&problem["detail"]).contains(cause), "{problem}");
    }
    send("midtrans", "Order ID,Transaction status,Amount,Transaction time").invalid("from");
    send("other", "").invalid("id_column");
    send("stripe&from=2027-02-01&to=2027-02-01", "").invalid("to");
    send("stripe&timezone=WIB", "").invalid("timezone");

    let statuses = "other&id_column=Ref&status_column=Status&paid_status=ok,lunas";
    let run = send(statuses, "Ref,Amount,Status\na,5,failed\nb,5,Lunas").ok();
    assert_eq!((kinds(&run), &run["skipped"]), (vec!["missing_in_ledger"], &json!(1)));
}

#[test]
fn stripes_payment_is_in_the_customers_currency_and_its_fees_in_the_accounts() {
    let server = shop(&Database::fresh(), &[]);
    let file = "currency,gross,fee,reporting_category,source_id,payment_intent_id,customer_facing_amount,customer_facing_currency
sgd,13.40,0.95,charge,ch_1,pi_1,10.00,usd
sgd,-2.68,15.00,dispute,dp_1,pi_1,-2.00,usd
sgd,2.68,-15.00,dispute_reversal,dp_1,pi_1,2.00,usd
sgd,-0.50,0.00,fee,,,,";
    let run = server.post("/reconciliations?gateway=stripe", file).ok();
    let payment = &run["differences"][0];
    assert_eq!((&payment["file_amount"], &payment["currency"]), (&json!(1_000), &json!("USD")));
    assert_eq!(run["fees"], json!({"SGD": 145}));
}

#[test]
fn too_many_differences_and_too_large_a_body_are_refused() {
    let server = Server::start();
    let rows: String = (0..10_001).map(|number| format!("r{number},5\n")).collect();
    let path = "/reconciliations?gateway=other&id_column=Ref";
    server.post(path, format!("Ref,Amount\n{rows}")).problem(422, "too_many_differences");
    assert_eq!(server.list("/differences").len(), 0);

    let mut socket =
        std::net::TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let head = format!("Host: x\r\nAuthorization: Bearer {ADMIN_KEY}\r\nContent-Length: 268435457");
    write!(socket, "POST {path} HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
    let status = BufReader::new(socket).lines().next().unwrap().unwrap();
    assert!(status.contains(" 413 "), "{status}");
}
