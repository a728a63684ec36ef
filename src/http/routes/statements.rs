//! A wallet's history as its people read it: a statement for a spreadsheet, and a merchant's sales.

use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    transactions::{AuthorQuery, JournalQuery, download},
    wallets::{InCurrency, Owner},
};
use crate::{
    engine::{Problem, export::Format, sheet::Locale, statement::Statement},
    http::{
        call::{Call, PageQuery},
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{Label, SaleView, TimeRange},
    store::{
        JournalFilter, Page,
        Scope::{Read, Till},
    },
};

pub fn routes() -> Vec<Route> {
    let routes = [
        route!(export_wallet_statement, __path_export_wallet_statement, Key(Read)),
        route!(list_wallet_sales, __path_list_wallet_sales, Key(Read)),
    ];
    routes.map(|route| route.also(&[Till]).refuses(&["wallet_not_found"])).into()
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct LocaleQuery {
    /// `id` writes Indonesian headings, semicolons and decimal commas. `en` if left out.
    locale: Option<Locale>,
}

impl Call {
    pub(super) fn locale(&self) -> Result<Locale, Problem> {
        Ok(self.query::<LocaleQuery>()?.locale.unwrap_or(Locale::En))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ZoneQuery {
    /// The zone of the file's times. The installation's if left out.
    #[param(example = "Asia/Jakarta")]
    timezone: Option<String>,
}

/// Download a wallet's statement for a spreadsheet
///
/// It has signed amounts in major units, the balance after each, and local times.
#[utoipa::path(get, path = "/wallets/{user_id}/statement.csv", tag = "wallets",
    params(Owner, InCurrency, JournalQuery, AuthorQuery, LocaleQuery, ZoneQuery),
    responses((status = 200, description = "Newest first", body = String, content_type = "text/csv")))]
async fn export_wallet_statement(call: Call) -> Reply {
    let (filter, locale) = (call.journal_filter()?, call.locale()?);
    let ZoneQuery { timezone } = call.query()?;
    let unknown = |_| Problem::invalid("timezone", "must be a zone such as Asia/Jakarta");
    let zone = timezone.map(|name| name.parse()).transpose().map_err(unknown)?;
    let statement =
        call.with_wallet(move |db, wallet| Statement::begin(db, wallet, filter, locale, zone));
    download(&call, statement.await?.into(), Format::Csv, "statement")
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SaleQuery {
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    reference: Option<Label>,
}

/// List the payments that a wallet has had a share of
#[utoipa::path(get, path = "/wallets/{user_id}/sales", tag = "wallets",
    params(Owner, InCurrency, SaleQuery, TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<SaleView>)))]
async fn list_wallet_sales(call: Call) -> Reply {
    let (SaleQuery { reference }, TimeRange { from, to }) = (call.query()?, call.query()?);
    let filter = JournalFilter { reference, from, to, ..JournalFilter::default() };
    let paging = call.paging()?;
    reply::json(&call.with_wallet(move |db, wallet| db.sales(&wallet, filter, paging)).await?)
}
