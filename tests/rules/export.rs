use sekali::{
    engine::{
        export::{Export, Format},
        sheet::Locale,
        spreadsheet::Spreadsheet,
    },
    ledger::operations::Topup,
    store::JournalFilter,
};
use serde_json::Value;

use crate::harness::{Ledger, ayu, idr, unkeyed, with};

fn begin(ledger: &Ledger, format: Format, user: Option<&str>) -> Export {
    let user = user.map(|it| it.parse().unwrap());
    Export::begin(ledger.engine.store(), format, JournalFilter::default(), user, None)
        .unwrap()
        .unwrap()
}

pub fn finish(ledger: &Ledger, mut export: Export) -> String {
    let mut bytes = Vec::new();
    while let Some(chunk) = export.next_chunk(ledger.engine.store()).unwrap() {
        bytes.extend(chunk);
    }
    String::from_utf8(bytes).unwrap()
}

fn column(csv: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let position = reader.headers().unwrap().iter().position(|it| it == name).unwrap();
    reader.records().map(|row| row.unwrap()[position].to_owned()).collect()
}

#[test]
fn an_export_has_each_movement_once_up_to_the_moment_when_it_began() {
    let ledger = Ledger::new();
    // More than one chunk.
    ledger.together((1..=300).map(|amount| unkeyed::<Topup>(ayu(amount))).collect());
    let (journal, wallet) =
        (begin(&ledger, Format::Csv, None), begin(&ledger, Format::Jsonl, Some("ayu")));
    ledger.top_up("ayu", 999);

    let oldest_first: Vec<_> = (1..=300).map(|amount| amount.to_string()).collect();
    assert_eq!(column(&finish(&ledger, journal), "amount"), oldest_first);
    let amount_in = |line| serde_json::from_str::<Value>(line).unwrap()["amount"].to_string();
    assert!(finish(&ledger, wallet).lines().rev().map(amount_in).eq(oldest_first));
}

#[test]
fn a_wallet_that_is_exported_must_be_named_and_be_there() {
    let ledger = Ledger::new();
    let refusal = |user: Option<&str>| {
        let (store, user) = (ledger.engine.store(), user.map(|it| it.parse().unwrap()));
        let export = Export::begin(store, Format::Csv, JournalFilter::default(), user, Some(idr()));
        export.unwrap().err().map(|refusal| refusal.code())
    };
    assert_eq!(
        [None, Some("ayu")].map(refusal),
        [Some("invalid_request"), Some("wallet_not_found")]
    );
}

#[test]
fn text_that_a_spreadsheet_would_run_gets_an_apostrophe() {
    let ledger = Ledger::new();
    for reference in ["a=b", "=1+1", " \"@x", "a;-1;b"] {
        ledger.run::<Topup>(with(ayu(1), "reference", reference)).succeeds();
    }
    let csv = finish(&ledger, begin(&ledger, Format::Csv, None));
    assert_eq!(column(&csv, "reference"), ["a=b", "'=1+1", "' \"@x", "a;'-1;b"]);
}

#[test]
fn a_csv_export_is_labelled_as_one() {
    assert!(Format::Csv.media_type().starts_with("text/csv"));
}

#[test]
fn text_that_a_spreadsheet_would_take_for_a_value_gets_an_apostrophe() {
    let sheet = Spreadsheet::continuing(Locale::En);
    for value in ["007", "TRUE", "MAR-1", "1 Mei", "Rp 5", "1E5", "5 pm"] {
        assert_eq!(sheet.text(value), format!("'{value}"));
    }
    for text in ["ayu", "mar", "'007", "ma-1", "INV-1", "e5", "5 kg", "a,-1"] {
        assert_eq!(sheet.text(text), text);
    }
    assert_eq!(Spreadsheet::continuing(Locale::Id).text("a,-1"), "a,'-1");
}
