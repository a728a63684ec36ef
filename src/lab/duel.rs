//! Two racers, moved one step at a time: in the most dangerous order, or in one the caller chooses.

use std::sync::Arc;

use serde::Serialize;

use super::racer::Racer;
use super::referee::{Event, Kind, LANES, Referee, Seat, State};
use super::scratch::Scratch;
use super::session::Session;
use super::{Case, Error, Lab, Result, Settings, Verdict};

const ONE_FOR_TWO: Settings = Settings { buyers: 2, stock: 1, think_ms: 0 };
const WORKER: usize = 2;

#[derive(Debug, Clone, Serialize)]
pub struct Duel {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Who made each move, as in `ABAAB`.
    pub order: String,
    /// Before each move, the next step of A and of B, or `None` for one who cannot move.
    pub choices: Vec<[Option<String>; 2]>,
    pub events: Vec<Event>,
    /// What the racers ran into: `abort`, `wait`, or `free` for neither.
    pub friction: &'static str,
}

impl Lab {
    /// The first moves follow `order`. After that, a racer runs until it reaches its most fragile
    /// point or has to wait, and then the other one does.
    pub fn duel(&self, case: Case, order: &str) -> Result<Duel> {
        let wanted = order.chars().map(|letter| "AB".find(letter)).collect::<Option<Vec<_>>>();
        let wanted = wanted
            .ok_or_else(|| Error::Invalid("an order is made of the letters A and B".into()))?;
        let scratch = Scratch::create(self, case, ONE_FOR_TWO)?;
        if let Session::Sqlite(observer) = &*scratch.observer() {
            observer.busy_timeout(std::time::Duration::ZERO)?;
        }
        let referee = Arc::new(Referee::default());
        let seated = |lane| Racer::new(&scratch, Some(Seat { referee: referee.clone(), lane }));
        let mut racers = [seated(0)?, seated(1)?];
        let backends = [racers[0].backend()?, racers[1].backend()?, None];
        let mut game = Game {
            scratch: &scratch,
            referee: &referee,
            backends,
            order: String::new(),
            choices: vec![],
        };

        let sightings = std::thread::scope(|scope| {
            let start = |(id, mut racer): (i64, Racer)| {
                scope.spawn(move || racer.serve(id).map(|_| std::mem::take(&mut racer.sightings)))
            };
            let threads: Vec<_> = (1..).zip(racers).map(start).collect();
            game.play(&wanted);
            threads
                .into_iter()
                .map(|thread| thread.join().expect("a racer panicked"))
                .collect::<Result<Vec<_>>>()
        })?;
        if !game.order.starts_with(order) {
            let made = game
                .order
                .bytes()
                .zip(order.bytes())
                .take_while(|(made, wanted)| made == wanted)
                .count();
            let reason = "that racer is waiting or has finished";
            return Err(Error::Invalid(format!(
                "move {} of the order is impossible: {reason}",
                made + 1
            )));
        }
        if case.level.worker.is_some() {
            game.drain(seated(WORKER)?)?;
        }
        for value in sightings.concat() {
            scratch.observer().write("INSERT INTO sightings (seen) VALUES ($1)", &[value])?;
        }
        let events = std::mem::take(&mut referee.board().events);
        let friction = [(Kind::Error, "abort"), (Kind::Wait, "wait")]
            .into_iter()
            .find_map(|(kind, name)| events.iter().any(|event| event.kind == kind).then_some(name))
            .unwrap_or("free");
        Ok(Duel {
            verdict: scratch.verdict()?,
            order: game.order,
            choices: game.choices,
            events,
            friction,
        })
    }
}

struct Game<'a> {
    scratch: &'a Scratch,
    referee: &'a Referee,
    backends: [Option<i32>; 3],
    order: String,
    choices: Vec<[Option<String>; 2]>,
}

impl Game<'_> {
    fn play(&mut self, wanted: &[usize]) {
        self.referee.settle(0, || false);
        self.referee.settle(1, || false);
        let mut last: Option<usize> = None;
        loop {
            // A racer whose wait is over goes on at once, as it would on a real server.
            while (0..2).any(|lane| self.is(lane, State::Blocked) && self.advance(lane, false)) {}
            let preferred = match (wanted.get(self.order.len()), last) {
                (Some(&lane), _) => lane,
                (None, None) => 0,
                (None, Some(lane)) => {
                    lane ^ usize::from(self.referee.board().lanes[lane].invites_rival)
                }
            };
            if let Some(lane) =
                [preferred, preferred ^ 1].into_iter().find(|&lane| self.is(lane, State::Ready))
            {
                self.make_move(lane);
                last = Some(lane);
            } else if let Some(lane) = (0..2).find(|&lane| self.is(lane, State::Blocked)) {
                self.advance(lane, true);
            } else {
                return;
            }
        }
    }

    fn make_move(&mut self, lane: usize) {
        let mut board = self.referee.board();
        let next_step =
            |lane: usize| Some(&board.lanes[lane]).filter(|lane| lane.state == State::Ready);
        self.choices.push([0, 1].map(|lane| next_step(lane).map(|lane| lane.action.clone())));
        self.order.push_str(LANES[lane]);
        board.turn += 1;
        drop(board);
        self.advance(lane, false);
    }

    fn drain(&self, mut worker: Racer) -> Result<()> {
        std::thread::scope(|scope| {
            let thread = scope.spawn(move || {
                while worker.work()?.is_some() {}
                Ok(())
            });
            self.referee.settle(WORKER, || false);
            while !self.is(WORKER, State::Done) {
                self.advance(WORKER, true);
            }
            thread.join().expect("the worker panicked")
        })
    }

    /// Returns whether the racer got anywhere.
    fn advance(&self, lane: usize, stuck: bool) -> bool {
        let seen = self.referee.board().events.len();
        self.referee.release(lane, stuck);
        let backend = self.backends[lane].filter(|_| !stuck);
        self.referee.settle(lane, || {
            backend.is_some_and(|backend| self.scratch.observer().sees_blocked(backend))
        });
        if self.referee.board().events.len() == seen {
            return false;
        }
        let committed = self.scratch.observer().figures(self.scratch.case.scenario.watch).ok();
        for event in &mut self.referee.board().events[seen..] {
            event.committed.clone_from(&committed);
        }
        true
    }

    fn is(&self, lane: usize, state: State) -> bool {
        self.referee.board().lanes[lane].state == state
    }
}
