//! A crowd's figures, and what they mean.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::outcome::{Outcome, Tally};
use super::scenario::{Case, Scenario, Verdict};
use super::scratch::Thinking;

pub struct Request {
    pub id: i64,
    pub outcome: Outcome,
    pub started: Instant,
    pub answered: Instant,
    /// When the outcome was known. For a queued request, that is after its answer.
    pub decided: Instant,
}

pub struct Measured {
    pub requests: Vec<Request>,
    pub retries: u64,
    pub thinking: Thinking,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Held,
    /// The data is right, but buyers were turned away from units that stayed unsold.
    Wasteful,
    /// An unsafe level that this crowd did not break.
    Lucky,
    Broke,
}

/// How the requests fared. The [`Verdict`] says what they did to the data.
#[derive(Debug, Clone, Serialize)]
pub struct Crowd {
    pub grade: Grade,
    pub succeeded: usize,
    pub refused: usize,
    pub gave_up: usize,
    pub retries: u64,
    /// In a sale, the units that were wanted and not sold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsold: Option<i64>,
    /// Until as many requests had succeeded as should; `None` if that never happened.
    pub done_ms: Option<f64>,
    pub per_second: f64,
    /// The time to an answer, which for a queue is only "queued".
    pub p50_ms: f64,
    pub p99_ms: f64,
    /// The time until a request's outcome was known.
    pub outcome_p50_ms: f64,
    pub outcome_p99_ms: f64,
    /// What this run paid for its result, in words.
    pub cost: String,
    pub advice: String,
}

impl Crowd {
    pub(super) fn score(case: Case, verdict: &Verdict, measured: &Measured) -> Self {
        let requests = &measured.requests;
        let start = requests.iter().map(|request| request.started).min();
        let start = start.expect("a crowd has a request");
        let tallied =
            |tally| requests.iter().filter(move |request| request.outcome.tally() == tally);
        let answers = Times::of(requests.iter().map(|each| each.answered - each.started));
        let outcomes = Times::of(requests.iter().map(|each| each.decided - each.started));
        let successes = Times::of(tallied(Tally::Succeeded).map(|each| each.decided - start));
        let elapsed = requests.iter().map(|each| each.decided - start).max().unwrap_or_default();

        let wanted = verdict.limit.min(requests.len() as i64);
        let is_sale = verdict.figures.contains_key("stock_left");
        let unsold = is_sale.then_some((wanted - verdict.count).max(0));
        let grade = if !verdict.safe {
            Grade::Broke
        } else if !case.expected_safe() {
            Grade::Lucky
        } else if unsold.is_some_and(|units| units > 0) {
            Grade::Wasteful
        } else {
            Grade::Held
        };
        let mut crowd = Self {
            grade,
            succeeded: tallied(Tally::Succeeded).count(),
            refused: tallied(Tally::Refused).count(),
            gave_up: tallied(Tally::GaveUp).count(),
            retries: measured.retries,
            unsold,
            done_ms: if wanted == 0 { Some(0.0) } else { successes.nth_ms(wanted as usize) },
            per_second: (requests.len() as f64 / elapsed.as_secs_f64() * 10.0).round() / 10.0,
            p50_ms: answers.percentile_ms(50),
            p99_ms: answers.percentile_ms(99),
            outcome_p50_ms: outcomes.percentile_ms(50),
            outcome_p99_ms: outcomes.percentile_ms(99),
            cost: String::new(),
            advice: case.advice(),
        };
        crowd.cost = crowd.describe_cost(case, verdict, measured.thinking);
        crowd
    }

    fn describe_cost(&self, case: Case, verdict: &Verdict, thinking: Thinking) -> String {
        let mut sentences = Vec::new();
        match self.grade {
            Grade::Broke if self.gave_up > 0 && verdict.count < verdict.limit => {
                let stuck = counted(self.gave_up, "request");
                return format!("{stuck} waited and gave up: {}.", verdict.summary);
            }
            Grade::Broke => {
                return format!("The result is wrong, however fast it came: {}.", verdict.summary);
            }
            Grade::Lucky => {
                return "This crowd happened to miss the flaw. The duel shows it.".into();
            }
            Grade::Wasteful => sentences.push(format!(
                "It stayed right by turning buyers away: {} gave up, and {} went unsold.",
                self.gave_up,
                counted(self.unsold.unwrap_or(0) as usize, "unit")
            )),
            Grade::Held if self.gave_up > 0 => {
                sentences.push(format!("{} gave up.", counted(self.gave_up, "request")));
            }
            Grade::Held => {}
        }
        if case.level.worker.is_some() {
            sentences.push(format!(
                "The median buyer heard \"queued\" after {:.2} ms, and had an outcome after {:.0} ms.",
                self.p50_ms, self.outcome_p50_ms
            ));
        }
        if thinking.most_at_once > 1 {
            sentences.push(format!("Up to {} requests worked at once.", thinking.most_at_once));
        } else if thinking.most_at_once == 1 && thinking.times > 1 {
            sentences.push("Requests worked one at a time, so think times added up.".into());
        }
        let in_vain = thinking.times.saturating_sub(self.succeeded);
        if in_vain > 0 {
            sentences.push(format!("The work of {} was thrown away.", counted(in_vain, "attempt")));
        } else {
            sentences.push("No work was thrown away.".into());
        }
        sentences.join(" ")
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Sorted.
struct Times(Vec<Duration>);

impl Times {
    fn of(times: impl Iterator<Item = Duration>) -> Self {
        let mut times: Vec<_> = times.collect();
        times.sort();
        Self(times)
    }

    /// Counts from 1.
    fn nth_ms(&self, place: usize) -> Option<f64> {
        let time = self.0.get(place.checked_sub(1)?)?;
        Some(time.as_micros() as f64 / 1000.0)
    }

    fn percentile_ms(&self, percent: usize) -> f64 {
        self.nth_ms((self.0.len() * percent).div_ceil(100)).unwrap_or_default()
    }
}

/// One column of the crowd's table, in the terminal and on the page.
#[derive(Serialize)]
pub struct Column {
    pub heading: &'static str,
    pub meaning: &'static str,
}

impl Scenario {
    pub fn columns(&self) -> [Column; 5] {
        [
            Column {
                heading: "crowd",
                meaning: "Held: the data is right. Wasteful: it is right, but buyers gave up while \
                          units stayed unsold. Lucky: an unsafe level that this crowd did not \
                          break. Broke: the scenario's rule was broken.",
            },
            Column {
                heading: self.counts,
                meaning: "What the database holds afterwards, against the most that it should.",
            },
            Column {
                heading: self.time_to,
                meaning: "From the start until as many requests had succeeded as should.",
            },
            Column {
                heading: "refused / gave up",
                meaning: "Refused: the right answer was no. Gave up: lost to a lock's timeout, an \
                          abort or three conflicts, whatever the right answer was.",
            },
            Column {
                heading: "time to outcome",
                meaning: "Half of the requests knew their outcome within the first time, and 99 in \
                          100 within the second. \"Queued\" is not an outcome.",
            },
        ]
    }
}
