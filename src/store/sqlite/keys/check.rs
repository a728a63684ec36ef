//! The audit of what only SQLite keeps: the index of idempotency keys, and the id counter.

use foldhash::{HashMap, HashSet};

use super::{
    hash::{KeyHash, KeyHasher},
    indexed_through,
    runs::Runs,
};
use crate::store::{
    Db, Result, Store,
    sql::{params, record},
};

const KEYS_PER_SNAPSHOT: i64 = 2_000;

struct KeptKey {
    id: i64,
    owner: String,
    key: String,
}

record!(KeptKey, "idempotency_keys", key: [id], fixed: [owner, key], changing: []);

/// Checks that every answer that is kept for ever can be found by its key, and that no key has two.
pub fn faults(store: &(dyn Store + 'static)) -> Result<Vec<String>> {
    let mut check = KeyCheck {
        hasher: store.read(KeyHasher::load)?,
        horizon: store.horizon()?,
        checked_through: 0,
        runs: Runs::default(),
        unindexed: HashSet::default(),
        faults: store.read(counter_faults)?,
    };
    check.faults.extend(store.read(run_faults)?);
    // Short snapshots, so that a live server's log can be checkpointed meanwhile.
    while check.faults.is_empty() && store.read(|db| check.next_keys(db))? {}
    Ok(check.faults)
}

fn counter_faults(db: &mut Db) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for table in ["journal", "events", "idempotency_keys", "wallets", "holds", "jobs"] {
        let sql = format!(
            "SELECT id FROM {table} WHERE id >= (SELECT next_id FROM writer_state) LIMIT 1"
        );
        if db.one::<i64>(&sql, &[])?.is_some() {
            faults
                .push(format!("the id counter is behind {table}, so ids would be given out again"));
        }
    }
    let sql = "SELECT 1 FROM writer_state WHERE max(keys_indexed_through, wallets_written_through) >= next_id";
    if db.one::<i64>(sql, &[])?.is_some() {
        faults.push("writer_state claims rows as written that do not exist yet".into());
    }
    Ok(faults)
}

/// The runs must be such that every look-up and every merge can be carried out.
fn run_faults(db: &mut Db) -> Result<Vec<String>> {
    let sql = "SELECT first_page FROM key_runs r
        WHERE pages_written - pages_dropped <> (SELECT count(*) FROM key_pages
              WHERE id >= first_page + pages_dropped AND id < first_page + pages_written)
           OR (pages_written < pages) <> EXISTS (SELECT 1 FROM key_runs WHERE merging_into = r.first_page)";
    let broken: Vec<i64> = db.all(sql, &[])?;
    let fault = |run| format!("run {run} of the index of idempotency keys is not whole");
    Ok(broken.into_iter().map(fault).collect())
}

struct KeyCheck {
    hasher: KeyHasher,
    horizon: i64,
    checked_through: i64,
    runs: Runs,
    /// A hash of each key that is in no run yet.
    unindexed: HashSet<u128>,
    faults: Vec<String>,
}

impl KeyCheck {
    /// Returns whether there were any.
    fn next_keys(&mut self, db: &mut Db) -> Result<bool> {
        let indexed = indexed_through(db)?;
        let clause = "WHERE id > ?1 AND id <= ?2 AND expires_at IS NULL ORDER BY id LIMIT ?3";
        let keys: Vec<KeptKey> =
            db.select(clause, params![self.checked_through, self.horizon, KEYS_PER_SNAPSHOT])?;
        let hashes: Vec<_> = keys.iter().map(|it| self.hasher.hash(&it.owner, &it.key)).collect();
        self.runs.reload(db)?;
        let nominated: HashMap<KeyHash, Vec<i64>> = self.runs.find(db, &hashes)?;
        for (kept, hash) in keys.iter().zip(&hashes) {
            let nominated = nominated.get(hash).map_or(&[][..], Vec::as_slice);
            self.check(db, kept, nominated, kept.id <= indexed)?;
            self.checked_through = kept.id;
        }
        Ok(!keys.is_empty())
    }

    fn check(
        &mut self,
        db: &mut Db,
        kept: &KeptKey,
        nominated: &[i64],
        is_indexed: bool,
    ) -> Result<()> {
        let KeptKey { id, owner, key } = kept;
        let mut has_twin = !is_indexed && !self.note_unindexed(kept);
        for other in nominated.iter().filter(|other| *other != id) {
            let sql = "SELECT id FROM idempotency_keys WHERE id = ?1 AND owner = ?2 AND key = ?3 AND expires_at IS NULL";
            has_twin |= db.one::<i64>(sql, params![*other, *owner, *key])?.is_some();
        }
        if has_twin {
            self.faults.push(format!("idempotency key {key:?} has succeeded more than once"));
        } else if is_indexed && !nominated.contains(id) {
            self.faults.push(format!(
                "idempotency key {key:?} is missing from the index of keys, so a retry would repeat it"
            ));
        }
        Ok(())
    }

    /// Returns whether it is the first with its key.
    fn note_unindexed(&mut self, KeptKey { owner, key, .. }: &KeptKey) -> bool {
        let hash = siphasher::sip128::SipHasher13::new().hash(format!("{owner}\0{key}").as_bytes());
        self.unindexed.insert(hash.as_u128())
    }
}
