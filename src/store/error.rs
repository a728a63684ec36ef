pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Sorted by what the caller should do next.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Another node got there first. Nothing was written; run the batch again.
    #[error("lost a race in the database: {0}")]
    Conflict(String),
    /// Busy, full or out of reach. The caller may try again later, with the same key.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// A constraint fired or a row made no sense. Other operations of the batch are not at fault.
    #[error("the database refused: {0}")]
    Rejected(String),
    /// Only recovery at the next start can tell what the disk holds, so this process must stop.
    #[error("the outcome of a write is unknown: {0}")]
    Fatal(String),
    /// The database was moved, deleted or upgraded under this process, which must stop.
    #[error("{0}")]
    Replaced(String),
    /// The batch's wallets have more overdue holds than one transaction may end. Nothing was written.
    #[error("too many holds are waiting to expire")]
    TooMuchOverdue,
    /// The database is missing, foreign or too new, or cannot be used as asked.
    #[error("{0}")]
    Unusable(String),
}

impl From<r2d2::Error> for Error {
    fn from(error: r2d2::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
