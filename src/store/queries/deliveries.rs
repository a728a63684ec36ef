//! The delivery log, which is also the queue of retries. It holds no payloads: the feed has those.

use std::cmp::Reverse;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Headline, Page, Paging, Webhook, webhooks::id_at};
use crate::{
    ledger::{DeliveryId, EventId, Timestamp, WebhookId, named_enum},
    limits::{DELIVERY_LOG_AGE, DELIVERY_LOG_ROWS, WEBHOOKS},
    store::{
        Db, Result,
        columns::text_columns,
        sql::{params, record},
    },
};

const ROWS_PER_PRUNING: i64 = 1_000;

named_enum!(DeliveryStatus {
    Pending = "pending",
    Delivered = "delivered",
    /// Given up. Only a redelivery sends it again.
    Failed = "failed",
});
text_columns!(DeliveryStatus);

const STATUSES: [DeliveryStatus; 3] =
    [DeliveryStatus::Pending, DeliveryStatus::Delivered, DeliveryStatus::Failed];

/// One event on its way to one endpoint.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Delivery {
    #[serde(rename = "delivery_id")]
    pub id: DeliveryId,
    pub webhook_id: WebhookId,
    pub event_id: EventId,
    #[schema(example = "transaction.topup")]
    pub event_type: String,
    #[serde(skip)]
    pub event_at: Timestamp,
    pub status: DeliveryStatus,
    pub attempts: i64,
    pub last_status_code: Option<i64>,
    pub last_error: Option<String>,
    pub next_attempt_at: Option<Timestamp>,
    pub updated_at: Timestamp,
}

record!(Delivery, "webhook_deliveries", key: [id], fixed: [webhook_id, event_id, event_type, event_at], changing: [
    status, attempts, last_status_code, last_error, next_attempt_at, updated_at
]);

/// The rows of one endpoint in one status.
const STRETCH: &str = "FROM webhook_deliveries WHERE webhook_id = ?1 AND status = ?2";

