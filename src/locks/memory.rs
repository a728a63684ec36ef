//! The in-process lock table: bounded, and swept of expired locks.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use dashmap::{DashMap, Entry};
use futures_util::future::BoxFuture;
use siphasher::sip128::SipHasher13;

use super::{Denied, Lease, Table};

/// Room for 100,000 checkouts a second at the default TTL of ten seconds.
pub const MAX_LOCKS: usize = 1_000_000;
const SWEEP_EVERY: Duration = Duration::from_secs(1);
/// A table with fewer slots than this is not worth shrinking.
const SMALL_TABLE: usize = 4096;

struct Holder {
    owner: u128,
    expires_at: Instant,
}

pub(super) struct MemoryTable {
    /// Keyed by a secret 128-bit hash of the name, so a long name costs no more than a short one.
    holders: DashMap<u128, Holder, foldhash::fast::RandomState>,
    hasher: SipHasher13,
    /// `DashMap::len` locks every shard, which would deadlock under an entry.
    count: AtomicUsize,
}

impl MemoryTable {
    /// The sweeper thread ends by itself once the table is dropped.
    pub(super) fn start() -> Arc<Self> {
        let table = Arc::new(Self {
            holders: DashMap::default(),
            hasher: SipHasher13::new_with_key(uuid::Uuid::new_v4().as_bytes()),
            count: AtomicUsize::new(0),
        });
        let weak = Arc::downgrade(&table);
        std::thread::spawn(move || {
            while let Some(table) = weak.upgrade() {
                table.sweep();
                // Holding it while asleep would keep the table alive.
                drop(table);
                std::thread::sleep(SWEEP_EVERY);
            }
        });
        table
    }

    pub(super) fn take(&self, lease: &Lease) -> Result<(), Denied> {
        let entry = self.holders.entry(self.key(lease));
        let now = Instant::now();
        match &entry {
            Entry::Occupied(held) if held.get().expires_at > now => {
                return Err(Denied::Held { retry_after: held.get().expires_at - now });
            }
            Entry::Occupied(_) => {}
            Entry::Vacant(_) => {
                let one_more = |count| (count < MAX_LOCKS).then_some(count + 1);
                self.count.fetch_update(Relaxed, Relaxed, one_more).map_err(|_| Denied::Full)?;
            }
        }
        entry.insert(Holder { owner: lease.owner, expires_at: now + lease.ttl });
        Ok(())
    }

    fn key(&self, lease: &Lease) -> u128 {
        self.hasher.hash(lease.name.as_bytes()).as_u128()
    }

    fn sweep(&self) {
        let now = Instant::now();
        let mut expired = 0;
        self.holders.retain(|_, holder| {
            let live = holder.expires_at > now;
            expired += usize::from(!live);
            live
        });
        let left = self.count.fetch_sub(expired, Relaxed) - expired;
        if self.holders.capacity() > SMALL_TABLE.max(left * 8) {
            self.holders.shrink_to_fit();
        }
    }
}

impl Table for MemoryTable {
    fn acquire<'a>(&'a self, lease: &'a mut Lease) -> BoxFuture<'a, Result<(), Denied>> {
        Box::pin(std::future::ready(self.take(lease)))
    }

    fn release(&self, lease: &Lease) {
        let is_ours = |_: &u128, holder: &Holder| holder.owner == lease.owner;
        if self.holders.remove_if(&self.key(lease), is_ours).is_some() {
            self.count.fetch_sub(1, Relaxed);
        }
    }

    fn local_count(&self) -> usize {
        self.count.load(Relaxed)
    }

    fn redis_is_up(&self) -> Option<bool> {
        None
    }
}
