use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use super::*;
use crate::metrics::{self, METRICS};

pub fn routes() -> Vec<Route> {
    vec![
        route!(health, __path_health, Open),
        route!(readiness, __path_readiness, Open),
        route!(scrape, __path_scrape, Key(Read)),
    ]
}

/// Tell that the process is alive
#[utoipa::path(get, path = "/healthz", tag = "status", responses((status = 200, description = "Alive", body = Object)))]
async fn health(_: Call) -> Reply {
    reply::json(&json!({"status": "ok"}))
}

#[derive(Serialize, ToSchema)]
struct Readiness {
    /// `ready`, or `degraded` while Redis is down and locks are local.
    status: &'static str,
    database: &'static str,
    /// `up`, `down`, or `off` without `--redis`.
    redis: &'static str,
}

/// Tell whether the server can move money
#[utoipa::path(get, path = "/readyz", tag = "status", responses((status = 200, description = "It can", body = Readiness)))]
async fn readiness(call: Call) -> Reply {
    call.read(|db| db.last_seal()).await?;
    if !call.app.engine.is_writing() {
        return Err(Problem::new(
            503,
            "unavailable",
            "A write has just failed. The server's log has the cause.",
        ));
    }
    let (status, redis) = match call.app.locks.redis_is_up() {
        None => ("ready", "off"),
        Some(true) => ("ready", "up"),
        Some(false) => ("degraded", "down"),
    };
    reply::json(&Readiness { status, database: "up", redis })
}

/// Read this process's metrics, for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "status",
    responses((status = 200, description = "Prometheus's text format", body = String, content_type = "text/plain")))]
async fn scrape(call: Call) -> Reply {
    METRICS.redis_up.set(call.app.locks.redis_is_up().map_or(-1, i64::from));
    let from_store = call.app.engine.unblock(|store| {
        METRICS.wal_bytes.set(store.wal_bytes().unwrap_or(0) as i64);
        for status in [JobStatus::Queued, JobStatus::Parked] {
            let count = store.read(|db| db.count_jobs(status))?;
            METRICS.jobs.get_or_create(&[("status", status.as_str())]).set(count);
        }
        METRICS.unapplied_notifications.set(store.read(|db| db.count_unapplied())?);
        Ok(())
    });
    // The rest is needed most when the database is down.
    let _ = from_store.await;
    Ok(reply::body(200, metrics::MEDIA_TYPE, METRICS.encode()))
}
