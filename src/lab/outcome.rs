//! How a request ended.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Done,
    Replayed,
    Queued,
    SoldOut,
    NoFunds,
    Duplicate,
    Conflict,
    Busy,
    Aborted,
}

/// How an outcome is counted.
#[derive(Clone, Copy, PartialEq)]
pub enum Tally {
    Succeeded,
    /// The right answer was no.
    Refused,
    /// Turned away by contention, whatever the right answer was.
    GaveUp,
    Pending,
}

impl Outcome {
    /// The HTTP status and code that a server would answer with.
    pub fn answer(self) -> (u16, &'static str) {
        match self {
            Self::Done => (200, "success"),
            Self::Replayed => (200, "replayed"),
            Self::Queued => (202, "queued"),
            Self::NoFunds => (402, "insufficient_funds"),
            Self::SoldOut => (409, "out_of_stock"),
            Self::Duplicate => (409, "duplicate_submission"),
            Self::Conflict => (409, "version_conflict"),
            Self::Busy => (429, "busy"),
            Self::Aborted => (503, "aborted"),
        }
    }

    pub(super) fn tally(self) -> Tally {
        match self {
            Self::Done => Tally::Succeeded,
            Self::Queued => Tally::Pending,
            Self::Replayed | Self::NoFunds | Self::SoldOut | Self::Duplicate => Tally::Refused,
            Self::Conflict | Self::Busy | Self::Aborted => Tally::GaveUp,
        }
    }
}
