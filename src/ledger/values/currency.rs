use std::{fmt, str::FromStr};

use serde::Serialize;
use utoipa::ToSchema;

const CODE_BYTES: usize = 12;

/// A currency code in upper case, padded with zero bytes so that it is cheap to copy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Currency([u8; CODE_BYTES]);

impl Currency {
    pub fn as_str(&self) -> &str {
        let length = self.0.iter().position(|&byte| byte == 0).unwrap_or(CODE_BYTES);
        std::str::from_utf8(&self.0[..length]).expect("codes are ASCII")
    }

    /// The decimals that ISO 4217 gives this code, except that the rupiah has no cents in use.
    pub fn standard_decimals(self) -> Option<i64> {
        match self.as_str() {
            "IDR" => Some(0),
            code => iso_currency::Currency::from_code(code)?.exponent().map(i64::from),
        }
    }

    /// What the ledger has fixed for it, or else its standard.
    pub fn decimals_among(self, declared: &[Denomination]) -> Option<usize> {
        let declared = declared.iter().find(|it| it.code == self).map(|it| it.decimals);
        declared.or_else(|| self.standard_decimals()).map(|decimals| decimals as usize)
    }
}

impl FromStr for Currency {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let well_formed = (2..=CODE_BYTES).contains(&text.len())
            && text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !well_formed {
            return Err(format!(
                "must be a currency code such as IDR: 2 to {CODE_BYTES} letters, digits or underscores, starting with a letter"
            ));
        }
        let mut code = [0; CODE_BYTES];
        code[..text.len()].copy_from_slice(text.as_bytes());
        code.make_ascii_uppercase();
        Ok(Self(code))
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.as_str())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

as_string!(Currency);
json_schema!(Currency, {
    "type": "string", "pattern": "^[A-Za-z][A-Za-z0-9_]{1,11}$", "examples": ["IDR"],
    "description": "An ISO 4217 code or a declared one, in any letter case.",
});

/// A currency that is declared or in use. Its decimals never change.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Denomination {
    pub code: Currency,
    pub decimals: i64,
}
