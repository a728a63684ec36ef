//! What the writer does while nothing is asked of it, one short step at a time.

use std::time::Duration;

use super::WriterLoop;

/// The next step of upkeep.
#[derive(Clone, Copy)]
pub enum Upkeep {
    /// A request has just been served, and another may follow at once.
    AfterRequest,
    LateRows,
    BeforeTidying,
    Tidying,
    Watching,
}

impl Upkeep {
    /// How long the writer waits for a task before it takes this step.
    pub fn patience(self) -> Duration {
        match self {
            Self::AfterRequest => Duration::from_millis(5),
            Self::BeforeTidying | Self::Watching => Duration::from_millis(500),
            Self::LateRows | Self::Tidying => Duration::ZERO,
        }
    }

    /// Takes this step, and returns the next. After a failure, upkeep waits for the next task.
    pub fn step(self, writer: &mut WriterLoop) -> Self {
        match self {
            Self::AfterRequest | Self::LateRows => {
                match writer.attempt(|it| it.store.write_late_rows()) {
                    Ok(true) => Self::LateRows,
                    Ok(false) => Self::BeforeTidying,
                    Err(_) => Self::Watching,
                }
            }
            Self::BeforeTidying | Self::Tidying => {
                if let Ok(true) = writer.attempt(|it| it.store.tidy()) {
                    return Self::Tidying;
                }
                // The allocator returns freed memory to the system only while it is being used.
                mimalloc::collect(true);
                Self::Watching
            }
            Self::Watching => {
                // A failure here is noted, and stops the writer.
                let _ = writer.attempt(|it| it.store.check_in_place());
                Self::Watching
            }
        }
    }
}
