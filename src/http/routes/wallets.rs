use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::transactions::JournalQuery;
use crate::{
    engine::Problem,
    http::{
        call::{Call, IfMatch, IfNoneMatch, PageQuery},
        policy::{
            Access::{Key, KeyOrUser},
            Idempotency::Optional,
        },
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{
        Currency, LimitView, Refusal, TimeRange, Timestamp, UserId, Wallet, WalletChange,
        WalletView,
        operations::{Controls, EditWallet, OpenWallet, SetClosed},
    },
    store::{
        CreditView, Db, HoldView, Page,
        Scope::{Read, Support, Till, Write},
        StatementLine, WalletFilter,
    },
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(get_wallet, __path_get_wallet, KeyOrUser(Read))
            .also(&[Till])
            .refuses(&["wallet_not_found"]),
        route!(open_wallet, __path_open_wallet, Key(Write)).refuses(&[
            "version_mismatch",
            "wallet_exists",
            "wallet_closed",
            "tier_not_found",
        ]),
        route!(edit_wallet, __path_edit_wallet, Key(Write))
            .also(&[Support])
            .keyed(Optional)
            .refuses(&[
                "wallet_not_found",
                "version_mismatch",
                "wallet_exists",
                "wallet_closed",
                "tier_not_found",
            ]),
        route!(wallet_history, __path_wallet_history, KeyOrUser(Read))
            .also(&[Till])
            .refuses(&["wallet_not_found"]),
        route!(wallet_holds, __path_wallet_holds, KeyOrUser(Read))
            .also(&[Till])
            .refuses(&["wallet_not_found"]),
        route!(wallet_credits, __path_wallet_credits, KeyOrUser(Read))
            .also(&[Till])
            .refuses(&["wallet_not_found"]),
        route!(wallet_changes, __path_wallet_changes, Key(Read)).refuses(&["wallet_not_found"]),
        route!(wallet_limits, __path_wallet_limits, KeyOrUser(Read))
            .also(&[Till])
            .refuses(&["wallet_not_found"]),
        route!(close_wallet, __path_close_wallet, Key(Write)).keyed(Optional).refuses(&[
            "wallet_not_found",
            "wallet_not_empty",
            "version_mismatch",
            "wallet_exists",
        ]),
        route!(reopen_wallet, __path_reopen_wallet, Key(Write)).keyed(Optional).refuses(&[
            "wallet_not_found",
            "version_mismatch",
            "wallet_exists",
        ]),
        route!(list_wallets, __path_list_wallets, Key(Read)),
    ]
}

#[derive(IntoParams)]
#[into_params(names("user_id"), parameter_in = Path)]
pub(super) struct Owner(
    #[param(example = "user-42")]
    #[allow(dead_code, reason = "it only describes the path")]
    String,
);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct InCurrency {
    /// The default currency if left out.
    currency: Option<Currency>,
}

impl Call {
    /// Runs a query on the wallet that the path and `?currency=` name.
    pub(super) async fn with_wallet<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db, Wallet) -> crate::store::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        let user_id = self.path()?;
        self.confine(&user_id)?;
        let name = (
            user_id,
            self.query::<InCurrency>()?.currency.unwrap_or(self.app.engine.default_currency()),
        );
        let found = self.read(move |db| match db.wallet(&name)? {
            Some(wallet) => query(db, wallet).map(Ok),
            None => Ok(Err(Refusal::wallet_not_found(name))),
        });
        Ok(found.await??)
    }

    /// A wallet's currency may be in the query or in the body.
    fn currency(&self, in_body: Option<Currency>) -> Result<Option<Currency>, Problem> {
        let InCurrency { currency: in_query } = self.query()?;
        if in_query.zip(in_body).is_some_and(|(in_query, in_body)| in_query != in_body) {
            return Err(Problem::invalid("currency", "differs between the query and the body"));
        }
        Ok(in_body.or(in_query))
    }

    async fn controls(&mut self) -> Result<(UserId, Controls), Problem> {
        let user_id = self.path()?;
        let controls: Controls = self.body().await?;
        Ok((user_id, Controls { currency: self.currency(controls.currency)?, ..controls }))
    }

    async fn set_closed(mut self, closed: bool) -> Reply {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Body {
            currency: Option<Currency>,
        }
        let user_id = self.path()?;
        let Body { currency } = self.body().await?;
        let (currency, precondition) = (self.currency(currency)?, self.precondition()?);
        let operation = SetClosed { user_id, currency, closed, precondition };
        self.execute(operation).await.map(reply::versioned)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct AtQuery {
    /// Gives only the balance, as it was at this time.
    at: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum WalletAnswer {
    Now(WalletView),
    Then { user_id: UserId, currency: Currency, balance: i64, at: Timestamp },
}

/// Read a wallet, or its balance at a time
#[utoipa::path(get, path = "/wallets/{user_id}", tag = "wallets", params(Owner, InCurrency, AtQuery),
    responses((status = 200, description = "The wallet", body = WalletAnswer, headers(("ETag" = String)))))]
async fn get_wallet(call: Call) -> Reply {
    let AtQuery { at } = call.query()?;
    let wallet = call.with_wallet(move |db, wallet| match at {
        None => Ok(WalletAnswer::Now(db.wallet_views(vec![wallet])?.remove(0))),
        Some(at) => {
            let balance = db.balance_at(&wallet, at)?;
            Ok(WalletAnswer::Then {
                user_id: wallet.user_id,
                currency: wallet.currency,
                balance,
                at,
            })
        }
    });
    match wallet.await? {
        WalletAnswer::Now(wallet) => Ok(reply::tagged(reply::json(&wallet)?, wallet.version)),
        then => reply::json(&then),
    }
}

