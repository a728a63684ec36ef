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
    /// Your own answer under this idempotency key, even if it was a refusal. Without one, a success
    /// of the app or of a support key.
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

    let key_of = |scope, id: &str| Key { owner: namespace_of(scope, id), name: name.clone() };
    let mut of_staff = vec![call.own_key(name.clone()), key_of(Scope::Admin, "")];
    let mut of_tills = Vec::new();
    for key in call.read(|db| db.api_keys()).await? {
        match key.scope {
            Scope::Support => of_staff.push(key_of(key.scope, &key.id)),
            Scope::Till => of_tills.push(key_of(key.scope, &key.id)),
            Scope::Read | Scope::Write | Scope::Admin => {}
        }
    }
    let staff = of_staff.len();
    let traces = call.app.engine.trace_each([of_staff, of_tills].concat()).await?;
    let (mut answers, mut made): (Vec<_>, Vec<_>) = traces.into_iter().unzip();
    // Many tills use one receipt number, so no single answer of theirs is the one meant.
    answers.truncate(staff);
    let own = answers.remove(0);
    // The caller's own key is among the others too.
    made.remove(0);
    // Another caller's refusal says nothing of whether a third has succeeded under the same key.
    let answer = own.or_else(|| answers.into_iter().flatten().find(|it| it.is_success()));
    let matches = call.read(move |db| search::search(db, &text, &made)).await?;
    reply::json(&SearchResult { matches, operation: answer.map(OperationView::of).transpose()? })
}
