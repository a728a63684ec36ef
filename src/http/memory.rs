//! The memory of bodies on their way in and answers on their way out.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use actix_web::body::{BodySize, BoxBody, MessageBody};
use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{
    connections::Serving,
    limits::{KEY_ANSWER_MEMORY_BYTES, OTHER_ANSWER_MEMORY_BYTES},
};
use crate::{
    engine::{Problem, credentials::Role},
    limits::UPLOAD_MEMORY_BYTES,
};

const PIECE_BYTES: usize = 16 * 1024;

/// So many bytes or places, which come back when their permit is dropped.
pub struct Budget {
    whole: usize,
    left: Arc<Semaphore>,
}

impl Budget {
    pub fn new(whole: usize) -> Self {
        Self { whole, left: Semaphore::new(whole).into() }
    }

    /// What is larger than the whole budget takes all of it.
    pub fn take(&self, amount: usize) -> Result<OwnedSemaphorePermit, Problem> {
        let amount = amount.min(self.whole) as u32;
        self.left.clone().try_acquire_many_owned(amount).map_err(|_| Problem::overloaded())
    }
}

pub struct Budgets {
    pub uploads: Budget,
    pub answers: Budget,
}

/// Each kind of caller has its own, and so cannot use up another's.
pub struct Memory {
    keys: Budgets,
    users: Budgets,
    anonymous: Budgets,
}

impl Memory {
    pub fn new() -> Self {
        let budgets = |answers| Budgets {
            uploads: Budget::new(UPLOAD_MEMORY_BYTES),
            answers: Budget::new(answers),
        };
        Self {
            keys: budgets(KEY_ANSWER_MEMORY_BYTES),
            users: budgets(OTHER_ANSWER_MEMORY_BYTES),
            anonymous: budgets(OTHER_ANSWER_MEMORY_BYTES),
        }
    }

    pub fn of(&self, role: &Role) -> &Budgets {
        match role {
            Role::Anonymous => &self.anonymous,
            Role::User(_) => &self.users,
            _ => &self.keys,
        }
    }
}

/// An answer's body, handed to actix a piece at a time so that it keeps no copy for a slow reader.
pub struct Outgoing {
    body: BoxBody,
    rest_of_chunk: Bytes,
    _memory: Vec<OwnedSemaphorePermit>,
    _serving: Serving,
}

impl Outgoing {
    pub fn new(body: BoxBody, memory: Vec<OwnedSemaphorePermit>, serving: Serving) -> Self {
        Self { body, rest_of_chunk: Bytes::new(), _memory: memory, _serving: serving }
    }
}

impl MessageBody for Outgoing {
    type Error = <BoxBody as MessageBody>::Error;

    fn size(&self) -> BodySize {
        self.body.size()
    }

    fn poll_next(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Bytes, Self::Error>>> {
        while self.rest_of_chunk.is_empty() {
            match ready!(Pin::new(&mut self.body).poll_next(context)) {
                Some(Ok(chunk)) => self.rest_of_chunk = chunk,
                end => return Poll::Ready(end),
            }
        }
        let length = self.rest_of_chunk.len().min(PIECE_BYTES);
        Poll::Ready(Some(Ok(self.rest_of_chunk.split_to(length))))
    }
}
