//! The values that are checked as they are read.

use std::time::Duration;

use sekali::{
    ledger::{
        Amount, Currency, Decimal, Fields, HoldLink, HoldSeconds, Metadata, Object, OverlapSeconds,
        PageSize, Quantity, RowNumber, SignedAmount, StockDelta, Timestamp, TokenSeconds,
        TransactionId, UserId,
    },
    limits::{METADATA_BYTES, METADATA_DEPTH},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::harness::MAX;

/// Reads the JSON, and writes it again.
#[track_caller]
fn reread<T: DeserializeOwned + Serialize>(json: &str) -> String {
    serde_json::to_string(&serde_json::from_str::<T>(json).unwrap()).unwrap()
}

#[track_caller]
fn assert_refused<T: DeserializeOwned>(json: &str, reason: &str) {
    let error = serde_json::from_str::<T>(json).err().expect(json).to_string();
    assert!(error.contains(reason), "{json}: {error}");
}

#[test]
fn a_whole_number_is_a_number_or_a_string_of_digits() {
    assert_eq!(reread::<Amount>("25"), "25");
    assert_eq!(reread::<Amount>(r#""025""#), "25");
    for extreme in [MAX.to_string(), (-MAX).to_string()] {
        assert_eq!(reread::<StockDelta>(&extreme), extreme);
        assert_eq!(reread::<SignedAmount>(&extreme), extreme);
    }
}

#[test]
fn an_amount_out_of_range_is_told_the_range_and_nothing_else() {
    let range = "must be a whole number from 1 to 9007199254740991 at";
    for json in ["0", "-1", "9007199254740992", "99999999999999999999", "-1e30", r#""+5""#] {
        assert_refused::<Amount>(json, range);
    }
    assert_refused::<Amount>("true", "expected a whole number from 1 to 9007199254740991");
}

#[test]
fn an_amount_with_a_separator_is_told_about_the_smallest_unit() {
    for json in ["10.5", "10.0", "9007199254740991e0", r#""10.000""#, r#""1,000""#] {
        assert_refused::<Amount>(json, "no decimal point or separator. Count in the currency's");
    }
}

#[test]
fn what_is_left_out_has_its_documented_default() {
    assert_eq!(Quantity::default().get(), 1);
    assert_eq!(HoldSeconds::default().get(), 604_800);
    assert_eq!(TokenSeconds::default().get(), 3_600);
    assert_eq!(OverlapSeconds::default().get(), 3_600);
    assert_eq!(PageSize::default().get(), 50);
}

#[test]
fn an_id_is_one_line_of_limited_length_or_a_whole_number() {
    assert_eq!(reread::<UserId>("42"), r#""42""#);
    assert_eq!(reread::<UserId>("-42"), r#""-42""#);
    let longest = format!(r#""{}""#, "é".repeat(128));
    assert_eq!(reread::<UserId>(&longest), longest);
    assert_refused::<UserId>(&longest.replacen('é', "éé", 1), "1 to 128 characters");
    assert_refused::<UserId>(r#""""#, "1 to 128 characters");
    assert_refused::<UserId>(r#""a\nb""#, "control characters");
    assert_refused::<UserId>("4.2", "expected a string or a whole number");
}

#[test]
fn a_currency_code_is_read_in_any_case_and_shown_in_capitals() {
    for (sent, shown) in [("idr", "IDR"), ("g1", "G1"), ("Gold_Coin_12", "GOLD_COIN_12")] {
        let code: Currency = sent.parse().unwrap();
        assert_eq!([code.to_string(), format!("{code:?}")], [shown; 2]);
    }
    for text in ["", "X", "1UP", "_X", "US D", "RUPIAHRUPIAHS", "ÉUR"] {
        assert!(text.parse::<Currency>().is_err(), "{text}");
    }
}

#[test]
fn standard_currencies_have_their_decimals_but_the_rupiah_has_none() {
    let decimals = |code: &str| code.parse::<Currency>().unwrap().standard_decimals();
    assert_eq!(["IDR", "USD", "KWD", "COIN"].map(decimals), [Some(0), Some(2), Some(3), None]);
}

#[test]
fn a_decimal_converts_exactly_or_not_at_all() {
    let decimal = |text: &str| text.parse::<Decimal>();
    let cents = |text| decimal(text).ok()?.units("USD".parse().unwrap());
    assert_eq!(
        ["19.99", "1.5e2", "25E-2", "7.000000000"].map(cents),
        [1_999, 15_000, 25, 700].map(Some)
    );
    assert_eq!(["0.001", ".5", "+5", "-5", "1,5", "1e30"].map(cents), [None; 6]);
    let sum = decimal("10.25").unwrap().checked_add(decimal("0.05").unwrap()).unwrap();
    assert_eq!(sum.to_string(), "10.3");
    assert_eq!(sum.shifted(2).unwrap().to_string(), "0.103");
}

#[test]
fn a_row_has_one_spelling() {
    assert_eq!(reread::<TransactionId>(r#""txn_000000000000002a""#), r#""txn_000000000000002a""#);
    assert_eq!("00000000000000ff".parse(), Ok(RowNumber(255)));
    for text in ["2a", "00000000000000FF", "+00000000000002a", "8000000000000000"] {
        assert!(text.parse::<RowNumber>().is_err(), "{text}");
    }
    assert_refused::<HoldLink>(r#""txn_000000000000002a""#, "such as hold_");
    assert_refused::<HoldLink>(r#""key:""#, "has a key that must be 1 to 255");
}

#[test]
fn a_time_is_kept_in_utc_to_the_millisecond() {
    let time: Timestamp = "2027-02-01T00:00:00.123456+07:00".parse().unwrap();
    assert_eq!(time.to_string(), "2027-01-31T17:00:00.123Z");
    assert_eq!((time + Duration::from_secs(61)).to_string(), "2027-01-31T17:01:01.123Z");
    assert_eq!(time + Duration::MAX, Timestamp(i64::MAX));
    for text in ["2027-02-01", "2027-02-01T00:00:00", "9999-12-31T23:59:59-01:00"] {
        assert!(text.parse::<Timestamp>().is_err(), "{text}");
    }
}

#[test]
fn metadata_is_sorted_and_unspaced_and_keeps_its_digits() {
    let sent = r#"{ "b": [ {"y": 1.10, "x": "\u0041"} ], "a": 12345678901234567890123 }"#;
    let canonical = r#"{"a":12345678901234567890123,"b":[{"x":"A","y":1.10}]}"#;
    let read = |json| serde_json::from_str::<Metadata>(json).unwrap();
    assert_eq!(read(sent).as_str(), canonical);
    assert_eq!(read(sent), read(canonical));
    assert_ne!(read(sent), read("{}"));
    assert_eq!(read("[ ]").as_str(), "{}");
}

#[test]
fn metadata_is_an_object_of_limited_size_and_depth_with_no_field_twice() {
    let of_size = |bytes: usize| format!(r#"{{"a":"{}"}}"#, "x".repeat(bytes - 8));
    let of_depth =
        |levels: usize| format!(r#"{{"a":{}{}}}"#, "[".repeat(levels - 1), "]".repeat(levels - 1));
    for json in [of_size(METADATA_BYTES), of_depth(METADATA_DEPTH)] {
        assert_eq!(reread::<Metadata>(&json), json);
    }
    assert_refused::<Metadata>(&of_size(METADATA_BYTES + 1), "at most 4096 bytes");
    assert_refused::<Metadata>(&of_depth(METADATA_DEPTH + 1), "at most 8 levels");
    assert_refused::<Metadata>("[1]", "must be a JSON object");
    assert_refused::<Metadata>(r#"{"a": {"b": 1, "b": 2}}"#, "duplicate field `b`");
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Pair {
    left: String,
    right: String,
}

#[test]
fn fields_can_be_skipped_or_given_or_filled_in() {
    let fields =
        Fields { skipped: &["type"], given: Some(("left", "L")), fallback: Some(("right", "R")) };
    let read = |json: &str| match fields.read(&mut serde_json::Deserializer::from_str(json)) {
        Ok(Pair { left, right }) => left + &right,
        Err(error) => error.to_string(),
    };
    assert_eq!([r#"{"type": [1]}"#, "[]", r#"{"right": "r"}"#].map(read), ["LR", "LR", "Lr"]);
    assert!(read(r#"{"left": "l"}"#).starts_with("unknown field `left`: the path gives it"));
}

#[test]
fn an_object_cannot_be_sent_as_a_list_of_its_fields() {
    let json = r#"{"left":"l","right":"r"}"#;
    assert_eq!(reread::<Object<Pair>>(json), json);
    assert_refused::<Object<Pair>>(r#"["l", "r"]"#, "expected a JSON object");
}
