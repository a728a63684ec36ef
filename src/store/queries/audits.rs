//! The verdict of the last audit.

use crate::{
    ledger::Timestamp,
    store::{Db, Error, Result, sql::params},
};

#[derive(Clone, Debug)]
pub struct LastAudit {
    pub finished_at: Timestamp,
    pub faults: Vec<String>,
}

impl Db<'_> {
    pub fn last_audit(&mut self) -> Result<Option<LastAudit>> {
        let row: Option<(Timestamp, String)> =
            self.one("SELECT finished_at, faults FROM last_audit", &[])?;
        let Some((finished_at, faults)) = row else { return Ok(None) };
        let faults = serde_json::from_str(&faults)
            .map_err(|error| Error::Rejected(format!("last_audit is unreadable: {error}")))?;
        Ok(Some(LastAudit { finished_at, faults }))
    }

    pub fn record_audit(&mut self, audit: &LastAudit) -> Result<()> {
        let faults = serde_json::to_string(&audit.faults).expect("faults are plain text");
        let sql = "INSERT INTO last_audit VALUES (1, ?1, ?2)
                   ON CONFLICT (id) DO UPDATE SET finished_at = ?1, faults = ?2";
        self.sql.execute(sql, params![audit.finished_at, faults])?;
        Ok(())
    }
}
