//! Webhook endpoints, and the lease that lets one process at a time deliver to each.

use std::{fmt, time::Duration};

use compact_str::CompactString;
use serde::Serialize;
use utoipa::ToSchema;

use super::{EventPattern, Page, Paging};
use crate::{
    ledger::{EventId, Timestamp, WebhookId, named_enum},
    limits::WEBHOOKS,
    store::{
        Db, Result,
        columns::column,
        sql::{Conditions, Value, params, record},
    },
};

/// No lease is this long, so one that ends further ahead shows that the clock has been set back.
const BEYOND_ANY_LEASE: Duration = Duration::from_secs(60);

/// The events that an endpoint wants.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Subscription(pub Vec<EventPattern>);

impl fmt::Display for Subscription {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
    }
}

column!(Subscription, Text, |this| this.to_string().into(), |text| {
    text.split(' ').map(|pattern| pattern.parse().ok()).collect::<Option<_>>().map(Self)
});

/// Serialized, it is what an admin sees.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Webhook {
    #[serde(rename = "webhook_id")]
    pub id: WebhookId,
    pub url: String,
    /// `null` for all events.
    pub events: Option<Subscription>,
    /// A disabled endpoint keeps its place, and catches up when it is enabled.
    pub enabled: bool,
    /// The endpoint asked that nothing be sent before this time. `null` unless it is paused now.
    pub paused_until: Option<Timestamp>,
    /// Every attempt from this time on has failed. `null` if the latest one succeeded.
    pub failing_since: Option<Timestamp>,
    pub created_at: Timestamp,
    /// Rises with each edit, and when a 410 disables it. Send it as `If-Match`.
    pub version: i64,
    #[serde(skip)]
    pub secret: String,
    #[serde(skip)]
    pub slot: i64,
    /// Each event up to this id has become a delivery, or was not wanted.
    #[serde(skip)]
    pub after_id: i64,
    #[serde(skip)]
    pub last_delivery: i64,
    /// Whoever sets a wait sets this too, so it also tells what the clock said then.
    #[serde(skip)]
    pub leased_until: Timestamp,
}

record!(Webhook, "webhooks", key: [id], fixed: [
    url, events, enabled, created_at, secret, slot, after_id, last_delivery, leased_until,
    paused_until, failing_since, version
], changing: []);

named_enum!(WebhookState { Healthy = "healthy", Failing = "failing", Paused = "paused", Disabled = "disabled" });

impl Webhook {
    pub fn wants(&self, event_type: &str) -> bool {
        self.events.as_ref().is_none_or(|it| it.0.iter().any(|pattern| pattern.matches(event_type)))
    }

    pub fn takes_deliveries(&self) -> bool {
        self.enabled && self.paused_until.is_none()
    }

    fn state(&self) -> WebhookState {
        match self {
            Self { enabled: false, .. } => WebhookState::Disabled,
            Self { paused_until: Some(_), .. } => WebhookState::Paused,
            Self { failing_since: Some(_), .. } => WebhookState::Failing,
            _ => WebhookState::Healthy,
        }
    }

    /// Whether its waits were set by a clock that has since gone back.
    pub fn is_ahead_of(&self, now: Timestamp) -> bool {
        self.leased_until > now + BEYOND_ANY_LEASE
    }
}

/// The first id of an endpoint's slot at a time. Ids made of the two need no counter that nodes
/// would share, and still sort by age. A slot's next id is `WEBHOOKS` higher.
pub(super) fn id_at(time: Timestamp, slot: i64) -> i64 {
    time.0 * 1024 * WEBHOOKS + slot
}

/// An event without its data.
#[derive(Clone, Debug)]
pub struct Headline {
    pub id: EventId,
    pub at: Timestamp,
    pub kind: String,
}

