//! Reads an amount as a spreadsheet shows it. Where a separator could mean two things, it refuses.

use crate::ledger::{Amount, Currency, named_enum};

named_enum!(
    /// Which separator groups thousands.
    Locale {
        /// 1.000.000,00
        Id = "id",
        /// 1,000,000.00
        En = "en",
    }
);

impl Locale {
    fn thousands_and_decimal(self) -> (char, char) {
        match self {
            Self::Id => ('.', ','),
            Self::En => (',', '.'),
        }
    }

    /// The whole digits and the fraction's digits, if the text is a number in this locale.
    fn read(self, text: &str) -> Option<(String, &str)> {
        let (thousands, decimal) = self.thousands_and_decimal();
        let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
        let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let groups: Vec<_> = whole.split([thousands, ' ', '\u{a0}', '\u{202f}']).collect();
        let grouped_well = match groups[..] {
            [only] => !only.is_empty(),
            [first, ref rest @ ..] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && rest.iter().all(|it| it.len() == 3)
            }
            [] => false,
        };
        (grouped_well && groups.iter().all(|group| digits(group)) && digits(fraction))
            .then(|| (groups.concat(), fraction))
    }
}

/// `decimals` are the currency's. As everywhere, an amount counts the currency's smallest unit.
pub fn parse(
    cell: &str,
    currency: Currency,
    decimals: i64,
    locale: Option<Locale>,
) -> Result<Amount, String> {
    if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return cell.parse();
    }
    let number = without_label(cell, currency);
    let locales =
        [Locale::Id, Locale::En].into_iter().filter(|it| locale.is_none_or(|locale| locale == *it));
    let mut readings: Vec<_> = locales.filter_map(|locale| locale.read(number)).collect();
    readings.dedup();
    match &readings[..] {
        [] if is_scientific(cell) => Err(format!(
            "{cell:?} has lost digits to scientific notation. Format the column as a plain number"
        )),
        [] => Err(format!("{cell:?} is not a positive amount of {currency}")),
        // 10.00 or USD 10 would mean ten dollars, and must never become ten cents.
        _ if decimals > 0 => Err(format!(
            "{cell:?} must be plain digits, in the smallest unit of {currency}: write 1{0} for 1.{0}",
            "0".repeat(decimals as usize)
        )),
        [(whole, "" | "0" | "00")] => whole.parse(),
        // Nobody writes money with three decimals, so this may be thousands that are badly grouped.
        [(_, fraction)] if fraction.len() > 2 => Err(format!(
            "in {cell:?} the separator could mark thousands or decimals. Write plain digits"
        )),
        [_] => Err(format!("{cell:?} has a fraction, and {currency} counts whole units")),
        _ => Err(format!(
            "in {cell:?} the separator could mark thousands or decimals. Write plain digits, or give --locale id (10.000 is ten thousand) or --locale en (10,000 is)"
        )),
    }
}

pub fn looks_like_one(cell: &str, currency: Currency) -> bool {
    without_label(cell.trim_matches([' ', '"']), currency).starts_with(|c: char| c.is_ascii_digit())
}

/// Drops the currency's own code or, for rupiah, the `Rp` before and the `,-` after.
fn without_label(cell: &str, currency: Currency) -> &str {
    let rupiah = currency.as_str() == "IDR";
    let labels = [currency.as_str(), "Rp.", "Rp"];
    let bare = labels[..if rupiah { 3 } else { 1 }].iter().find_map(|label| {
        let before = cell
            .split_at_checked(label.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(label));
        let after = cell
            .split_at_checked(cell.len().checked_sub(label.len())?)
            .filter(|(_, end)| end.eq_ignore_ascii_case(label));
        before.map(|(_, number)| number).or(after.map(|(number, _)| number))
    });
    let number = bare.unwrap_or(cell).trim();
    number.strip_suffix('-').filter(|number| rupiah && number.ends_with(',')).unwrap_or(number)
}

/// Whether a spreadsheet has rounded a long number, as in `6.28123E+11`.
pub fn is_scientific(cell: &str) -> bool {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let significand = |it: &str| {
        it.split_once(['.', ','])
            .map_or(it.len() == 1 && digits(it), |(a, b)| a.len() == 1 && digits(a) && digits(b))
    };
    cell.split_once("E+").is_some_and(|(start, exponent)| significand(start) && digits(exponent))
}
