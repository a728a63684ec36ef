//! Decides a batch of submissions in memory, answering each idempotency key once.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use super::{Answer, Mode, Outcome, Problem, Request, Submission, fingerprint::is_retry};
use crate::{
    ledger::{Book, Operation, Refusal, Timestamp, expire_due, operations::CancelKey},
    limits::{REFUSAL_MEMORY, TOKEN_CANCELLATION_MEMORY},
    store::{AnswerBody, AnswerChanges, CANCELLED, Fingerprint, Key, StoredAnswer},
};

/// Returns each submission's outcome, and the changes to the stored answers. `found` lines up with `keys`.
pub fn decide<'a>(
    book: &mut Book,
    submissions: impl Iterator<Item = &'a Submission>,
    keys: &[&'a Key],
    found: Vec<Option<StoredAnswer>>,
) -> (Vec<Outcome>, AnswerChanges) {
    let mut batch = Batch {
        stored: HashMap::new(),
        added: Vec::with_capacity(keys.len()),
        positions: HashMap::with_capacity(keys.len()),
        scratch: Vec::new(),
    };
    for (key, answer) in keys.iter().zip(found) {
        if let Some(answer) = answer {
            batch.stored.insert(key, answer);
        }
    }

    expire_due(book);
    let outcomes = submissions.map(|submission| batch.run(book, submission)).collect();
    (outcomes, batch.into_changes(book))
}

struct Batch<'a> {
    /// The answers that the store has for the batch's keys. Some may have expired.
    stored: HashMap<&'a Key, StoredAnswer>,
    /// The answers that this batch has given, and where each key's is among them.
    added: Vec<StoredAnswer>,
    positions: HashMap<&'a Key, usize>,
    scratch: Vec<u8>,
}

impl<'a> Batch<'a> {
    fn into_changes(mut self, book: &mut Book) -> AnswerChanges {
        for answer in &mut self.added {
            answer.id = book.take_id();
        }
        let replaced = self.stored.into_iter().filter(|(key, _)| self.positions.contains_key(key));
        AnswerChanges { withdrawn: replaced.map(|(_, answer)| answer).collect(), added: self.added }
    }

    fn first_answer(&self, key: &Key, now: Timestamp) -> Option<&StoredAnswer> {
        match self.positions.get(key) {
            Some(position) => Some(&self.added[*position]),
            None => self.stored.get(key).filter(|answer| answer.is_live(now)),
        }
    }

    fn remember(
        &mut self,
        key: &'a Key,
        fingerprint: Fingerprint,
        answer: &Answer,
        expires_at: Option<Timestamp>,
    ) {
        let stored = StoredAnswer {
            id: 0,
            owner: key.owner.clone(),
            key: key.name.clone(),
            fingerprint,
            status: answer.status.into(),
            response: AnswerBody(answer.body.clone()),
            expires_at,
        };
        match self.positions.entry(key) {
            Entry::Occupied(position) => self.added[*position.get()] = stored,
            Entry::Vacant(position) => {
                position.insert(self.added.len());
                self.added.push(stored);
            }
        }
    }

    fn run(&mut self, book: &mut Book, submission: &'a Submission) -> Outcome {
        book.author = submission.author.clone();
        let known = self.added.len();
        let mut answers = Vec::with_capacity(submission.requests.len());
        let applied = match submission.mode {
            Mode::Independent => self.answer_all(book, submission, &mut answers),
            Mode::Atomic => {
                book.all_or_nothing(|book| self.answer_all(book, submission, &mut answers))
            }
            Mode::Rehearsal => book.all_or_nothing(|book| {
                self.answer_all(book, submission, &mut answers);
                false
            }),
        };
        if !applied {
            for undone in self.added.drain(known..) {
                self.positions.remove(&Key { owner: undone.owner, name: undone.key });
            }
        }
        Outcome { answers, applied, requests: Vec::new() }
    }