/// Create a wallet if it is not there, and set any controls
#[utoipa::path(put, path = "/wallets/{user_id}", tag = "wallets", request_body = Controls,
    params(Owner, InCurrency, IfMatch, IfNoneMatch),
    responses(
        (status = 200, description = "It was there already", body = WalletView),
        (status = 201, description = "Created", body = WalletView),
    ))]
async fn open_wallet(mut call: Call) -> Reply {
    let (user_id, controls) = call.controls().await?;
    call.execute(OpenWallet { user_id, controls, precondition: call.precondition()? })
        .await
        .map(reply::versioned)
}

/// Freeze or block a wallet, or set its limits
#[utoipa::path(patch, path = "/wallets/{user_id}", tag = "wallets", request_body = Controls,
    params(Owner, InCurrency, IfMatch),
    responses((status = 200, description = "Set", body = WalletView)))]
async fn edit_wallet(mut call: Call) -> Reply {
    let (user_id, controls) = call.controls().await?;
    call.execute(EditWallet { user_id, controls, precondition: call.precondition()? })
        .await
        .map(reply::versioned)
}

/// Close an empty wallet to every movement
#[utoipa::path(post, path = "/wallets/{user_id}/close", tag = "wallets", params(Owner, InCurrency, IfMatch),
    responses((status = 200, description = "Closed", body = WalletView)))]
async fn close_wallet(call: Call) -> Reply {
    call.set_closed(true).await
}

/// Open a closed wallet again
#[utoipa::path(post, path = "/wallets/{user_id}/reopen", tag = "wallets", params(Owner, InCurrency, IfMatch),
    responses((status = 200, description = "Open", body = WalletView)))]
async fn reopen_wallet(call: Call) -> Reply {
    call.set_closed(false).await
}

/// List the period limits of a wallet and of its tier, with what is left of each
#[utoipa::path(get, path = "/wallets/{user_id}/limits", tag = "wallets", params(Owner, InCurrency),
    responses((status = 200, description = "All of them", body = Page<LimitView>)))]
async fn wallet_limits(call: Call) -> Reply {
    reply::json(&Page {
        data: call.with_wallet(|db, wallet| db.limits(wallet)).await?,
        next_cursor: None,
    })
}

/// List a wallet's entries, with a running balance
#[utoipa::path(get, path = "/wallets/{user_id}/transactions", tag = "wallets", params(Owner, InCurrency, JournalQuery, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<StatementLine>)))]
async fn wallet_history(call: Call) -> Reply {
    let (filter, paging) = (call.journal_filter()?, call.paging()?);
    let entries = call.with_wallet(move |db, wallet| {
        Ok(db.history(&wallet, &filter, paging)?.map(|it| StatementLine::new(wallet.id, it)))
    });
    let mut page = entries.await?;
    if let Some(user_id) = call.caller.user_id() {
        for line in &mut page.data {
            // The other party's key may well have that party's id in it.
            if line.counterparty_user_id.is_some() && !user_id.is_actor(line.actor.as_ref()) {
                line.idempotency_key = None;
            }
            line.counterparty_user_id = None;
            line.key_id = None;
            line.actor = None;
        }
    }
    reply::json(&page)
}

/// List a wallet's open holds
#[utoipa::path(get, path = "/wallets/{user_id}/holds", tag = "wallets", params(Owner, InCurrency, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<HoldView>)))]
async fn wallet_holds(call: Call) -> Reply {
    let paging = call.paging()?;
    reply::json(&call.with_wallet(move |db, wallet| db.open_holds(wallet.id, paging)).await?)
}

/// List a wallet's promotional credits
#[utoipa::path(get, path = "/wallets/{user_id}/credits", tag = "wallets", params(Owner, InCurrency),
    responses((status = 200, description = "All of them, in spending order", body = Page<CreditView>)))]
async fn wallet_credits(call: Call) -> Reply {
    reply::json(&Page {
        data: call.with_wallet(|db, wallet| db.credits(wallet.id)).await?,
        next_cursor: None,
    })
}

/// List the changes of a wallet's controls, and the keys that made them
#[utoipa::path(get, path = "/wallets/{user_id}/changes", tag = "wallets", params(Owner, InCurrency, TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<WalletChange>)))]
async fn wallet_changes(call: Call) -> Reply {
    let (range, paging) = (call.query()?, call.paging()?);
    let changes = call.with_wallet(move |db, wallet| db.wallet_changes(wallet.id, range, paging));
    reply::json(&changes.await?)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct WalletQuery {
    /// One user's wallets, in every currency.
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    user_id: Option<UserId>,
    /// The start of a user id. Matches are listed by user id.
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    search: Option<UserId>,
    /// Any part of a user id, in any letter case. Matches are listed by user id.
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    contains: Option<UserId>,
    currency: Option<Currency>,
}

/// List or search wallets
#[utoipa::path(get, path = "/wallets", tag = "wallets", params(WalletQuery, TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<WalletView>)))]
async fn list_wallets(call: Call) -> Reply {
    let (WalletQuery { user_id, search, contains, currency }, paging) =
        (call.query()?, call.paging()?);
    let filter =
        WalletFilter { user_id, prefix: search, part: contains, currency, range: call.query()? };
    reply::json(&call.read(move |db| db.wallets(&filter, paging)).await?)
}
