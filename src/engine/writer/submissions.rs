//! Commits the submissions that are waiting as one transaction, and only then replies.

use std::time::Instant;

use foldhash::HashSet;
use serde_json::json;
use tokio::sync::oneshot;

use super::{
    WriterLoop,
    counting::{count_answers, count_commit},
    task::Reply,
};
use crate::{
    engine::{Mode, Outcome, Problem, Request, Submission, batch},
    ledger::{ANOMALY, Gist, Needs, TransactionId, operations::ReportAnomaly},
    store::{Error, Key, Result, StoredAnswer},
};

pub struct Waiting {
    pub submission: Submission,
    pub reply: Reply<Outcome>,
}

impl Waiting {
    fn answer(self, outcome: Outcome) {
        let Submission { requests, lock, mode, .. } = self.submission;
        if mode != Mode::Rehearsal {
            count_answers(&requests, &outcome);
        }
        // Any other lock is released here, so that a caller who retries at once finds it free.
        let is_first_success = outcome.answers.iter().all(|it| it.is_success() && !it.replayed);
        match lock {
            Some(lock) if is_first_success => lock.keep(),
            other => drop(other),
        }
        let _ = self.reply.send(Ok(Outcome { requests, ..outcome }));
    }

    fn fail(self, problem: Problem) {
        drop(self.submission);
        let _ = self.reply.send(Err(problem));
    }
}

impl WriterLoop {
    pub(super) fn serve_submissions(&mut self, mut waiting: Vec<Waiting>) {
        if waiting.is_empty() {
            return;
        }
        match self.attempt(|it| it.commit(&mut waiting)) {
            Ok(outcomes) => {
                for (one, outcome) in waiting.into_iter().zip(outcomes) {
                    one.answer(outcome);
                }
            }
            // One submission's fault must not fail its neighbours: halve the batch until it stands alone.
            Err(Error::Rejected(_) | Error::Conflict(_) | Error::TooMuchOverdue)
                if waiting.len() > 1 =>
            {
                let later = waiting.split_off(waiting.len() / 2);
                self.serve_submissions(waiting);
                self.serve_submissions(later);
            }
            Err(error) => {
                if let Error::Rejected(cause) = &error {
                    self.report_rejection(&waiting[0].submission, cause);
                }
                let problem = Problem::from(error);
                for one in waiting {
                    one.fail(problem.clone());
                }
            }
        }
    }

    fn commit(&mut self, waiting: &mut [Waiting]) -> Result<Vec<Outcome>> {
        let started = Instant::now();
        let unanswered_links = self.follow_links(waiting)?;
        let submissions = waiting.iter().map(|one| &one.submission);
        let mut needs = Needs::new(self.policy.default_currency);
        for submission in submissions.clone() {
            needs.author(&submission.author);
        }
        let mut keys = Vec::new();
        let mut operations = 0;
        for request in submissions.clone().flat_map(|submission| &submission.requests) {
            request.operation.rule().needs(&mut needs);
            keys.extend(request.key.as_ref().map(|(key, _)| key));
            operations += 1;
        }

        let (mut book, found) = self.store.load(self.policy, &needs, &keys)?;
        for (key, answer) in keys.iter().zip(&found) {
            if unanswered_links.contains(*key)
                && answer.as_ref().is_some_and(|it| it.gist().can_be_linked())
            {
                return Err(Error::Conflict("a linked key has just been answered".into()));
            }
        }
        let (outcomes, answers) = batch::decide(&mut book, submissions.clone(), &keys, found);
        // A rehearsal changes nothing at all, not even what has expired by its clock.
        let has_expired_any = !book.journal.is_empty() || !book.events.is_empty();
        if has_expired_any
            && submissions.clone().all(|submission| submission.mode == Mode::Rehearsal)
        {
            self.store.rollback();
            return Ok(outcomes);
        }
        let anomalies =
            book.events.iter().filter(|event| event.topic == ANOMALY).cloned().collect();
        self.store.commit(book, &answers)?;

        count_commit(started, operations, anomalies);
        if needs.backlog {
            self.health.job_queued.ring();
        }
        Ok(outcomes)
    }

    /// Puts ids in place of the `key:` links that the store can answer, so that their rows are
    /// loaded with the rest. Returns the keys that have made nothing so far.
    fn follow_links(&mut self, waiting: &mut [Waiting]) -> Result<HashSet<Key>> {
        let requests = waiting.iter_mut().flat_map(|one| &mut one.submission.requests);
        let links: Vec<_> =
            requests.filter_map(|request| Some((request.linked_key()?, request))).collect();
        let mut unanswered = HashSet::default();
        if links.is_empty() {
            return Ok(unanswered);
        }
        let made = self.made_by(&links.iter().map(|(key, _)| key).collect::<Vec<_>>())?;
        for ((key, request), made) in links.into_iter().zip(made) {
            if made.can_be_linked() {
                *request = request.with_link_followed(&made, self.policy.default_currency);
            } else {
                unanswered.insert(key);
            }
        }
        Ok(unanswered)
    }

    pub fn made_by(&mut self, keys: &[&Key]) -> Result<Vec<Gist>> {
        let answers = self.store.find_answers(keys)?;
        self.made_with(&answers)
    }

    /// What each answer's operation has made. A queued purchase has made its order, once it has run.
    pub fn made_with(&mut self, answers: &[Option<StoredAnswer>]) -> Result<Vec<Gist>> {
        let gist_of = |answer: &Option<StoredAnswer>| {
            answer.as_ref().map(StoredAnswer::gist).unwrap_or_default()
        };
        let mut made: Vec<Gist> = answers.iter().map(gist_of).collect();
        if made.iter().any(|gist| gist.job_id.is_some()) {
            self.store.transact(&mut |db| {
                for gist in &mut made {
                    if let Some(job_id) = gist.job_id {
                        let order = db.job(job_id)?.and_then(|job| job.order_id);
                        gist.transaction_id = order.map(|order| TransactionId(order.0));
                    }
                }
                Ok(())
            })?;
        }
        Ok(made)
    }

    /// The database refused what the rules had allowed, which means a bug or a hand edit.
    fn report_rejection(&mut self, culprit: &Submission, cause: &str) {
        let operation = culprit.requests.first().map(|request| request.operation.name());
        let report = ReportAnomaly {
            anomaly: "constraint",
            details: json!({"operation": operation, "cause": cause}),
        };
        let submission =
            Submission::new(vec![Request::unkeyed(report.into())], culprit.author.clone());
        let mut waiting = [Waiting { submission, reply: oneshot::channel().0 }];
        if let Err(error) = self.attempt(|it| it.commit(&mut waiting)) {
            tracing::error!(%error, "could not record an anomaly");
        }
    }
}
