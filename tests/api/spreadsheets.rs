//! The CSV files that are for people: a statement and a report.

use std::process::Command;

use chrono::DateTime;
use serde_json::json;

use crate::{harness::*, services::output_of};

fn rows(file: &str, separator: u8) -> Vec<Vec<String>> {
    let text = file.strip_prefix('\u{feff}').expect("it begins with a byte order mark");
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

fn in_dollars(server: &Server, path: &str, amount: i64, reference: &str) {
    server
        .post(
            path,
            json!({"user_id": "ayu", "currency": "USD", "amount": amount, "reference": reference}),
        )
        .ok();
}

#[test]
fn a_statement_reads_like_the_one_on_screen() {
    let server = Server::on(&Database::fresh(), &["--timezone", "Asia/Jakarta"]);
    in_dollars(&server, "/topup", 123_456, "Gaji");
    in_dollars(&server, "/charge", 4_005, "Café; \"crème\"");
    server.post("/topup", json!({"user_id": "José", "currency": "USD", "amount": 1})).ok();
    let transfer =
        json!({"from_user_id": "ayu", "to_user_id": "José", "currency": "USD", "amount": 50});
    let transfer = server.post("/transfer", transfer).ok();
    let file =
        |query: &str| server.get(&format!("/wallets/ayu/statement.csv?currency=USD&{query}")).text;

    let all = rows(&file(""), b',');
    let middle: Vec<_> = all.iter().map(|row| row[1..7].join("|")).collect();
    assert_eq!(
        middle,
        [
            "Type|Reference|Other party|Amount|Balance|Currency",
            "Transfer||José|-0.50|1194.01|USD",
            "Charge|Café; \"crème\"||-40.05|1194.51|USD",
            "Top-up|Gaji||1234.56|1234.56|USD",
        ]
    );
    let utc = DateTime::parse_from_rfc3339(text(&transfer["processed_at"])).unwrap().naive_utc();
    let hours_later = |hours| (utc + chrono::TimeDelta::hours(hours)).format("%F %T").to_string();
    assert_eq!((&*all[0][0], &all[1][0]), ("Time (Asia/Jakarta)", &hours_later(7)));

    let indonesian = rows(&file("locale=id&timezone=Asia/Jayapura&type=transfer"), b';');
    assert_eq!((indonesian.len(), &indonesian[1][0]), (2, &hours_later(9)));
    assert_eq!(
        [&indonesian[0][4], &indonesian[1][4], &indonesian[1][5]],
        ["Jumlah", "-0,50", "1194,01"]
    );
    assert_eq!(rows(&file("reference=Gaji"), b',')[1..], all[3..]);
    for none in
        ["to=2001-01-01T00:00:00Z", "from=2999-01-01T00:00:00Z", "actor=sari", "key_id=import"]
    {
        assert_eq!(rows(&file(none), b','), all[..1]);
    }
    server.get("/wallets/ayu/statement.csv?currency=USD&timezone=WIB").invalid("timezone");
    server.get("/wallets/ayu/statement.csv").problem(404, "wallet_not_found");
}

#[test]
fn a_long_statement_has_one_heading_and_every_entry() {
    let server = Server::start();
    server.batch((0..600).map(|_| json!({"type": "topup", "user_id": "ayu", "amount": 1}))).ok();
    let all = rows(&server.get("/wallets/ayu/statement.csv").text, b',');
    assert!(all[1..].iter().map(|row| row[5].parse::<i64>().unwrap()).eq((1..=600).rev()));
}

#[test]
fn a_report_is_in_major_units_and_names_its_last_day() {
    let server = Server::start();
    in_dollars(&server, "/topup", 123_456, "Gaji");
    let file =
        server.get("/reports/summary.csv?currency=USD&from=2001-01-01&to=2999-01-01&locale=id");
    let lines: Vec<_> = rows(&file.text, b';').iter().map(|row| row.join("|")).collect();
    assert!(
        lines.contains(&"2001-01-01|2998-12-31|USD|wallets|topup|1|1234,56".into()),
        "{lines:#?}"
    );
}

const TEXTS: &[&str] = &[
    "007",
    "1E5",
    "1234567890123456789",
    "1/2",
    "2027-01-02",
    "12:30",
    "10,5",
    "10.5",
    "5%",
    "(5)",
    "$5",
    "Rp5.000",
    "MAR-1",
    "1 Mei 2027",
    "TRUE",
    "+62812",
    "-5",
    "=1+1",
    "@SUM(A1)",
    "a;=1+1",
    "a,=1+1",
    " 7",
    "Café 王伟",
    "T-1001",
];

#[test]
#[ignore = "needs LibreOffice"]
fn libreoffice_reads_amounts_as_numbers_and_text_as_text() {
    let server = Server::start();
    in_dollars(&server, "/topup", 123_456, "Gaji");
    for reference in TEXTS {
        in_dollars(&server, "/charge", 105, reference);
    }
    let folder = tempfile::tempdir().unwrap();
    for (locale, separator, language) in [("en", 44, 1033), ("id", 59, 1057)] {
        let file = server.get(&format!("/wallets/ayu/statement.csv?currency=USD&locale={locale}"));
        std::fs::write(folder.path().join("in.csv"), file.text).unwrap();
        // It looks for dates and evaluates formulas. What it writes has quotes around text alone.
        output_of(
            Command::new("soffice")
                .current_dir(folder.path())
                .arg(format!("-env:UserInstallation=file://{}/profile", folder.path().display()))
                .arg(format!("--infilter=CSV:{separator},34,76,1,,{language},false,true,,,,,true"))
                .args(["--headless", "--convert-to"])
                .arg("csv:Text - txt - csv (StarCalc):9,34,76,1,,1033,true,true,false")
                .args(["--outdir", locale, "in.csv"]),
        );
        let saved = std::fs::read_to_string(folder.path().join(locale).join("in.csv")).unwrap();
        let lines: Vec<Vec<_>> = saved.lines().map(|line| line.split('\t').collect()).collect();
        assert_eq!(lines.len(), TEXTS.len() + 2, "{saved}");
        for (cells, reference) in lines[1..].iter().zip(TEXTS.iter().rev()) {
            assert_eq!(cells[2].replace('\'', ""), format!("\"{reference}\""), "{locale}");
            assert_eq!(cells[4], "-1.05", "{locale}");
            assert!(!cells[0].starts_with('"') && !cells[5].starts_with('"'), "{cells:?}");
        }
        assert_eq!((lines[1][2], lines[2][2]), ("\"T-1001\"", "\"Café 王伟\""));
    }
}
