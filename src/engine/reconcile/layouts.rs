//! Each report's columns, and what its words mean.

use super::Options;
use crate::{
    engine::sheet::{Column, Row},
    ledger::{Gateway, IntentId},
};

/// What a row says.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Meaning {
    Paid,
    /// Paid, and since then given back in full.
    PaidAndRefunded,
    PaidAndPartlyRefunded,
    /// A dispute has taken money back, and the row does not say how much.
    PaidAndDisputed,
    /// A refund or a chargeback.
    Refund,
    /// A refund that failed, or a dispute that was won.
    RefundUndone,
    /// The part of a charge that was never captured.
    Release,
    Fee,
    FeeUndone,
    /// Pending or failed.
    Unpaid,
    /// A payout, a transfer or the like.
    Other,
}

/// Where a list names several columns, the first that is filled counts.
#[derive(Clone)]
pub struct Layout<'a> {
    pub name: &'static str,
    /// With the amount, these tell the layout from the others.
    pub required: Vec<&'a str>,
    pub amount: &'a str,
    /// The id by which the gateway's notifications name the payment.
    pub payment_id: &'a str,
    /// Ids that may be another for the same payment, or a refund's own. The last is the row's own.
    pub other_ids: Vec<&'a str>,
    /// Where the intent's id is.
    pub order: Vec<&'a str>,
    /// The file can be matched only if it has one of these.
    pub needs_one_of: Vec<&'a str>,
    pub currency: &'a str,
    /// What the customer paid and in which currency, where the gateway converts it.
    pub before_conversion: (&'a str, &'a str),
    pub time: Vec<&'a str>,
    /// These are added up.
    pub fees: Vec<&'a str>,
    pub fee_currency: &'a str,
    /// A payment's row tells of its refunds so far, which have no rows of their own.
    pub has_refund_totals: bool,
    pub refund_total: &'a str,
    /// The optional columns that `meaning` reads.
    pub words: Vec<&'a str>,
    pub meaning: fn(&Row, &Options) -> Result<Meaning, String>,
}

impl<'a> Layout<'a> {
    /// The layouts that a file may have.
    pub fn candidates(options: &'a Options) -> Vec<Self> {
        match (options.id_column.as_deref(), options.gateway.known()) {
            (Some(id), _) => vec![named_columns(id, options)],
            (None, Some(Gateway::Midtrans)) => vec![midtrans()],
            (None, Some(Gateway::Xendit)) => vec![xendit_balance(), xendit_transactions()],
            (None, Some(Gateway::Stripe)) => vec![stripe_balance(), stripe_payments()],
            (None, None) => unreachable!("the options were checked"),
        }
    }

    fn new(name: &'static str, meaning: fn(&Row, &Options) -> Result<Meaning, String>) -> Self {
        Self {
            name,
            required: Vec::new(),
            amount: "Amount",
            payment_id: "",
            other_ids: Vec::new(),
            order: Vec::new(),
            needs_one_of: Vec::new(),
            currency: "Currency",
            before_conversion: ("", ""),
            time: Vec::new(),
            fees: Vec::new(),
            fee_currency: "",
            has_refund_totals: false,
            refund_total: "",
            words: Vec::new(),
            meaning,
        }
    }

    pub fn columns(&self) -> Vec<Column> {
        let (paid, paid_in) = self.before_conversion;
        let mut optional = vec![
            self.payment_id,
            self.currency,
            paid,
            paid_in,
            self.fee_currency,
            self.refund_total,
        ];
        for list in [&self.other_ids, &self.order, &self.time, &self.fees, &self.words] {
            optional.extend(list);
        }
        optional.retain(|name| !name.is_empty() && !self.required.contains(name));

        let mut columns: Vec<_> = self.required.iter().map(|name| Column::required(name)).collect();
        columns.push(Column::amount(self.amount));
        columns.extend(optional.into_iter().map(Column::optional));
        columns
    }
}

fn midtrans() -> Layout<'static> {
    Layout {
        required: vec!["Order ID", "Transaction status"],
        payment_id: "Transaction ID",
        order: vec!["Order ID"],
        time: vec!["Transaction time", "Date & time", "Settlement time"],
        fees: vec!["Mdr amount"],
        has_refund_totals: true,
        refund_total: "Refund amount",
        words: vec!["Transaction type"],
        ..Layout::new("midtrans_transactions", midtrans_meaning)
    }
}

