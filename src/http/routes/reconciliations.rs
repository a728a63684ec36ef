use serde::Deserialize;
use serde_json::json;
use utoipa::{IntoParams, ToSchema};

use crate::{
    engine::{
        Problem,
        reconcile::{Comparison, Options, ReconcileError},
        sheet::SheetError,
    },
    http::{
        call::{Call, PageQuery},
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{DifferenceId, Label, ReconciliationId, TimeRange},
    limits::RECONCILIATION_BODY_BYTES,
    store::{
        Difference, DifferenceStatus, Issuer, Page, Reconciliation, RunView,
        Scope::{Admin, Read},
    },
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(reconcile, __path_reconcile, Key(Admin))
            .refuses(&["unreadable_file", "too_many_differences"]),
        route!(list_runs, __path_list_runs, Key(Read)),
        route!(get_run, __path_get_run, Key(Read)).refuses(&["reconciliation_not_found"]),
        route!(list_differences, __path_list_differences, Key(Read)),
        route!(settle_difference, __path_settle_difference, Key(Admin))
            .refuses(&["difference_not_found"]),
    ]
}

/// Compare a gateway's or a bank's report with the ledger
#[utoipa::path(post, path = "/reconciliations", tag = "gateways", params(Options),
    request_body(content = String, content_type = "text/csv",
        example = "Order ID,Transaction status,Amount\nti_5f0c2a9e41d7b3886e1fa0c4d92b7e63,pending,50000\n"),
    responses((status = 200, description = "The run, with its open differences. No money has moved", body = Reconciliation)))]
async fn reconcile(mut call: Call) -> Reply {
    let (options, author): (Options, _) = (call.query()?, call.author()?);
    options.check()?;
    let turn = call.app.reconciliations.take(1)?;
    let file = call.file(RECONCILIATION_BODY_BYTES).await?;
    let engine = call.app.engine.clone();
    let done = tokio::task::spawn_blocking(move || {
        // The work keeps its turn, because it carries on when its caller disconnects.
        let _turn = turn;
        Comparison::open(&engine, file, &options)?.run(&author, &mut |_| {})
    });
    reply::json(&done.await.map_err(|_| Problem::internal())?.map_err(problem_of)?)
}

fn problem_of(error: ReconcileError) -> Problem {
    let detail = error.to_string();
    match error {
        ReconcileError::Engine(problem) => problem,
        ReconcileError::Store(error) => error.into(),
        ReconcileError::TooManyDifferences => Problem::new(422, "too_many_differences", detail),
        ReconcileError::Sheet(SheetError::Header(_)) | ReconcileError::NoIds(_) => {
            Problem::new(422, "unreadable_file", detail)
        }
        ReconcileError::BadRows(rows) => {
            let rows: Vec<_> =
                rows.iter().map(|it| json!({"line": it.line, "reason": it.reason})).collect();
            Problem::new(422, "unreadable_file", detail).with("lines", rows)
        }
        ReconcileError::Sheet(error) => {
            tracing::error!(?error, "a report could not be kept in a temporary file");
            Problem::internal()
        }
    }
}

/// List the files that were compared
#[utoipa::path(get, path = "/reconciliations", tag = "gateways", params(TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<RunView>)))]
async fn list_runs(call: Call) -> Reply {
    let (range, paging) = (call.query()?, call.paging()?);
    reply::json(&call.read(move |db| db.reconciliations(range, paging)).await?)
}

/// Read a run, and what has become of its differences
#[utoipa::path(get, path = "/reconciliations/{id}", tag = "gateways", params(("id" = ReconciliationId, Path)),
    responses((status = 200, description = "The run, with its open and its settled differences", body = Reconciliation)))]
async fn get_run(call: Call) -> Reply {
    let id = call.path()?;
    let unknown = || Problem::new(404, "reconciliation_not_found", format!("There is no {id}."));
    reply::json(&call.read(move |db| db.reconciliation(id)).await?.ok_or_else(unknown)?)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct DifferenceQuery {
    status: Option<DifferenceStatus>,
    gateway: Option<Issuer>,
}

/// List the differences of all runs, each once
#[utoipa::path(get, path = "/differences", tag = "gateways", params(DifferenceQuery, TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<Difference>)))]
async fn list_differences(call: Call) -> Reply {
    let (DifferenceQuery { status, gateway }, paging) = (call.query()?, call.paging()?);
    let range = call.query()?;
    reply::json(&call.read(move |db| db.differences(status, gateway, range, paging)).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"note": "The bank's interest"})))]
struct Explanation {
    /// Why the difference stands, or how it was put right.
    note: Label,
}

/// Settle a difference with a note
#[utoipa::path(post, path = "/differences/{id}/settle", tag = "gateways", params(("id" = DifferenceId, Path)),
    request_body = Explanation,
    responses((status = 200, description = "Settled, now or earlier. No money has moved", body = Difference)))]
async fn settle_difference(mut call: Call) -> Reply {
    let (id, author): (DifferenceId, _) = (call.path()?, call.author()?);
    let Explanation { note } = call.body().await?;
    let settled =
        call.app.engine.chore(move |db| db.explain_difference(id, &note, &author)).await?;
    let unknown = || Problem::new(404, "difference_not_found", format!("There is no {id}."));
    reply::json(&settled.ok_or_else(unknown)?)
}
