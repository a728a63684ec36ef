use std::{fmt, str::FromStr};

use super::Currency;

/// As many as any currency may have.
const PLACES: u32 = 8;

/// An exact amount in major units, as a gateway states it. It never passes through a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal(u128);

impl Decimal {
    pub const ZERO: Self = Self(0);

    /// This number divided by ten, `places` times, if that is exact.
    pub fn shifted(self, places: u32) -> Option<Self> {
        let divisor = 10_u128.checked_pow(places)?;
        self.0.is_multiple_of(divisor).then(|| Self(self.0 / divisor))
    }

    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    /// The amount in the currency's smallest unit, if it is a whole number of those.
    pub fn units(self, currency: Currency) -> Option<i64> {
        let decimals = u32::try_from(currency.standard_decimals()?).ok()?;
        self.shifted(PLACES.checked_sub(decimals)?)?.0.try_into().ok()
    }

    /// The same, less any fraction of that unit.
    pub fn whole_units(self, currency: Currency) -> Option<i64> {
        let decimals = u32::try_from(currency.standard_decimals()?).ok()?;
        (self.0 / 10_u128.pow(PLACES.checked_sub(decimals)?)).try_into().ok()
    }

    fn read(text: &str) -> Option<Self> {
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = fraction.trim_end_matches('0');
        let digits = format!("{whole}{fraction}");
        if whole.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let exponent = i64::from(exponent.parse::<i8>().ok()?);
        let scale = u32::try_from(i64::from(PLACES) + exponent - fraction.len() as i64).ok()?;
        digits.parse::<u128>().ok()?.checked_mul(10_u128.checked_pow(scale)?).map(Self)
    }
}

impl FromStr for Decimal {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::read(text).ok_or("must be a number that is not negative, with at most 8 decimals")
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let one = 10_u128.pow(PLACES);
        let text = format!("{}.{:08}", self.0 / one, self.0 % one);
        out.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

as_string!(Decimal);

/// An amount in major units, with a decimal point and no grouping: `-10.50`.
pub fn shown(units: i128, decimals: usize) -> String {
    let sign = if units < 0 { "-" } else { "" };
    let digits = format!("{:0width$}", units.unsigned_abs(), width = decimals + 1);
    match digits.split_at(digits.len() - decimals) {
        (whole, "") => format!("{sign}{whole}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(text: &str, currency: &str) -> Option<i64> {
        text.parse::<Decimal>().ok()?.units(currency.parse().unwrap())
    }

    #[test]
    fn converts_exactly_or_not_at_all() {
        assert_eq!(units("10000.00", "IDR"), Some(10_000));
        assert_eq!(units("1.0E7", "IDR"), Some(10_000_000));
        assert_eq!(units("19.99", "USD"), Some(1_999));
        assert_eq!(units("90071992547409.91", "USD"), Some(9_007_199_254_740_991));
        assert_eq!(units("1.5", "KWD"), Some(1_500));
        for inexact in ["10000.50", "1e-1", "-5", "+5", "", ".5", "1,000", "1e30", "1e127", "NaN"] {
            assert_eq!(units(inexact, "IDR"), None, "{inexact}");
        }
        assert_eq!(units("5", "COIN"), None);
    }

    #[test]
    fn equal_amounts_have_equal_text() {
        for (sent, shown) in [("10000.00", "10000"), ("0.50", "0.5"), ("0", "0"), ("1e2", "100")] {
            assert_eq!(sent.parse::<Decimal>().unwrap().to_string(), shown);
        }
    }
}
