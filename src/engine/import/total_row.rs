//! Tells a spreadsheet's total from the rows that it adds up.

use super::entry::Entry;

/// Nobody is called this.
const LABELS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "sub total",
    "grand total",
    "jumlah",
    "jumlah total",
    "total keseluruhan",
    "saldo awal",
    "saldo akhir",
    "opening balance",
    "closing balance",
];
/// Part of a label such as `Total January` or `ayu Total`, but also of some names.
const WORDS: [&str; 6] = ["total", "totals", "subtotal", "jumlah", "jml", "sum"];

#[derive(Default)]
pub struct RunningTotals {
    rows: u64,
    sum: i128,
    /// Since the last total.
    section: i128,
    /// References that are numbered from 0 equal the count of the rows above them.
    counts_from_zero: bool,
}

impl RunningTotals {
    /// Takes each row in turn. Returns whether it is a total.
    pub fn is_total(&mut self, entry: &Entry) -> bool {
        let amount = i128::from(entry.amount);
        let name = entry.wallet.0.as_str().to_lowercase();
        let words = || name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        let number = entry.key.as_str().parse::<u64>().ok();

        let is_label = LABELS.contains(&name.trim_matches([':', '*', '=', '.', ' ']));
        let is_sum = amount != 0 && (amount == self.sum || amount == self.section);
        let is_named_so = is_sum && words().any(|word| WORDS.contains(&word));
        // In any language, a footer has the sum of the amounts beside the count of the references.
        let is_footer =
            is_sum && self.rows >= 2 && number == Some(self.rows) && !self.counts_from_zero;
        if is_label || is_named_so || is_footer {
            self.section = 0;
            return true;
        }

        if self.rows == 0 {
            self.counts_from_zero = number == Some(0);
        }
        self.rows += 1;
        self.sum += amount;
        self.section += amount;
        false
    }
}
