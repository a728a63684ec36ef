//! Top-up intents, and what gateways have said of them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Page, Paging};
use crate::{
    ledger::{
        Claim, Decimal, Gateway, Intent, IntentId, IntentView, Label, Needs, Notification,
        NotificationId, NotificationStatus, NotificationView, Payment, Reason, Wallet,
    },
    store::{
        Db, Result,
        columns::{column, text_columns},
        sql::{Conditions, Lookup, params, record},
    },
};

column!(IntentId, Text, |this| this.to_string().into(), |text| text.parse().ok());
column!(Decimal, Text, |this| this.to_string().into(), |text| text.parse().ok());
text_columns!(Gateway, Claim, NotificationStatus, Reason);

record!(Intent, "topup_intents", key: [id], fixed: [
    wallet_id, amount, reference, metadata, created_at
], changing: []);
record!(Payment, "gateway_payments", key: [transaction_id], fixed: [
    gateway, payment_id, intent_id
], changing: [reversed]);
record!(Notification, "gateway_notifications", key: [id], fixed: [
    digest, received_at, gateway, sandbox, claim, payment_id, alias, intent_id, part_id, amount, currency,
    happened_at, began_at
], changing: [status, reason, detail, transaction_id]);

impl Db<'_> {
    /// The notifications that a batch names, all that are linked to those, and their intents.
    pub(in crate::store) fn cases(
        &mut self,
        needs: &Needs,
    ) -> Result<(Vec<Notification>, Vec<Intent>)> {
        let named: Vec<Notification> = self.look_up(Lookup::by(&["id"], &needs.notifications))?;
        let mut names: BTreeSet<_> = named
            .iter()
            .flat_map(Notification::names)
            .chain(&needs.gateway_names)
            .cloned()
            .collect();
        let (mut found, mut new_names) = (BTreeMap::new(), Vec::from_iter(names.clone()));
        while !new_names.is_empty() {
            let intents = new_names.iter().filter(|it| it.as_str().parse::<IntentId>().is_ok());
            let mut linked: Vec<Notification> =
                self.look_up(Lookup::by(&["intent_id"], intents))?;
            linked.extend(self.look_up(Lookup::by(&["payment_id"], &new_names))?);
            linked.extend(
                self.look_up(Lookup::by(&["alias"], &new_names).filter("alias IS NOT NULL"))?,
            );
            let mentioned = linked.iter().flat_map(Notification::names);
            new_names = mentioned.filter(|name| names.insert((*name).clone())).cloned().collect();
            found.extend(linked.into_iter().map(|it| (it.id, it)));
        }
        let intents: Vec<IntentId> =
            names.iter().filter_map(|it| it.as_str().parse().ok()).collect();
        Ok((found.into_values().collect(), self.look_up(Lookup::by(&["id"], &intents))?))
    }

    /// Shows the payment that stands, where a voided one was followed by another.
    pub fn intent(&mut self, id: IntentId) -> Result<Option<IntentView>> {
        let Some(intent) = self.select::<Intent>("WHERE id = ?1", params![id])?.pop() else {
            return Ok(None);
        };
        let wallet: Option<Wallet> = self.select("WHERE id = ?1", params![intent.wallet_id])?.pop();
        let clause = "WHERE intent_id = ?1 ORDER BY transaction_id DESC LIMIT 1";
        let payment: Option<Payment> = self.select(clause, params![id])?.pop();
        Ok(wallet.map(|wallet| IntentView::new(&intent, &wallet, payment.as_ref())))
    }

    pub fn notification(&mut self, id: NotificationId) -> Result<Option<Notification>> {
        Ok(self.select("WHERE id = ?1", params![id])?.pop())
    }

    pub fn notifications(
        &mut self,
        status: Option<NotificationStatus>,
        intent_id: Option<Label>,
        paging: Paging,
    ) -> Result<Page<NotificationView>> {
        let conditions = Conditions::default()
            .and("status = ?", status.as_ref())
            .and("intent_id = ?", intent_id.as_ref())
            .and("id < ?", paging.cursor.as_ref())
            .first(paging.rows(), "id DESC");
        let rows: Vec<Notification> = self.select(conditions.clause(), &conditions.params)?;
        Ok(Page::cut(rows, paging, |it| it.id.0).map(|it| (&it).into()))
    }

    pub fn count_unapplied(&mut self) -> Result<i64> {
        let sql = "SELECT count(*) FROM gateway_notifications WHERE status = 'unapplied'";
        Ok(self.one(sql, &[])?.unwrap_or(0))
    }
}
