//! What one connection, one user and one kind of caller may take of the server.

use std::time::Duration;

const KB: usize = 1024;
const MB: usize = 1024 * KB;

/// Open at once. One more closes the connection that has been quiet for longest.
pub const CONNECTIONS: usize = 5_500;
/// A request's first line and its headers.
pub const HEAD_BYTES: usize = 32 * KB;
/// Past this, actix enlarges a connection's buffer and keeps it so.
pub const SMALL_HEAD_BYTES: usize = 7 * KB;
/// How many connections one with an enlarged buffer counts as.
pub const LARGE_HEAD_PLACES: usize = 4;

/// An answer up to this size fits its connection's own buffer, and needs no budget.
pub const SMALL_ANSWER_BYTES: usize = 8 * KB;
/// Shared by the larger answers that secret keys have yet to read.
pub const KEY_ANSWER_MEMORY_BYTES: usize = 48 * MB;
/// The same for all user tokens together, and as much again for callers with no credential.
pub const OTHER_ANSWER_MEMORY_BYTES: usize = 16 * MB;
/// One user's part of that.
pub const USER_ANSWER_MEMORY_BYTES: usize = 4 * MB;
pub const EXPORTS: usize = 16;
/// Each holds a note of every payment in its file.
pub const RECONCILIATIONS: usize = 1;
pub const IMPORTS: usize = 1;

/// A user may send this long a stretch of requests in one go.
pub const USER_BURST: Duration = Duration::from_secs(10);
pub const USER_REQUESTS_AT_ONCE: usize = 128;
/// One user's further reads wait for these.
pub const USER_READS_AT_ONCE: usize = 1;
/// Fewer than the engine runs at once, so that secret keys always have some.
pub const ALL_USERS_READS_AT_ONCE: usize = 3;
/// What a user's writes that spend nothing may add to the database in a day.
pub const USER_DAILY_BYTES: u32 = 2 * MB as u32;
/// The users whose allowances are remembered.
pub const TRACKED_USERS: usize = 50_000;
