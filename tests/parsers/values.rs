use sekali::{
    http::parse,
    ledger::{Amount, HoldId, RowNumber, StockDelta, Timestamp, TransactionId},
};

use crate::{damaged, damaged_text, fuzz};

const MAX: i128 = (1 << 53) - 1;

/// Digits in a base, and nothing else.
pub fn digits(text: &str, base: u32) -> Option<i128> {
    let add =
        |sum: i128, c: char| sum.checked_mul(base.into())?.checked_add(c.to_digit(base)?.into());
    text.chars().try_fold(0, add).filter(|_| !text.is_empty())
}

#[test]
fn amounts() {
    let samples = ["1", "50000", "9007199254740991", "-25", "10.00", "1e3", "007"];
    fuzz("amounts", 50_000, |rng| {
        let text = damaged_text(rng, &samples);
        let signed = |text: &str| {
            text.strip_prefix('-').map_or(digits(text, 10), |it| Some(-digits(it, 10)?))
        };
        let amount = |text: &str| digits(text, 10).filter(|it| (1..=MAX).contains(it));
        let quoted = serde_json::to_string(&text).unwrap();
        let read = |json: &str| serde_json::from_str::<Amount>(json).ok().map(|it| it.get().into());
        assert_eq!(read(&quoted), amount(&text), "{quoted}");
        let delta = serde_json::from_str::<StockDelta>(&quoted).ok().map(|it| it.get().into());
        assert_eq!(delta, signed(&text).filter(|it| it.abs() <= MAX), "{quoted}");

        let bare = text.trim_matches([' ', '\t', '\r', '\n']);
        if !bare.starts_with('"') {
            assert_eq!(read(&text), amount(bare).filter(|_| !bare.starts_with('0')), "{quoted}");
        }
        amount(&text).is_some()
    });
}

#[test]
fn keys() {
    let samples = ["pay-1001", r#""pay-1001""#, r#""a \"b\" \\ c""#, "8e03978e-40d5-43e8", "é"];
    fuzz("keys", 50_000, |rng| {
        let header = damaged(rng, &samples);
        let text = str::from_utf8(&header).ok();
        let well_formed =
            |key: &str| (1..=255).contains(&key.chars().count()) && !key.contains(char::is_control);
        let read = parse::idempotency_key(&header).ok();
        if !header.starts_with(b"\"") {
            assert_eq!(read.as_ref().map(|key| key.as_str()), text.filter(|it| well_formed(it)));
        }
        let Some(key) = read else { return false };
        assert!(well_formed(key.as_str()), "{key:?}");
        let quoted = format!("\"{}\"", key.as_str().replace('\\', r"\\").replace('"', "\\\""));
        assert_eq!(parse::idempotency_key(quoted.as_bytes()).unwrap(), key);
        if header.starts_with(b"\"") && !header.contains(&b'\\') {
            assert_eq!(text.unwrap().trim_end(), quoted);
        }
        true
    });
}

#[derive(Debug, serde::Deserialize)]
struct Query {
    cursor: Option<RowNumber>,
    user_id: Option<sekali::ledger::UserId>,
}

#[test]
fn cursors() {
    let samples = ["000000000000002a", "7fffffffffffffff", "8000000000000000", "00000000000000FF"];
    fuzz("cursors", 50_000, |rng| {
        let text = damaged_text(rng, &samples);
        let expected = digits(&text, 16).and_then(|it| i64::try_from(it).ok());
        let expected = expected.filter(|number| format!("{number:016x}") == text);
        assert_eq!(text.parse::<RowNumber>().ok().map(|it| it.0), expected, "{text:?}");
        let id = format!("txn_{text}");
        assert_eq!(id.parse::<TransactionId>().ok().map(|it| it.0), expected, "{id:?}");
        assert!(id.parse::<HoldId>().is_err());

        for name in ["cursor", "user_id"].into_iter().filter(|_| !text.contains('&')) {
            let Ok(query) = parse::query::<Query>(&format!("{name}={text}")) else { continue };
            let read = query
                .cursor
                .map_or_else(|| query.user_id.unwrap().to_string(), |it| it.to_string());
            let sent = text.replace('+', " ");
            let sent: Vec<_> = percent_encoding::percent_decode_str(&sent).collect();
            assert_eq!(read.as_bytes(), sent, "{name}={text}");
        }
        expected.is_some()
    });
}

/// Times are stored as text inside promotional credits, so each must read back as itself.
#[test]
fn times() {
    let samples = [
        "2027-01-31T17:00:00Z",
        "2027-02-01T00:00:00.123456+07:00",
        "9999-12-31T23:59:59Z",
        "9999-12-31T23:59:60Z",
        "0000-01-01T00:00:00+00:00",
    ];
    fuzz("times", 50_000, |rng| {
        let text = damaged_text(rng, &samples);
        let Ok(time) = text.parse::<Timestamp>() else { return false };
        assert_eq!(time.to_string().parse(), Ok(time), "{text:?}");
        true
    });
}