fn midtrans_meaning(row: &Row, _: &Options) -> Result<Meaning, String> {
    let kind = word(row, "Transaction type")?;
    if matches!(&*kind, "withdrawal" | "payout" | "disbursement") {
        return Ok(Meaning::Other);
    }
    Ok(match &*word(row, "Transaction status")? {
        "pending" | "authorize" | "challenge" | "deny" | "denied" | "cancel" | "canceled"
        | "cancelled" | "expire" | "expired" | "failure" | "failed" => Meaning::Unpaid,
        _ if kind == "refund" => Meaning::Refund,
        "settlement" | "capture" | "success" => Meaning::Paid,
        "refund" | "refunded" | "chargeback" => Meaning::PaidAndRefunded,
        "partial_refund" | "partial_chargeback" => Meaning::PaidAndPartlyRefunded,
        other => return Err(unknown("Transaction status", other)),
    })
}

fn xendit_balance() -> Layout<'static> {
    Layout {
        required: vec!["Line Type", "Transaction Type", "Debit or Credit", "Reference"],
        other_ids: vec!["Invoice ID", "Payment ID", "Product ID"],
        order: vec!["Reference"],
        time: vec!["Created Date ISO", "Created Date"],
        words: vec!["Payment Channel"],
        ..Layout::new("xendit_balance", xendit_balance_meaning)
    }
}

fn xendit_balance_meaning(row: &Row, _: &Options) -> Result<Meaning, String> {
    let is_credit = match &*word(row, "Debit or Credit")? {
        "credit" => true,
        "debit" => false,
        other => return Err(unknown("Debit or Credit", other)),
    };
    let (line_type, kind) = (word(row, "Line Type")?, word(row, "Transaction Type")?);
    let is_fee = match line_type.trim_end_matches("_reversal") {
        "fee" | "vat" => true,
        "transaction" => kind.split('_').any(|part| matches!(part, "fee" | "vat")),
        _ => return Err(unknown("Line Type", &line_type)),
    };
    let is_refund = kind.contains("refund") || kind.contains("chargeback");
    let is_payment = kind.ends_with("payment")
        || row.text("Reference")?.is_some_and(|it| IntentId::in_order_id(it).is_some());
    Ok(match is_credit {
        true if is_fee => Meaning::FeeUndone,
        false if is_fee => Meaning::Fee,
        true if is_refund => Meaning::RefundUndone,
        true if is_payment => Meaning::Paid,
        false if is_refund || is_payment => Meaning::Refund,
        _ => Meaning::Other,
    })
}

fn xendit_transactions() -> Layout<'static> {
    Layout {
        required: vec!["Status", "Type", "Reference"],
        other_ids: vec!["Invoice ID", "Payment ID", "Product ID"],
        order: vec!["Reference"],
        time: vec!["Created Date ISO", "Created Date"],
        fees: vec!["Total Fee", "Total VAT"],
        words: vec!["Channel"],
        ..Layout::new("xendit_transactions", xendit_transactions_meaning)
    }
}

fn xendit_transactions_meaning(row: &Row, _: &Options) -> Result<Meaning, String> {
    let kind = word(row, "Type")?;
    let status = word(row, "Status")?;
    Ok(match &*status {
        "pending" | "failed" | "voided" | "reversed" => Meaning::Unpaid,
        "success" | "successful" | "refunded" | "partially_refunded" | "refund_pending" => {
            match &*kind {
                "refund" | "chargeback" => Meaning::Refund,
                "" => return Err(unknown("Type", "")),
                _ if !kind.ends_with("payment") => Meaning::Other,
                _ if status == "refunded" => Meaning::PaidAndRefunded,
                _ if status == "partially_refunded" => Meaning::PaidAndPartlyRefunded,
                _ => Meaning::Paid,
            }
        }
        other => return Err(unknown("Status", other)),
    })
}

/// What Xendit's callbacks put before a row's Product ID, if the row says which product it is.
pub fn xendit_prefix(row: &Row) -> Result<Option<&'static str>, String> {
    let mut product = String::new();
    for column in ["Transaction Type", "Type", "Channel", "Payment Channel"] {
        product += &word(row, column)?;
    }
    let prefixes = [("refund", "rfd-"), ("ewallet", "ewc_"), ("qr", "qrpy_"), ("paylater", "plc_")];
    Ok(prefixes.into_iter().find(|(name, _)| product.contains(name)).map(|(_, prefix)| prefix))
}

fn stripe_balance() -> Layout<'static> {
    Layout {
        required: vec!["reporting_category", "currency"],
        amount: "gross",
        payment_id: "payment_intent_id",
        other_ids: vec!["charge_id", "source_id"],
        order: vec!["payment_metadata[intent_id]"],
        needs_one_of: vec!["payment_intent_id", "payment_metadata[intent_id]"],
        currency: "currency",
        before_conversion: ("customer_facing_amount", "customer_facing_currency"),
        time: vec!["created_utc", "created"],
        fees: vec!["fee"],
        ..Layout::new("stripe_balance", stripe_balance_meaning)
    }
}

