use actix_web::{HttpResponse, HttpResponseBuilder, http::header};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    engine::{
        Problem,
        export::{Export, Format},
    },
    http::{
        call::{Call, PageQuery},
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{Actor, Currency, Kind, Label, Refusal, Timestamp, TransactionLink, UserId},
    store::{JournalFilter, Page, Scope::Read, Transaction, TransactionView, seals::AccountTotal},
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(get_transaction, __path_get_transaction, Key(Read))
            .refuses(&["transaction_not_found"]),
        route!(list_refunds, __path_list_refunds, Key(Read)).refuses(&["transaction_not_found"]),
        route!(list_transactions, __path_list_transactions, Key(Read)),
        route!(trial_balance, __path_trial_balance, Key(Read)),
        route!(export, __path_export, Key(Read)).refuses(&["wallet_not_found"]),
    ]
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct JournalQuery {
    #[serde(rename = "type")]
    kind: Option<Kind>,
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    reference: Option<Label>,
    /// At or after this time.
    from: Option<Timestamp>,
    /// Before this time.
    to: Option<Timestamp>,
}

/// A user token may not ask by these, so a route that takes one does not list them.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct AuthorQuery {
    /// Only what this key made.
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    key_id: Option<Label>,
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    actor: Option<Actor>,
}

impl Call {
    pub(super) fn journal_filter(&self) -> Result<JournalFilter, Problem> {
        let JournalQuery { kind, reference, from, to } = self.query()?;
        let AuthorQuery { key_id, actor } = self.query()?;
        Ok(JournalFilter { kind, reference, key_id, actor, from, to })
    }

    async fn named_transaction(&self) -> Result<Transaction, Problem> {
        let link: TransactionLink = self.path()?;
        let not_found = || Refusal::TransactionNotFound { transaction_id: link.clone() };
        let id =
            link.id().or(self.made_by(link.key()).await?.transaction_id).ok_or_else(not_found)?;
        Ok(self.read(move |db| db.transaction(id)).await?.ok_or_else(not_found)?)
    }
}

#[derive(Serialize, ToSchema)]
struct TransactionDetail {
    #[serde(flatten)]
    transaction: TransactionView,
    /// How much of it has been refunded.
    refunded: i64,
}

/// Read a transaction
#[utoipa::path(get, path = "/transactions/{id}", tag = "journal", params(("id" = TransactionLink, Path)),
    responses((status = 200, description = "The transaction", body = TransactionDetail)))]
async fn get_transaction(call: Call) -> Reply {
    let transaction = TransactionView::from(call.named_transaction().await?);
    let id = transaction.transaction_id;
    let refunded = call.read(move |db| db.refunded(id)).await?;
    reply::json(&TransactionDetail { transaction, refunded })
}

/// List a transaction's refunds
#[utoipa::path(get, path = "/transactions/{id}/refunds", tag = "journal", params(("id" = TransactionLink, Path), PageQuery),
    responses((status = 200, description = "Newest first", body = Page<TransactionView>)))]
async fn list_refunds(call: Call) -> Reply {
    let (paging, id) = (call.paging()?, call.named_transaction().await?.movement.id);
    reply::json(&call.read(move |db| db.refunds_of(id, paging)).await?.map(TransactionView::from))
}

/// List transactions
#[utoipa::path(get, path = "/transactions", tag = "journal", params(JournalQuery, AuthorQuery, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<TransactionView>)))]
async fn list_transactions(call: Call) -> Reply {
    let (filter, paging) = (call.journal_filter()?, call.paging()?);
    reply::json(
        &call.read(move |db| db.transactions(&filter, paging)).await?.map(TransactionView::from),
    )
}

#[derive(Serialize, ToSchema)]
struct TrialBalance {
    #[schema(value_type = Currency)]
    currency: String,
    accounts: Vec<AccountBalance>,
    /// The sum of the accounts' balances: zero.
    total: i128,
}

#[derive(Serialize, ToSchema)]
struct AccountBalance {
    #[serde(flatten)]
    totals: AccountTotal,
    /// Credits less debits.
    balance: i128,
}

/// Sum each account, by currency
///
/// The sums cover all history, so unlike amounts they can pass 2^53.
#[utoipa::path(get, path = "/trial-balance", tag = "journal",
    responses((status = 200, description = "One row for each currency in use", body = Page<TrialBalance>)))]
async fn trial_balance(call: Call) -> Reply {
    let totals = call.read(|db| db.trial_balance()).await?.rows();
    let balance_of =
        |it: &AccountTotal| AccountBalance { totals: it.clone(), balance: it.credits - it.debits };
    let of_currency = |totals: &[AccountTotal]| {
        let accounts: Vec<_> = totals.iter().map(balance_of).collect();
        TrialBalance {
            currency: totals[0].currency.to_string(),
            total: accounts.iter().map(|it| it.balance).sum(),
            accounts,
        }
    };
    reply::json(&Page {
        data: totals.chunk_by(|a, b| a.currency == b.currency).map(of_currency).collect(),
        next_cursor: None,
    })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ExportQuery {
    /// `csv` if left out. Only `from` and `to` may narrow `hledger`.
    #[param(inline)]
    format: Option<Format>,
    /// Only this user's wallet, newest first.
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    user_id: Option<UserId>,
    /// Which of the user's wallets.
    currency: Option<Currency>,
}

/// Download the journal, oldest first
///
/// The answer is streamed. If the server fails midway, the connection ends without its last chunk.
#[utoipa::path(get, path = "/export", tag = "journal", params(ExportQuery, JournalQuery, AuthorQuery),
    responses(
        (status = 200, description = "One line for each transaction, or a journal for hledger",
            content((String = "text/csv"), (String = "application/x-ndjson"), (String = "text/plain"))),
    ))]
async fn export(call: Call) -> Reply {
    let (ExportQuery { format, user_id, currency }, filter) =
        (call.query()?, call.journal_filter()?);
    let format = format.unwrap_or(Format::Csv);
    let export = call
        .app
        .engine
        .unblock(move |store| Export::begin(store, format, filter, user_id, currency));
    download(&call, export.await??, format, "journal")
}

/// Streams an export as a file of this name.
pub(super) fn download(call: &Call, export: Export, format: Format, name: &str) -> Reply {
    let download = (call.app.engine.clone(), export, call.app.exports.take(1)?);
    let chunks =
        futures_util::stream::try_unfold(download, |(engine, mut export, place)| async move {
            let (chunk, export) =
                engine.unblock(move |store| Ok((export.next_chunk(store)?, export))).await?;
            Ok::<_, Problem>(chunk.map(|chunk| (Bytes::from(chunk), (engine, export, place))))
        });
    Ok(attachment(format, name).streaming(chunks))
}

pub(super) fn attachment(format: Format, name: &str) -> HttpResponseBuilder {
    let mut response = HttpResponse::Ok();
    response.content_type(format.media_type()).insert_header((
        header::CONTENT_DISPOSITION,
        format!("attachment; filename=\"{name}.{format}\""),
    ));
    response
}
