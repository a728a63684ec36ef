//! Audits the live database, keeps the verdict, and raises an anomaly if it is not sound.

use serde_json::json;

use super::Step;
use crate::{
    engine::Engine,
    ledger::Author,
    store::{LastAudit, audit::audit_to_the_end},
};

pub fn run_once(engine: &Engine) -> Step {
    let report = audit_to_the_end(engine.store(), None)?;
    let verdict = LastAudit { finished_at: engine.store().now(), faults: report.faults.clone() };
    engine.chore(move |db| db.record_audit(&verdict)).wait()?;
    if report.faults.is_empty() {
        tracing::info!(
            movements = report.movements,
            head = hex::encode(report.head),
            "audit passed"
        );
    } else {
        let details = json!({"faults": report.faults});
        engine.report("audit_failed", Author::system("audit"), details).wait()?;
    }
    Ok(false)
}
