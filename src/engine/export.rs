//! The journal as CSV, as JSON Lines or for hledger, a chunk at a time. Each chunk is a short snapshot
//! of its own, so memory stays flat and a slow reader holds up no checkpoint.

use super::{hledger, spreadsheet::inert, statement::Statement};
use crate::{
    ledger::{Currency, Refusal, RowNumber, UserId, Wallet, named_enum},
    store::{JournalFilter, Paging, Result, Span, Store, Transaction, TransactionView},
};

/// About a megabyte, if every row has all the metadata that it may.
pub(super) const ROWS_PER_CHUNK: usize = 250;

named_enum!(Format { Csv = "csv", Jsonl = "jsonl", Hledger = "hledger" });

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Jsonl => "application/x-ndjson",
            Self::Hledger => "text/plain; charset=utf-8",
        }
    }
}

const COLUMNS: [&str; 23] = [
    "transaction_id",
    "processed_at",
    "type",
    "currency",
    "amount",
    "from_account",
    "from_user_id",
    "from_balance_after",
    "to_account",
    "to_user_id",
    "to_balance_after",
    "promotional_amount",
    "original_transaction_id",
    "hold_id",
    "order_id",
    "reference",
    "metadata",
    "key_id",
    "actor",
    "idempotency_key",
    "source",
    "payment_id",
    "commission",
];

pub struct Export(Content);

enum Content {
    Rows(Box<Rows>),
    Books(Box<hledger::Journal>),
    Statement(Box<Statement>),
}

impl From<Statement> for Export {
    fn from(statement: Statement) -> Self {
        Self(Content::Statement(statement.into()))
    }
}

/// One line for each movement.
struct Rows {
    is_csv: bool,
    filter: JournalFilter,
    /// One wallet's entries come newest first, as its chain runs. The whole journal comes oldest first.
    wallet: Option<Wallet>,
    /// What is still to come; `None` once all is out.
    span: Option<Span>,
    started: bool,
}

impl Export {
    /// Covers what is committed now, and nothing later.
    pub fn begin(
        store: &(dyn Store + 'static),
        format: Format,
        filter: JournalFilter,
        user_id: Option<UserId>,
        currency: Option<Currency>,
    ) -> Result<Result<Self, Refusal>> {
        if format == Format::Hledger
            && let Err(refusal) = hledger::Journal::check(&filter, user_id.as_ref())
        {
            return Ok(Err(refusal));
        }
        let horizon = store.horizon()?;
        let span = Span { after: 0, before: horizon + 1, oldest_first: true };
        let span = store.read(|db| db.narrow(span, &filter))?;
        let wallet = match (user_id, currency) {
            (None, None) => None,
            (None, Some(_)) => {
                return Ok(Err(Refusal::invalid(
                    "currency",
                    "picks one of a user's wallets, so it needs user_id",
                )));
            }
            (Some(user_id), currency) => {
                let name = (user_id, currency.unwrap_or(store.default_currency()));
                let Some(wallet) = store.read(|db| db.wallet(&name))? else {
                    return Ok(Err(Refusal::wallet_not_found(name)));
                };
                Some(wallet)
            }
        };
        if format == Format::Hledger {
            let journal = store.read(|db| hledger::Journal::begin(db, filter, span, horizon))?;
            return Ok(Ok(Self(Content::Books(journal.into()))));
        }
        let is_csv = format == Format::Csv;
        let rows = Rows { is_csv, filter, wallet, span: Some(span), started: false };
        Ok(Ok(Self(Content::Rows(rows.into()))))
    }

    pub fn next_chunk(&mut self, store: &(dyn Store + 'static)) -> Result<Option<Vec<u8>>> {
        match &mut self.0 {
            Content::Rows(rows) => rows.next_chunk(store),
            Content::Books(journal) => store.read(|db| journal.next_chunk(db)),
            Content::Statement(statement) => store.read(|db| statement.next_chunk(db)),
        }
    }
}

impl Rows {
    fn next_chunk(&mut self, store: &(dyn Store + 'static)) -> Result<Option<Vec<u8>>> {
        let Some(span) = self.span else { return Ok(None) };
        let (rows, rest) = store.read(|db| match &self.wallet {
            None => {
                let rows = db.scan_journal(span, &self.filter, None, ROWS_PER_CHUNK)?;
                let last = rows.last().filter(|_| rows.len() == ROWS_PER_CHUNK);
                let rest = last.map(|last| Span { after: last.movement.id.0, ..span });
                Ok((rows, rest))
            }
            Some(wallet) => {
                let paging = Paging { limit: ROWS_PER_CHUNK, cursor: Some(RowNumber(span.before)) };
                let page = db.history(wallet, &self.filter, paging)?;
                Ok((page.data, page.next_cursor.map(|last| Span { before: last.0, ..span })))
            }
        })?;
        self.span = rest;
        let with_header = !std::mem::replace(&mut self.started, true);
        if self.is_csv {
            Ok(Some(csv_chunk(rows, with_header).expect("memory takes any row")))
        } else {
            Ok(Some(json_lines(rows)))
        }
    }
}

fn json_lines(rows: Vec<Transaction>) -> Vec<u8> {
    let mut chunk = Vec::new();
    for row in rows {
        serde_json::to_writer(&mut chunk, &TransactionView::from(row))
            .expect("a transaction is plain data");
        chunk.push(b'\n');
    }
    chunk
}

fn csv_chunk(rows: Vec<Transaction>, with_header: bool) -> csv::Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    if with_header {
        csv.write_record(COLUMNS)?;
    }
    for row in rows.into_iter().map(TransactionView::from) {
        let metadata = row.metadata.as_ref().map(|it| it.as_str());
        csv.serialize((
            (row.transaction_id, row.processed_at, row.kind, row.currency, row.amount),
            (
                row.from_account,
                row.from_user_id.as_ref().map(|it| inert(it.as_str())),
                row.from_balance_after,
            ),
            (
                row.to_account,
                row.to_user_id.as_ref().map(|it| inert(it.as_str())),
                row.to_balance_after,
            ),
            (row.promotional_amount, row.original_transaction_id, row.hold_id, row.order_id),
            (row.reference.as_ref().map(|it| inert(it.as_str())), metadata.map(inert)),
            (
                row.key_id.as_ref().map(|it| inert(it.as_str())),
                row.actor.as_ref().map(|it| inert(it.as_str())),
                row.idempotency_key.as_ref().map(|it| inert(it.as_str())),
                row.source.as_ref().map(|it| inert(it.as_str())),
                row.payment_id.as_ref().map(|it| inert(it.as_str())),
                row.commission,
            ),
        ))?;
    }
    csv.into_inner().map_err(|error| error.into_error().into())
}
