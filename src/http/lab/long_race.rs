//! Runs a race that can take a while, and reports its progress to a caller who asks for that.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use actix_web::http::header;
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse};
use futures_util::future::LocalBoxFuture;
use serde_json::{Value, json};

use super::{Problem, State, blocking};
use crate::lab::{self, Lab, Progress};

const JSON_LINES: &str = "application/x-ndjson";
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// The server drops this when the caller hangs up, which cancels the race.
struct Running {
    result: LocalBoxFuture<'static, Result<Value, Problem>>,
    progress: Arc<Progress>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Answers with the result. With `Accept: application/x-ndjson`, it answers with lines of
/// `progress`, and then one line with the `result` or the `problem`.
pub async fn answer(
    request: &HttpRequest,
    state: &State,
    race: impl FnOnce(Lab) -> lab::Result<Value> + Send + 'static,
) -> Result<HttpResponse, Problem> {
    let progress = Arc::new(Progress::default());
    let lab = state.lab.reporting_to(progress.clone());
    let result = Box::pin(blocking(state.track.clone(), move || race(lab)));
    let mut running = Running { result, progress };
    if request.headers().get(header::ACCEPT).is_none_or(|accepted| accepted != JSON_LINES) {
        return Ok(HttpResponse::Ok().json(running.result.as_mut().await?));
    }
    let lines = futures_util::stream::unfold(Some(running), |running| async {
        let (line, rest) = next_line(running?).await;
        Some((Ok::<_, Infallible>(Bytes::from(format!("{line}\n"))), rest))
    });
    Ok(HttpResponse::Ok().content_type(JSON_LINES).streaming(lines))
}

/// Hands the race back if it is still running.
async fn next_line(mut running: Running) -> (Value, Option<Running>) {
    match tokio::time::timeout(REPORT_EVERY, &mut running.result).await {
        Ok(Ok(result)) => (json!({ "result": result }), None),
        Ok(Err(problem)) => (json!({ "problem": problem.body() }), None),
        Err(_still_running) => (json!({ "progress": *running.progress }), Some(running)),
    }
}