impl Db<'_> {
    /// Moves a leased endpoint past some events, with a delivery for each that it wants.
    pub fn admit_events(&mut self, to: &Webhook, events: Vec<Headline>) -> Result<()> {
        let Some(after_id) = events.last().map(|event| event.id) else { return Ok(()) };
        let mut id = to.last_delivery.max(id_at(self.now, to.slot));
        let delivery = |event: Headline| {
            id += WEBHOOKS;
            Delivery {
                id: DeliveryId(id),
                webhook_id: to.id,
                event_id: event.id,
                event_type: event.kind,
                event_at: event.at,
                status: DeliveryStatus::Pending,
                attempts: 0,
                last_status_code: None,
                last_error: None,
                next_attempt_at: Some(self.now),
                updated_at: self.now,
            }
        };
        let wanted: Vec<_> =
            events.into_iter().filter(|it| to.wants(&it.kind)).map(delivery).collect();
        self.insert(&wanted)?;
        let sql = "UPDATE webhooks SET after_id = ?2, last_delivery = ?3 WHERE id = ?1";
        self.sql.execute(sql, params![to.id, after_id, id]).map(drop)
    }

    pub fn record_attempts(&mut self, deliveries: &[Delivery]) -> Result<()> {
        self.update(deliveries)
    }

    /// Those that have waited longest come first.
    pub fn due_deliveries(&mut self, to: WebhookId, rows: i64) -> Result<Vec<Delivery>> {
        let clause =
            "WHERE webhook_id = ?1 AND next_attempt_at <= ?2 ORDER BY next_attempt_at, id LIMIT ?3";
        let now = self.now;
        self.select(clause, params![to, now, rows])
    }

    /// Stops counting at `most`.
    pub fn count_due(&mut self, to: WebhookId, most: i64) -> Result<i64> {
        let sql = "SELECT count(*) FROM (
            SELECT 1 FROM webhook_deliveries WHERE webhook_id = ?1 AND next_attempt_at <= ?2 LIMIT ?3) due";
        let now = self.now;
        Ok(self.one(sql, params![to, now, most])?.unwrap_or(0))
    }

    pub fn oldest_pending(&mut self, to: WebhookId) -> Result<Option<Timestamp>> {
        let sql = format!("SELECT event_at {STRETCH} ORDER BY id LIMIT 1");
        self.one(&sql, params![to, DeliveryStatus::Pending])
    }

    /// The newest row that has `rows` newer ones of its endpoint and status.
    pub fn delivery_beyond(
        &mut self,
        to: WebhookId,
        status: DeliveryStatus,
        rows: i64,
    ) -> Result<Option<i64>> {
        let sql = format!("SELECT id {STRETCH} ORDER BY id DESC LIMIT 1 OFFSET ?3");
        self.one(&sql, params![to, status, rows])
    }

    /// Merges a page of each endpoint and status, so that one index serves every filter.
    pub fn deliveries(
        &mut self,
        webhook_id: Option<WebhookId>,
        status: Option<DeliveryStatus>,
        paging: Paging,
    ) -> Result<Page<Delivery>> {
        let clause = "WHERE webhook_id = ?1 AND status = ?2 AND id < ?3 ORDER BY id DESC LIMIT ?4";
        let (before, rows, mut found) = (paging.before(), paging.rows() as i64, Vec::new());
        let webhooks: Vec<WebhookId> =
            self.all("SELECT id FROM webhooks WHERE slot IS NOT NULL", &[])?;
        for id in webhooks.into_iter().filter(|id| webhook_id.is_none_or(|it| it == *id)) {
            for each in STATUSES.into_iter().filter(|each| status.is_none_or(|it| it == *each)) {
                found.extend(self.select::<Delivery>(clause, params![id, each, before, rows])?);
            }
            found.sort_by_key(|it| Reverse(it.id));
            found.truncate(paging.rows());
        }
        Ok(Page::cut(found, paging, |it| it.id.0))
    }

    pub fn redeliver(&mut self, id: DeliveryId) -> Result<Option<Delivery>> {
        let listed = "id = ?1 AND webhook_id IN (SELECT id FROM webhooks WHERE slot IS NOT NULL)";
        let sql = format!(
            "UPDATE webhook_deliveries SET status = 'pending', next_attempt_at = ?2, updated_at = ?2 WHERE {listed}"
        );
        self.sql.execute(&sql, params![id, self.now])?;
        Ok(self.select(&format!("WHERE {listed}"), params![id])?.pop())
    }

    /// Finds what is too old or too many in the log, and all of a deleted endpoint's.
    pub fn stale_deliveries(&mut self) -> Result<Vec<Stale>> {
        let too_old = id_at(Timestamp(self.now.0 - DELIVERY_LOG_AGE.as_millis() as i64), 0);
        let mut stale = Vec::new();
        for (webhook, slot) in self.all::<(_, Option<i64>)>("SELECT id, slot FROM webhooks", &[])? {
            let deleted = slot.is_none();
            for status in STATUSES {
                let through = match status {
                    _ if deleted => i64::MAX,
                    DeliveryStatus::Pending => continue,
                    _ => self
                        .delivery_beyond(webhook, status, DELIVERY_LOG_ROWS)?
                        .unwrap_or(0)
                        .max(too_old),
                };
                let any = format!("SELECT id {STRETCH} AND id <= ?3 ORDER BY id LIMIT 1");
                if deleted || self.one::<i64>(&any, params![webhook, status, through])?.is_some() {
                    stale.push(Stale { webhook, status, through });
                }
            }
        }
        Ok(stale)
    }

    /// Deletes some stale rows, and returns whether more are left.
    pub fn prune_deliveries(&mut self, Stale { webhook, status, through }: Stale) -> Result<bool> {
        let sql = format!(
            "DELETE FROM webhook_deliveries WHERE status = ?2 AND id IN (SELECT id {STRETCH} AND id <= ?3 ORDER BY id LIMIT ?4)"
        );
        let deleted =
            self.sql.execute(&sql, params![webhook, status, through, ROWS_PER_PRUNING])?;
        let emptied = "DELETE FROM webhooks WHERE id = ?1 AND slot IS NULL
            AND NOT EXISTS (SELECT 1 FROM webhook_deliveries WHERE webhook_id = ?1)";
        self.sql.execute(emptied, params![webhook])?;
        Ok(deleted as i64 == ROWS_PER_PRUNING)
    }
}

/// An endpoint's rows of one status, up to an id.
#[derive(Clone, Copy, Debug)]
pub struct Stale {
    webhook: WebhookId,
    status: DeliveryStatus,
    through: i64,
}
