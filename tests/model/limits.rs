//! Period limits, as a plain list of what a wallet has done and a comparison of dates.

use chrono::{DateTime, Datelike};
use serde_json::Value;

use crate::{number, text, wallet::*};

pub const ZONE: chrono_tz::Tz = chrono_tz::Europe::Berlin;

/// Money that a limit counts.
#[derive(Clone)]
pub struct Deed {
    pub at: i64,
    pub is_out: bool,
    pub amount: i64,
    /// A payment's id, so that a refund can lower its amount.
    pub id: u64,
}

pub fn period_of(period: &str, time: i64) -> (i32, u32) {
    let date = DateTime::from_timestamp_millis(time).unwrap().with_timezone(&ZONE);
    match period {
        "day" => (date.year(), date.ordinal()),
        "week" => (date.iso_week().year(), date.iso_week().week()),
        _ => (date.year(), date.month()),
    }
}

impl Wallet {
    /// What each limit in a direction has left.
    pub fn room(&self, direction: &str) -> Vec<i64> {
        let lists = [&self.limits, &self.of_tier["limits"]];
        let limits = lists.into_iter().filter_map(Value::as_array).flatten();
        let room = |limit: &Value| {
            let (period, is_out) = (text(&limit["period"]), direction == "out");
            let this = period_of(period, self.now);
            let recent =
                self.deeds.iter().rev().take_while(|deed| period_of(period, deed.at) == this);
            let done: i128 = recent
                .filter(|deed| deed.is_out == is_out)
                .map(|deed| i128::from(deed.amount))
                .sum();
            let held = if is_out { self.held() } else { 0 };
            (i128::from(number(&limit["amount"]) - held) - done).max(0) as i64
        };
        limits.filter(|limit| limit["direction"] == direction).map(room).collect()
    }

    pub fn within_limits(&self, direction: &str, amount: i64) -> Result<(), Refusal> {
        require(
            self.room(direction).iter().all(|room| amount <= *room),
            409,
            "period_limit_exceeded",
        )
    }

    pub fn did(&mut self, is_out: bool, amount: i64, id: u64) {
        self.deeds.push(Deed { at: self.now, is_out, amount, id });
    }
}
