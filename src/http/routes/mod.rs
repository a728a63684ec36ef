//! One file per resource. Each lists its routes and who may call them.

mod batch;
mod currencies;
mod events;
mod gateways;
mod holds;
mod imports;
mod jobs;
mod keys;
mod money;
mod notifications;
mod operations;
mod orders;
mod products;
mod reconciliations;
mod reports;
mod search;
mod statements;
mod status;
mod tiers;
mod tokens;
mod transactions;
mod wallets;
mod webhooks;

use super::route::Route;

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
        statements::routes,
        search::routes,
        reports::routes,
        imports::routes,
        operations::routes,
        jobs::routes,
        events::routes,
        gateways::routes,
        notifications::routes,
        reconciliations::routes,
        webhooks::routes,
        currencies::routes,
        tiers::routes,
        keys::routes,
        tokens::routes,
        status::routes,
    ];
    resources.into_iter().flat_map(|routes| routes()).collect()
}
