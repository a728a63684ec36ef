//! What the page asks for: the lessons, one duel, all its orders, or one crowd.

use actix_web::web::{Data, Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Problem, State, blocking, long_race};
use crate::lab::{Case, Crowd, Duel, SCENARIOS, Settings, Verdict};

pub async fn scenarios(state: Data<State>) -> Json<Value> {
    let describe = |case: Case| {
        json!({
            "level": case.name(), "mode": case.mode, "has_crowd": case.has_crowd(),
            "racers": case.racers(), "lesson": case.lesson(),
            "source": case.source(), "snippets": case.snippets(),
        })
    };
    let scenarios = SCENARIOS.map(|scenario| {
        let mut described = json!(scenario);
        described["columns"] = json!(scenario.columns());
        described["cases"] = state.lab.cases(scenario).into_iter().map(describe).collect();
        described
    });
    Json(json!({
        "database": state.lab.database(), "locks": state.lab.lock_table(),
        "defaults": state.defaults, "scenarios": scenarios,
    }))
}

#[derive(Deserialize)]
pub struct CasePath {
    scenario: String,
    level: String,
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
    path: Path<CasePath>,
    query: Query<DuelQuery>,
) -> Result<Json<Duel>, Problem> {
    let case = state.lab.case(&path.scenario, &path.level, query.mode.as_deref())?;
    let duel = blocking(state.duels.clone(), move || state.lab.duel(case, &query.order)).await?;
    Ok(Json(duel))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EveryOrderQuery {
    mode: Option<String>,
}

pub async fn every_order(
    request: HttpRequest,
    state: Data<State>,
    path: Path<CasePath>,
    query: Query<EveryOrderQuery>,
) -> Result<HttpResponse, Problem> {
    let case = state.lab.case(&path.scenario, &path.level, query.mode.as_deref())?;
    long_race::answer(&request, &state, move |lab| {
        let every_order = lab.every_order(case)?;
        let mut result = json!(every_order);
        result["map"] = json!(every_order.map);
        Ok(result)
    })
    .await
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
struct CrowdResult {
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(flatten)]
    crowd: Crowd,
}

pub async fn crowd(
    request: HttpRequest,
    state: Data<State>,
    path: Path<CasePath>,
    query: Query<CrowdQuery>,
) -> Result<HttpResponse, Problem> {
    let case = state.lab.case(&path.scenario, &path.level, query.mode.as_deref())?;
    let mut settings = case.scenario.fit(Settings {
        buyers: query.buyers.unwrap_or(state.defaults.buyers),
        think_ms: query.think_ms.unwrap_or(state.defaults.think_ms),
        ..state.defaults
    });
    if let Some(stock) = query.stock {
        settings.stock = stock;
    }
    case.scenario.check(settings)?;
    long_race::answer(&request, &state, move |lab| {
        let (verdict, crowd) = lab.crowd(case, settings)?;
        Ok(json!(CrowdResult { verdict, crowd }))
    })
    .await
}
