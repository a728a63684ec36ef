//! Idempotency keys, and the answers that are stored under them.

use compact_str::CompactString;

use super::{AnswerBody, Db, Result, sql::record};
use crate::ledger::{Gist, KeyName, Timestamp};

/// An idempotency key in its owner's namespace.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub owner: CompactString,
    pub name: KeyName,
}

/// The first half of the SHA-256 of an operation's canonical JSON.
pub type Fingerprint = [u8; 16];

/// The fingerprint of a key that was cancelled, and so stands for no operation.
pub const CANCELLED: Fingerprint = [0; 16];

#[derive(Clone, Debug)]
pub struct StoredAnswer {
    pub id: i64,
    pub owner: CompactString,
    pub key: KeyName,
    pub fingerprint: Fingerprint,
    pub status: i64,
    pub response: AnswerBody,
    pub expires_at: Option<Timestamp>,
}

record!(StoredAnswer, "idempotency_keys", key: [id], fixed: [
    owner, key, fingerprint, status, response, expires_at
], changing: []);

impl StoredAnswer {
    pub fn is_live(&self, now: Timestamp) -> bool {
        self.expires_at.is_none_or(|expiry| expiry > now)
    }

    pub fn is_success(&self) -> bool {
        self.status < 300
    }

    /// What a success made. A refusal made nothing.
    pub fn gist(&self) -> Gist {
        if !self.is_success() {
            return Gist::default();
        }
        Gist::of_stored(&self.response)
    }
}

/// What one transaction does to the stored answers.
#[derive(Debug, Default)]
pub struct AnswerChanges {
    pub added: Vec<StoredAnswer>,
    /// Refusals whose keys now have another answer.
    pub withdrawn: Vec<StoredAnswer>,
}

impl Db<'_> {
    pub(super) fn only_live(
        &mut self,
        found: Vec<Option<StoredAnswer>>,
    ) -> Result<Vec<Option<StoredAnswer>>> {
        let now = self.ledger_time()?.now;
        Ok(found.into_iter().map(|answer| answer.filter(|it| it.is_live(now))).collect())
    }
}
