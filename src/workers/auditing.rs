//! Audits the live database, and raises an anomaly if it is not sound.

use serde_json::json;

use super::Step;
use crate::{
    engine::Engine,
    ledger::Actor,
    store::{Error, audit::audit},
};

pub fn run_once(engine: &Engine) -> Step {
    let faults = match audit(engine.store(), None) {
        Ok(report) if report.faults.is_empty() => {
            tracing::info!(
                movements = report.movements,
                head = hex::encode(report.head),
                "audit passed"
            );
            return Ok(false);
        }
        Ok(report) => report.faults,
        Err(unreadable @ Error::Rejected(_)) => vec![unreadable.to_string()],
        Err(error) => return Err(error.into()),
    };
    engine.report("audit_failed", Actor::system("audit"), json!({"faults": faults})).wait()?;
    Ok(false)
}
