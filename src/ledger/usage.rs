//! What a wallet's day, week and month have seen. Only wallets with period limits keep this.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::{Direction, Interval, Period, Timestamp, TransactionId};

/// The day, the week and the month that a time is in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Periods([Interval; 3]);

impl Periods {
    pub fn around(time: Timestamp, zone: Tz) -> Self {
        Self([Period::Day, Period::Week, Period::Month].map(|period| period.around(time, zone)))
    }

    pub fn of(&self, period: Period) -> Interval {
        self.0[period as usize]
    }

    /// Stretches each period over all that is in the clock's own, while the clock is `lead_ms` behind.
    /// `first_ahead` is when the ledger's movements go on after the clock's day.
    pub fn also_by_clock(&mut self, by_clock: Periods, lead_ms: i64, first_ahead: Timestamp) {
        for (period, by_clock) in self.0.iter_mut().zip(by_clock.0) {
            let start_on_ledger = Timestamp(by_clock.start.0 + lead_ms);
            // If the ledger leapt ahead within this period, what came before has the clock's own times.
            let leapt_within = first_ahead >= start_on_ledger;
            let start = if leapt_within { by_clock.start } else { start_on_ledger };
            period.start = period.start.min(start);
            period.end = period.end.max(Timestamp(by_clock.end.0 + lead_ms));
        }
    }
}

/// What one period has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Flow {
    pub start: Timestamp,
    /// The oldest movement that it counts.
    pub first: Option<TransactionId>,
    #[serde(rename = "in")]
    pub entered: i128,
    /// Payments, less what has been refunded of those same payments.
    #[serde(rename = "out")]
    pub left: i128,
}

impl Flow {
    pub fn starting(start: Timestamp) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn add(&mut self, id: TransactionId, direction: Direction, amount: i64) {
        self.first = Some(self.first.map_or(id, |first| first.min(id)));
        match direction {
            Direction::In => self.entered += i128::from(amount),
            Direction::Out => self.left += i128::from(amount),
        }
    }
}

/// It is stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Usage {
    /// Nothing that counts has happened after this time.
    pub at: Timestamp,
    /// The day, the week and the month.
    pub flows: [Flow; 3],
}

impl Usage {
    pub fn nothing(at: Timestamp, periods: &Periods) -> Self {
        Self { at, flows: periods.0.map(|period| Flow::starting(period.start)) }
    }

    /// False if the periods have shifted under it, as when the time zone or the clock was changed.
    pub fn can_tell(&self, periods: &Periods) -> bool {
        let mut pairs = self.flows.iter().zip(periods.0);
        pairs.all(|(flow, period)| flow.start == period.start || self.at < period.start)
    }

    pub fn used(&self, direction: Direction, period: Period, periods: &Periods) -> i128 {
        let flow = self.flows[period as usize];
        match direction {
            _ if flow.start != periods.of(period).start => 0,
            Direction::In => flow.entered,
            Direction::Out => flow.left,
        }
    }

    /// Starts each period afresh that has ended.
    pub fn move_on(&mut self, now: Timestamp, periods: &Periods) {
        self.at = now;
        for (flow, period) in self.flows.iter_mut().zip(periods.0) {
            if flow.start != period.start {
                *flow = Flow::starting(period.start);
            }
        }
    }

    pub fn add(&mut self, id: TransactionId, direction: Direction, amount: i64) {
        for flow in &mut self.flows {
            flow.add(id, direction, amount);
        }
    }

    /// A refund makes room only in the periods that counted its payment.
    pub fn take_back(&mut self, payment: TransactionId, amount: i64) {
        for flow in &mut self.flows {
            if flow.first.is_some_and(|first| first <= payment) {
                flow.left -= i128::from(amount);
            }
        }
    }
}
