use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::operations::OperationView;
use crate::{
    engine::{
        Problem,
        credentials::namespace_of,
        search::{self, Matches},
    },
    http::{
        call::Call,
        policy::Access,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{KeyName, Label},
    store::{Key, Scope},
};

pub fn routes() -> Vec<Route> {
    vec![route!(search, __path_search, Access::Key(Scope::Read))]
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SearchQuery {
    /// Spaces around it do not count.
    #[param(min_length = 1, max_length = 255, example = "user-4")]
    q: String,
}

#[derive(Serialize, ToSchema)]
struct SearchResult {
    #[serde(flatten)]
    matches: Matches,
    /// The answer under this idempotency key in your own namespace, even if it was a refusal.
    operation: Option<OperationView>,
}

/// Find wallets by a part of their id, and anything else by its id, cart, reference or idempotency key
///
/// Each list has at most 20 rows. The idempotency keys of user tokens are not searched.
#[utoipa::path(get, path = "/search", tag = "wallets", params(SearchQuery),
    responses((status = 200, description = "What was found, which may be nothing", body = SearchResult)))]
async fn search(call: Call) -> Reply {
    let SearchQuery { q } = call.query()?;
    let invalid = |rule: String| Problem::invalid("q", rule);
    let text: Label = q.trim().parse().map_err(invalid)?;
    let name: KeyName = q.trim().parse().map_err(invalid)?;

    let mut owners = BTreeSet::from([namespace_of(Scope::Admin, "")]);
    for key in call.read(|db| db.api_keys()).await? {
        owners.insert(namespace_of(key.scope, &key.id));
    }
    let keys = owners.into_iter().map(|owner| Key { owner, name: name.clone() }).collect();
    let made = call.app.engine.made_by_each(keys).await?;
    let answer = call.app.engine.find_answer(call.own_key(name)).await?;
    let matches = call.read(move |db| search::search(db, &text, &made)).await?;
    reply::json(&SearchResult { matches, operation: answer.map(OperationView::of).transpose()? })
}
