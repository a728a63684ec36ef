//! The isolation modes that each database really has.

use crate::lab::mode::{Mode, Storage};

const ALL_BUT_DIRTY_READS: &[&str] =
    &["non-repeatable-read", "phantom", "lost-update", "write-skew"];

const AUTOCOMMIT: Mode = Mode {
    name: "autocommit",
    about: "No BEGIN: each statement is a transaction of its own.",
    advice: "Use it when one statement does the whole job.",
    begin: None,
    storage: Storage::Wal,
    allows: ALL_BUT_DIRTY_READS,
};

pub static SQLITE: [Mode; 5] = [
    Mode {
        name: "read-uncommitted",
        about: "A shared cache with PRAGMA read_uncommitted: the only way to a dirty read in SQLite.",
        advice: "Never use it for data that must be right.",
        begin: Some("BEGIN"),
        storage: Storage::SharedCache,
        allows: &["dirty-read", "non-repeatable-read", "phantom", "lost-update", "write-skew"],
    },
    AUTOCOMMIT,
    Mode {
        name: "journal",
        about: "BEGIN with the default rollback journal: a commit waits for every reader.",
        advice: "Use it when writers seldom meet, and retry each transaction that is refused.",
        begin: Some("BEGIN"),
        storage: Storage::Journal,
        allows: &[],
    },
    Mode {
        name: "wal",
        about: "BEGIN in WAL mode: reads see a snapshot, and a write from a stale one is refused.",
        advice: "Use it for transactions that only read. One that writes has to be retried.",
        begin: Some("BEGIN"),
        storage: Storage::Wal,
        allows: &[],
    },
    Mode {
        name: "immediate",
        about: "BEGIN IMMEDIATE in WAL mode: writers wait their turn instead of failing.",
        advice: "Use it for every SQLite transaction that reads and then writes.",
        begin: Some("BEGIN IMMEDIATE"),
        storage: Storage::Wal,
        allows: &[],
    },
];

const READ_COMMITTED: Mode = Mode {
    name: "read-committed",
    about: "The default: each statement sees a new snapshot.",
    advice: "Use it with a guarded UPDATE or FOR UPDATE, never with a plain read and then a write.",
    begin: Some("BEGIN ISOLATION LEVEL READ COMMITTED"),
    storage: Storage::Wal,
    allows: ALL_BUT_DIRTY_READS,
};

/// For the last three, `allows` is Hermitage's published table (github.com/ept/hermitage), whose
/// G1a, G-single, PMP, P4 and G2-item stand for the five anomalies here.
pub static POSTGRES: [Mode; 5] = [
    AUTOCOMMIT,
    Mode {
        name: "read-uncommitted",
        about: "Accepted, and treated as READ COMMITTED.",
        begin: Some("BEGIN ISOLATION LEVEL READ UNCOMMITTED"),
        ..READ_COMMITTED
    },
    READ_COMMITTED,
    Mode {
        name: "repeatable-read",
        about: "One snapshot throughout; changing a row that has changed since is an error.",
        advice: "Use it for reports, and for writes that seldom meet and are retried.",
        begin: Some("BEGIN ISOLATION LEVEL REPEATABLE READ"),
        storage: Storage::Wal,
        allows: &["write-skew"],
    },
    Mode {
        name: "serializable",
        about: "Also tracks what was read, and aborts a transaction that fits no serial order.",
        advice: "Use it when a rule spans several rows, and retry each transaction that is aborted.",
        begin: Some("BEGIN ISOLATION LEVEL SERIALIZABLE"),
        storage: Storage::Wal,
        allows: &[],
    },
];
