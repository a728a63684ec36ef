//! A missed payment that is credited for another amount than its file shows is still a difference.

use foldhash::HashMap;

use super::{
    Credited, DifferenceItem, Finding, InFile, Settlement, Side,
    differences::{DifferenceRow, IS_OPEN},
    reconciliations::Sighting,
};
use crate::{
    ledger::{Claim, DifferenceId, Notification, ReconciliationId},
    store::{
        Db, Result, ids,
        sql::{Lookup, params},
    },
};

/// A note on a missing payment explains nothing about its later credit.
const STILL_STANDS: &str =
    "notification_id IS NOT NULL AND coalesce(settled_as, 'explained') = 'explained'";

impl Db<'_> {
    /// Stores what the next run would find of these notifications' payments, and returns its ids.
    pub(in crate::store) fn open_shortfalls<'a>(
        &mut self,
        notifications: impl IntoIterator<Item = &'a Notification>,
    ) -> Result<Vec<DifferenceId>> {
        let payments = notifications.into_iter().filter(|it| it.claim == Claim::Paid);
        let payments: HashMap<_, _> = payments.map(|it| (it.id, it)).collect();
        let linked = Lookup::by(&["notification_id"], payments.keys()).filter(STILL_STANDS);
        let mut opened = Vec::new();
        for missed in self.look_up::<DifferenceRow>(linked)? {
            let Some(held) = missed.notification_id.map(|id| payments[&id]) else { continue };
            let Some(credit) = self.credit_of(held)? else { continue };
            let Finding { line, file_amount, currency, .. } = missed.finding;
            let file = InFile { line, amount: file_amount.unwrap_or(0), currency };
            if (file.amount, file.currency) != (credit.amount, credit.currency) {
                let (item, declared) = (DifferenceItem::Payment, self.currencies()?);
                let finding = Finding::disagreement(&credit, item, file, credit.amount, &declared);
                opened.push(self.open_in_place_of(&missed, finding)?);
            }
        }
        Ok(opened)
    }

    /// Another notification of the same payment may have made it.
    fn credit_of(&mut self, held: &Notification) -> Result<Option<Credited>> {
        if let Some(top_up) = held.transaction_id {
            return Ok(self.backgrounds(&[top_up])?.pop().map(|it| it.credit));
        }
        let ids: Vec<_> = [&held.payment_id].into_iter().chain(&held.alias).collect();
        Ok(self.credits_by_id(&Side::Gateway(held.gateway), &ids)?.pop())
    }

    fn open_in_place_of(
        &mut self,
        missed: &DifferenceRow,
        finding: Finding,
    ) -> Result<DifferenceId> {
        let sql = "SELECT id FROM differences WHERE digest = ?1";
        let id = match self.one(sql, params![finding.digest(missed.gateway)])? {
            Some(known) => known,
            None => {
                let id = DifferenceId(ids::short_jump(self.last_id_of("differences")?)?);
                let (gateway, run) = (missed.gateway, missed.reconciliation_id);
                self.insert([&DifferenceRow::open(id, gateway, run, finding.clone(), self.now)])?;
                id
            }
        };
        let sql = format!(
            "UPDATE differences SET settled_as = ?2, settled_at = ?3 WHERE id = ?1 AND {IS_OPEN}"
        );
        self.sql.execute(&sql, params![missed.id, Settlement::Replaced, self.now])?;
        self.share_sightings(missed.id, id, &finding)?;
        Ok(id)
    }

    /// Makes a difference belong to each run that found an earlier one.
    fn share_sightings(
        &mut self,
        earlier: DifferenceId,
        id: DifferenceId,
        finding: &Finding,
    ) -> Result<()> {
        let sql = "SELECT reconciliation_id FROM difference_sightings WHERE difference_id = ?1";
        let known: Vec<ReconciliationId> = self.all(sql, params![id])?;
        let mut sightings: Vec<Sighting> =
            self.select("WHERE difference_id = ?1", params![earlier])?;
        sightings.retain(|it| !known.contains(&it.reconciliation_id));
        for sighting in &mut sightings {
            sighting.difference_id = id;
            sighting.finding = Finding { line: sighting.finding.line, ..finding.clone() };
        }
        self.insert(&sightings)
    }
}
