//! The hash by which an idempotency key is found. It is part of the stored format.

use std::hash::Hasher;

use siphasher::sip::SipHasher13;

use crate::store::{Db, Error, Result};

/// 48 bits. A hash only nominates rows: the whole key is always compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyHash(pub u64);

/// How many values [`KeyHash::spot`] has.
pub const SPOTS: u64 = 1 << 32;

impl KeyHash {
    /// The top 32 bits, which place it within a run.
    pub fn spot(self) -> u64 {
        self.0 >> 16
    }

    /// Which of `parts` equal stretches of all the hashes it is in.
    pub fn part_of(self, parts: u64) -> u64 {
        self.spot() * parts / SPOTS
    }
}

#[derive(Clone, Copy)]
pub struct KeyHasher(SipHasher13);

impl KeyHasher {
    pub fn load(db: &mut Db) -> Result<Self> {
        let salt = db.one("SELECT key_salt FROM writer_state", &[])?;
        salt.map(|salt| Self(SipHasher13::new_with_key(&salt)))
            .ok_or_else(|| Error::Rejected("writer_state is empty".into()))
    }

    pub fn hash(mut self, owner: &str, key: &str) -> KeyHash {
        self.0.write(owner.as_bytes());
        self.0.write(&[0]);
        self.0.write(key.as_bytes());
        // Format 1 sorted these as signed numbers. Flipping the sign bit keeps that order.
        KeyHash((self.0.finish() >> 16) ^ (1 << 47))
    }
}
