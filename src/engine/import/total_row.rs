//! Tells a spreadsheet's total from the rows that it adds up.

use std::collections::BTreeMap;

use super::entry::ImportRow;
use crate::{engine::sheet::is_total_label, ledger::Currency};

/// With another word, these make a label such as `Total January` or `ayu Total`.
const PLAIN_WORDS: [&str; 4] = ["total", "totals", "subtotal", "jumlah"];
/// These may be part of a name, so they count only beside the sum.
const OTHER_WORDS: [&str; 7] = ["jml", "sum", "saldo", "balance", "summe", "gesamt", "totaal"];

/// Whether an id reads as a total's label, whatever the amount beside it.
pub fn is_worded_as_a_total(user_id: &str) -> bool {
    user_id.contains(' ')
        && user_id.to_lowercase().split([' ', ':']).any(|word| PLAIN_WORDS.contains(&word))
}

#[derive(Default)]
struct Sum {
    whole: i128,
    /// Since the last total.
    section: i128,
}

impl Sum {
    fn is(&self, amount: i128) -> bool {
        amount != 0 && (amount == self.whole || amount == self.section)
    }

    fn add(&mut self, amount: i128) {
        self.whole += amount;
        self.section += amount;
    }
}

#[derive(Default)]
pub struct RunningTotals {
    rows: u64,
    of_all: Sum,
    by_currency: BTreeMap<Currency, Sum>,
    /// Rows that are numbered from 0 equal the count of the rows above them.
    counts_from_zero: bool,
}

impl RunningTotals {
    /// Takes each row in turn, with the cell where a footer would count the rows. Returns whether it is a total.
    pub fn is_total(&mut self, entry: &ImportRow, counted: &str) -> bool {
        let amount = i128::from(entry.amount);
        let (user_id, currency) = &entry.wallet;
        let name = user_id.as_str().to_lowercase();
        let number = counted.parse::<u64>().ok();
        let of_currency = self.by_currency.entry(*currency).or_default();

        let is_label = is_total_label(&name);
        let is_sum = self.of_all.is(amount) || of_currency.is(amount);
        let mut words = name.split(|it: char| !it.is_alphanumeric());
        let is_named_so =
            is_sum && words.any(|word| PLAIN_WORDS.contains(&word) || OTHER_WORDS.contains(&word));
        // In any language, a footer has the sum of the amounts beside the count of the rows.
        let is_footer =
            is_sum && self.rows >= 2 && number == Some(self.rows) && !self.counts_from_zero;
        if is_label || is_named_so || is_footer {
            self.of_all.section = 0;
            of_currency.section = 0;
            return true;
        }

        if self.rows == 0 {
            self.counts_from_zero = number == Some(0);
        }
        self.rows += 1;
        self.of_all.add(amount);
        of_currency.add(amount);
        false
    }
}
