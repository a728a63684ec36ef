//! What the engine says of each operation.

use std::sync::Arc;

use serde::Deserialize;

use super::{Problem, Request};
use crate::{
    ledger::{Gist, Receipt},
    store::StoredAnswer,
};

#[derive(Clone, Debug)]
pub struct Answer {
    pub status: u16,
    /// JSON, exactly as every retry will get it.
    pub body: Arc<str>,
    pub replayed: bool,
    /// `success`, `replayed` or a problem's code.
    pub outcome: &'static str,
    content: Content,
}

/// What the body says, so that nobody has to read it back.
#[derive(Clone, Debug)]
enum Content {
    Receipt(Gist),
    Problem {
        detail: String,
    },
    /// Only the body itself was stored.
    Stored,
}

impl Answer {
    /// `scratch` is a buffer that one batch uses for all of its receipts.
    pub(super) fn of_receipt(receipt: &Receipt, scratch: &mut Vec<u8>) -> Self {
        scratch.clear();
        serde_json::to_writer(&mut *scratch, receipt).expect("a receipt is plain data");
        Self {
            status: status_of(receipt),
            body: str::from_utf8(scratch).expect("JSON is UTF-8").into(),
            replayed: false,
            outcome: "success",
            content: Content::Receipt(receipt.gist()),
        }
    }

    pub(super) fn replay_of(first: &StoredAnswer) -> Self {
        Self {
            status: first.status as u16,
            body: first.response.0.clone(),
            replayed: true,
            outcome: "replayed",
            content: Content::Stored,
        }
    }

    pub fn is_success(&self) -> bool {
        self.status < 300
    }

    /// What a success made. A refusal made nothing.
    pub fn gist(&self) -> Gist {
        match &self.content {
            Content::Receipt(gist) => *gist,
            Content::Stored if self.is_success() => Gist::of_stored(&self.body),
            Content::Stored | Content::Problem { .. } => Gist::default(),
        }
    }

    /// Why it was refused, for people. It is empty for a success.
    pub fn detail(&self) -> String {
        #[derive(Default, Deserialize)]
        struct StoredProblem {
            detail: String,
        }
        match &self.content {
            Content::Problem { detail } => detail.clone(),
            Content::Stored => {
                serde_json::from_str::<StoredProblem>(&self.body).unwrap_or_default().detail
            }
            Content::Receipt(_) => String::new(),
        }
    }
}

fn status_of(receipt: &Receipt) -> u16 {
    match receipt {
        Receipt::NewWallet(_)
        | Receipt::NewProduct(_)
        | Receipt::NewCurrency(_)
        | Receipt::NewTier(_) => 201,
        Receipt::Queued(_) => 202,
        _ => 200,
    }
}

impl From<Problem> for Answer {
    fn from(problem: Problem) -> Self {
        Self {
            status: problem.status,
            body: problem.to_json().into(),
            replayed: false,
            outcome: problem.code,
            content: Content::Problem { detail: problem.detail },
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
