//! What the page asks for: the lessons, one duel, or one crowd.

use actix_web::web::{Data, Json, Path, Query};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Problem, State, blocking};
use crate::lab::{Case, Crowd, Duel, SCENARIOS, Settings, Verdict};

pub async fn scenarios(state: Data<State>) -> Json<Value> {
    let describe = |case: Case| {
        json!({
            "level": case.name(), "mode": case.mode, "has_crowd": case.has_crowd(),
            "lesson": case.lesson(), "source": case.source(),
        })
    };
    let scenarios = SCENARIOS.map(|scenario| {
        let mut described = json!(scenario);
        described["cases"] = state.lab.cases(scenario).into_iter().map(describe).collect();
        described
    });
    let (database, locks) = (state.lab.database(), state.lab.lock_table());
    Json(
        json!({ "database": database, "locks": locks, "defaults": state.defaults, "scenarios": scenarios }),
    )
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DuelQuery {
    mode: Option<String>,
    #[serde(default)]
    order: String,
}

pub async fn duel(
    state: Data<State>,
    path: Path<(String, String)>,
    query: Query<DuelQuery>,
) -> Result<Json<Duel>, Problem> {
    let case = state.lab.case(&path.0, &path.1, query.mode.as_deref())?;
    blocking(state.track.clone(), move || state.lab.duel(case, &query.order)).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CrowdQuery {
    mode: Option<String>,
    buyers: Option<i64>,
    stock: Option<i64>,
    think_ms: Option<i64>,
}

#[derive(Serialize)]
pub struct CrowdResult {
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(flatten)]
    crowd: Crowd,
}

pub async fn crowd(
    state: Data<State>,
    path: Path<(String, String)>,
    query: Query<CrowdQuery>,
) -> Result<Json<CrowdResult>, Problem> {
    let case = state.lab.case(&path.0, &path.1, query.mode.as_deref())?;
    let settings = Settings {
        buyers: query.buyers.unwrap_or(state.defaults.buyers),
        stock: query.stock.unwrap_or(state.defaults.stock),
        think_ms: query.think_ms.unwrap_or(state.defaults.think_ms),
    }
    .check()?;
    let (verdict, crowd) =
        blocking(state.track.clone(), move || state.lab.crowd(case, settings)).await?;
    Ok(Json(CrowdResult { verdict, crowd }))
}
