use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::limits::{HOLD_SECONDS, MAX_AMOUNT, OVERLAP_SECONDS, PAGE_ROWS, TOKEN_SECONDS};

/// Reads a whole number in a range, sent as a JSON number or as a string of digits.
struct Whole {
    least: i64,
    most: i64,
    advice: &'static str,
}

impl Whole {
    fn rule(&self) -> String {
        format!("must be a whole number from {} to {}", self.least, self.most)
    }

    fn separator_error(&self) -> String {
        format!("{}, with no decimal point or separator{}", self.rule(), self.advice)
    }

    fn check(&self, number: Option<i64>) -> Result<i64, String> {
        number.filter(|n| (self.least..=self.most).contains(n)).ok_or_else(|| self.rule())
    }

    fn parse(&self, text: &str) -> Result<i64, String> {
        if text.contains(['.', ',']) {
            return Err(self.separator_error());
        }
        self.check(text.parse().ok().filter(|_| !text.starts_with('+')))
    }
}

impl de::Visitor<'_> for Whole {
    type Value = i64;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a whole number from {} to {}", self.least, self.most)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<i64, E> {
        self.check(Some(number)).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<i64, E> {
        self.check(number.try_into().ok()).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<i64, E> {
        // Integers past 64 bits arrive here too, and their fault is their size.
        let too_large = number.abs() > MAX_AMOUNT as f64;
        Err(E::custom(if too_large { self.rule() } else { self.separator_error() }))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<i64, E> {
        self.parse(text).map_err(E::custom)
    }
}

macro_rules! whole_number {
    ($type:ident, $least:expr, $most:expr, $about:literal, $example:literal, $advice:expr) => {
        #[doc = $about]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        pub struct $type(i64);

        impl $type {
            const READER: Whole = Whole { least: $least, most: $most, advice: $advice };

            pub fn new(number: i64) -> Result<Self, String> {
                Self::READER.check(Some(number)).map(Self)
            }

            pub fn get(self) -> i64 {
                self.0
            }
        }

        impl FromStr for $type {
            type Err = String;
            fn from_str(text: &str) -> Result<Self, String> {
                Self::READER.parse(text).map(Self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                input.deserialize_any(Self::READER).map(Self)
            }
        }

        json_schema!($type, {
            "description": $about,
            "anyOf": [
                {"type": "integer", "minimum": $least, "maximum": $most, "examples": [$example]},
                {
                    "type": "string",
                    "description": "The same number as digits, within the same range.",
                    "pattern": if $least > 0 { "^0*[1-9][0-9]*$" } else { "^-?[0-9]+$" },
                },
            ],
        });
    };
}

const SMALLEST_UNIT: &str =
    ". Count in the currency's smallest unit: send 1000 for 10.00 dollars, and 10000 for Rp10.000";

whole_number!(
    Amount,
    1,
    MAX_AMOUNT,
    "Money, in the currency's smallest unit.",
    50_000,
    SMALLEST_UNIT
);
whole_number!(
    Limit,
    0,
    MAX_AMOUNT,
    "A limit, in the currency's smallest unit.",
    100_000,
    SMALLEST_UNIT
);
whole_number!(
    AmountOrZero,
    0,
    MAX_AMOUNT,
    "Money or none, in the currency's smallest unit.",
    25_000,
    SMALLEST_UNIT
);
whole_number!(
    SignedAmount,
    -MAX_AMOUNT,
    MAX_AMOUNT,
    "Money held or, if negative, owed, in the currency's smallest unit.",
    50_000,
    SMALLEST_UNIT
);
whole_number!(Quantity, 1, MAX_AMOUNT, "Units of a product.", 1, "");
whole_number!(Stock, 0, MAX_AMOUNT, "Units in stock.", 100, "");
whole_number!(StockDelta, -MAX_AMOUNT, MAX_AMOUNT, "Units to add or, if negative, remove.", 25, "");
whole_number!(HoldSeconds, 1, HOLD_SECONDS, "Seconds until a hold expires.", 900, "");
whole_number!(TokenSeconds, 1, TOKEN_SECONDS, "Seconds until a token expires.", 3600, "");
whole_number!(
    OverlapSeconds,
    0,
    OVERLAP_SECONDS,
    "Seconds for which the old secret still works.",
    3600,
    ""
);
whole_number!(BasisPoints, 0, 10_000, "Ten-thousandths: 250 is 2.5%.", 250, "");
whole_number!(PageSize, 1, PAGE_ROWS, "Rows in a page.", 50, "");
whole_number!(Decimals, 0, 8, "Digits after the decimal point.", 0, "");

impl Default for Quantity {
    fn default() -> Self {
        Self(1)
    }
}

impl Default for HoldSeconds {
    fn default() -> Self {
        Self(7 * 86_400)
    }
}

impl Default for PageSize {
    fn default() -> Self {
        Self(50)
    }
}

impl Default for TokenSeconds {
    fn default() -> Self {
        Self(3_600)
    }
}

impl Default for OverlapSeconds {
    fn default() -> Self {
        Self(3_600)
    }
}
