//! One file per resource. Each lists its routes and who may call them.

pub(super) mod batch;
mod console;
mod currencies;
mod docs;
mod events;
mod gateways;
mod holds;
mod jobs;
mod money;
mod orders;
mod products;
mod status;
mod tokens;
mod transactions;
mod wallets;
mod webhooks;

use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    call::{Call, PageQuery},
    reply::{self, Reply},
    router::{Access::*, Idempotency::*, Route, route},
};
use crate::{
    engine::Problem,
    ledger::{operations::*, *},
    store::{
        CreditView, Db, Entry, EventFilter, EventPattern, EventView, HoldView, JournalFilter,
        OrderView, Page,
        Scope::{self, *},
        TransactionView, WalletFilter,
    },
};

/// Paths are tried in this order, so the busiest come first.
pub fn table() -> Vec<Route> {
    let resources = [
        money::routes,
        batch::routes,
        orders::routes,
        wallets::routes,
        holds::routes,
        products::routes,
        transactions::routes,
        jobs::routes,
        events::routes,
        gateways::routes,
        webhooks::routes,
        currencies::routes,
        tokens::routes,
        status::routes,
        docs::routes,
        console::routes,
    ];
    resources.into_iter().flat_map(|routes| routes()).collect()
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct JournalQuery {
    #[serde(rename = "type")]
    kind: Option<Kind>,
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    reference: Option<Label>,
    /// At or after this time.
    from: Option<Timestamp>,
    /// Before this time.
    to: Option<Timestamp>,
}

impl Call {
    fn journal_filter(&self) -> Result<JournalFilter, Problem> {
        let JournalQuery { kind, reference, from, to } = self.query()?;
        Ok(JournalFilter { kind, reference, from, to })
    }
}
