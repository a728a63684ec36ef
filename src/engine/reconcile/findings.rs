//! Puts each difference into fields and a sentence.

use foldhash::HashMap;

use super::{
    ReconcileError,
    banks::row_hash,
    line::{Line, Reading},
};
use crate::{
    ledger::Currency,
    limits::RECONCILIATION_DIFFERENCES,
    store::{BankRow, Credited, DifferenceItem, DifferenceKind, Finding, InFile, money},
};

pub struct Findings<'a> {
    pub reading: &'a Reading<'a>,
    pub all: Vec<Finding>,
    /// How often each of a bank's rows has been a duplicate, by its identity.
    copies: HashMap<u64, u64>,
}

impl<'a> Findings<'a> {
    pub fn new(reading: &'a Reading<'a>) -> Self {
        Self { reading, all: Vec::new(), copies: HashMap::default() }
    }

    /// `pending` more are known to be on their way.
    pub fn check_room(&self, pending: usize) -> Result<(), ReconcileError> {
        if self.all.len() + pending > RECONCILIATION_DIFFERENCES {
            return Err(ReconcileError::TooManyDifferences);
        }
        Ok(())
    }

    pub fn money(&self, units: i64, currency: Currency) -> String {
        money(units, currency, &self.reading.declared)
    }

    pub fn of_line(&self, kind: DifferenceKind, line: &Line, detail: String) -> Finding {
        Finding {
            kind,
            item: line.item(),
            line: Some(line.number),
            intent_id: line.intent().map(Into::into).or(line.order.clone()),
            payment_id: line.ids.first().cloned(),
            transaction_id: None,
            currency: line.currency,
            file_currency: None,
            file_amount: Some(line.amount),
            ledger_amount: None,
            detail,
            source: None,
            row_hash: self.reading.row_hash(line),
        }
    }

    /// A bank's row whose only top-up is from a time whose statement has not shown it lacking.
    pub fn only_older_top_up(&mut self, line: u64, row: &BankRow, credit: &Credited) {
        let money = self.money(credit.amount, credit.currency);
        self.all.push(Finding {
            kind: DifferenceKind::MissingInLedger,
            item: DifferenceItem::Payment,
            line: Some(line),
            intent_id: None,
            payment_id: credit.payment_id.clone(),
            transaction_id: None,
            currency: credit.currency,
            file_currency: None,
            file_amount: Some(credit.amount),
            ledger_amount: None,
            detail: format!(
                "The file shows {money} paid. {} has this reference, but is older than the file and may be for \
                an earlier transfer. Run the statement of its day, and then this one again.",
                credit.id
            ),
            source: None,
            row_hash: Some(row_hash(row.cells.cast_unsigned(), row.day, row.file_from)),
        });
    }

    pub fn duplicate(&mut self, line: &Line, first: u64, credit: Option<&Credited>) {
        let detail = format!("This {} is also on line {first}.", line.item());
        let mut finding = self.of_line(DifferenceKind::Duplicate, line, detail);
        // Each further copy of a bank's row may be one more transfer.
        if let Some(hash) = &mut finding.row_hash {
            let copies = self.copies.entry(line.identity).or_default();
            *copies += 1;
            *hash += &format!("-{copies}");
        }
        self.all.push(Finding {
            intent_id: credit
                .and_then(|it| it.intent_id)
                .map(Into::into)
                .or(finding.intent_id.clone()),
            transaction_id: credit.map(|it| it.id),
            ..finding
        });
    }

    /// `row_hash` is that of the bank's row which disagrees.
    pub fn other_amount(&mut self, credit: &Credited, file: InFile, row_hash: Option<String>) {
        let (item, declared) = (DifferenceItem::Payment, &self.reading.declared);
        let finding = Finding::disagreement(credit, item, file, credit.amount, declared);
        self.all.push(Finding { row_hash, ..finding });
    }

    pub fn disagreement(
        &mut self,
        credit: &Credited,
        item: DifferenceItem,
        file: InFile,
        ledger: i64,
    ) {
        self.all.push(Finding::disagreement(credit, item, file, ledger, &self.reading.declared));
    }
}
