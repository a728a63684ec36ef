//! Stores an answer with the words that every payment's receipt has as one byte each.
//!
//! That takes a quarter off all that a payment writes. JSON has no control characters but white
//! space, so an answer that was stored in full reads back as it is.

use std::{ops::Deref, sync::Arc};

use super::columns::column;

/// Each is stored as the character with its position, counted from 1. This is part of the stored
/// format: a list can grow to eight, and never change.
const PHRASES: [&str; 6] = [
    r#"{"status":"success","transaction_id":"txn_"#,
    r#"","user_id":""#,
    r#"","currency":""#,
    r#"","amount":"#,
    r#","new_balance":"#,
    r#","processed_at":""#,
];

/// An answer's JSON, exactly as it was sent.
#[derive(Clone, Debug)]
pub struct AnswerBody(pub Arc<str>);

impl Deref for AnswerBody {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

column!(AnswerBody, Text, |this| pack(this).into(), |text| Some(Self(unpack(&text).into())));

fn pack(mut json: &str) -> String {
    let mut packed = String::with_capacity(json.len());
    while let Some(start) = json.bytes().position(|byte| matches!(byte, b'{' | b'"' | b',')) {
        let (before, rest) = json.split_at(start);
        packed += before;
        let phrase = (1..).zip(PHRASES).find(|(_, phrase)| rest.starts_with(phrase));
        let (byte, length) = phrase.map_or((rest.as_bytes()[0], 1), |(code, it)| (code, it.len()));
        packed.push(char::from(byte));
        json = &rest[length..];
    }
    packed + json
}

fn unpack(packed: &str) -> String {
    let mut json = String::with_capacity(packed.len() + 128);
    let mut copied = 0;
    for (position, byte) in packed.bytes().enumerate() {
        if let Some(phrase) = PHRASES.get(usize::from(byte).wrapping_sub(1)) {
            json += &packed[copied..position];
            json += phrase;
            copied = position + 1;
        }
    }
    json + &packed[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECEIPT: &str = r#"{"status":"success","transaction_id":"txn_000000000000002a","user_id":"é","currency":"IDR","amount":5,"new_balance":7,"processed_at":"2027-01-31T17:00:00.000Z"}"#;

    #[test]
    fn the_stored_form_is_pinned() {
        let stored = "\x01000000000000002a\x02é\x03IDR\x045\x057\x062027-01-31T17:00:00.000Z\"}";
        assert_eq!(pack(RECEIPT), stored);
        assert_eq!(unpack(stored), RECEIPT);
    }

    #[test]
    fn any_json_reads_back_whether_it_was_packed_or_not() {
        let mut rng = fastrand::Rng::with_seed(1);
        let others = ["\"", ",", "{", "\\\"", "\\u0001", "\t\r\n", "日", "amount", "\":"];
        let pieces = [&PHRASES[..], &others].concat();
        for _ in 0..2_000 {
            let json: String = (0..8).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            assert_eq!(unpack(&pack(&json)), json);
            assert_eq!(unpack(&json), json);
        }
    }
}
