//! A load generator that keeps its own books, and checks the server's against them at the end.

mod client;
mod report;
mod scenario;
mod world;

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use hdrhistogram::Histogram;
use indicatif::ProgressBar;
use tokio::time::Instant;

use self::{client::Connection, scenario::Step};
pub use self::{client::Target, report::Measurement, scenario::Scenario, world::World};

#[derive(Clone, Copy)]
pub struct Load {
    pub duration: Duration,
    pub connections: usize,
    /// Requests a second. Without it, each connection sends as soon as it has its last answer.
    pub rate: Option<u32>,
}

struct Run<'a> {
    world: &'a World,
    target: &'a Target,
    scenario: Scenario,
    load: Load,
    started: Instant,
    sent: Cell<u32>,
    operations: Cell<u64>,
    shed: Cell<u64>,
    micros: RefCell<Histogram<u64>>,
}

pub async fn measure(
    world: &World,
    scenario: Scenario,
    load: Load,
    bar: &ProgressBar,
) -> Result<Measurement> {
    scenario.prepare(world).await?;
    let target = scenario.target(world, load.duration).await?;
    let run = Run::new(world, &target, scenario, load)?;
    let writes = Run::new(
        world,
        &world.target,
        Scenario::Topup,
        Load { connections: scenario.writers_beside(), rate: None, ..load },
    )?;
    let show_progress = async {
        while run.started.elapsed() < load.duration {
            bar.set_position(run.started.elapsed().as_millis() as u64);
            tokio::time::sleep(Duration::from_millis(100).min(load.duration / 10)).await;
        }
        Ok(())
    };
    let (seconds, ..) =
        tokio::try_join!(run.all_connections(), writes.all_connections(), show_progress)?;
    scenario.clear_up(world).await?;

    let due = load.rate.map_or(0, |rate| (load.duration.as_secs_f64() * f64::from(rate)) as u64);
    let unsent = due.saturating_sub(run.micros.borrow().len());
    Ok(Measurement::new(
        scenario,
        seconds,
        run.operations.get(),
        run.shed.get(),
        unsent,
        &run.micros.borrow(),
    ))
}

impl<'a> Run<'a> {
    fn new(world: &'a World, target: &'a Target, scenario: Scenario, load: Load) -> Result<Self> {
        let (sent, operations, shed) = Default::default();
        let load = Load { connections: load.connections.min(scenario.most_connections()), ..load };
        Ok(Self {
            world,
            target,
            scenario,
            load,
            started: Instant::now(),
            sent,
            operations,
            shed,
            micros: Histogram::new(3)?.into(),
        })
    }

    async fn all_connections(&self) -> Result<f64> {
        try_join_all((0..self.load.connections).map(|_| self.one_connection())).await?;
        Ok(self.started.elapsed().as_secs_f64())
    }

    async fn one_connection(&self) -> Result<()> {
        let mut connection = Connection::open(self.target).await?;
        let mut last_answer = Vec::new();
        while let Some(due) = self.next_turn().await {
            let step = self.scenario.step(self.world, &last_answer);
            let (status, answer) = connection.send(&step.request).await?;
            self.micros.borrow_mut().record(due.elapsed().as_micros() as u64)?;
            self.account_for(&step, status, answer)?;
            last_answer.clear();
            last_answer.extend_from_slice(if step.leads_on && status == 200 {
                answer
            } else {
                &[]
            });
        }
        Ok(())
    }

    /// At a fixed rate, a request's time counts from when it was due, so waiting for a free
    /// connection shows as latency instead of lowering the load.
    async fn next_turn(&self) -> Option<Instant> {
        let (now, end) = (Instant::now(), self.started + self.load.duration);
        let number = self.sent.replace(self.sent.get() + 1);
        let due = self
            .load
            .rate
            .map_or(now, |rate| self.started + Duration::from_secs(number.into()) / rate);
        if now.max(due) >= end {
            return None;
        }
        if due > now {
            tokio::time::sleep_until(due).await;
        }
        Some(due)
    }

    fn account_for(&self, step: &Step, status: u16, answer: &[u8]) -> Result<()> {
        if status == 503 {
            self.shed.set(self.shed.get() + 1);
            return Ok(());
        }
        ensure!(
            status == step.status,
            "{} got {status}: {}",
            self.scenario,
            String::from_utf8_lossy(answer)
        );
        self.operations.set(self.operations.get() + step.operations);
        self.world.record(&step.effects);
        Ok(())
    }
}
