//! What a file says is left of a payment that the ledger lacks.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{
    layouts::Meaning,
    line::{Line, Refunded},
};
use crate::ledger::Label;

pub struct Remainder<'a> {
    /// Without what was never captured.
    pub paid: i64,
    pub refunded: Refunded,
    /// Each refund's id and amount, if all have ids and none was undone.
    pub parts: Vec<(&'a Label, i64)>,
    /// The rows that were counted, in the file's order.
    pub rows: Vec<&'a Line>,
}

/// The rows that change a payment, by each id that may be the payment's.
pub struct LaterRows<'a>(HashMap<&'a Label, Vec<&'a Line>>);

/// An order can be paid twice, so it counts only where the payment's own id is not given.
fn names_of(line: &Line) -> impl Iterator<Item = &Label> {
    line.ids.iter().chain(line.order.as_ref().filter(|_| !line.has_payment_id))
}

impl<'a> LaterRows<'a> {
    pub fn among(lines: &'a [Line]) -> Self {
        let mut rows = HashMap::<_, Vec<_>>::default();
        for line in lines.iter().filter(|line| line.meaning != Meaning::Paid) {
            for name in names_of(line) {
                rows.entry(name).or_default().push(line);
            }
        }
        Self(rows)
    }

    pub fn remainder_of(&self, payment: &Line) -> Remainder<'a> {
        let names = names_of(payment).filter(|_| payment.meaning == Meaning::Paid);
        let rows = names.filter_map(|name| self.0.get(name)).flatten();
        let rows: BTreeMap<_, _> = rows.map(|row| (row.number, *row)).collect();
        let rows: Vec<_> = rows.into_values().collect();

        let (mut paid, mut total, mut parts) = (payment.amount, 0_i64, Vec::new());
        for row in &rows {
            match row.meaning {
                Meaning::Release => paid = paid.saturating_sub(row.amount),
                Meaning::Refund => {
                    total = total.saturating_add(row.amount);
                    let own_id = row.ids.last().filter(|id| !payment.ids.contains(id));
                    parts.push(own_id.map(|id| (id, row.amount)));
                }
                _ => {
                    total = total.saturating_sub(row.amount);
                    parts.push(None);
                }
            }
        }
        let parts: Option<Vec<_>> = parts.into_iter().collect();
        let refunded = match (payment.stated, payment.refunded) {
            (Meaning::PaidAndDisputed, _) => Refunded::Part,
            (_, Some(refunded)) if refunded != Refunded::Total(0) => refunded,
            // The refund's row is in another file.
            (Meaning::PaidAndRefunded, _) if total < paid => Refunded::Part,
            (Meaning::PaidAndPartlyRefunded, _) if total <= 0 => Refunded::Part,
            // This gateway tells of refunds one by one, and a sum cannot be told from those.
            (_, None) if total > 0 && parts.is_none() => Refunded::Part,
            _ => {
                let refunded = Refunded::Total(total.max(0));
                return Remainder { paid, refunded, parts: parts.unwrap_or_default(), rows };
            }
        };
        Remainder { paid, refunded, parts: Vec::new(), rows: Vec::new() }
    }
}
