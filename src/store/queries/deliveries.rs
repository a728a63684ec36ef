//! The delivery log, which is also the queue of retries. It holds no payloads: the feed has those.

use std::cmp::Reverse;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Headline, Page, Paging, Webhook, webhooks::id_at};
use crate::{
    ledger::{DeliveryId, EventId, TimeRange, Timestamp, WebhookId, named_enum},
    limits::{DELIVERY_LOG_AGE, DELIVERY_LOG_ROWS, WEBHOOKS},
    store::{
        Db, Result,
        columns::text_columns,
        sql::{Conditions, params, record},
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
    /// When the event happened. `from` and `to` go by this.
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
        let mut wanted = Vec::new();
        for event in events.into_iter().filter(|it| to.wants(&it.kind)) {
            id += WEBHOOKS;
            wanted.push(Delivery {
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
            });
        }
        self.insert(&wanted)?;
        let sql = "UPDATE webhooks SET after_id = ?2, last_delivery = ?3 WHERE id = ?1";
        self.sql.execute(sql, params![to.id, after_id, id])?;
        Ok(())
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
        range: TimeRange,
        paging: Paging,
    ) -> Result<Page<Delivery>> {
        let mut found = Vec::new();
        let webhooks: Vec<WebhookId> =
            self.all("SELECT id FROM webhooks WHERE slot IS NOT NULL", &[])?;
        for id in webhooks.into_iter().filter(|id| webhook_id.is_none_or(|it| it == *id)) {
            for each in STATUSES.into_iter().filter(|each| status.is_none_or(|it| it == *each)) {
                let conditions = Conditions::default()
                    .and("webhook_id = ?", Some(&id))
                    .and("status = ?", Some(&each))
                    .and("id < ?", paging.cursor.as_ref())
                    .during("event_at", &range)
                    .first(paging.rows(), "id DESC");
                found.extend(self.select::<Delivery>(conditions.clause(), &conditions.params)?);
            }
            found.sort_by_key(|it| Reverse(it.id));
            found.truncate(paging.rows());
        }
        Ok(Page::cut(found, paging, |it| it.id.0))
    }

    /// A delivery and its endpoint, unless that is deleted.
    pub fn delivery(&mut self, id: DeliveryId) -> Result<Option<(Delivery, Webhook)>> {
        let Some(delivery) = self.select::<Delivery>("WHERE id = ?1", params![id])?.pop() else {
            return Ok(None);
        };
        Ok(self.webhook(delivery.webhook_id)?.map(|webhook| (delivery, webhook)))
    }

    /// Makes a delivery due now, or when its endpoint's pause ends.
    pub fn redeliver(&mut self, mut delivery: Delivery, to: &Webhook) -> Result<Delivery> {
        delivery.status = DeliveryStatus::Pending;
        delivery.next_attempt_at = Some(to.paused_until.unwrap_or(self.now));
        delivery.updated_at = self.now;
        self.update([&delivery])?;
        Ok(delivery)
    }

    /// Finds what is too old or too many in the log, and all of a deleted endpoint's.
    pub fn stale_deliveries(&mut self) -> Result<Vec<Stale>> {
        let too_old = id_at(Timestamp(self.now.0 - DELIVERY_LOG_AGE.as_millis() as i64), 0);
        let mut candidates = Vec::new();
        for webhook in self.all("SELECT id FROM webhooks WHERE slot IS NOT NULL", &[])? {
            for status in [DeliveryStatus::Delivered, DeliveryStatus::Failed] {
                let too_many = self.delivery_beyond(webhook, status, DELIVERY_LOG_ROWS)?;
                let through = too_many.unwrap_or(0).max(too_old);
                candidates.push(Stale { webhook, status, through });
            }
        }
        for webhook in self.all("SELECT id FROM webhooks WHERE slot IS NULL", &[])? {
            candidates.extend(STATUSES.map(|status| Stale { webhook, status, through: i64::MAX }));
        }

        let any_row = format!("SELECT id {STRETCH} AND id <= ?3 ORDER BY id LIMIT 1");
        let mut stale = Vec::new();
        for rows in candidates {
            let first: Option<i64> =
                self.one(&any_row, params![rows.webhook, rows.status, rows.through])?;
            if first.is_some() {
                stale.push(rows);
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
        Ok(deleted as i64 == ROWS_PER_PRUNING)
    }

    /// Deleted endpoints with an empty log. One whose ids are ahead of the clock is left out,
    /// because its row keeps those ids from being used again.
    pub fn spent_webhooks(&mut self) -> Result<Vec<WebhookId>> {
        let sql = "SELECT id FROM webhooks WHERE slot IS NULL AND last_delivery < ?1
            AND NOT EXISTS (SELECT 1 FROM webhook_deliveries WHERE webhook_id = webhooks.id)";
        let current_id = id_at(self.now, 0);
        self.all(sql, params![current_id])
    }

    pub fn forget_webhook(&mut self, spent: WebhookId) -> Result<()> {
        self.sql.execute("DELETE FROM webhooks WHERE id = ?1", params![spent])?;
        Ok(())
    }
}

/// An endpoint's rows of one status, up to an id.
#[derive(Clone, Copy, Debug)]
pub struct Stale {
    webhook: WebhookId,
    status: DeliveryStatus,
    through: i64,
}
