//! Sends requests to the writer in chunks, so that the next is read while one is being decided.

use std::mem;

use super::OWNER;
use crate::{
    engine::{Answer, Engine, Mode, Outcome, Pending, Problem, Request, Submission},
    ledger::Author,
};

/// Small enough that a live server's own writes wait only briefly behind each.
const ROWS_PER_COMMIT: usize = 2_000;

/// Answers in the order of their requests, each with the note that was pushed beside it.
pub type Decided<Note> = Vec<(Note, Answer)>;

pub struct Feeder<'a, Note> {
    engine: &'a Engine,
    mode: Mode,
    author: Author,
    notes: Vec<Note>,
    requests: Vec<Request>,
    sent: Option<(Vec<Note>, Pending<Outcome>)>,
}

impl<'a, Note> Feeder<'a, Note> {
    pub fn new(engine: &'a Engine, mode: Mode, author: Author) -> Self {
        Self { engine, mode, author, notes: Vec::new(), requests: Vec::new(), sent: None }
    }

    pub fn rehearsing(engine: &'a Engine) -> Self {
        Self::new(engine, Mode::Rehearsal, Author::system(OWNER))
    }

    /// Returns what has been decided meanwhile, which is usually nothing.
    pub fn push(&mut self, note: Note, request: Request) -> Result<Decided<Note>, Problem> {
        self.notes.push(note);
        self.requests.push(request);
        if self.requests.len() < ROWS_PER_COMMIT {
            return Ok(Vec::new());
        }
        self.send()
    }

    /// Waits for all that is left.
    pub fn finish(&mut self) -> Result<Decided<Note>, Problem> {
        let mut decided = self.send()?;
        decided.extend(wait_for(self.sent.take())?);
        Ok(decided)
    }

    /// Sends what has gathered, and waits for the chunk before it.
    fn send(&mut self) -> Result<Decided<Note>, Problem> {
        let submission = Submission::new(mem::take(&mut self.requests), self.author.clone());
        let outcome = self.engine.submit(Submission { mode: self.mode, ..submission });
        wait_for(self.sent.replace((mem::take(&mut self.notes), outcome)))
    }
}

fn wait_for<Note>(chunk: Option<(Vec<Note>, Pending<Outcome>)>) -> Result<Decided<Note>, Problem> {
    match chunk {
        Some((notes, outcome)) => Ok(notes.into_iter().zip(outcome.wait()?.answers).collect()),
        None => Ok(Vec::new()),
    }
}
