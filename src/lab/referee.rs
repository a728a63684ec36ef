//! Lets the racers of a duel move one step at a time, and writes down what happens.
//!
//! A racer stops at a barrier before each step. Waiting is never assumed: SQLite's busy handler,
//! PostgreSQL's lock table or a denied lock reports it.

use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};
use serde::Serialize;

use super::session::Figures;

pub const LANES: [&str; 3] = ["A", "B", "worker"];
const LOOK_EVERY: Duration = Duration::from_millis(2);

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Step,
    Wait,
    Error,
    Answer,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Event {
    /// The move that led to this, counted from 1.
    pub turn: usize,
    pub racer: &'static str,
    pub kind: Kind,
    pub action: String,
    pub result: String,
    /// Where the step is written.
    pub file: &'static str,
    pub line: u32,
    /// What a third connection sees afterwards; `None` while it is locked out.
    pub committed: Option<Figures>,
}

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
    fn record(&mut self, lane: usize, kind: Kind, result: String) {
        let Lane { action, place, .. } = &self.lanes[lane];
        let file =
            place.and_then(|place| place.file().rsplit(['/', '\\']).next()).unwrap_or_default();
        let (action, line) = (action.clone(), place.map_or(0, Location::line));
        self.events.push(Event {
            turn: self.turn,
            racer: LANES[lane],
            kind,
            action,
            result,
            file,
            line,
            committed: None,
        });
    }

    fn block(&mut self, lane: usize, reason: &str) {
        if !std::mem::replace(&mut self.lanes[lane].has_waited, true) {
            self.record(lane, Kind::Wait, format!("waits for {reason}"));
        }
        self.lanes[lane].state = State::Blocked;
    }
}

#[derive(Default)]
pub struct Referee {
    board: Mutex<Board>,
    changed: Condvar,
}

impl Referee {
    pub fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock()
    }

    /// Waits until the racer is at a barrier, has finished, or is found `blocked` on the server.
    pub fn settle(&self, lane: usize, mut blocked: impl FnMut() -> bool) {
        let mut board = self.board();
        while board.lanes[lane].state == State::Running {
            let timed_out = self.changed.wait_for(&mut board, LOOK_EVERY).timed_out();
            if timed_out && board.lanes[lane].state == State::Running && blocked() {
                board.block(lane, "a row lock");
            }
        }
    }

    /// Lets the racer go on. If it is `stuck`, nobody else can move, and it must wait its time out.
    pub fn release(&self, lane: usize, stuck: bool) {
        let lane = &mut self.board().lanes[lane];
        (lane.state, lane.stuck) = (State::Running, stuck);
        self.changed.notify_all();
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

    pub fn after_step(&self, kind: Kind, result: String) {
        let mut board = self.referee.board();
        self.await_release(&mut board);
        board.record(self.lane, kind, result);
    }

    pub fn answer(&self, action: String) {
        let mut board = self.referee.board();
        board.lanes[self.lane] = Lane { action, ..Lane::default() };
        board.record(self.lane, Kind::Answer, String::new());
    }

    pub fn leave(&self) {
        self.referee.board().lanes[self.lane].state = State::Done;
        self.referee.changed.notify_all();
    }

    fn await_release(&self, board: &mut MutexGuard<'_, Board>) {
        self.referee.changed.notify_all();
        self.referee
            .changed
            .wait_while(board, |board| board.lanes[self.lane].state != State::Running);
    }
}
