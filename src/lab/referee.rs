//! Lets the racers of a duel move one step at a time, and writes down what happens.
//!
//! A racer stops at a barrier before each step. Waiting is never assumed: SQLite's busy handler,
//! PostgreSQL's lock table or a denied lock reports it.

use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::clock::Clock;
use super::outcome::Outcome;
use super::timeline::{Deed, Event, RACERS};

const LOOK_EVERY: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Running,
    Ready,
    Blocked,
    Done,
}

#[derive(Default)]
pub struct Lane {
    pub state: State,
    /// The step that the racer is at or in.
    pub action: String,
    /// The racer has reached the gap where a rival does most harm.
    pub invites_rival: bool,
    place: Option<&'static Location<'static>>,
    has_waited: bool,
    stuck: bool,
}

#[derive(Default)]
pub struct Board {
    pub lanes: [Lane; 3],
    pub events: Vec<Event>,
    pub turn: usize,
}

impl Board {
    fn record(&mut self, lane: usize, deed: Deed, result: String) {
        let (file, line) = match self.lanes[lane].place {
            Some(place) => (place.file().rsplit(['/', '\\']).next().unwrap_or(""), place.line()),
            None => ("", 0),
        };
        self.events.push(Event {
            turn: self.turn,
            racer: RACERS[lane],
            kind: deed.kind(),
            deed,
            action: self.lanes[lane].action.clone(),
            result,
            file,
            line,
            committed: None,
        });
    }

    fn block(&mut self, lane: usize, reason: &str) {
        if !self.lanes[lane].has_waited {
            self.lanes[lane].has_waited = true;
            self.record(lane, Deed::Waited, format!("waits for {reason}"));
        }
        self.lanes[lane].state = State::Blocked;
    }
}

#[derive(Default)]
pub struct Referee {
    pub clock: Arc<Clock>,
    board: Mutex<Board>,
    /// Wakes the referee.
    stopped: Condvar,
    /// Wakes the racer in each lane.
    released: [Condvar; 3],
}

impl Referee {
    pub fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock()
    }

    /// Waits until the racer is at a barrier, has finished, or is found `blocked` on the server.
    pub fn await_stop(&self, lane: usize, mut blocked: impl FnMut() -> bool) {
        let mut board = self.board();
        while board.lanes[lane].state == State::Running {
            let timed_out = self.stopped.wait_for(&mut board, LOOK_EVERY).timed_out();
            if timed_out && board.lanes[lane].state == State::Running && blocked() {
                board.block(lane, "a row lock");
            }
        }
    }

    /// Lets the racer go on. If it is `stuck`, nobody else can move, and it must wait its time out.
    pub fn release(&self, lane: usize, stuck: bool) {
        let mut board = self.board();
        board.lanes[lane].state = State::Running;
        board.lanes[lane].stuck = stuck;
        self.released[lane].notify_one();
    }
}

/// A racer's side of the barriers.
#[derive(Clone)]
pub struct Seat {
    pub referee: Arc<Referee>,
    pub lane: usize,
}

impl Seat {
    pub fn before_step(
        &self,
        action: String,
        place: &'static Location<'static>,
        invites_rival: bool,
    ) {
        let mut board = self.referee.board();
        board.lanes[self.lane] = Lane {
            state: State::Ready,
            action,
            invites_rival,
            place: Some(place),
            ..Lane::default()
        };
        self.await_release(&mut board);
    }

    /// Returns whether it is worth trying again, which it is not in a deadlock.
    pub fn wait_for(&self, reason: &str) -> bool {
        let mut board = self.referee.board();
        board.block(self.lane, reason);
        self.await_release(&mut board);
        !board.lanes[self.lane].stuck
    }

    pub fn after_step(&self, deed: Deed, result: String) {
        let mut board = self.referee.board();
        // PostgreSQL ends a wait by itself, perhaps before the rival's step is on record.
        if board.lanes[self.lane].state == State::Blocked {
            self.await_release(&mut board);
        }
        board.record(self.lane, deed, result);
    }

    pub fn answer(&self, outcome: Outcome) {
        let (status, code) = outcome.answer();
        let mut board = self.referee.board();
        board.lanes[self.lane] = Lane { action: format!("{status} {code}"), ..Lane::default() };
        board.record(self.lane, Deed::Answered(outcome), String::new());
    }

    pub fn leave(&self) {
        self.referee.board().lanes[self.lane].state = State::Done;
        self.referee.stopped.notify_one();
    }

    fn await_release(&self, board: &mut MutexGuard<'_, Board>) {
        self.referee.stopped.notify_one();
        let released = &self.referee.released[self.lane];
        released.wait_while(board, |board| board.lanes[self.lane].state != State::Running);
    }
}
