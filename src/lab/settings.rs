//! The size of a crowd, and its limits.

use std::time::Duration;

use serde::Serialize;

use super::{Error, Result};

const MAX_BUYERS: i64 = 10_000;
const MAX_STOCK: i64 = 1_000_000;
const MAX_THINK_MS: i64 = 1000;
/// Behind one lock, buyers think one after another.
const MAX_TOTAL_THINK_MS: i64 = 20_000;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Settings {
    pub buyers: i64,
    pub stock: i64,
    pub think_ms: i64,
}

impl Settings {
    pub const DEFAULT: Self = Self { buyers: 50, stock: 10, think_ms: 20 };

    pub fn check(self) -> Result<Self> {
        for (name, value, least, most) in [
            ("buyers", self.buyers, 1, MAX_BUYERS),
            ("stock", self.stock, 0, MAX_STOCK),
            ("the think time in milliseconds", self.think_ms, 0, MAX_THINK_MS),
        ] {
            if !(least..=most).contains(&value) {
                return Err(Error::Invalid(format!("{name} must be from {least} to {most}")));
            }
        }
        if self.buyers * self.think_ms > MAX_TOTAL_THINK_MS {
            let (buyers, most) = (self.buyers, MAX_TOTAL_THINK_MS / self.buyers);
            return Err(Error::Invalid(format!(
                "with {buyers} buyers, the think time can be at most {most} ms"
            )));
        }
        Ok(self)
    }

    pub(super) fn think(&self) -> Duration {
        Duration::from_millis(self.think_ms.unsigned_abs())
    }
}
