//! A database and seated racers, on which one duel after another can be played.

use std::sync::Arc;

use super::outcome::Outcome;
use super::racer::Racer;
use super::referee::{Board, Referee, Seat, State};
use super::scenario::{Case, Verdict};
use super::scratch::Scratch;
use super::session::Session;
use super::settings::Settings;
use super::timeline::{Deed, Event, LETTERS, RACERS, WORKER};
use super::{Error, Lab, Result};

const ONE_FOR_TWO: Settings = Settings { buyers: 2, stock: 1, think_ms: 0 };

/// The next step in each lane, or `None` for a racer that cannot move.
pub type Choice = Vec<Option<String>>;

pub struct Played {
    pub verdict: Verdict,
    pub order: String,
    /// What there was to choose from before each move.
    pub choices: Vec<Choice>,
    pub events: Vec<Event>,
}

pub struct Ring {
    racers: Vec<Racer>,
    /// Each racer's server process, on PostgreSQL.
    backends: Vec<Option<i32>>,
    referee: Arc<Referee>,
    scratch: Arc<Scratch>,
    used: bool,
}

impl Ring {
    pub fn open(lab: &Lab, case: Case) -> Result<Self> {
        let scratch = Scratch::create(lab, case, ONE_FOR_TWO)?;
        if let Session::Sqlite(observer) = &*scratch.observer() {
            observer.busy_timeout(std::time::Duration::ZERO)?;
        }
        let referee = Arc::new(Referee::default());
        let (mut racers, mut backends) = (Vec::new(), Vec::new());
        for lane in 0..case.racers().len() {
            let mut racer = Racer::new(&scratch, Some(Seat { referee: referee.clone(), lane }))?;
            backends.push(racer.backend()?);
            racers.push(racer);
        }
        Ok(Self { racers, backends, referee, scratch, used: false })
    }

    /// The first moves follow `opening`. After that, a racer runs until it reaches its most fragile
    /// point or has to wait, and then the other one does.
    pub fn play(&mut self, opening: &str) -> Result<Played> {
        let wanted = self.lanes_of(opening)?;
        if self.used {
            self.scratch.reset()?;
            self.referee.clock.reset();
            *self.referee.board() = Board::default();
        }
        self.used = true;

        let mut game = Game {
            scratch: &self.scratch,
            referee: &self.referee,
            backends: &self.backends,
            order: String::new(),
            choices: Vec::new(),
        };
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for (lane, racer) in self.racers.iter_mut().enumerate() {
                let seat = Seat { referee: self.referee.clone(), lane };
                threads.push(scope.spawn(move || take_part(racer, seat)));
            }
            game.play(&wanted);
            threads.into_iter().try_for_each(|thread| thread.join().expect("a racer panicked"))
        })?;
        let Game { order, choices, .. } = game;
        check_followed(opening, &order)?;

        for racer in &mut self.racers {
            for seen in racer.sightings.drain(..) {
                self.scratch.observer().write("INSERT INTO sightings VALUES ($1)", &[seen])?;
            }
        }
        let events = std::mem::take(&mut self.referee.board().events);
        Ok(Played { verdict: self.scratch.verdict()?, order, choices, events })
    }

    fn lanes_of(&self, order: &str) -> Result<Vec<usize>> {
        let letters = &LETTERS[..self.racers.len()];
        let mut lanes = Vec::new();
        for letter in order.chars() {
            let Some(lane) = letters.iter().position(|known| *known == letter) else {
                let worker = if letters.len() > WORKER { ", and W for the worker" } else { "" };
                let rule = format!("an order is made of the letters A and B{worker}");
                return Err(Error::Invalid(rule));
            };
            lanes.push(lane);
        }
        Ok(lanes)
    }
}

fn check_followed(opening: &str, order: &str) -> Result<()> {
    let mut made = order.chars();
    match opening.chars().position(|wanted| made.next() != Some(wanted)) {
        Some(index) => Err(Error::Invalid(format!(
            "move {} of the order is impossible: that racer is waiting or has finished",
            index + 1
        ))),
        None => Ok(()),
    }
}

fn take_part(racer: &mut Racer, seat: Seat) -> Result<()> {
    /// Leaves also after an error or a panic, or the referee would wait for ever.
    struct Leaving(Seat);
    impl Drop for Leaving {
        fn drop(&mut self) {
            self.0.leave();
        }
    }

    let lane = seat.lane;
    let _leaving = Leaving(seat);
    if lane == WORKER {
        while racer.work()?.is_some() {}
    } else {
        racer.serve(lane as i64 + 1)?;
    }
    Ok(())
}

/// The referee's side of one duel.
struct Game<'a> {
    scratch: &'a Scratch,
    referee: &'a Referee,
    backends: &'a [Option<i32>],
    order: String,
    choices: Vec<Choice>,
}

impl Game<'_> {
    fn play(&mut self, wanted: &[usize]) {
        let lanes = 0..self.backends.len();
        for lane in lanes.clone() {
            self.referee.await_stop(lane, || false);
        }
        let mut last = 0;
        loop {
            // A racer whose wait is over goes on at once, as it would on a real server.
            while lanes.clone().any(|lane| self.is_blocked(lane) && self.advance(lane, false)) {}

            let choice: Choice = lanes.clone().map(|lane| self.next_step(lane)).collect();
            let preferred = match wanted.get(self.order.len()) {
                Some(&lane) => lane,
                None => self.most_dangerous_after(last),
            };
            let mut candidates = std::iter::once(preferred).chain(lanes.clone());
            if let Some(lane) = candidates.find(|&lane| choice[lane].is_some()) {
                self.choices.push(choice);
                self.order.push(LETTERS[lane]);
                self.referee.board().turn += 1;
                self.advance(lane, false);
                last = lane;
            } else if let Some(lane) = lanes.clone().find(|&lane| self.is_blocked(lane)) {
                self.advance(lane, true);
            } else {
                return;
            }
        }
    }

    fn most_dangerous_after(&self, last: usize) -> usize {
        let invites_rival = self.referee.board().lanes[last].invites_rival;
        if self.order.is_empty() || last == WORKER || !invites_rival { last } else { 1 - last }
    }

    fn next_step(&self, lane: usize) -> Option<String> {
        let board = self.referee.board();
        if board.lanes[lane].state != State::Ready || (lane == WORKER && worker_sleeps(&board)) {
            return None;
        }
        Some(board.lanes[lane].action.clone())
    }

    /// Returns whether the racer got anywhere.
    fn advance(&self, lane: usize, stuck: bool) -> bool {
        let seen = self.referee.board().events.len();
        self.referee.release(lane, stuck);
        self.referee.await_stop(lane, || match self.backends[lane] {
            Some(backend) if !stuck => self.scratch.observer().sees_blocked(backend),
            _ => false,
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

    fn is_blocked(&self, lane: usize) -> bool {
        self.referee.board().lanes[lane].state == State::Blocked
    }
}

/// A worker could poll an empty queue for ever, so it moves only for a job, and once at the end.
fn worker_sleeps(board: &Board) -> bool {
    let mut jobs_waiting = 0;
    for event in &board.events {
        match event.deed {
            Deed::Answered(Outcome::Queued) => jobs_waiting += 1,
            Deed::Answered(_) if event.racer == RACERS[WORKER] => jobs_waiting -= 1,
            _ => {}
        }
    }
    let requests_are_over = board.lanes[..WORKER].iter().all(|lane| lane.state == State::Done);
    jobs_waiting == 0 && !requests_are_over
}
