//! One row of a report, in the same terms for every layout.

use std::hash::{Hash, Hasher};

use chrono_tz::Tz;
use siphasher::sip::SipHasher13;

use super::{
    Options,
    banks::row_hash,
    layouts::{Layout, Meaning, xendit_prefix},
    period::Covered,
};
use crate::{
    engine::sheet::{
        Row,
        amount::{Notation, Unit},
        date::Moment,
        is_total_label,
    },
    ledger::{Currency, Denomination, IntentId, Label, Period, Timestamp},
    store::{DifferenceItem, Issuer},
};

/// Fees and disputes have fractions even in a currency that counts whole units.
const FINE_DECIMALS: usize = 2;

#[derive(Clone, Debug)]
pub struct Line {
    pub number: u64,
    pub meaning: Meaning,
    /// What its words say. For a payment, that includes whether money has gone back.
    pub stated: Meaning,
    /// What the ledger may know it by, likeliest first.
    pub ids: Vec<Label>,
    /// The first id is the one that notifications use, so a credit under another is another payment.
    pub has_payment_id: bool,
    pub order: Option<Label>,
    pub currency: Currency,
    /// In the smallest unit, and never negative.
    pub amount: i64,
    pub refunded: Option<Refunded>,
    pub fee: Fee,
    /// The same for a row that is repeated.
    pub identity: u64,
    pub is_a_banks: bool,
    /// When the day of a bank's row starts.
    pub bank_day: Option<Timestamp>,
    /// A bank's row whose top-ups all answer for rows of other files.
    pub has_taken_top_up: bool,
    pub time: Option<Time>,
}

/// What a payment's own row says has gone back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refunded {
    Total(i64),
    /// Something has, and the file does not say enough to count it.
    Part,
}

#[derive(Clone, Copy, Debug)]
pub struct Fee {
    pub currency: Currency,
    /// In hundredths of the smallest unit.
    pub hundredths: i128,
}

#[derive(Clone, Copy, Debug)]
pub struct Time {
    pub at: Timestamp,
    /// The report may then cover days in UTC.
    pub is_universal: bool,
}

impl Line {
    pub fn intent(&self) -> Option<IntentId> {
        IntentId::in_order_id(self.order.as_ref()?.as_str())
    }

    pub fn item(&self) -> DifferenceItem {
        match self.meaning {
            Meaning::Refund | Meaning::RefundUndone => DifferenceItem::Refund,
            _ => DifferenceItem::Payment,
        }
    }

    pub fn is_about_a_payment(&self) -> bool {
        use Meaning::{Paid, Refund, RefundUndone, Release};
        matches!(self.meaning, Paid | Refund | RefundUndone | Release)
    }
}

pub struct Reading<'a> {
    pub layout: Layout<'a>,
    pub options: &'a Options,
    pub default_currency: Currency,
    pub declared: Vec<Denomination>,
    pub zone: Tz,
    /// The days that were given for the file.
    pub given: Covered,
}

