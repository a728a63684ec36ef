//! What gateways have said.

use std::collections::{BTreeMap, BTreeSet};

use super::{Page, Paging};
use crate::{
    ledger::{
        Caution, Claim, Decimal, Gateway, Hints, Intent, IntentId, Label, Needs, Notification,
        NotificationId, NotificationStatus, NotificationView, Payment, Reason, TimeRange,
    },
    store::{
        Db, Result,
        columns::{column, text_columns},
        sql::{Conditions, Lookup, params, record},
    },
};

column!(IntentId, Text, |this| this.to_string().into(), |text| text.parse().ok());
column!(Decimal, Text, |this| this.to_string().into(), |text| text.parse().ok());
column!(
    Hints,
    Text,
    |this| serde_json::to_string(this).expect("hints are plain data").into(),
    |text| serde_json::from_str(&text).ok()
);
text_columns!(Gateway, Claim, Caution, NotificationStatus, Reason);

record!(Intent, "topup_intents", key: [id], fixed: [
    wallet_id, amount, reference, metadata, created_at, fee
], changing: []);
record!(Payment, "gateway_payments", key: [transaction_id], fixed: [
    gateway, payment_id, intent_id, applied_amount, fee
], changing: [reversed]);
record!(Notification, "gateway_notifications", key: [id], fixed: [
    digest, received_at, gateway, sandbox, claim, payment_id, alias, intent_id, part_id, amount, currency,
    happened_at, began_at, caution
], changing: [status, reason, detail, transaction_id, matched_intent, hints]);

impl Db<'_> {
    /// The notifications that a batch names, all that are linked to those, and their intents.
    pub(in crate::store) fn cases(
        &mut self,
        needs: &Needs,
    ) -> Result<(Vec<Notification>, Vec<Intent>)> {
        let named: Vec<Notification> = self.look_up(Lookup::by(&["id"], &needs.notifications))?;
        let mut names: BTreeSet<_> = named.iter().flat_map(Notification::names).collect();
        // An admin may be about to make a foreign order ours, and refunds may wait under its alias.
        names.extend(named.iter().filter_map(|it| it.alias.clone()));
        names.extend(needs.gateway_names.iter().cloned());
        let (mut found, mut new_names) = (BTreeMap::new(), Vec::from_iter(names.clone()));
        while !new_names.is_empty() {
            let linked = self.mentioning(&new_names)?;
            let mentioned = linked.iter().flat_map(Notification::names);
            new_names = mentioned.filter(|name| names.insert(name.clone())).collect();
            found.extend(linked.into_iter().map(|it| (it.id, it)));
        }
        let intents: Vec<IntentId> =
            names.iter().filter_map(|it| it.as_str().parse().ok()).collect();
        Ok((found.into_values().collect(), self.look_up(Lookup::by(&["id"], &intents))?))
    }

    pub(super) fn mentioning(&mut self, names: &[Label]) -> Result<Vec<Notification>> {
        let orders = || names.iter().filter(|it| IntentId::in_order_id(it.as_str()).is_some());
        let mut found = Vec::new();
        for lookup in [
            Lookup::by(&["payment_id"], names),
            Lookup::by(&["alias"], names).filter("alias IS NOT NULL"),
            Lookup::by(&["intent_id"], orders()),
            Lookup::by(&["matched_intent"], orders()).filter("matched_intent IS NOT NULL"),
        ] {
            found.extend(self.look_up::<Notification>(lookup)?);
        }
        Ok(found)
    }

    pub fn notification(&mut self, id: NotificationId) -> Result<Option<Notification>> {
        Ok(self.select("WHERE id = ?1", params![id])?.pop())
    }

    pub fn notifications(
        &mut self,
        range: TimeRange,
        status: Option<NotificationStatus>,
        intent_id: Option<Label>,
        paging: Paging,
    ) -> Result<Page<NotificationView>> {
        let span = self.enclose(paging.span(), range)?;
        let conditions = Conditions::default()
            .within(&span)
            .during("received_at", &range)
            .and("status = ?", status.as_ref())
            .and("(intent_id = ? OR matched_intent = ?)", intent_id.as_ref())
            .first(paging.rows(), "id DESC");
        let rows: Vec<Notification> = self.select(conditions.clause(), &conditions.params)?;
        Ok(Page::cut(rows, paging, |it| it.id.0).map(|it| (&it).into()))
    }

    /// Those of this mode that are unapplied for one of these reasons, oldest first.
    pub fn held_for(
        &mut self,
        reasons: &[Reason],
        sandbox: bool,
        after: NotificationId,
        most: usize,
    ) -> Result<Vec<Notification>> {
        let clause = "WHERE status = 'unapplied' AND reason = ?1 AND sandbox = ?2 AND id > ?3 ORDER BY id LIMIT ?4";
        let mut held: Vec<Notification> = Vec::new();
        for reason in reasons {
            held.extend(self.select(clause, params![*reason, sandbox, after, most as i64])?);
        }
        held.sort_by_key(|it| it.id);
        held.truncate(most);
        Ok(held)
    }

    pub fn count_unapplied(&mut self) -> Result<i64> {
        let sql = "SELECT count(*) FROM gateway_notifications WHERE status = 'unapplied'";
        Ok(self.one(sql, &[])?.unwrap_or(0))
    }
}
