use super::{statements::LocaleQuery, transactions::attachment};
use crate::{
    engine::{
        Problem,
        export::Format,
        report::{self, Question, Summary, text},
    },
    http::{
        call::Call,
        policy::Access::{Key, KeyOrUser},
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
        route!(export_summary, __path_export_summary, Key(Read))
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
    reply::json(&summary_for(&call).await?)
}

/// Download the same sums for a spreadsheet, in major units
#[utoipa::path(get, path = "/reports/summary.csv", tag = "journal", params(Question, LocaleQuery),
    responses((status = 200, description = "A line for each figure", body = String, content_type = "text/csv")))]
async fn export_summary(call: Call) -> Reply {
    let (locale, summary) = (call.locale()?, summary_for(&call).await?);
    let file = call.read(move |db| Ok(text::spreadsheet(&summary, locale, &db.currencies()?)));
    Ok(attachment(Format::Csv, "summary").body(file.await?))
}

async fn summary_for(call: &Call) -> Result<Summary, Problem> {
    let mut question: Question = call.query()?;
    match &question.user_id {
        Some(user_id) => call.confine(user_id)?,
        None => question.user_id = call.caller.own_wallet().cloned(),
    }
    let currency = call.app.engine.default_currency();
    Ok(call.read(move |db| report::summary(db, &question, currency)).await??)
}