impl Reading<'_> {
    pub fn row_hash(&self, line: &Line) -> Option<String> {
        line.is_a_banks.then(|| row_hash(line.identity, line.bank_day, self.given.from))
    }

    /// `None` for a row of totals.
    pub fn read(&self, row: &Row) -> Result<Option<Line>, String> {
        let line = self.read_cells(row);
        let names_no_intent = !line.as_ref().is_ok_and(|line| line.intent().is_some());
        if names_no_intent && self.is_total(row) {
            return Ok(None);
        }
        line.map(Some)
    }

    /// The label stands first or in place of an id. A note beside a real id makes no total.
    fn is_total(&self, row: &Row) -> bool {
        let layout = &self.layout;
        let columns = layout.other_ids.iter().chain(&layout.order).chain([&layout.payment_id]);
        match columns.filter_map(|column| row.text(column).ok().flatten()).next() {
            Some(id) => is_total_label(id),
            None => row.cells().any(|cell| str::from_utf8(cell).is_ok_and(is_total_label)),
        }
    }

    fn read_cells(&self, row: &Row) -> Result<Line, String> {
        row.check_shape()?;
        let layout = &self.layout;
        let stated = (layout.meaning)(row, self.options)?;
        let currency = row.optional(layout.currency)?.unwrap_or(self.default_currency);
        let mut line = Line {
            number: row.line,
            meaning: stated,
            stated,
            ids: Vec::new(),
            has_payment_id: false,
            order: None,
            currency,
            amount: 0,
            refunded: None,
            fee: Fee { currency, hundredths: 0 },
            identity: 0,
            is_a_banks: self.options.gateway == Issuer::Other,
            bank_day: None,
            has_taken_top_up: false,
            time: None,
        };
        match stated {
            Meaning::Unpaid | Meaning::Other => return Ok(line),
            Meaning::Fee => {
                line.fee.hundredths = self.hundredths(row, layout.amount, currency)?.abs()
            }
            Meaning::FeeUndone => {
                line.fee.hundredths = -self.hundredths(row, layout.amount, currency)?.abs();
            }
            _ => {
                self.read_ids(row, &mut line)?;
                self.read_amounts(row, &mut line)?;
                self.read_fees(row, &mut line)?;
            }
        }
        if line.is_about_a_payment() && (self.options.from.is_none() || self.options.to.is_none()) {
            line.time = self.time(row)?;
        } else if line.is_a_banks {
            // With both days given, the run can do without a date that cannot be read.
            line.time = self.time(row).ok().flatten();
        }
        if line.is_a_banks {
            line.bank_day = line.time.map(|time| Period::Day.around(time.at, self.zone).start);
        }
        line.identity = self.identity(row, &line);
        Ok(line)
    }

    fn read_ids(&self, row: &Row, line: &mut Line) -> Result<(), String> {
        line.ids.extend(row.optional(self.layout.payment_id)?);
        line.has_payment_id = !line.ids.is_empty();
        for column in &self.layout.other_ids {
            let Some(id) = row.optional::<Label>(column)? else { continue };
            if *column == "Product ID"
                && let Some(prefix) = xendit_prefix(row)?
                && !id.as_str().starts_with(prefix)
            {
                line.ids.extend(format!("{prefix}{id}").parse().ok());
            }
            line.ids.push(id);
        }
        line.ids.dedup();
        for column in &self.layout.order {
            line.order = line.order.take().or(row.optional(column)?);
        }
        Ok(())
    }

    fn read_amounts(&self, row: &Row, line: &mut Line) -> Result<(), String> {
        let layout = &self.layout;
        let mut column = layout.amount;
        let (paid, paid_in) = layout.before_conversion;
        if let (Some(_), Some(currency)) = (row.text(paid)?, row.optional(paid_in)?) {
            (column, line.currency) = (paid, currency);
        }
        let hundredths = self.hundredths(row, column, line.currency)?;
        line.amount = (hundredths.abs() / 100) as i64;
        if matches!(line.meaning, Meaning::Refund | Meaning::RefundUndone | Meaning::Release) {
            return Ok(());
        }
        if hundredths % 100 != 0 {
            return Err(format!(
                "{column}: has a fraction, and {} counts whole units.",
                line.currency
            ));
        }

        let total = match row.text(layout.refund_total)? {
            Some(_) => self.hundredths(row, layout.refund_total, line.currency)?.abs() / 100,
            None => 0,
        };
        let refunded = match line.meaning {
            Meaning::PaidAndRefunded => Refunded::Total(line.amount),
            Meaning::PaidAndPartlyRefunded if total == 0 => Refunded::Part,
            _ => Refunded::Total(total as i64),
        };
        line.refunded = layout.has_refund_totals.then_some(refunded);
        line.meaning = match hundredths {
            1.. => Meaning::Paid,
            0 => Meaning::Other,
            ..0 => Meaning::Refund,
        };
        Ok(())
    }

    fn read_fees(&self, row: &Row, line: &mut Line) -> Result<(), String> {
        line.fee.currency = row.optional(self.layout.fee_currency)?.unwrap_or(line.fee.currency);
        for column in &self.layout.fees {
            if row.text(column)?.is_some() {
                let fee = self.hundredths(row, column, line.fee.currency)?;
                // Reports differ on the sign of a payment's fee. Only a reversal gives one back.
                line.fee.hundredths += if line.meaning == Meaning::Paid { fee.abs() } else { fee };
            }
        }
        Ok(())
    }

    pub fn decimals(&self, currency: Currency) -> Option<usize> {
        currency.decimals_among(&self.declared)
    }

    /// An amount in hundredths of the currency's smallest unit.
    fn hundredths(&self, row: &Row, column: &str, currency: Currency) -> Result<i128, String> {
        let own =
            self.decimals(currency).ok_or_else(|| format!("{currency} is not a currency."))?;
        let decimals = own.max(FINE_DECIMALS);
        let notation =
            Notation { currency, decimals, unit: Unit::Major, locale: self.options.locale };
        let units = row.required_with(column, |cell| notation.parse(cell))?;
        Ok(i128::from(units) * 10_i128.pow((own + FINE_DECIMALS - decimals) as u32))
    }

    fn time(&self, row: &Row) -> Result<Option<Time>, String> {
        for column in &self.layout.time {
            let is_utc = column.to_ascii_lowercase().contains("utc");
            let time = row.optional_with(column, |cell| {
                let moment = Moment::parse(cell, self.options.locale)?;
                let zone = if is_utc { Tz::UTC } else { self.zone };
                // Only the day matters, so an hour that the clocks repeat or skip is no doubt.
                let at = match moment {
                    Moment::Local(time) => {
                        moment.start(&zone).or_else(|_| Moment::Day(time.date()).start(&zone))
                    }
                    _ => moment.start(&zone),
                };
                at.map(|at| Time { at, is_universal: is_utc || cell.ends_with('Z') })
            })?;
            if time.is_some() {
                return Ok(time);
            }
        }
        Ok(None)
    }

    /// A gateway's own id tells its rows apart. Where there is none, all the cells do.
    fn identity(&self, row: &Row, line: &Line) -> u64 {
        let own_column = match line.meaning {
            Meaning::Paid => line.ids.last(),
            _ if self.options.id_column.is_some() => None,
            _ => line.ids.get(usize::from(line.has_payment_id)..).and_then(<[_]>::last),
        };
        let mut hasher = SipHasher13::new();
        line.meaning.hash(&mut hasher);
        match own_column.filter(|_| self.options.gateway != Issuer::Other) {
            Some(id) => id.hash(&mut hasher),
            None => row.cells().for_each(|cell| cell.hash(&mut hasher)),
        }
        hasher.finish()
    }
}
