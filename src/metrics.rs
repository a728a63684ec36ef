//! The Prometheus metrics of this process. Every label comes from a fixed list, never from a caller.

use std::{
    sync::{LazyLock, atomic::AtomicU64},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Labelled<const LABELS: usize, M> = Family<[(&'static str, &'static str); LABELS], M>;

macro_rules! metrics {
    ($($(#[doc = $help:literal])+ $name:ident: $type:ty $(= $new:expr)?,)+) => {
        pub struct Metrics {
            $($(#[doc = $help])+ pub $name: $type,)+
            registry: Registry,
        }

        pub static METRICS: LazyLock<Metrics> = LazyLock::new(|| {
            let mut registry = Registry::with_prefix("sekali");
            $(
                let $name: $type = metrics!(@new $($new)?);
                registry.register(stringify!($name), concat!($($help),+).trim().trim_end_matches('.'), $name.clone());
            )+
            Metrics { $($name,)+ registry }
        });
    };
    (@new) => { Default::default() };
    (@new $new:expr) => { $new };
}

/// From 0.125 ms to 8 s.
fn latencies() -> Histogram {
    Histogram::new(exponential_buckets(0.000_125, 2.0, 17))
}

metrics! {
    /// Operations by type and by outcome: success, replayed or the code of a refusal.
    operations: Labelled<2, Counter>,
    /// Answers repeated for an idempotency key that was seen before.
    replays: Counter,
    /// Anomalies by kind.
    anomalies: Family<[(&'static str, String); 1], Counter>,
    /// HTTP requests by class of status.
    requests: Labelled<1, Counter>,
    /// Requests that were turned away before they reached the ledger, by code.
    rejections: Labelled<1, Counter>,
    /// Time from a request's head to its answer.
    request_seconds: Histogram = latencies(),
    /// Time from the start of a write transaction to its synced commit.
    commit_seconds: Histogram = latencies(),
    /// Operations in each write transaction.
    batch_size: Histogram = Histogram::new(exponential_buckets(1.0, 2.0, 15)),
    /// Write transactions that failed, by cause.
    commit_failures: Labelled<1, Counter>,
    /// Submissions waiting for the writer.
    queue_depth: Gauge,
    /// Checkouts that found their lock held.
    lock_contention: Counter,
    /// 1 while Redis answers, 0 while it does not, and -1 without Redis.
    redis_up: Gauge,
    /// Purchase jobs that are queued or parked.
    jobs: Labelled<1, Gauge>,
    /// Size of SQLite's write-ahead log.
    wal_bytes: Gauge,
    /// Gateway notifications that wait for an admin.
    unapplied_notifications: Gauge,
    /// Webhook endpoints that are healthy, failing, paused or disabled.
    webhooks: Labelled<1, Gauge>,
    /// Age of the oldest event that a webhook endpoint still waits for.
    webhook_lag_seconds: Gauge<f64, AtomicU64>,
    /// How far the system's clock is behind the ledger's time.
    clock_behind_seconds: Gauge,
    /// Age of the newest backup in --backup-dir, or the time since the start if there is none.
    backup_age_seconds: Gauge<f64, AtomicU64>,
    /// How often a backup is due, or 0 without --backup-dir.
    backup_interval_seconds: Gauge<f64, AtomicU64>,
}

/// The newest backup's age when it was last seen. It goes on ageing while a backup hangs.
static BACKUP_SEEN: Mutex<Option<(Duration, Instant)>> = Mutex::new(None);

impl Metrics {
    pub fn note_backup(&self, age: Duration) {
        *BACKUP_SEEN.lock() = Some((age, Instant::now()));
    }

    pub fn encode(&self) -> String {
        if let Some((age, seen)) = *BACKUP_SEEN.lock() {
            self.backup_age_seconds.set((age + seen.elapsed()).as_secs_f64());
        }
        encode(&self.registry)
    }
}

pub const MEDIA_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// Writes Prometheus's own text format. It differs from the library's OpenMetrics only in that a
/// counter is described under its full name.
pub fn encode(registry: &Registry) -> String {
    let mut text = String::new();
    prometheus_client::encoding::text::encode_registry(&mut text, registry)
        .expect("a String takes any text");
    let counters =
        text.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.strip_suffix(" counter"));
    counters.fold(text.clone(), |text, name| {
        text.replace(&format!(" {name} "), &format!(" {name}_total "))
    })
}
