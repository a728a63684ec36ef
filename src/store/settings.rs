//! The installation's own settings, which every process takes from the database.

use chrono_tz::Tz;

use super::{Db, Error, Result, sql::params};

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
