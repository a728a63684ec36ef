use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    http::{
        call::Call,
        policy::Access::{Key, KeyOrUser},
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{Currency, Denomination, operations::DeclareCurrency},
    store::{
        Page,
        Scope::{Admin, Read, Till},
    },
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(list_currencies, __path_list_currencies, KeyOrUser(Read)).also(&[Till]),
        route!(declare_currency, __path_declare_currency, Key(Admin)).refuses(&["currency_exists"]),
    ]
}

#[derive(Serialize, ToSchema)]
struct CurrencyView {
    code: Currency,
    decimals: i64,
    default: bool,
}

/// List the currencies that are declared or in use
#[utoipa::path(get, path = "/currencies", tag = "wallets",
    responses((status = 200, description = "All of them", body = Page<CurrencyView>)))]
async fn list_currencies(call: Call) -> Reply {
    let page = Page { data: call.read(|db| db.currencies()).await?, next_cursor: None };
    let default = call.app.engine.default_currency();
    reply::json(&page.map(|Denomination { code, decimals }| CurrencyView {
        code,
        decimals,
        default: code == default,
    }))
}

/// Declare points, coins or another currency outside ISO 4217
#[utoipa::path(post, path = "/currencies", tag = "wallets", request_body = DeclareCurrency,
    responses(
        (status = 200, description = "It was declared already", body = Denomination),
        (status = 201, description = "Declared", body = Denomination),
    ))]
async fn declare_currency(call: Call) -> Reply {
    call.perform::<DeclareCurrency>(None).await
}
