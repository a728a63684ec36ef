//! Checks the stored answers against the sums that `answer_sums.sql` keeps of them.

use crate::store::{Db, Result};

pub const TABLE: &str = "answer_sums";

const ARE_EQUAL: &str = "SELECT (SELECT coalesce(sum(total), 0) FROM answer_sums) =
    (SELECT coalesce(sum(sekali_answer_hash(owner, key, fingerprint, status, response)), 0)
     FROM idempotency_keys WHERE expires_at IS NULL)";

pub fn faults(db: &mut Db) -> Result<Vec<String>> {
    if db.one(ARE_EQUAL, &[])? == Some(true) {
        return Ok(Vec::new());
    }
    let fault = "a row of idempotency_keys was changed or deleted, as answer_sums shows, \
        so a retry may repeat its operation. Compare the table with a backup";
    Ok(vec![fault.into()])
}
