use crate::{
    engine::report::{self, Question, Summary},
    http::{
        call::Call,
        policy::Access::KeyOrUser,
        reply::{self, Reply},
        route::{Route, route},
    },
    store::Scope::{Read, Till},
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(summary, __path_summary, KeyOrUser(Read))
            .also(&[Till])
            .refuses(&["wallet_not_found"]),
    ]
}

/// Sum the movements of each period
///
/// Amounts are signed as each account sees them, and these sums can pass 2^53. Without `user_id`, a row covers all
/// wallets together and adds `accounts`, `funding_by_source` and `liabilities`. A report has at most 2,000 rows.
#[utoipa::path(get, path = "/reports/summary", tag = "journal", params(Question),
    responses((status = 200, description = "A row for each currency and period", body = Summary)))]
async fn summary(call: Call) -> Reply {
    let mut question: Question = call.query()?;
    match &question.user_id {
        Some(user_id) => call.confine(user_id)?,
        None => question.user_id = call.caller.own_wallet().cloned(),
    }
    let currency = call.app.engine.default_currency();
    reply::json(&call.read(move |db| report::summary(db, &question, currency)).await??)
}
