//! A missed payment that is credited for another amount than its file shows is still a difference.

use foldhash::HashMap;

use super::{
    DifferenceItem, Finding, InFile, differences::DifferenceRow, reconciliations::Sighting,
};
use crate::{
    ledger::{DifferenceId, Notification},
    store::{
        Db, Result, ids,
        sql::{Lookup, params},
    },
};

impl Db<'_> {
    /// Stores what the next run would find of these payments, and returns what is new of that.
    pub(in crate::store) fn open_shortfalls<'a>(
        &mut self,
        notifications: impl IntoIterator<Item = &'a Notification>,
    ) -> Result<Vec<DifferenceRow>> {
        let credited = notifications.into_iter().filter_map(|it| Some((it.id, it.transaction_id?)));
        let top_ups: HashMap<_, _> = credited.collect();
        let linked = Lookup::by(&["notification_id"], top_ups.keys());
        let mut opened = Vec::new();
        for missed in self.look_up::<DifferenceRow>(linked.filter("notification_id IS NOT NULL"))? {
            let top_up = missed.notification_id.map(|id| top_ups[&id]);
            let Some(background) = self.backgrounds(top_up.as_slice())?.pop() else { continue };
            let (credit, stated) = (background.credit, &missed.finding);
            let file = InFile {
                line: stated.line,
                amount: stated.file_amount.unwrap_or(0),
                currency: stated.currency,
            };
            if (file.amount, file.currency) != (credit.amount, credit.currency) {
                let (item, declared) = (DifferenceItem::Payment, self.currencies()?);
                let finding = Finding::disagreement(&credit, item, file, credit.amount, &declared);
                opened.extend(self.open_in_place_of(&missed, finding)?);
            }
        }
        Ok(opened)
    }

    /// It belongs to each run that found `missed`. `None` if it is stored already.
    fn open_in_place_of(
        &mut self,
        missed: &DifferenceRow,
        finding: Finding,
    ) -> Result<Option<DifferenceRow>> {
        let id = DifferenceId(ids::short_jump(self.last_id_of("differences")?)?);
        let row =
            DifferenceRow::open(id, missed.gateway, missed.reconciliation_id, finding, self.now);
        let sql = "SELECT id FROM differences WHERE digest = ?1";
        if self.one::<DifferenceId>(sql, params![row.digest])?.is_some() {
            return Ok(None);
        }
        self.insert([&row])?;
        let mut sightings: Vec<Sighting> =
            self.select("WHERE difference_id = ?1", params![missed.id])?;
        for sighting in &mut sightings {
            sighting.difference_id = id;
            sighting.finding = Finding { line: sighting.finding.line, ..row.finding.clone() };
        }
        self.insert(&sightings)?;
        Ok(Some(row))
    }
}
