//! Every stated limit, in one place. `docs/api.md` lists those that callers can meet.

use std::time::Duration;

/// The largest whole number that JavaScript reads exactly; the ceiling of amounts, balances and stock.
pub const MAX_AMOUNT: i64 = (1 << 53) - 1;
pub const ID_CHARS: usize = 128;
pub const LABEL_CHARS: usize = 255;
pub const IDEMPOTENCY_KEY_CHARS: usize = 255;
pub const METADATA_BYTES: usize = 4096;
pub const METADATA_DEPTH: usize = 8;
pub const ORDER_LINES: usize = 100;
/// Every batch has them all.
pub const TIERS: usize = 200;
pub const PAYEES: usize = 100;
/// Every spend loads all of a wallet's promotional credits.
pub const CREDITS_PER_WALLET: usize = 1_000;
/// An operation on a wallet first ends all of its overdue holds.
pub const HOLDS_PER_WALLET: usize = 1_000;
pub const HOLD_SECONDS: i64 = 366 * 86_400;
pub const TOKEN_SECONDS: i64 = 30 * 86_400;
/// How long a rotated key's old secret may go on working.
pub const OVERLAP_SECONDS: i64 = 30 * 86_400;
pub const QUEUED_JOBS: i64 = 10_000;
pub const JOB_TRIES: i64 = 3;

pub const BODY_BYTES: usize = 64 * 1024;
pub const BATCH_BODY_BYTES: usize = 8 * 1024 * 1024;
pub const BATCH_OPERATIONS: usize = 10_000;
/// Shared by all batches in flight, so that many large ones cannot exhaust memory together.
pub const BATCH_MEMORY_BYTES: usize = 32 * 1024 * 1024;
/// Shared by all other bodies that are still arriving, once each has outgrown [`SMALL_BODY_BYTES`].
pub const UPLOAD_MEMORY_BYTES: usize = 16 * 1024 * 1024;
pub const SMALL_BODY_BYTES: usize = 8 * 1024;
pub const BODY_TIMEOUT: Duration = Duration::from_secs(10);
pub const PAGE_ROWS: i64 = 1_000;

/// Submissions waiting for the writer. One more is answered 503.
pub const WRITER_QUEUE: usize = 4_096;
/// The writer stops adding submissions to a transaction at this many operations.
pub const COMMIT_OPERATIONS: usize = 4_096;
pub const CACHED_CREDENTIALS: usize = 50_000;
/// How long a server may go on trusting a key that has been revoked.
pub const CREDENTIAL_RECHECK: Duration = Duration::from_millis(500);
pub const REFUSAL_MEMORY: Duration = Duration::from_secs(86_400);
/// Longer than any token lasts.
pub const TOKEN_CANCELLATION_MEMORY: Duration = Duration::from_secs(31 * 86_400);

/// A report that is uploaded. It waits in a temporary file.
pub const RECONCILIATION_BODY_BYTES: usize = 256 * 1024 * 1024;
/// An import that is uploaded. Its plan holds a note of every row.
pub const IMPORT_BODY_BYTES: usize = 16 * 1024 * 1024;
pub const FILE_TIMEOUT: Duration = Duration::from_secs(600);
/// A run that finds more is of the wrong file or the wrong days.
pub const RECONCILIATION_DIFFERENCES: usize = 10_000;

pub const GATEWAY_BODY_BYTES: usize = 256 * 1024;
/// Calls to Midtrans's status API at once.
pub const MIDTRANS_CALLS: usize = 32;
/// How many differing notifications of one order can await Midtrans's confirmation.
pub const HINTS_PER_ORDER: usize = 8;
/// A pending intent is asked about at Midtrans until it is this old.
pub const POLL_FOR: Duration = Duration::from_secs(2 * 86_400);
/// An older one is asked about once, after a start or an outage, until it is this old.
pub const POLL_CATCH_UP: Duration = Duration::from_secs(7 * 86_400);
pub const POLL_LONGEST_GAP: Duration = Duration::from_secs(2 * 3_600);
/// A step comes once a second.
pub const POLL_CALLS_PER_STEP: usize = 5;
/// With this many in the poller's plan, later intents wait for room.
pub const POLLED_ORDERS: usize = 50_000;
/// Stored ids are built on this number, so it cannot change without a new format.
pub const WEBHOOKS: i64 = 32;
pub const URL_BYTES: usize = 2_048;
pub const WEBHOOK_PATTERNS: usize = 50;
/// Requests to one endpoint at once.
pub const WEBHOOK_CONNECTIONS: usize = 8;
pub const WEBHOOK_TIMEOUT: Duration = Duration::from_secs(15);
/// With this many retries waiting, a failing endpoint's further events wait in the feed.
pub const PENDING_DELIVERIES: i64 = 10_000;
/// The log keeps this many delivered rows of each endpoint, and as many failed ones.
pub const DELIVERY_LOG_ROWS: i64 = 100_000;
pub const DELIVERY_LOG_AGE: Duration = Duration::from_secs(30 * 86_400);
