//! Which day a movement belongs to.

use chrono_tz::{IANA_TZDB_VERSION, Tz};

use crate::{
    ledger::{Interval, Period, Timestamp},
    store::{Db, Result},
};

#[derive(Clone)]
pub struct Days {
    pub zone: Tz,
    /// Each time that the clock was declared right, behind the last id that there was by then.
    resets: Vec<(i64, Timestamp)>,
    /// The day that was last asked for. The next movement is most likely in it too.
    recent: Interval,
}

impl Days {
    /// Names all that decides where a day begins, and which movements are in it.
    pub fn basis(&self) -> String {
        format!("{}, rules of {IANA_TZDB_VERSION}, {} clock resets", self.zone, self.resets.len())
    }

    /// A movement from before a reset counts as made by the time of that reset.
    pub fn time_of(&self, id: i64, at: Timestamp) -> Timestamp {
        let later_resets = self.resets.iter().filter(|(through_id, _)| id <= *through_id);
        later_resets.map(|(_, reset_at)| *reset_at).fold(at, Timestamp::min)
    }

    /// The first instant of a movement's day.
    pub fn day_of(&mut self, id: i64, at: Timestamp) -> Timestamp {
        let time = self.time_of(id, at);
        if !(self.recent.start..self.recent.end).contains(&time) {
            self.recent = Period::Day.around(time, self.zone);
        }
        self.recent.start
    }
}

impl Db<'_> {
    pub fn days(&mut self) -> Result<Days> {
        Ok(Days {
            zone: self.timezone()?,
            resets: self.all("SELECT through_id, at FROM clock_resets", &[])?,
            recent: Interval::default(),
        })
    }
}
