//! `sekali import` over HTTP. Only a file whose plan has been asked for is paid.

use std::{
    fs::File,
    io::{self, Seek},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::{IntoParams, ToSchema};

use crate::{
    engine::{
        Problem,
        import::{Doubt, Flaw, Import, ImportError, NewWallets, Options, Plan, Summary},
        sheet::{Locale, SheetError, amount::Unit},
    },
    http::{
        call::Call,
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    limits::IMPORT_BODY_BYTES,
    store::Scope::Admin,
};

const BAD_ROWS_SHOWN: usize = 1_000;

pub fn routes() -> Vec<Route> {
    vec![
        route!(plan_import, __path_plan_import, Key(Admin)).refuses(&["unreadable_file"]),
        route!(apply_import, __path_apply_import, Key(Admin)).refuses(&[
            "unreadable_file",
            "plan_mismatch",
            "import_not_ready",
            "import_interrupted",
        ]),
    ]
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ImportQuery {
    /// The rows are balances from another system, and not top-ups.
    opening_balances: Option<bool>,
    /// Opens a wallet for each user who has none.
    open_wallets: Option<bool>,
    /// What amounts count in a currency with decimals.
    #[param(inline)]
    unit: Option<Unit>,
    /// How amounts are written.
    locale: Option<Locale>,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
struct IgnoredColumns {
    /// A column that has no bearing on what is paid. Repeat it for each.
    #[allow(dead_code, reason = "it only describes the query")]
    ignore_column: Option<Vec<String>>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PlanQuery {
    /// From the plan of this same file, with these same options.
    plan_id: String,
}

#[derive(Serialize, ToSchema)]
struct ImportPlan {
    /// Give it to `POST /imports`. `null` while there is a bad row or a doubt.
    plan_id: Option<String>,
    #[serde(flatten)]
    summary: Summary,
    new_wallets: NewWallets,
    bad_row_count: usize,
    /// The first 1,000.
    bad_rows: Vec<Flaw>,
    doubts: Vec<Doubt>,
}

#[derive(Serialize, ToSchema)]
struct ImportResult {
    #[serde(flatten)]
    summary: Summary,
    opened_wallets: u64,
}

/// Check a spreadsheet of top-ups or opening balances, and tell what it would pay
#[utoipa::path(post, path = "/imports/plan", tag = "money", params(ImportQuery, IgnoredColumns),
    request_body(content = String, content_type = "text/csv", example = "user_id,amount,reference\nuser-42,50000,BONUS-1\n"),
    responses((status = 200, description = "The plan. Nothing has changed", body = ImportPlan)))]
async fn plan_import(call: Call) -> Reply {
    let plan = call.with_import(|mut import, plan_id| {
        let plan = import.plan(&mut |_| {})?;
        let plan_id = plan.check_ready().is_ok().then_some(plan_id);
        let Plan { summary, new_wallets, mut bad_rows, doubts } = plan;
        let bad_row_count = bad_rows.len();
        bad_rows.truncate(BAD_ROWS_SHOWN);
        Ok(ImportPlan { plan_id, summary, new_wallets, bad_row_count, bad_rows, doubts })
    });
    reply::json(&plan.await?)
}

/// Pay the rows of a spreadsheet whose plan you have seen
///
/// Each row is paid once, so this is safe to send again.
#[utoipa::path(post, path = "/imports", tag = "money", params(PlanQuery, ImportQuery, IgnoredColumns),
    request_body(content = String, content_type = "text/csv", example = "user_id,amount,reference\nuser-42,50000,BONUS-1\n"),
    responses((status = 200, description = "Every row is paid, now or earlier", body = ImportResult)))]
async fn apply_import(call: Call) -> Reply {
    let (PlanQuery { plan_id: seen }, author) = (call.query()?, call.author()?);
    let result = call.with_import(move |import, plan_id| {
        if plan_id != seen {
            let detail =
                "This plan_id is of another file or other options. Ask for the plan again.";
            return Err(Problem::new(409, "plan_mismatch", detail).into());
        }
        let mut import = import.by(author);
        let plan = import.plan(&mut |_| {})?;
        let summary = import.apply(&plan, &mut |_| {})?;
        Ok(ImportResult { summary, opened_wallets: plan.new_wallets.count })
    });
    reply::json(&result.await?)
}

impl Call {
    fn import_options(&self) -> Result<Options, Problem> {
        let ImportQuery { opening_balances, open_wallets, unit, locale } = self.query()?;
        let parameters: Vec<(String, String)> = self.query()?;
        let ignored = parameters.into_iter().filter(|(name, _)| name == "ignore_column");
        let mut ignored_columns: Vec<_> = ignored.map(|(_, column)| column).collect();
        ignored_columns.sort();
        Ok(Options {
            opening_balances: opening_balances.unwrap_or(false),
            open_wallets: open_wallets.unwrap_or(false),
            ignored_columns,
            unit,
            locale,
        })
    }

    /// Takes the body, and gives `work` its import and the id of its plan.
    async fn with_import<T: Send + 'static>(
        mut self,
        work: impl FnOnce(Import, String) -> Result<T, ImportError> + Send + 'static,
    ) -> Result<T, Problem> {
        let options = self.import_options()?;
        let turn = self.app.imports.take(1)?;
        let mut file = self.file(IMPORT_BODY_BYTES).await?;
        let engine = self.app.engine.clone();
        let done = tokio::task::spawn_blocking(move || {
            // The work keeps its turn, because it carries on when its caller disconnects.
            let _turn = turn;
            let plan_id = plan_id_of(&mut file, &options).map_err(SheetError::from)?;
            work(Import::open(&engine, file, options)?, plan_id)
        });
        done.await.map_err(|_| Problem::internal())?.map_err(problem_of)
    }
}

/// The ledger is no part of it. Whatever happens there can only leave less of a plan to pay, or stop it.
fn plan_id_of(file: &mut File, options: &Options) -> io::Result<String> {
    let mut bytes = serde_json::to_vec(options)?;
    io::copy(file, &mut bytes)?;
    file.rewind()?;
    Ok(hex::encode(Sha256::digest(bytes)))
}

fn problem_of(error: ImportError) -> Problem {
    let detail = format!("{error}.");
    match error {
        ImportError::Engine(problem) => problem,
        ImportError::Store(error) => error.into(),
        ImportError::NotIgnorable(_) => Problem::invalid("ignore_column", detail),
        ImportError::NotReady(_) => Problem::new(409, "import_not_ready", detail),
        ImportError::Interrupted { line, .. } => {
            Problem::new(409, "import_interrupted", detail).with("line", line)
        }
        ImportError::Sheet(SheetError::Header(_)) => Problem::new(422, "unreadable_file", detail),
        ImportError::Sheet(error) => {
            tracing::error!(?error, "an import could not be kept in a temporary file");
            Problem::internal()
        }
    }
}
