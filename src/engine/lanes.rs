//! A read takes a place in its lane before it takes a thread and a connection. There are enough of
//! both for all lanes together, so a full lane holds up no other.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::store::READERS;

#[derive(Clone, Copy)]
pub enum Lane {
    Ordinary,
    /// Finding whose secret key this is.
    Keys,
    /// The same for a user token.
    Tokens,
    Readiness,
}

/// In the order of [`Lane`].
const PLACES: [usize; 4] = [6, 1, 2, 1];
pub const READS_AT_ONCE: usize = PLACES[0] + PLACES[1] + PLACES[2] + PLACES[3];

// The background workers use the rest.
const _: () = assert!(READS_AT_ONCE + 6 <= READERS as usize);

/// The right to one thread and one connection.
pub struct Place {
    _permit: OwnedSemaphorePermit,
}

pub(super) struct Lanes([Arc<Semaphore>; 4]);

impl Lanes {
    pub fn new() -> Self {
        Self(PLACES.map(|places| Semaphore::new(places).into()))
    }

    pub async fn enter(&self, lane: Lane) -> Place {
        let permit = self.0[lane as usize].clone().acquire_owned().await;
        Place { _permit: permit.expect("a lane is never closed") }
    }
}