    /// Returns false if a refusal ended the submission.
    fn answer_all(
        &mut self,
        book: &mut Book,
        submission: &'a Submission,
        answers: &mut Vec<Answer>,
    ) -> bool {
        for (index, request) in submission.requests.iter().enumerate() {
            let answer = self.answer(book, request);
            let is_vital = submission.mode == Mode::Atomic || (submission.is_named && index == 0);
            let is_broken = is_vital && !answer.is_success();
            answers.push(answer);
            if is_broken {
                return false;
            }
        }
        true
    }

    fn answer(&mut self, book: &mut Book, request: &'a Request) -> Answer {
        book.author.idempotency_key = request.key.as_ref().map(|(key, _)| key.name.clone());
        let followed = self.follow_link(book, request);
        let Request { operation, key: keyed } = followed.as_ref().unwrap_or(request);
        let (Some((key, _)), Some((_, fingerprint))) = (&request.key, keyed) else {
            return self.perform(book, operation);
        };
        if let Operation::CancelKey(cancel) = operation {
            return self.cancel(book, key, cancel);
        }

        if let Some(first) = self.first_answer(key, book.now) {
            let default_currency = book.policy.default_currency;
            if first.fingerprint == CANCELLED
                || is_retry(operation, fingerprint, first, default_currency)
            {
                return Answer::replay_of(first);
            }
            return Problem::key_reused().into();
        }
        let answer = self.perform(book, operation);
        if uses_up_key(&answer) {
            let expires_at = (!answer.is_success()).then(|| book.now + REFUSAL_MEMORY);
            self.remember(key, *fingerprint, &answer, expires_at);
        }
        answer
    }

    /// Follows a link to a key that this same batch has answered. The writer has followed all others.
    fn follow_link(&self, book: &Book, request: &Request) -> Option<Request> {
        let position = self.positions.get(&request.linked_key()?)?;
        Some(
            request.with_link_followed(&self.added[*position].gist(), book.policy.default_currency),
        )
    }

    fn cancel(&mut self, book: &mut Book, key: &'a Key, cancel: &CancelKey) -> Answer {
        match self.first_answer(key, book.now) {
            Some(first) if first.is_success() => return Problem::already_performed(first).into(),
            Some(first) if first.fingerprint == CANCELLED => {
                let receipt = CancelKey::receipt(Some(key.name.clone()));
                return Answer::of_receipt(&receipt, &mut self.scratch);
            }
            // A refusal would be forgotten in time, and the key could then be used.
            Some(_) | None => {}
        }
        let expires_at = (!cancel.for_ever).then(|| book.now + TOKEN_CANCELLATION_MEMORY);
        self.remember(key, CANCELLED, &Problem::cancelled().into(), expires_at);
        self.perform(book, &cancel.clone().into())
    }

    fn perform(&mut self, book: &mut Book, operation: &Operation) -> Answer {
        match book.decide(|book| operation.rule().decide(book)) {
            Ok(receipt) => Answer::of_receipt(&receipt, &mut self.scratch),
            Err(refusal) => {
                debug_assert!(
                    is_described(operation, &refusal),
                    "`{}` is missing from the REFUSALS of {}",
                    refusal.code(),
                    operation.name()
                );
                Problem::from(refusal).into()
            }
        }
    }
}

/// A malformed, forbidden or postponed request does not. Nor does one for a transaction or a hold that is not
/// there: after a restore it has another id, and the corrected request must go through.
fn uses_up_key(answer: &Answer) -> bool {
    !matches!(answer.status, 400 | 403 | 500..)
        && !matches!(answer.outcome, "transaction_not_found" | "hold_not_found")
}

fn is_described(operation: &Operation, refusal: &Refusal) -> bool {
    matches!(refusal, Refusal::Invalid { .. } | Refusal::Forbidden(_))
        || operation.described_refusals().is_none_or(|codes| codes.contains(&refusal.code()))
}
