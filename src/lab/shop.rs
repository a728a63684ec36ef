//! The flash sale kept open, with one scratch database per level, for outside load generators.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use prometheus_client::metrics::{counter::Counter, family::Family};
use prometheus_client::registry::Registry;

use super::catalog::find;
use super::outcome::{Outcome, Tally};
use super::racer::Racer;
use super::scratch::Scratch;
use super::{Lab, Result, Settings, Verdict, flash_sale};

/// How many purchases the caller may run at once. Each has its own connection.
pub const MAX_SHOPPERS: usize = 32;
const IDLE_WORKER_NAP: Duration = Duration::from_millis(20);

#[derive(Clone, Default)]
struct Counters(Family<[(&'static str, &'static str); 2], Counter>);

impl Counters {
    fn add(&self, level: &'static str, outcome: &'static str, count: u64) {
        self.0.get_or_create(&[("level", level), ("outcome", outcome)]).inc_by(count);
    }

    fn count(&self, level: &'static str, outcome: Outcome) {
        match outcome.tally() {
            Tally::Succeeded => self.add(level, "success", 1),
            Tally::Refused => self.add(level, "failed", 1),
            Tally::GaveUp => self.add(level, "rejected", 1),
            Tally::Pending => {}
        }
    }
}

/// The thread behind a level's queue. Dropping it abandons the jobs, along with their database.
struct Worker {
    stop: Arc<AtomicBool>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Worker {
    fn start(scratch: &Arc<Scratch>, counters: Counters) -> Result<Self> {
        let (mut racer, level) = (Racer::new(scratch, None)?, scratch.case.name());
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = stop.clone();
        let thread = std::thread::spawn(move || {
            while !stopped.load(Relaxed) {
                match racer.work() {
                    Ok(Some(outcome)) => counters.count(level, outcome),
                    Ok(None) => std::thread::sleep(IDLE_WORKER_NAP),
                    Err(error) => {
                        tracing::error!(%error, "the queue's worker stopped; reset the shop");
                        return;
                    }
                }
            }
        });
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

#[derive(Default)]
struct Floor {
    sales: Vec<Arc<Scratch>>,
    workers: Vec<Worker>,
    idle: Vec<Racer>,
}

/// Every method but `metrics` blocks, so call them outside an async runtime.
pub struct Shop {
    lab: Lab,
    floor: Mutex<Floor>,
    buyers: AtomicI64,
    counters: Counters,
    registry: Registry,
}

impl Shop {
    pub fn open(lab: Lab, stock: i64, think_ms: i64) -> Result<Self> {
        let (counters, mut registry) = (Counters::default(), Registry::default());
        let help =
            "Purchases by level: success, failed (sold out), rejected (by contention) and retried";
        registry.register("sekali_lab_purchases", help, counters.0.clone());
        for case in lab.cases(&flash_sale::SCENARIO) {
            for outcome in ["success", "failed", "retried", "rejected"] {
                counters.add(case.name(), outcome, 0);
            }
        }
        let shop =
            Self { lab, floor: Mutex::default(), buyers: AtomicI64::new(1), counters, registry };
        shop.reset(stock, think_ms)?;
        Ok(shop)
    }

    /// Gives every level a new database. Purchases under way finish in the old one.
    pub fn reset(&self, stock: i64, think_ms: i64) -> Result<()> {
        let settings = Settings { buyers: 1, stock, think_ms }.check()?;
        let mut floor = Floor::default();
        for case in self.lab.cases(&flash_sale::SCENARIO) {
            let sale = Scratch::create(&self.lab, case, settings)?;
            if case.level.worker.is_some() {
                floor.workers.push(Worker::start(&sale, self.counters.clone())?);
            }
            floor.sales.push(sale);
        }
        *self.floor.lock() = floor;
        Ok(())
    }

    /// Removes the databases.
    pub fn close(&self) {
        *self.floor.lock() = Floor::default();
    }

    pub fn purchase(&self, level: &str) -> Result<Outcome> {
        let sale = self.sale(level)?;
        let mut racer = match self.idle_racer(&sale) {
            Some(racer) => racer,
            None => Racer::new(&sale, None)?,
        };
        let outcome = racer.serve(self.buyers.fetch_add(1, Relaxed))?;
        self.counters.count(sale.case.name(), outcome);
        self.counters.add(sale.case.name(), "retried", std::mem::take(&mut racer.retries));
        self.floor.lock().idle.push(racer);
        Ok(outcome)
    }

    pub fn verdict(&self, level: &str) -> Result<Verdict> {
        self.sale(level)?.verdict()
    }

    pub fn metrics(&self) -> String {
        crate::metrics::encode(&self.registry)
    }

    fn sale(&self, level: &str) -> Result<Arc<Scratch>> {
        find("level", level, &self.floor.lock().sales, |sale| sale.case.name()).cloned()
    }

    /// Closes another level's connection if there is none for this one, so their number never grows.
    fn idle_racer(&self, sale: &Arc<Scratch>) -> Option<Racer> {
        let idle = &mut self.floor.lock().idle;
        if let Some(index) = idle.iter().position(|racer| racer.runs_on(sale)) {
            return Some(idle.swap_remove(index));
        }
        idle.pop();
        None
    }
}
