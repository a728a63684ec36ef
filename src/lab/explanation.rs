//! Tells a duel in words, from its timeline.

use serde::Serialize;

use super::mode::Storage;
use super::outcome::Tally;
use super::scenario::Case;
use super::timeline::{Deed, Event, RACERS, WORKER};

#[derive(Debug, Clone, Serialize)]
pub struct Explanation {
    pub what_happened: String,
    /// Why the level held or broke in this order.
    pub why: String,
}

impl Explanation {
    pub(super) fn of(case: Case, events: &[Event], held: bool) -> Self {
        let why = match (held, case.expected_safe()) {
            (true, true) => format!("It held because {}.", what_saved_it(case, events)),
            (true, false) => {
                let luck = what_saved_it(case, events);
                format!("It held only by luck: {luck}. Other orders break it.")
            }
            (false, false) => format!("It broke because {}", case.lesson().breaks),
            (false, true) => "It broke, although its lesson says that it cannot.".into(),
        };
        Self { what_happened: narrate(events), why }
    }
}

/// One sentence for each stretch in which one racer moves.
fn narrate(events: &[Event]) -> String {
    let told: Vec<_> =
        events.iter().filter_map(|event| Some((event.racer, clause(event)?))).collect();
    let mut sentences = Vec::new();
    for stretch in told.chunk_by(|one, next| one.0 == next.0) {
        let racer = stretch[0].0;
        let subject = if racer == RACERS[WORKER] { "The worker" } else { racer };
        let mut clauses: Vec<_> = stretch.iter().map(|(_, clause)| clause.as_str()).collect();
        clauses.dedup_by(|next, one| next == one && *one == WROTE);
        let last = clauses.pop().unwrap_or_default();
        sentences.push(if clauses.is_empty() {
            format!("{subject} {last}.")
        } else {
            format!("{subject} {} and {last}.", clauses.join(", "))
        });
    }
    sentences.join(" ")
}

const WROTE: &str = "wrote";

fn clause(event: &Event) -> Option<String> {
    Some(match event.deed {
        Deed::Began | Deed::Unlocked => return None,
        Deed::Read => format!("read `{}`", event.result),
        Deed::Wrote => WROTE.into(),
        Deed::ChangedNoRow => format!("changed no row with its `{}`", verb(event)),
        Deed::Committed => "committed".into(),
        Deed::RolledBack => "rolled back".into(),
        Deed::Locked => format!("locked `{}`", event.action.split(' ').nth(1)?),
        Deed::Paused => "paused".into(),
        Deed::OutlastedLock => "paused until the lock ran out".into(),
        Deed::BackedOff => "backed off to try again".into(),
        Deed::Waited => format!("waited for {}", awaited(event)),
        Deed::Aborted => format!("was stopped with `{}`", event.result.split(':').next()?),
        Deed::FoundLockTaken => "found the lock taken".into(),
        Deed::GaveUpOnLock => "gave up waiting".into(),
        Deed::Answered(_) => format!("answered `{}`", event.action),
    })
}

/// Names the strongest thing that kept the racers apart.
fn what_saved_it(case: Case, events: &[Event]) -> String {
    let first = |deed| events.iter().find(|event| event.deed == deed);
    if case.racers().len() > WORKER {
        return "only the worker touched the stock, one job at a time".into();
    }
    if let Some(event) = first(Deed::Aborted) {
        let (loser, winner, verb) = (event.racer, rival(event), verb(event));
        return format!(
            "the database refused {loser}'s `{verb}`, which clashed with {winner}'s transaction, \
             so {loser} changed nothing"
        );
    }
    if let Some(event) = first(Deed::FoundLockTaken) {
        let (loser, winner) = (event.racer, rival(event));
        return format!("{winner}'s lock was still there, and turned {loser} away");
    }
    if let Some(event) = first(Deed::ChangedNoRow) {
        let (loser, winner, verb) = (event.racer, rival(event), verb(event));
        return format!(
            "the check is part of {loser}'s `{verb}`, which met {winner}'s committed change and \
             so changed no row"
        );
    }
    // A wait that ended because the lock ran out protected nobody.
    if let Some(event) = first(Deed::Waited)
        && first(Deed::OutlastedLock).is_none()
    {
        let (waiter, holder, lock) = (event.racer, rival(event), awaited(event));
        return format!("{waiter} had to wait for {lock} until {holder} was done with it");
    }
    let sees_uncommitted = case.mode.is_some_and(|mode| mode.storage == Storage::SharedCache);
    if !sees_uncommitted && let Some(reason) = hidden_change(events) {
        return reason;
    }
    match read_before_refusal(events) {
        Some(read) => format!(
            "{} read `{}` only after {}'s write, and so knew to refuse",
            read.racer,
            read.result,
            rival(read)
        ),
        None => "neither racer got in the other's way".into(),
    }
}

/// A read that did not see a change which its rival had already made.
fn hidden_change(events: &[Event]) -> Option<String> {
    let mut uncommitted = None;
    for (index, read) in events.iter().enumerate().filter(|(_, event)| event.deed == Deed::Read) {
        let (reader, writer, before) = (read.racer, rival(read), &events[..index]);
        let writer_did = |deed, events: &[Event]| {
            events.iter().any(|event| event.racer == writer && event.deed == deed)
        };
        let same_read = |event: &Event| event.racer == reader && event.action == read.action;
        if let Some(first_read) = before.iter().position(same_read)
            && writer_did(Deed::Committed, &before[first_read..])
        {
            return Some(format!(
                "both of {reader}'s reads came from one snapshot, which hid {writer}'s commit \
                 between them"
            ));
        }
        let has_ended = writer_did(Deed::Committed, before) || writer_did(Deed::RolledBack, before);
        if writer_did(Deed::Began, before) && writer_did(Deed::Wrote, before) && !has_ended {
            uncommitted = Some(format!(
                "{writer} had not committed its change when {reader} read, so {reader} did not \
                 see it"
            ));
        }
    }
    uncommitted
}

fn read_before_refusal(events: &[Event]) -> Option<&Event> {
    let refusal = events.iter().find(
        |event| matches!(event.deed, Deed::Answered(outcome) if outcome.tally() == Tally::Refused),
    )?;
    events.iter().rfind(|event| event.racer == refusal.racer && event.deed == Deed::Read)
}

fn rival(event: &Event) -> &'static str {
    if event.racer == RACERS[0] { RACERS[1] } else { RACERS[0] }
}

fn verb(event: &Event) -> &str {
    event.action.split(' ').next().unwrap_or_default()
}

fn awaited(wait: &Event) -> &str {
    wait.result.trim_start_matches("waits for ")
}
