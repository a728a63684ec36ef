//! Logs and counts what the writer has committed.

use std::time::Instant;

use crate::{
    engine::{Answer, Outcome, Request},
    ledger::{Event, Operation},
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
            labels.extend(labels_of(&request.operation, answer));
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

/// A queued purchase counts once: when its job ends, and as what it ended in.
fn labels_of(operation: &Operation, answer: &Answer) -> Option<[(&'static str, &'static str); 2]> {
    let (name, outcome) = match operation {
        Operation::Purchase(_) if answer.status == 202 && !answer.replayed => return None,
        Operation::RunJob(_) | Operation::FailJob(_) => ("purchase", answer.gist().job_ended_as?),
        _ => (operation.name(), answer.outcome),
    };
    Some([("operation", name), ("outcome", outcome)])
}
