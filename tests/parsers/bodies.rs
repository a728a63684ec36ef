use sekali::{
    http::parse,
    ledger::{
        Fields,
        operations::{Checkout, Topup},
    },
};
use serde_json::{Value, json};

use crate::{damaged, fuzz};

/// What a field means: numbers and their digits are alike, and so are `null` and absence.
fn plain(value: &Value) -> Option<String> {
    value.as_str().map(String::from).or_else(|| (!value.is_null()).then(|| value.to_string()))
}

fn whole(value: &Value) -> Option<i64> {
    plain(value).map(|text| text.parse().unwrap())
}

#[test]
fn bodies() {
    let samples = [
        r#"{"user_id":"ana","amount":5000,"currency":"usd","reference":42}"#,
        r#"{"user_id":7,"amount":"15","metadata":{"b":[1,{"c":"\u00e9\n"}],"a":1.50}}"#,
        r#"{"user_id":"ana","amount":1,"expires_at":"2030-01-31T17:00:00Z"}"#,
        r#"{"user_id":"ana","cart_id":"c","items":[{"product_id":"b","quantity":2},{"product_id":"a"},{"product_id":"b"}]}"#,
    ];
    fuzz("bodies", 30_000, |rng| {
        let body = damaged(rng, &samples);
        let topup =
            parse::json::<Topup>(&body, Fields::default()).map(|it| serde_json::to_string(&it));
        let checkout =
            parse::json::<Checkout>(&body, Fields::default()).map(|it| serde_json::to_string(&it));
        let canonical = match topup.or(checkout) {
            Ok(canonical) => canonical.unwrap(),
            Err(problem) => {
                assert!(problem.status == 400 && problem.detail.len() < 3_000, "{problem}");
                return false;
            }
        };
        let sent = str::from_utf8(&body).unwrap().trim_start_matches('\u{feff}');
        let (sent, read) = match [sent, &canonical].map(serde_json::from_str::<Value>) {
            [Ok(sent), Ok(read)] => (sent, read),
            // Metadata keeps the digits of a number that no float can hold.
            [sent, read] => {
                return [sent, read]
                    .map(|it| it.unwrap_err().to_string())
                    .iter()
                    .all(|it| it.contains("out of range"));
            }
        };

        assert!(sent.as_object().unwrap().keys().all(|field| read.get(field).is_some()), "{sent}");
        for field in ["user_id", "cart_id", "reference", "metadata"] {
            assert_eq!(plain(&read[field]), plain(&sent[field]), "{sent}");
        }
        assert_eq!(whole(&read["amount"]), whole(&sent["amount"]), "{sent}");
        assert_eq!(read["currency"], json!(plain(&sent["currency"]).map(|it| it.to_uppercase())));
        let units = |body: &Value| {
            let mut units = std::collections::BTreeMap::<_, i64>::new();
            for item in body["items"].as_array().into_iter().flatten() {
                *units.entry(plain(&item["product_id"])).or_default() +=
                    whole(&item["quantity"]).unwrap_or(1);
            }
            units
        };
        assert_eq!(units(&read), units(&sent), "{sent}");
        true
    });
}
