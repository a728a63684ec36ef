//! Where the id counter goes after a restore, or what may have been one.

use super::{Error, Result};

/// More ids than a ledger gives out in centuries.
const SHORTEST_JUMP: i64 = 1 << 50;

/// Apps still hold the ids that were given out after the backup was made, perhaps by an earlier
/// restore of it too. Were those used again, a refund of one would pay a stranger. Nothing here
/// knows them and the clock may be wrong, so the counter jumps to a random place far ahead.
pub fn after_restore(next_id: i64) -> Result<i64> {
    // A share of what is left, so that hundreds of restores in a row still have room.
    let range = (i64::MAX - next_id) / 128;
    if range < SHORTEST_JUMP {
        return Err(Error::Unusable(
            "this ledger has been restored too often to have ids left".into(),
        ));
    }
    Ok(next_id + SHORTEST_JUMP + random_below(range)?)
}

/// For a start of PostgreSQL, which cannot be told from a restore. It is a shorter jump, so that there
/// is room for about a hundred thousand.
pub fn after_restart(next_id: i64) -> Result<i64> {
    let least = (i64::MAX - next_id) >> 17;
    Ok(next_id + least + random_below(7 * least + 1)?)
}

/// For what cannot know whether the database was put back: each writer that opens a SQLite file, and each
/// reconciliation, which counts its own ids. There is room for ten million.
pub fn short_jump(next_id: i64) -> Result<i64> {
    let least = (i64::MAX - next_id) >> 25;
    Ok(next_id + 1 + least + random_below(3 * least + 1)?)
}

fn random_below(limit: i64) -> Result<i64> {
    let random = getrandom::u64().map_err(|error| Error::Unusable(error.to_string()))?;
    Ok((random % limit.unsigned_abs()) as i64)
}
