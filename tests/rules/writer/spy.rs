//! A real store whose writer records each call, and fails those that the test chooses.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use parking_lot::{Condvar, Mutex};
use sekali::{
    ledger::{Book, Currency, Needs, Policy, Timestamp},
    store::{AnswerChanges, Db, Error, Key, Result, Store, StoredAnswer, Writer},
};

use crate::harness::Ledger;

/// No movement of this amount can be stored.
pub const POISON: i64 = 666;

/// What a call does in place of its work.
pub enum Trick {
    Fail(Error),
    Panic,
    /// It does its work after all. The tricks that follow must wait for it.
    Pass,
    /// Upkeep says that more is left.
    HasMore,
    /// No key is found, as if another node committed just afterwards.
    TooEarly,
}

#[derive(Default)]
pub struct Spy {
    calls: Mutex<Vec<&'static str>>,
    called: Condvar,
    tricks: Mutex<VecDeque<(&'static str, Trick)>>,
    /// How many movements each commit was given.
    pub commits: Mutex<Vec<usize>>,
}

impl Spy {
    pub fn on_a_new_ledger() -> (Ledger, Arc<Self>) {
        let spy = Arc::<Self>::default();
        (Ledger::behind(|store| spy.watch(store)), spy)
    }

    pub fn watch(self: &Arc<Self>, store: Arc<dyn Store>) -> Arc<dyn Store> {
        Arc::new(Watched { inner: store, spy: self.clone() })
    }

    /// Tricks are played once each, and in this order.
    pub fn plan(&self, call: &'static str, trick: Trick) {
        self.tricks.lock().push_back((call, trick));
    }

    pub fn count(&self, call: &str) -> usize {
        self.calls.lock().iter().filter(|it| **it == call).count()
    }

    pub fn last_call(&self) -> &'static str {
        self.calls.lock().last().unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, call: &'static str) {
        let mut calls = self.calls.lock();
        self.called.wait_while_for(&mut calls, |it| !it.contains(&call), Duration::from_secs(30));
        assert!(calls.contains(&call), "the writer never called {call}");
    }

    fn enter(&self, call: &'static str) -> Result<Option<Trick>> {
        self.calls.lock().push(call);
        self.called.notify_all();
        let planned = self.tricks.lock().pop_front_if(|(name, _)| *name == call);
        match planned {
            Some((_, Trick::Fail(error))) => Err(error),
            Some((_, Trick::Panic)) => panic!("planned by the test"),
            other => Ok(other.map(|(_, trick)| trick)),
        }
    }
}

struct Watched<T> {
    inner: T,
    spy: Arc<Spy>,
}

impl<T> Drop for Watched<T> {
    fn drop(&mut self) {
        self.spy.calls.lock().push("drop");
    }
}

impl Store for Watched<Arc<dyn Store>> {
    fn default_currency(&self) -> Currency {
        self.inner.default_currency()
    }

    fn now(&self) -> Timestamp {
        self.inner.now()
    }

    fn writer(&self) -> Result<Box<dyn Writer>> {
        Ok(Box::new(Watched { inner: self.inner.writer()?, spy: self.spy.clone() }))
    }

    fn snapshot(&self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        self.inner.snapshot(work)
    }

    fn horizon(&self) -> Result<i64> {
        self.inner.horizon()
    }

    fn own_faults(&self) -> Result<Vec<String>> {
        self.inner.own_faults()
    }

    fn wal_bytes(&self) -> Option<u64> {
        self.inner.wal_bytes()
    }
}

impl Writer for Watched<Box<dyn Writer>> {
    fn load(
        &mut self,
        policy: Policy,
        needs: &Needs,
        keys: &[&Key],
    ) -> Result<(Book, Vec<Option<StoredAnswer>>)> {
        self.spy.enter("load")?;
        self.inner.load(policy, needs, keys)
    }

    fn commit(&mut self, book: Book, answers: &AnswerChanges) -> Result<()> {
        self.spy.commits.lock().push(book.journal.len());
        self.spy.enter("commit")?;
        if book.journal.iter().any(|movement| movement.amount == POISON) {
            return Err(Error::Rejected("poison".into()));
        }
        self.inner.commit(book, answers)
    }

    fn find_answers(&mut self, keys: &[&Key]) -> Result<Vec<Option<StoredAnswer>>> {
        match self.spy.enter("find_answers")? {
            Some(Trick::TooEarly) => Ok(vec![None; keys.len()]),
            _ => self.inner.find_answers(keys),
        }
    }

    fn rollback(&mut self) {
        self.inner.rollback();
    }

    fn transact(&mut self, work: &mut dyn FnMut(&mut Db) -> Result<()>) -> Result<()> {
        self.spy.enter("transact")?;
        self.inner.transact(work)
    }

    fn forget_refusals(&mut self) -> Result<bool> {
        self.inner.forget_refusals()
    }

    fn after_replies(&mut self) -> Result<()> {
        self.spy.enter("after_replies")?;
        self.inner.after_replies()
    }

    fn write_late_rows(&mut self) -> Result<bool> {
        Ok(matches!(self.spy.enter("write_late_rows")?, Some(Trick::HasMore)))
    }

    fn tidy(&mut self) -> Result<bool> {
        Ok(matches!(self.spy.enter("tidy")?, Some(Trick::HasMore)))
    }

    fn check_in_place(&mut self) -> Result<()> {
        self.spy.enter("check_in_place")?;
        self.inner.check_in_place()
    }

    fn close(&mut self) -> Result<()> {
        self.spy.enter("close")?;
        self.inner.close()
    }
}
