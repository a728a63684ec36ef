use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    engine::{Lane, Problem},
    http::{
        call::Call,
        policy::Access::{Key, Open},
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{JobStatus, Timestamp, named_enum},
    metrics::{self, METRICS},
    store::{LastAudit, Scope::Read},
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(health, __path_health, Open),
        route!(readiness, __path_readiness, Open),
        route!(last_audit, __path_last_audit, Key(Read)),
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
    /// `ready`, or `degraded` while Redis is down or the clock is behind.
    status: &'static str,
    database: &'static str,
    /// `up`, `down`, or `off` without `--redis`.
    redis: &'static str,
    /// `ok`, or `behind` while the system's clock is behind the ledger's time.
    clock: &'static str,
}

/// Tell whether the server can move money
#[utoipa::path(get, path = "/readyz", tag = "status", responses((status = 200, description = "It can", body = Readiness)))]
async fn readiness(call: Call) -> Reply {
    let place = call.app.engine.enter(Lane::Readiness).await;
    let time = call.app.engine.read_in(place, |db| db.ledger_time()).await?;
    if !call.app.engine.is_writing() {
        return Err(Problem::new(
            503,
            "unavailable",
            "A write has just failed. The server's log has the cause.",
        ));
    }
    let redis = match call.app.locks.redis_is_up() {
        None => "off",
        Some(true) => "up",
        Some(false) => "down",
    };
    let clock = if time.is_in_doubt() { "behind" } else { "ok" };
    let status = if redis == "down" || time.is_in_doubt() { "degraded" } else { "ready" };
    reply::json(&Readiness { status, database: "up", redis, clock })
}

named_enum!(AuditStatus { Sound = "sound", Failed = "failed", Never = "never" });

#[derive(Serialize, ToSchema)]
struct AuditView {
    status: AuditStatus,
    finished_at: Option<Timestamp>,
    faults: Vec<String>,
}

/// Read the verdict of the last audit, whether the server or `sekali audit` ran it
#[utoipa::path(get, path = "/audit", tag = "status", responses((status = 200, description = "The verdict", body = AuditView)))]
async fn last_audit(call: Call) -> Reply {
    let view = match call.read(|db| db.last_audit()).await? {
        None => AuditView { status: AuditStatus::Never, finished_at: None, faults: Vec::new() },
        Some(LastAudit { finished_at, faults }) => AuditView {
            status: if faults.is_empty() { AuditStatus::Sound } else { AuditStatus::Failed },
            finished_at: Some(finished_at),
            faults,
        },
    };
    reply::json(&view)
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
        for (state, count) in store.read(|db| db.count_webhooks())? {
            METRICS.webhooks.get_or_create(&[("state", state)]).set(count);
        }
        Ok(())
    });
    // The rest is needed most when the database is down.
    let _ = from_store.await;
    Ok(reply::body(200, metrics::MEDIA_TYPE, METRICS.encode()))
}
