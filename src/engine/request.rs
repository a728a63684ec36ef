use std::sync::Arc;

use sha2::{Digest, Sha256};
use tokio::sync::OwnedSemaphorePermit;

use super::Problem;
use crate::{
    ledger::{Actor, Currency, Operation},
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
        let fingerprint = |digest: [u8; 32]| {
            *digest.first_chunk().expect("a digest is longer than a fingerprint")
        };
        let key = key.map(|key| (key, fingerprint(meaning(&mut operation, default_currency))));
        Self { operation, key }
    }
}

/// The SHA-256 of an operation's canonical JSON, in which the default currency is left unsaid.
pub fn meaning(operation: &mut Operation, default_currency: Currency) -> [u8; 32] {
    let spelled_out =
        operation.rule_mut().currency().and_then(|it| it.take_if(|code| *code == default_currency));
    let mut canonical = Vec::with_capacity(256);
    serde_json::to_writer(&mut canonical, operation).expect("an operation is plain data");
    if let Some(currency) = operation.rule_mut().currency().filter(|_| spelled_out.is_some()) {
        *currency = spelled_out;
    }
    Sha256::digest(&canonical).into()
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
    pub actor: Actor,
    /// The write owns these, because it carries on when its caller disconnects. The lock is kept
    /// to its TTL after a first success, and released otherwise.
    pub lock: Option<Guard>,
    pub memory: Option<OwnedSemaphorePermit>,
}

impl Submission {
    pub fn new(requests: Vec<Request>, actor: Actor) -> Self {
        Self { requests, mode: Mode::Independent, actor, lock: None, memory: None }
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub status: u16,
    pub body: Arc<str>,
    pub replayed: bool,
    /// `success`, `replayed` or a problem's code.
    pub outcome: &'static str,
}

impl Answer {
    pub fn is_success(&self) -> bool {
        self.status < 300
    }
}

impl From<Problem> for Answer {
    fn from(problem: Problem) -> Self {
        Self {
            status: problem.status,
            body: problem.to_json().into(),
            replayed: false,
            outcome: problem.code,
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// One for each request. Those of a failed atomic submission end at the refusal.
    pub answers: Vec<Answer>,
    /// False if the submission was undone.
    pub applied: bool,
    /// Handed back, so that the caller's thread frees them and the writer does not have to.
    pub requests: Vec<Request>,
}

impl Outcome {
    /// The answer of a submission with one request.
    pub fn single(mut self) -> Answer {
        self.answers.pop().unwrap_or_else(|| Problem::internal().into())
    }
}
