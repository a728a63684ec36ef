//! The numbered steps from one format of the stored data to the next. Their SQL is in `migrations/`.

use super::{Error, Result};

pub struct Migration {
    /// Runs first, on both stores.
    pub shared: &'static str,
    pub sqlite: &'static str,
    pub postgres: &'static str,
}

/// The first leads from format 1 to format 2. One that has been released never changes.
const MIGRATIONS: &[Migration] = &[Migration {
    shared: include_str!("../../migrations/002-shared.sql"),
    sqlite: include_str!("../../migrations/002-sqlite.sql"),
    postgres: concat!(
        include_str!("../../migrations/002-postgres.sql"),
        include_str!("postgres/answer_sums.sql")
    ),
}];

/// The format that this build writes.
pub const FORMAT_VERSION: i64 = MIGRATIONS.len() as i64 + 1;

/// The steps that bring a database of this format up to date. One from a later sekali is refused.
pub fn after(version: i64) -> Result<&'static [Migration]> {
    if !(1..=FORMAT_VERSION).contains(&version) {
        return Err(Error::Unusable(format!(
            "the database's format is version {version}, and this sekali reads up to version {FORMAT_VERSION}. Upgrade sekali"
        )));
    }
    Ok(&MIGRATIONS[version as usize - 1..])
}

/// Stops a writer whose database a later sekali has upgraded under it.
pub fn check_still_current(version: i64) -> Result<()> {
    if version != FORMAT_VERSION {
        return Err(Error::Replaced(format!(
            "the database has been upgraded to format {version}, and this sekali writes format {FORMAT_VERSION}. Upgrade sekali"
        )));
    }
    Ok(())
}

/// A warning, so that every command shows it: the sekali before can no longer use this database.
pub fn announce(from: i64) {
    tracing::warn!(target: "sekali::notice", "upgraded the database from format {from} to format {FORMAT_VERSION}");
}