fn stripe_balance_meaning(row: &Row, _: &Options) -> Result<Meaning, String> {
    Ok(match &*word(row, "reporting_category")? {
        "charge" => Meaning::Paid,
        "refund" | "dispute" | "charge_failure" => Meaning::Refund,
        "refund_failure" | "dispute_reversal" => Meaning::RefundUndone,
        "partial_capture_reversal" => Meaning::Release,
        "fee" | "network_cost" | "tax" if is_negative(row, "gross")? => Meaning::Fee,
        "fee" | "network_cost" | "tax" => Meaning::FeeUndone,
        "" => return Err(unknown("reporting_category", "")),
        _ => Meaning::Other,
    })
}

fn stripe_payments() -> Layout<'static> {
    Layout {
        required: vec!["id", "Status", "Amount Refunded", "Currency"],
        payment_id: "PaymentIntent ID",
        other_ids: vec!["id"],
        order: vec!["intent_id (metadata)", "Client Reference ID"],
        needs_one_of: vec!["PaymentIntent ID", "intent_id (metadata)", "Client Reference ID"],
        time: vec!["Created date (UTC)", "Created (UTC)"],
        fees: vec!["Fee"],
        fee_currency: "Converted Currency",
        has_refund_totals: true,
        refund_total: "Amount Refunded",
        words: vec!["Captured"],
        ..Layout::new("stripe_payments", stripe_payments_meaning)
    }
}

fn stripe_payments_meaning(row: &Row, _: &Options) -> Result<Meaning, String> {
    Ok(match &*word(row, "Status")? {
        _ if word(row, "Captured")? == "false" => Meaning::Unpaid,
        "paid" | "succeeded" | "refund_pending" | "dispute_won" => Meaning::Paid,
        // Amount Refunded says how much.
        "refunded" | "partially_refunded" | "partial_refund" => Meaning::PaidAndPartlyRefunded,
        "disputed" | "dispute_lost" => Meaning::PaidAndDisputed,
        "failed" | "pending" | "canceled" | "cancelled" | "uncaptured" | "incomplete"
        | "blocked" | "expired" | "processing" => Meaning::Unpaid,
        other if other.starts_with("requires_") => Meaning::Unpaid,
        other => return Err(unknown("Status", other)),
    })
}

/// The columns that the caller has named.
fn named_columns<'a>(id: &'a str, options: &'a Options) -> Layout<'a> {
    let Options { date_column, fee_column, status_column, .. } = options;
    let named = [date_column, fee_column, status_column].into_iter().flatten();
    Layout {
        required: named.map(String::as_str).chain([id]).collect(),
        amount: options.amount_column.as_deref().unwrap_or("Amount"),
        other_ids: vec![id],
        order: if options.gateway.known().is_some() { vec![id] } else { Vec::new() },
        time: Vec::from_iter(date_column.as_deref()),
        fees: Vec::from_iter(fee_column.as_deref()),
        words: vec!["Status"],
        ..Layout::new("named_columns", named_columns_meaning)
    }
}

fn named_columns_meaning(row: &Row, options: &Options) -> Result<Meaning, String> {
    match (&options.status_column, &options.paid_status) {
        (Some(column), Some(paid)) => {
            let status = word(row, column)?;
            if !paid.split(',').any(|paid| as_word(paid.trim()) == status) {
                return Ok(Meaning::Unpaid);
            }
        }
        _ if row.text("Status")?.is_some() => {
            return Err(
                "has a status. Say which are payments, with --status-column and --paid-status."
                    .into(),
            );
        }
        _ => {}
    }
    // A statement with a column for debits leaves the credit empty.
    let amount = options.amount_column.as_deref().unwrap_or("Amount");
    Ok(if row.text(amount)?.is_some() { Meaning::Paid } else { Meaning::Other })
}

fn is_negative(row: &Row, column: &str) -> Result<bool, String> {
    Ok(row.text(column)?.is_some_and(|cell| cell.contains(['-', '−', '('])))
}

fn word(row: &Row, column: &str) -> Result<String, String> {
    Ok(as_word(row.text(column)?.unwrap_or_default()))
}

/// `Partial Refund` and `partial_refund` are one word.
fn as_word(text: &str) -> String {
    text.to_lowercase().replace([' ', '-'], "_")
}

fn unknown(column: &str, word: &str) -> String {
    if word.is_empty() {
        return format!("{column}: is empty.");
    }
    format!(
        "{column}: {word:?} is not a value that sekali knows, so it cannot tell if money moved."
    )
}
