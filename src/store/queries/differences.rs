//! Where a report and the ledger disagree. A difference is stored once, however many runs find it.

use foldhash::HashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Finding, Issuer, Page, Paging};
use crate::{
    ledger::{
        Author, DifferenceId, Label, Notification, NotificationId, NotificationStatus,
        ReconciliationId, TimeRange, Timestamp, named_enum,
    },
    store::{
        Db, Result,
        columns::{column, integer_columns, text_columns},
        sql::{Conditions, Lookup, params, record},
    },
};

named_enum!(DifferenceStatus { Open = "open", Settled = "settled" });

named_enum!(
    /// What settled a difference.
    Settlement {
        /// A later run found that both sides agree.
        Matched = "matched",
        /// Another difference about the same payment or refund has taken its place.
        Replaced = "replaced",
        /// Its notification was credited.
        Applied = "applied",
        /// Its notification was dismissed.
        Dismissed = "dismissed",
        /// An admin wrote why it stands.
        Explained = "explained",
    }
);

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Difference {
    /// `null` in a dry run, if no run has stored it.
    pub difference_id: Option<DifferenceId>,
    /// The run whose file `line` is in.
    pub reconciliation_id: Option<ReconciliationId>,
    pub gateway: Issuer,
    #[serde(flatten)]
    pub finding: Finding,
    /// The held payment, which an admin can apply or dismiss.
    pub notification_id: Option<NotificationId>,
    pub found_at: Timestamp,
    pub status: DifferenceStatus,
    pub settled_as: Option<Settlement>,
    /// What an admin wrote, with which key and when.
    pub note: Option<Label>,
    pub key_id: Option<String>,
    pub settled_at: Option<Timestamp>,
}

pub(super) struct DifferenceRow {
    pub id: DifferenceId,
    pub digest: [u8; 32],
    pub gateway: Issuer,
    pub found_at: Timestamp,
    pub reconciliation_id: ReconciliationId,
    pub finding: Finding,
    pub notification_id: Option<NotificationId>,
    pub settled_as: Option<Settlement>,
    pub settled_at: Option<Timestamp>,
    pub note: Option<Label>,
    pub key_id: Option<String>,
}

impl DifferenceRow {
    pub fn open(
        id: DifferenceId,
        gateway: Issuer,
        reconciliation_id: ReconciliationId,
        finding: Finding,
        found_at: Timestamp,
    ) -> Self {
        Self {
            id,
            digest: finding.digest(gateway),
            gateway,
            found_at,
            reconciliation_id,
            finding,
            notification_id: None,
            settled_as: None,
            settled_at: None,
            note: None,
            key_id: None,
        }
    }
}

integer_columns!(ReconciliationId, DifferenceId);
text_columns!(Issuer, Settlement);
column!(
    Finding,
    Text,
    |this| serde_json::to_string(this).expect("a finding is plain data").into(),
    |text| serde_json::from_str(&text).ok()
);
record!(DifferenceRow, "differences", key: [id], fixed: [digest, gateway, found_at], changing: [
    reconciliation_id, finding, notification_id, settled_as, settled_at, note, key_id
]);

/// A difference closes with its notification, whoever closes that.
pub(super) const IS_OPEN: &str = "(settled_as IS NULL AND NOT EXISTS (
    SELECT 1 FROM gateway_notifications n WHERE n.id = notification_id AND n.status <> 'unapplied'))";

impl Db<'_> {
    /// Newest first.
    pub fn differences(
        &mut self,
        status: Option<DifferenceStatus>,
        gateway: Option<Issuer>,
        range: TimeRange,
        paging: Paging,
    ) -> Result<Page<Difference>> {
        let conditions = Conditions::default()
            .during("found_at", &range)
            .and("gateway = ?", gateway.as_ref())
            .and("id < ?", paging.cursor.as_ref());
        let conditions = match status {
            Some(DifferenceStatus::Open) => conditions.and_always(IS_OPEN),
            Some(DifferenceStatus::Settled) => conditions.and_always(&format!("NOT {IS_OPEN}")),
            None => conditions,
        };
        let conditions = conditions.first(paging.rows(), "id DESC");
        let rows = self.select(conditions.clause(), &conditions.params)?;
        Ok(Page::cut(self.difference_views(rows)?, paging, |it| {
            it.difference_id.map_or(0, |id| id.0)
        }))
    }

    pub fn open_differences(&mut self, gateway: Issuer) -> Result<Vec<Difference>> {
        let rows = self.select(&format!("WHERE gateway = ?1 AND {IS_OPEN}"), params![gateway])?;
        self.difference_views(rows)
    }

    /// One that is settled already stays as it is.
    pub fn explain_difference(
        &mut self,
        id: DifferenceId,
        note: &Label,
        author: &Author,
    ) -> Result<Option<Difference>> {
        let sql = format!(
            "UPDATE differences SET settled_as = 'explained', settled_at = ?2, note = ?3, key_id = ?4
             WHERE id = ?1 AND {IS_OPEN}"
        );
        let now = self.now;
        self.sql.execute(&sql, params![id, now, *note, author.key_id])?;
        let rows = self.select("WHERE id = ?1", params![id])?;
        Ok(self.difference_views(rows)?.pop())
    }

    pub(super) fn difference_views(&mut self, rows: Vec<DifferenceRow>) -> Result<Vec<Difference>> {
        let ids = rows.iter().filter_map(|it| it.notification_id.as_ref());
        let notifications: Vec<Notification> = self.look_up(Lookup::by(&["id"], ids))?;
        let statuses: HashMap<_, _> = notifications.iter().map(|it| (it.id, it.status)).collect();

        let view = |row: DifferenceRow| {
            let settled_as = match row.notification_id.and_then(|id| statuses.get(&id)) {
                _ if row.settled_as.is_some() => row.settled_as,
                Some(NotificationStatus::Applied) => Some(Settlement::Applied),
                Some(NotificationStatus::Dismissed) => Some(Settlement::Dismissed),
                _ => None,
            };
            Difference {
                difference_id: Some(row.id),
                reconciliation_id: Some(row.reconciliation_id),
                gateway: row.gateway,
                finding: row.finding,
                notification_id: row.notification_id,
                found_at: row.found_at,
                status: match settled_as {
                    Some(_) => DifferenceStatus::Settled,
                    None => DifferenceStatus::Open,
                },
                settled_as,
                note: row.note,
                key_id: row.key_id,
                settled_at: row.settled_at,
            }
        };
        Ok(rows.into_iter().map(view).collect())
    }
}