impl Db<'_> {
    /// The endpoint gets the events after `horizon`. `None` if there are too many endpoints.
    pub fn add_webhook(
        &mut self,
        url: String,
        events: Option<Subscription>,
        secret: String,
        horizon: i64,
    ) -> Result<Option<Webhook>> {
        let taken: Vec<i64> = self.all("SELECT slot FROM webhooks WHERE slot IS NOT NULL", &[])?;
        let Some(slot) = (0..WEBHOOKS).find(|slot| !taken.contains(slot)) else { return Ok(None) };
        // A deleted endpoint may have used this slot's ids up to now or, if the clock went back, beyond.
        let highest: i64 =
            self.one("SELECT coalesce(max(last_delivery), 0) FROM webhooks", &[])?.unwrap_or(0);
        let first_unused = (highest / WEBHOOKS + 1) * WEBHOOKS + slot;
        let id = id_at(self.now, slot).max(first_unused);
        let webhook = Webhook {
            id: WebhookId(id),
            url,
            events,
            enabled: true,
            paused_until: None,
            failing_since: None,
            created_at: self.now,
            version: 1,
            secret,
            slot,
            after_id: horizon,
            last_delivery: id,
            leased_until: Timestamp(0),
        };
        self.insert([&webhook])?;
        Ok(Some(webhook))
    }

    /// Leaves out each pause that is over.
    fn select_webhooks(&mut self, clause: &str, params: &[Value]) -> Result<Vec<Webhook>> {
        let mut webhooks: Vec<Webhook> = self.select(clause, params)?;
        for webhook in &mut webhooks {
            webhook.paused_until = webhook.paused_until.filter(|until| *until > self.now);
        }
        Ok(webhooks)
    }

    pub fn webhook(&mut self, id: WebhookId) -> Result<Option<Webhook>> {
        Ok(self.select_webhooks("WHERE slot IS NOT NULL AND id = ?1", params![id])?.pop())
    }

    pub fn webhooks(&mut self, paging: Paging) -> Result<Page<Webhook>> {
        let conditions = Conditions::default()
            .and_always("slot IS NOT NULL")
            .and("id < ?", paging.cursor.as_ref())
            .first(paging.rows(), "id DESC");
        let rows = self.select_webhooks(conditions.clause(), &conditions.params)?;
        Ok(Page::cut(rows, paging, |it| it.id.0))
    }

    /// How many endpoints are in each state, by its name.
    pub fn count_webhooks(&mut self) -> Result<Vec<(&'static str, i64)>> {
        let webhooks = self.select_webhooks("WHERE slot IS NOT NULL", &[])?;
        let count = |state| webhooks.iter().filter(|it| it.state() == state).count() as i64;
        Ok(WebhookState::ALL.iter().map(|state| (state.as_str(), count(*state))).collect())
    }

    pub fn enabled_webhooks(&mut self) -> Result<Vec<Webhook>> {
        self.select_webhooks("WHERE slot IS NOT NULL AND enabled = 1", &[])
    }

    /// Sets only what is given, so that two admins' edits cannot undo each other.
    pub fn edit_webhook(
        &mut self,
        id: WebhookId,
        url: Option<String>,
        events: Option<Option<Subscription>>,
        enabled: Option<bool>,
    ) -> Result<Option<Webhook>> {
        let Some(before) = self.webhook(id)? else { return Ok(None) };
        if url.as_ref().is_some_and(|url| *url != before.url) {
            self.set_webhook_health(id, None, None)?;
        } else if enabled == Some(true) {
            self.set_webhook_health(id, None, before.failing_since)?;
        }
        let sql = "UPDATE webhooks SET url = coalesce(?2, url), enabled = coalesce(?3, enabled),
            version = version + 1 WHERE id = ?1";
        self.sql.execute(sql, params![id, url, enabled])?;
        if let Some(events) = events {
            self.sql
                .execute("UPDATE webhooks SET events = ?2 WHERE id = ?1", params![id, events])?;
        }
        self.webhook(id)
    }

    pub fn set_webhook_health(
        &mut self,
        id: WebhookId,
        paused_until: Option<Timestamp>,
        failing_since: Option<Timestamp>,
    ) -> Result<()> {
        let sql = "UPDATE webhooks SET paused_until = ?2, failing_since = ?3 WHERE id = ?1";
        self.sql.execute(sql, params![id, paused_until, failing_since])?;
        Ok(())
    }

    /// Returns whether there was such an endpoint. Its row stays until its log has been pruned.
    pub fn delete_webhook(&mut self, id: WebhookId) -> Result<bool> {
        let sql = "UPDATE webhooks SET slot = NULL, url = '', secret = '' WHERE id = ?1 AND slot IS NOT NULL";
        Ok(self.sql.execute(sql, params![id])? > 0)
    }

    /// Takes or extends the lease, and returns the endpoint unless it is another's or is deleted.
    pub fn lease_webhook(
        &mut self,
        id: WebhookId,
        holder: i64,
        span: Duration,
    ) -> Result<Option<Webhook>> {
        let Some(webhook) = self.webhook(id)? else { return Ok(None) };
        if webhook.is_ahead_of(self.now) {
            self.rewind_waits(&webhook)?;
        }
        let sql = "UPDATE webhooks SET holder = ?2, leased_until = ?4
            WHERE id = ?1 AND (holder = ?2 OR leased_until <= ?3)";
        let (now, until) = (self.now, self.now + span);
        let leased = self.sql.execute(sql, params![id, holder, now, until])? > 0;
        if leased { self.webhook(id) } else { Ok(None) }
    }

    /// Moves an endpoint's waits back with the clock, so that each keeps the length that it had left.
    fn rewind_waits(&mut self, webhook: &Webhook) -> Result<()> {
        let (id, now) = (webhook.id, self.now);
        let step_ms = webhook.leased_until.0 - now.0;
        let paused_until = webhook.paused_until.map(|until| Timestamp(until.0 - step_ms));
        let failing_since = webhook.failing_since.map(|since| since.min(now));
        self.set_webhook_health(id, paused_until, failing_since)?;
        self.sql
            .execute("UPDATE webhooks SET leased_until = ?2 WHERE id = ?1", params![id, now])?;
        let sql = "UPDATE webhook_deliveries SET next_attempt_at = next_attempt_at - ?2
            WHERE webhook_id = ?1 AND next_attempt_at > ?3";
        self.sql.execute(sql, params![id, step_ms, now])?;
        Ok(())
    }

    /// The next events after an endpoint's place, wanted or not. Movements are left out if the
    /// endpoint wants none, so that such an endpoint costs a top-up nothing.
    pub fn headlines(&mut self, to: &Webhook, horizon: i64, rows: i64) -> Result<Vec<Headline>> {
        let wants_movements =
            to.events.as_ref().is_none_or(|it| it.0.iter().any(EventPattern::is_of_movements));
        let mut sources = vec!["topic, action FROM events"];
        if wants_movements {
            sources.push("'transaction', kind FROM journal");
        }
        let mut headlines = Vec::new();
        for source in sources {
            let sql =
                format!("SELECT id, at, {source} WHERE id > ?1 AND id <= ?2 ORDER BY id LIMIT ?3");
            type Row = (EventId, Timestamp, CompactString, CompactString);
            self.each(
                &sql,
                params![to.after_id, horizon, rows],
                |(id, at, topic, action): Row| {
                    headlines.push(Headline { id, at, kind: format!("{topic}.{action}") });
                },
            )?;
        }
        headlines.sort_by_key(|it| it.id);
        headlines.truncate(rows as usize);
        Ok(headlines)
    }
}
