//! The installation's own settings, which every process takes from the database.

use chrono_tz::Tz;

use super::{Db, Error, Result, sql::params};
use crate::ledger::{Book, Periods, Tier};

pub(super) const SETTINGS_VERSION: &str = "SELECT settings_version FROM installation";

/// What every batch needs and seldom changes. A writer keeps it until its version moves on.
#[derive(Default)]
pub(super) struct Settings {
    version: Option<i64>,
    timezone: Tz,
    tiers: Vec<Tier>,
}

impl Settings {
    pub fn is_at(&self, version: i64) -> bool {
        self.version == Some(version)
    }

    /// `version` was read before this, so a change in between is only read again by the next batch.
    pub fn read(db: &mut Db, version: i64) -> Result<Self> {
        Ok(Self { version: Some(version), timezone: db.timezone()?, tiers: db.tiers()? })
    }

    /// The book's time must be set by now.
    pub fn set_in(&self, book: &mut Book) {
        book.periods = Periods::around(book.now, self.timezone);
        for tier in &self.tiers {
            book.tiers.load((tier.name.clone(), tier.currency), tier.clone());
        }
    }
}

/// The zone that `TZ` names, or else the system's.
fn machine_zone() -> Tz {
    let name = std::env::var("TZ").ok().or_else(|| iana_time_zone::get_timezone().ok());
    name.and_then(|name| name.trim_start_matches(':').parse().ok()).unwrap_or(Tz::UTC)
}

impl Db<'_> {
    fn stored_timezone(&mut self) -> Result<Option<Tz>> {
        let name: Option<String> = self.one("SELECT timezone FROM installation", &[])?.flatten();
        let parse = |name: String| {
            name.parse().map_err(|_| Error::Rejected(format!("the time zone {name:?} is unknown")))
        };
        name.map(parse).transpose()
    }

    pub fn tiers(&mut self) -> Result<Vec<Tier>> {
        self.select("ORDER BY name, currency", &[])
    }

    /// Keeps other nodes from changing a tier until the commit.
    pub(super) fn lock_settings(&mut self) -> Result<()> {
        self.sql.execute("UPDATE installation SET settings_version = settings_version", &[])?;
        Ok(())
    }

    pub(super) fn settings_version(&mut self) -> Result<i64> {
        Ok(self.one(SETTINGS_VERSION, &[])?.unwrap_or(0))
    }

    /// Where days, weeks and months begin.
    pub fn timezone(&mut self) -> Result<Tz> {
        Ok(self.stored_timezone()?.unwrap_or_else(machine_zone))
    }

    /// Keeps the zone that is asked for or, the first time, the machine's. Returns the zone now in force.
    pub fn keep_timezone(&mut self, asked: Option<Tz>) -> Result<Tz> {
        let stored = self.stored_timezone()?;
        let zone = asked.or(stored).unwrap_or_else(machine_zone);
        if stored != Some(zone) {
            let sql =
                "UPDATE installation SET timezone = ?1, settings_version = settings_version + 1";
            self.sql.execute(sql, params![zone.name().to_owned()])?;
        }
        Ok(zone)
    }
}
