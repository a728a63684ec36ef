//! Sorts PostgreSQL's errors by what the caller should do next.

use std::error::Error as _;

use crate::store::Error;

pub const NEEDS_SESSIONS: &str = "sekali needs sessions of its own: connect to PostgreSQL directly, \
    or give its database pool_mode=session in PgBouncer";

/// Leaves out the server's `DETAIL`, which can quote whole rows.
pub fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(error), _) => format!("{} ({})", error.message(), error.code().code()),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

impl From<tokio_postgres::Error> for Error {
    /// Nothing is `Fatal`: if a commit's answer is lost, the key tells its retry what happened.
    fn from(error: tokio_postgres::Error) -> Self {
        let (code, why) = (error.code().map_or("", |code| code.code()), describe(&error));
        match (code, code.get(..2)) {
            // A unique violation, a serialization failure or a deadlock.
            ("23505" | "40001" | "40P01", _) => Self::Conflict(why),
            // A prepared statement is missing or is there twice, so a pooler has changed its mode.
            ("26000" | "42P05", _) => Self::Unavailable(format!("{why}. {NEEDS_SESSIONS}")),
            // A missing privilege is no fault of the operation's.
            ("42501", _) => Self::Unavailable(why),
            // Bad data, a constraint, bad SQL, a limit or a trigger.
            (_, Some("21" | "22" | "23" | "42" | "54" | "P0")) => Self::Rejected(why),
            _ => Self::Unavailable(why),
        }
    }
}
