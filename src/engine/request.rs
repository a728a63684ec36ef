use tokio::sync::OwnedSemaphorePermit;

use super::fingerprint::fingerprint_of;
use crate::{
    ledger::{Author, Currency, Gist, Operation},
    locks::Guard,
    store::{Fingerprint, Key},
};

#[derive(Clone, Debug)]
pub struct Request {
    pub operation: Operation,
    pub key: Option<(Key, Fingerprint)>,
}

impl Request {
    pub fn unkeyed(operation: Operation) -> Self {
        Self { operation, key: None }
    }

    pub fn new(mut operation: Operation, key: Option<Key>, default_currency: Currency) -> Self {
        let key = key.map(|key| (key, fingerprint_of(&mut operation, default_currency)));
        Self { operation, key }
    }

    /// The key by which it names a transaction or a hold, in its own key's namespace.
    pub(super) fn linked_key(&self) -> Option<Key> {
        let name = self.operation.rule().linked_key()?.clone();
        let owner = self.key.as_ref().map(|(key, _)| key.owner.clone());
        Some(Key { owner: owner.unwrap_or_default(), name })
    }

    /// The same request by id, so that both ways to name a thing have one fingerprint.
    pub(super) fn with_link_followed(&self, made: &Gist, default_currency: Currency) -> Self {
        let mut operation = self.operation.clone();
        operation.rule_mut().follow_link(made);
        Self::new(operation, self.key.as_ref().map(|(key, _)| key.clone()), default_currency)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Each operation succeeds or is refused by itself.
    Independent,
    /// The first refusal undoes them all, and no key is used up.
    Atomic,
    /// Each operation is decided, and then all are undone.
    Rehearsal,
}

/// Operations that go into one transaction, in order.
pub struct Submission {
    pub requests: Vec<Request>,
    pub mode: Mode,
    /// The first request stands for them all: if it is refused, none of the others is run.
    pub is_named: bool,
    pub author: Author,
    /// The write owns these, because it carries on when its caller disconnects. The lock is kept
    /// to its TTL after a first success, and released otherwise.
    pub lock: Option<Guard>,
    pub memory: Option<OwnedSemaphorePermit>,
}

impl Submission {
    pub fn new(requests: Vec<Request>, author: Author) -> Self {
        Self {
            requests,
            mode: Mode::Independent,
            is_named: false,
            author,
            lock: None,
            memory: None,
        }
    }
}
