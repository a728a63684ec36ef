//! Decides a batch of submissions in memory, answering each idempotency key once.

use foldhash::{HashMap, HashMapExt};

use super::{Answer, Mode, Outcome, Problem, Request, Submission};
use crate::{
    ledger::{Actor, Book, expire_due},
    limits::REFUSAL_MEMORY,
    store::{Key, StoredAnswer},
};

/// Every key that the batch has an answer for, from the store or from an earlier operation.
struct Answers<'a> {
    positions: HashMap<&'a Key, usize>,
    /// The stored answers, then the new ones.
    all: Vec<StoredAnswer>,
    scratch: Vec<u8>,
}

/// Returns each submission's outcome, and the answers to store. `found` lines up with `keys`.
pub fn decide<'a>(
    book: &mut Book,
    submissions: impl Iterator<Item = &'a Submission>,
    keys: &[&'a Key],
    found: Vec<Option<StoredAnswer>>,
) -> (Vec<Outcome>, Vec<StoredAnswer>) {
    let (positions, all) = (HashMap::with_capacity(keys.len()), Vec::with_capacity(keys.len()));
    let mut answers = Answers { positions, all, scratch: Vec::new() };
    for (key, answer) in keys.iter().zip(found) {
        answer.into_iter().for_each(|answer| answers.remember(key, answer));
    }
    let stored = answers.all.len();

    expire_due(book);
    let outcomes = submissions.map(|submission| answers.run(book, submission)).collect();
    answers.all.drain(..stored);
    answers.all.iter_mut().for_each(|answer| answer.id = book.take_id());
    (outcomes, answers.all)
}

impl<'a> Answers<'a> {
    fn remember(&mut self, key: &'a Key, answer: StoredAnswer) {
        self.positions.insert(key, self.all.len());
        self.all.push(answer);
    }

    fn run(
        &mut self,
        book: &mut Book,
        Submission { requests, mode, actor, .. }: &'a Submission,
    ) -> Outcome {
        let known = self.all.len();
        let mut answers = Vec::with_capacity(requests.len());
        let mut answer_all = |book: &mut Book| {
            let unbroken = requests.iter().all(|request| {
                let answer = self.answer(book, request, actor);
                let carry_on = answer.is_success() || *mode != Mode::Atomic;
                answers.push(answer);
                carry_on
            });
            unbroken && *mode != Mode::Rehearsal
        };
        let applied = if *mode == Mode::Independent {
            answer_all(book)
        } else {
            book.all_or_nothing(answer_all)
        };
        for undone in self.all.drain(if applied { self.all.len().. } else { known.. }) {
            self.positions.remove(&Key { owner: undone.owner, name: undone.key });
        }
        Outcome { answers, applied, requests: Vec::new() }
    }

    fn answer(&mut self, book: &mut Book, request: &'a Request, actor: &Actor) -> Answer {
        let Some((key, fingerprint)) = &request.key else {
            return self.perform(book, request, actor);
        };
        if let Some(first) = self.positions.get(key).map(|position| &self.all[*position]) {
            if first.fingerprint != *fingerprint {
                return Problem::key_reused().into();
            }
            return Answer {
                status: first.status as u16,
                body: first.response.clone(),
                replayed: true,
                outcome: "replayed",
            };
        }

        let answer = self.perform(book, request, actor);
        // A malformed or postponed request does not use up its key.
        if !matches!(answer.status, 400 | 500..) {
            let stored = StoredAnswer {
                id: 0,
                owner: key.owner.clone(),
                key: key.name.clone(),
                fingerprint: *fingerprint,
                status: answer.status.into(),
                response: answer.body.clone(),
                expires_at: (!answer.is_success()).then(|| book.now + REFUSAL_MEMORY),
            };
            self.remember(key, stored);
        }
        answer
    }

    fn perform(&mut self, book: &mut Book, request: &Request, actor: &Actor) -> Answer {
        match request.operation.rule().decide(book, actor) {
            Ok(receipt) => {
                self.scratch.clear();
                serde_json::to_writer(&mut self.scratch, &receipt)
                    .expect("a receipt is plain data");
                let body = str::from_utf8(&self.scratch).expect("JSON is UTF-8").into();
                Answer { status: receipt.status(), body, replayed: false, outcome: "success" }
            }
            Err(refusal) => Problem::from(refusal).into(),
        }
    }
}
