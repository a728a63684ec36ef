//! One disagreement between a report and the ledger, in fields and a sentence.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::Credited;
use crate::ledger::{
    Currency, Denomination, Gateway, Label, Source, TransactionId, named_enum, shown,
};

named_enum!(
    /// Whose report it is.
    Issuer { Midtrans = "midtrans", Xendit = "xendit", Stripe = "stripe", Other = "other" }
);

impl Issuer {
    pub fn known(self) -> Option<Gateway> {
        self.as_str().parse().ok()
    }
}

named_enum!(DifferenceKind {
    MissingInLedger = "missing_in_ledger",
    MissingInFile = "missing_in_file",
    AmountDiffers = "amount_differs",
    Duplicate = "duplicate",
});

named_enum!(
    /// A chargeback counts as a refund.
    DifferenceItem { Payment = "payment", Refund = "refund" }
);

/// What a file has of a credit.
pub struct InFile {
    pub line: Option<u64>,
    pub amount: i64,
    pub currency: Currency,
}

/// An amount as a finding's sentence has it: `10.50 USD`.
pub fn money(units: i64, currency: Currency, declared: &[Denomination]) -> String {
    format!("{} {currency}", shown(units.into(), currency.decimals_among(declared).unwrap_or(0)))
}

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
pub struct Finding {
    pub kind: DifferenceKind,
    pub item: DifferenceItem,
    /// In the file, as a text editor counts.
    pub line: Option<u64>,
    /// Or the file's order id, where that names no intent.
    pub intent_id: Option<Label>,
    /// The gateway's id or, for a bank, the reference.
    pub payment_id: Option<Label>,
    /// The top-up.
    pub transaction_id: Option<TransactionId>,
    pub currency: Currency,
    /// Only where the file has another currency than the ledger.
    pub file_currency: Option<Currency>,
    pub file_amount: Option<i64>,
    pub ledger_amount: Option<i64>,
    pub detail: String,
    /// For a bank's row that is repeated, or that no top-up matches: the run's `source`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// For a bank's row: a hash of its cells, as many transfers can have one text and amount.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row_hash: Option<String>,
}

impl Finding {
    /// What the file calls it.
    pub fn name(&self) -> Option<&Label> {
        self.payment_id.as_ref().or(self.intent_id.as_ref())
    }

    /// Findings are listed by their lines, and then those that the file lacks.
    pub fn place(&self) -> (bool, Option<u64>, Option<TransactionId>) {
        (self.line.is_none(), self.line, self.transaction_id)
    }

    /// The same in every file that shows this difference.
    pub(super) fn digest(&self, gateway: Issuer) -> [u8; 32] {
        // A repeated row is the same fault before its payment is credited and after.
        let top_up = self.transaction_id.filter(|_| self.kind != DifferenceKind::Duplicate);
        let name = self.name().filter(|_| top_up.is_none());
        let line = self.line.filter(|_| top_up.is_none() && name.is_none());
        let about = (gateway, self.kind, self.item, top_up, name, line);
        let amounts = (self.currency, self.file_currency, self.file_amount, self.ledger_amount);
        let at_bank = (&self.source, &self.row_hash);
        Sha256::digest(
            serde_json::to_vec(&(about, amounts, at_bank)).expect("a finding is plain data"),
        )
        .into()
    }

    /// Sets what the file has of a credit against what the ledger has. Zero is nothing.
    pub fn disagreement(
        credit: &Credited,
        item: DifferenceItem,
        file: InFile,
        ledger: i64,
        declared: &[Denomination],
    ) -> Self {
        let theirs = money(file.amount, file.currency, declared);
        let ours = money(ledger, credit.currency, declared);
        let verb = if item == DifferenceItem::Payment { "paid" } else { "refunded" };
        let (kind, detail) = match (file.amount, ledger) {
            (0, 0) => (
                DifferenceKind::MissingInLedger,
                "The file shows a refund without its amount, and the ledger none.".into(),
            ),
            (0, _) => (
                DifferenceKind::MissingInFile,
                format!("The ledger shows {ours} {verb}, and the file none."),
            ),
            (_, 0) => (
                DifferenceKind::MissingInLedger,
                format!("The file shows {theirs} {verb}, and the ledger none."),
            ),
            _ if credit.is_by_hand && item == DifferenceItem::Payment => (
                DifferenceKind::AmountDiffers,
                format!("The file shows {theirs} paid, and an admin applied it as {ours}."),
            ),
            _ => (
                DifferenceKind::AmountDiffers,
                format!("The file shows {theirs} {verb}, and the ledger {ours}."),
            ),
        };
        Self {
            kind,
            item,
            line: file.line,
            intent_id: credit.intent_id.map(Into::into),
            payment_id: credit.payment_id.clone(),
            transaction_id: Some(credit.id),
            currency: credit.currency,
            file_currency: Some(file.currency).filter(|it| *it != credit.currency),
            file_amount: Some(file.amount).filter(|amount| *amount != 0),
            ledger_amount: Some(ledger).filter(|amount| *amount != 0),
            detail,
            source: None,
            row_hash: None,
        }
    }
}
