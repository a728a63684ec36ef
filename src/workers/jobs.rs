//! Runs queued purchases, oldest first.

use super::Step;
use crate::{
    engine::{Engine, Problem},
    ledger::{
        JobId,
        operations::{FailJob, RunJob},
    },
};

const JOBS_PER_STEP: i64 = 1_000;

pub fn run_once(engine: &Engine) -> Step {
    let jobs = engine.store().read(|db| db.next_jobs(JOBS_PER_STEP))?;
    if !jobs.is_empty() {
        run(engine, &jobs)?;
    }
    Ok(!jobs.is_empty())
}

/// Narrows a failure down to the job at fault, which alone loses a try. An outage costs no job a try.
fn run(engine: &Engine, jobs: &[JobId]) -> Result<(), Problem> {
    match (engine.submit_own("jobs", jobs.iter().copied().map(RunJob)).wait(), jobs) {
        (Ok(_), _) => Ok(()),
        (Err(problem), _) if problem.status != 500 => Err(problem),
        (Err(_), [job]) => engine.submit_own("jobs", [FailJob(*job)]).wait().map(drop),
        (Err(_), _) => {
            let (earlier, later) = jobs.split_at(jobs.len() / 2);
            run(engine, earlier).and_then(|()| run(engine, later))
        }
    }
}
