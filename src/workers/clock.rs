//! Watches the system's clock, and says when it has gone behind the ledger or leapt ahead.

use std::time::Instant;

use serde_json::json;

use super::{Step, expiry};
use crate::{
    engine::{Engine, Problem},
    ledger::Author,
    metrics::METRICS,
    store::LedgerTime,
};

/// The clock may gain this much between two looks before that is a leap.
const LEAP_MS: i64 = 60_000;
/// A lead that has grown by this much means that the clock has gone back again.
const STEP_BACK_MS: i64 = 5_000;
const LAPSES_NAMED: i64 = 100;

#[derive(Default)]
pub struct ClockWatch {
    /// `None` at the start, since time that passed while sekali was stopped is no leap.
    last_look: Option<Look>,
}

#[derive(Clone, Copy)]
struct Look {
    /// By the clock that is never set.
    taken: Instant,
    time: LedgerTime,
    horizon: i64,
}

impl ClockWatch {
    pub fn run_once(&mut self, engine: &Engine) -> Step {
        let horizon = engine.store().horizon()?;
        let (time, known_lead_ms) =
            engine.store().read(|db| Ok((db.ledger_time()?, db.known_lead_ms()?)))?;
        let look = Look { taken: Instant::now(), time, horizon };
        METRICS.clock_behind_seconds.set(time.lead_ms / 1000);

        if time.is_in_doubt() && self.last_look.is_none_or(|last| !last.time.is_in_doubt()) {
            tracing::warn!(
                clock = %time.calendar_now(),
                ledger = %time.now,
                "the clock is behind the ledger. Set the clock or, if it is right, run `sekali clock accept`"
            );
        }
        if let Some(last) = self.last_look {
            let passed_ms = look.taken.duration_since(last.taken).as_millis() as i64;
            if time.now.0 - last.time.now.0 > passed_ms + LEAP_MS {
                report_leap(engine, last, look)?;
            }
        }
        self.last_look = Some(look);
        if time.is_in_doubt() || known_lead_ms > 0 {
            keep_time_running(engine)?;
        }
        Ok(false)
    }
}

fn keep_time_running(engine: &Engine) -> Result<(), Problem> {
    // Chores take turns, so only one of several processes sees the step.
    let noted = engine.chore(|db| {
        let (time, known_lead_ms) = (db.ledger_time()?, db.known_lead_ms()?);
        if !time.is_in_doubt() && known_lead_ms == 0 {
            return Ok(None);
        }
        db.note_ledger_time(time)?;
        if time.lead_ms <= known_lead_ms + STEP_BACK_MS {
            return Ok(None);
        }
        Ok(Some(time))
    });
    if let Some(time) = noted.wait()? {
        // If the ledger's time is the wrong one, these ended too early.
        let lapses =
            engine.store().read(|db| db.lapses_after(time.calendar_now(), LAPSES_NAMED))?;
        let mut details = json!(lapses);
        details["clock"] = json!(time.calendar_now());
        details["ledger"] = json!(time.now);
        details["seconds"] = json!(time.lead_ms / 1000);
        engine.report("clock_behind", Author::system("clock"), details).wait()?;
    }
    Ok(())
}

fn report_leap(engine: &Engine, before: Look, after: Look) -> Result<(), Problem> {
    // All that the leap has made overdue must have ended before it can be named.
    while expiry::run_once(engine)? {}
    let lapses = engine.store().read(|db| db.lapses_since(before.horizon, LAPSES_NAMED))?;
    let mut details = json!(lapses);
    details["from"] = json!(before.time.now);
    details["to"] = json!(after.time.now);
    engine.report("clock_leapt", Author::system("clock"), details).wait()?;
    Ok(())
}
