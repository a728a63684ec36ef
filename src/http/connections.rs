//! The open connections of one worker thread: what each is doing, and which must make room.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    task::Waker,
};

use foldhash::HashMap;
use futures_util::future::AbortHandle;

use super::limits::LARGE_HEAD_PLACES;

pub struct Connections {
    places: usize,
    taken: Cell<usize>,
    /// Counts arrivals, requests and answers, which is all the clock that their order needs.
    ticks: Cell<u64>,
    open: RefCell<HashMap<u64, Rc<Connection>>>,
}

impl Connections {
    pub fn new(places: usize) -> Rc<Self> {
        Rc::new(Self { places, taken: Cell::new(0), ticks: Cell::new(0), open: RefCell::default() })
    }

    /// `None` if every place is serving a secret key. `closer` ends the new connection.
    pub fn admit(self: &Rc<Self>, closer: AbortHandle) -> Option<Rc<Connection>> {
        if !self.take_places(1) {
            return None;
        }
        let id = self.tick();
        let connection = Rc::new(Connection {
            id,
            all: self.clone(),
            closer,
            places: Cell::new(1),
            last_active: Cell::new(id),
            phase: Cell::new(Phase::Waiting),
            serves_key: Cell::new(false),
            head_bytes: Cell::new(0),
            took_body: Cell::new(false),
            left_body: Cell::new(false),
            reader: Cell::new(None),
        });
        self.open.borrow_mut().insert(id, connection.clone());
        Some(connection)
    }

    fn tick(&self) -> u64 {
        self.ticks.replace(self.ticks.get() + 1)
    }

    fn take_places(&self, count: usize) -> bool {
        while self.taken.get() + count > self.places {
            let Some(quietest) = self.quietest() else { return false };
            quietest.closer.abort();
            quietest.leave();
        }
        self.taken.set(self.taken.get() + count);
        true
    }

    /// One that is only sending the rest of a refused body goes first.
    fn quietest(&self) -> Option<Rc<Connection>> {
        let open = self.open.borrow();
        open.values()
            .filter(|it| !it.serves_key.get())
            .min_by_key(|it| (!it.left_body.get(), it.last_active.get()))
            .cloned()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// For a request's head.
    Waiting,
    /// A request is being handled or answered.
    Serving,
    /// Its handler is reading the body, and answers for the memory.
    TakingBody,
}

pub struct Connection {
    id: u64,
    all: Rc<Connections>,
    closer: AbortHandle,
    places: Cell<usize>,
    last_active: Cell<u64>,
    phase: Cell<Phase>,
    serves_key: Cell<bool>,
    /// Read since the last answer.
    head_bytes: Cell<usize>,
    took_body: Cell<bool>,
    left_body: Cell<bool>,
    /// Set while there are bytes that may not be read yet.
    reader: Cell<Option<Waker>>,
}

impl Connection {
    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    fn enter(&self, phase: Phase) {
        self.phase.set(phase);
        if let Some(reader) = self.reader.take() {
            reader.wake();
        }
    }

    pub fn wake_at_next_phase(&self, reader: &Waker) {
        self.reader.set(Some(reader.clone()));
    }

    pub fn head_bytes(&self) -> usize {
        self.head_bytes.get()
    }

    pub fn count_head_bytes(&self, count: usize) {
        self.head_bytes.set(self.head_bytes.get() + count);
    }

    /// Whether the last request was answered without its body, the rest of which may still arrive.
    pub fn left_body(&self) -> bool {
        self.left_body.get()
    }

    /// Takes the further places that a large head needs, if there are any to be had.
    pub fn enlarge(&self) -> bool {
        let more = LARGE_HEAD_PLACES - self.places.get();
        self.last_active.set(self.all.tick());
        if !self.all.take_places(more) {
            return false;
        }
        self.places.set(self.places.get() + more);
        true
    }

    /// Gives up its places.
    pub fn leave(&self) {
        self.all.open.borrow_mut().remove(&self.id);
        self.all.taken.set(self.all.taken.get() - self.places.take());
    }

    pub fn begin_request(self: &Rc<Self>) -> Serving {
        self.phase.set(Phase::Serving);
        self.last_active.set(self.all.tick());
        self.took_body.set(false);
        self.left_body.set(false);
        Serving(self.clone())
    }

    /// Keeps the connection open until this request is answered, however many others arrive.
    pub fn serve_key(&self) {
        self.serves_key.set(true);
    }

    /// Lets the socket be read for as long as `read` runs.
    pub async fn take_body<T, E>(&self, read: impl Future<Output = Result<T, E>>) -> Result<T, E> {
        self.enter(Phase::TakingBody);
        let body = read.await;
        self.phase.set(Phase::Serving);
        self.took_body.set(body.is_ok());
        body
    }
}

/// Lasts from a request's head to the end of its answer.
pub struct Serving(Rc<Connection>);

impl Serving {
    pub fn took_body(&self) -> bool {
        self.0.took_body.get()
    }

    pub fn leave_body(&self) {
        self.0.left_body.set(true);
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let connection = &self.0;
        connection.serves_key.set(false);
        connection.head_bytes.set(0);
        connection.last_active.set(connection.all.tick());
        connection.enter(Phase::Waiting);
    }
}
