//! Routes for curl, ab and wrk.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::{Data, Json, Path, Query};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Problem, State, blocking};
use crate::lab::Verdict;

pub async fn purchase(state: Data<State>, level: Path<String>) -> Result<HttpResponse, Problem> {
    let (status, code) =
        blocking(state.shoppers.clone(), move || state.shop.purchase(&level)).await?.answer();
    let status = StatusCode::from_u16(status).expect("outcomes have valid statuses");
    if !status.is_success() {
        return Err(Problem { status, code, detail: "nothing was bought".into() });
    }
    Ok(HttpResponse::build(status)
        .content_type("application/json")
        .body(format!("{}\n", json!({ "status": code }))))
}

pub async fn verdict(state: Data<State>, level: Path<String>) -> Result<Json<Verdict>, Problem> {
    blocking(state.shoppers.clone(), move || state.shop.verdict(&level)).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResetQuery {
    stock: Option<i64>,
    think_ms: Option<i64>,
}

pub async fn reset(state: Data<State>, query: Query<ResetQuery>) -> Result<Json<Value>, Problem> {
    let stock = query.stock.unwrap_or(state.defaults.stock);
    let think_ms = query.think_ms.unwrap_or(state.defaults.think_ms);
    blocking(state.track.clone(), move || state.shop.reset(stock, think_ms)).await?;
    Ok(Json(json!({ "stock": stock, "think_ms": think_ms })))
}

pub async fn metrics(state: Data<State>) -> HttpResponse {
    HttpResponse::Ok().content_type(crate::metrics::MEDIA_TYPE).body(state.shop.metrics())
}
