//! Each kind of read has its own threads, and there are connections for all of them together. So a
//! full lane holds up no other.

use std::sync::Arc;

use tokio::{
    runtime::{Builder, Handle},
    sync::{OwnedSemaphorePermit, Semaphore},
};

use super::Problem;
use crate::{
    background_runtime::BackgroundRuntime,
    store::{self, READERS},
};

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
const THREADS: [usize; 4] = [6, 1, 2, 1];
/// Ordinary reads wait beside their threads, which would otherwise go to sleep after each one.
const PLACES: [usize; 4] = [64, 1, 2, 1];

// The background workers use the rest.
const _: () = assert!(THREADS[0] + THREADS[1] + THREADS[2] + THREADS[3] + 6 <= READERS as usize);

/// The right to run one piece of work in a lane.
pub struct Place {
    permit: OwnedSemaphorePermit,
    threads: Handle,
}

impl Place {
    pub(super) async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> store::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        let Self { permit, threads } = self;
        let done = threads.spawn_blocking(move || {
            // The work keeps its place, because it carries on when its caller disconnects.
            let _permit = permit;
            work()
        });
        Ok(done.await.map_err(|_| Problem::internal())??)
    }
}

pub(super) struct Lanes {
    places: [Arc<Semaphore>; 4],
    /// Each serves only as a pool of threads, which start when they are needed and end when idle.
    pools: Vec<BackgroundRuntime>,
}

impl Lanes {
    pub fn new() -> std::io::Result<Self> {
        let mut pools = Vec::new();
        for threads in THREADS {
            let mut builder = Builder::new_current_thread();
            pools.push(builder.max_blocking_threads(threads).thread_name("reader").build()?.into());
        }
        Ok(Self { places: PLACES.map(|places| Semaphore::new(places).into()), pools })
    }

    pub async fn enter(&self, lane: Lane) -> Place {
        let permit = self.places[lane as usize].clone().acquire_owned().await;
        Place {
            permit: permit.expect("a lane is never closed"),
            threads: self.pools[lane as usize].handle().clone(),
        }
    }
}
