//! The record of a duel.

use serde::Serialize;

use super::outcome::Outcome;
use super::session::Figures;

/// Who runs in each lane. Only a level with a queue has the third.
pub const RACERS: [&str; 3] = ["A", "B", "worker"];
/// What stands for each lane in an order.
pub const LETTERS: [char; 3] = ['A', 'B', 'W'];
pub const WORKER: usize = 2;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Event {
    /// The move that led to this, counted from 1.
    pub turn: usize,
    pub racer: &'static str,
    pub kind: Kind,
    #[serde(skip)]
    pub(super) deed: Deed,
    pub action: String,
    pub result: String,
    /// Where the step is written.
    pub file: &'static str,
    pub line: u32,
    /// What a third connection sees afterwards; `None` while it is locked out.
    pub committed: Option<Figures>,
}

/// How an event is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Step,
    Wait,
    Error,
    Answer,
}

/// What an event means for the race.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deed {
    Began,
    Read,
    Wrote,
    ChangedNoRow,
    Committed,
    RolledBack,
    Locked,
    Unlocked,
    Paused,
    /// Paused for so long that a lock ran out.
    OutlastedLock,
    BackedOff,
    Waited,
    Aborted,
    FoundLockTaken,
    GaveUpOnLock,
    Answered(Outcome),
}

impl Deed {
    pub fn kind(self) -> Kind {
        match self {
            Self::Waited => Kind::Wait,
            Self::Aborted | Self::FoundLockTaken | Self::GaveUpOnLock => Kind::Error,
            Self::Answered(_) => Kind::Answer,
            _ => Kind::Step,
        }
    }
}
