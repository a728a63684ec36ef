//! Two racers, moved one step at a time: in the most dangerous order, or in one the caller chooses.

use serde::Serialize;

use super::explanation::Explanation;
use super::ring::{Choice, Played, Ring};
use super::scenario::{Case, Verdict};
use super::timeline::{Event, Kind};
use super::{Lab, Result};

#[derive(Debug, Clone, Serialize)]
pub struct Duel {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Who made each move, as in `ABAAB`.
    pub order: String,
    /// What there was to choose from before each move.
    pub choices: Vec<Choice>,
    pub events: Vec<Event>,
    /// What the racers ran into: `abort`, `wait`, or `free` for neither.
    pub friction: &'static str,
    pub explanation: Explanation,
}

impl Lab {
    /// The first moves follow `opening`, and the rest are the most dangerous ones.
    pub fn duel(&self, case: Case, opening: &str) -> Result<Duel> {
        let Played { verdict, order, choices, events } = Ring::open(self, case)?.play(opening)?;
        let happened = |kind| events.iter().any(|event| event.kind == kind);
        let friction = if happened(Kind::Error) {
            "abort"
        } else if happened(Kind::Wait) {
            "wait"
        } else {
            "free"
        };
        let explanation = Explanation::of(case, &events, verdict.safe);
        Ok(Duel { verdict, order, choices, events, friction, explanation })
    }
}
