//! The isolation modes that each database really has.

use crate::lab::mode::{Mode, Storage};

const ALL_BUT_DIRTY_READS: &[&str] =
    &["non-repeatable-read", "phantom", "lost-update", "write-skew"];

const fn mode(
    name: &'static str,
    begin: &'static str,
    allows: &'static [&str],
    about: &'static str,
) -> Mode {
    Mode { name, about, begin: Some(begin), storage: Storage::Wal, allows }
}

const AUTOCOMMIT: Mode = Mode {
    begin: None,
    ..mode(
        "autocommit",
        "",
        ALL_BUT_DIRTY_READS,
        "No BEGIN: each statement is a transaction of its own.",
    )
};

pub static SQLITE: [Mode; 5] = [
    Mode {
        storage: Storage::SharedCache,
        ..mode(
            "read-uncommitted",
            "BEGIN",
            &["dirty-read", "non-repeatable-read", "phantom", "lost-update", "write-skew"],
            "A shared cache with PRAGMA read_uncommitted: the only way to a dirty read in SQLite.",
        )
    },
    AUTOCOMMIT,
    Mode {
        storage: Storage::Journal,
        ..mode(
            "journal",
            "BEGIN",
            &[],
            "BEGIN with the default rollback journal: a commit waits for every reader.",
        )
    },
    mode(
        "wal",
        "BEGIN",
        &[],
        "BEGIN in WAL mode: reads see a snapshot, and a write from a stale one is refused.",
    ),
    mode(
        "immediate",
        "BEGIN IMMEDIATE",
        &[],
        "BEGIN IMMEDIATE in WAL mode: writers wait their turn instead of failing.",
    ),
];

/// For the last three, `allows` is Hermitage's published table (github.com/ept/hermitage), whose
/// G1a, G-single, PMP, P4 and G2-item stand for the five anomalies here.
pub static POSTGRES: [Mode; 5] = [
    AUTOCOMMIT,
    mode(
        "read-uncommitted",
        "BEGIN ISOLATION LEVEL READ UNCOMMITTED",
        ALL_BUT_DIRTY_READS,
        "Accepted, and treated as READ COMMITTED.",
    ),
    mode(
        "read-committed",
        "BEGIN ISOLATION LEVEL READ COMMITTED",
        ALL_BUT_DIRTY_READS,
        "The default: each statement sees a new snapshot.",
    ),
    mode(
        "repeatable-read",
        "BEGIN ISOLATION LEVEL REPEATABLE READ",
        &["write-skew"],
        "One snapshot throughout; changing a row that has changed since is an error.",
    ),
    mode(
        "serializable",
        "BEGIN ISOLATION LEVEL SERIALIZABLE",
        &[],
        "Also tracks what was read, and aborts a transaction that fits no serial order.",
    ),
];
