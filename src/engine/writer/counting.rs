//! Logs and counts what the writer has committed.

use std::time::Instant;

use crate::{
    engine::{Outcome, Request},
    ledger::Event,
    metrics::METRICS,
};

pub fn count_commit(started: Instant, operations: usize, anomalies: Vec<Event>) {
    METRICS.commit_seconds.observe(started.elapsed().as_secs_f64());
    METRICS.batch_size.observe(operations as f64);
    for anomaly in anomalies {
        tracing::warn!(anomaly = %anomaly.action, event_id = %anomaly.id, data = anomaly.data, "anomaly");
        METRICS.anomalies.get_or_create(&[("kind", anomaly.action.into())]).inc();
    }
}

pub fn count_answers(requests: &[Request], outcome: &Outcome) {
    let mut labels = Vec::with_capacity(outcome.answers.len());
    for (request, answer) in requests.iter().zip(&outcome.answers) {
        // Of an undone submission, only the refusal counts.
        if outcome.applied || !answer.is_success() {
            labels.push([("operation", request.operation.name()), ("outcome", answer.outcome)]);
        }
    }
    // A large batch is mostly one long run of the same.
    for run in labels.chunk_by(|a, b| a == b) {
        METRICS.operations.get_or_create(&run[0]).inc_by(run.len() as u64);
    }
    if outcome.applied {
        METRICS.replays.inc_by(outcome.answers.iter().filter(|it| it.replayed).count() as u64);
    }
}
