//! The event feed: the journal and the `events` table, merged by id.
//! A movement is its own event, so the feed costs a top-up nothing.

use std::{cmp::Reverse, collections::BTreeSet, fmt, str::FromStr};

use foldhash::HashMap;
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{JournalFilter, Page, Paging, Span, Transaction, TransactionView};
use crate::{
    ledger::{
        Event, EventId, Label, RowNumber, TimeRange, Timestamp, TransactionId, as_string,
        event_types, json_schema,
    },
    store::{
        Db, Error, Result,
        sql::{Conditions, Lookup},
    },
};

const TRANSACTION: &str = "transaction";

/// An event type such as `order.created`, or all of one topic: `order.*`.
#[derive(Clone, Debug, PartialEq)]
pub struct EventPattern {
    topic: String,
    action: Option<String>,
}

impl EventPattern {
    pub(super) fn is_of_movements(&self) -> bool {
        self.topic == TRANSACTION
    }

    /// Refuses a pattern that no event will ever match.
    pub fn known(&self) -> std::result::Result<(), String> {
        if event_types().any(|kind| self.matches(&kind)) {
            return Ok(());
        }
        Err(format!("no event is a {self}"))
    }

    pub fn matches(&self, kind: &str) -> bool {
        let wanted = |(topic, action): (&str, &str)| {
            self.topic == topic && self.action.as_ref().is_none_or(|it| it == action)
        };
        kind.split_once('.').is_some_and(wanted)
    }
}

impl FromStr for EventPattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let word = |it: &str| {
            (1..=40).contains(&it.len()) && it.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
        };
        match text.split_once('.') {
            Some((topic, "*")) if word(topic) => Ok(Self { topic: topic.into(), action: None }),
            Some((topic, action)) if word(topic) && word(action) => {
                Ok(Self { topic: topic.into(), action: Some(action.into()) })
            }
            _ => Err(
                "must be an event type such as transaction.topup, or a whole topic such as anomaly.*",
            ),
        }
    }
}

impl fmt::Display for EventPattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.topic, self.action.as_deref().unwrap_or("*"))
    }
}

as_string!(EventPattern);
json_schema!(EventPattern, {"type": "string", "enum": all_patterns(), "examples": ["transaction.*"]});

fn all_patterns() -> BTreeSet<String> {
    let mut patterns = BTreeSet::new();
    for kind in event_types() {
        if let Some((topic, _)) = kind.split_once('.') {
            patterns.insert(format!("{topic}.*"));
        }
        patterns.insert(kind);
    }
    patterns
}

#[derive(Debug, Default)]
pub struct EventFilter {
    pub pattern: Option<EventPattern>,
    /// Only movements have a reference.
    pub reference: Option<Label>,
    pub range: TimeRange,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct EventView {
    pub event_id: EventId,
    #[serde(rename = "type")]
    #[schema(example = "transaction.topup")]
    pub kind: String,
    pub timestamp: Timestamp,
    #[schema(value_type = Object)]
    pub data: Box<RawValue>,
}

impl EventView {
    fn of(Event { id, at, topic, action, data }: Event) -> Result<Self> {
        let data = RawValue::from_string(data).map_err(malformed)?;
        Ok(Self { event_id: id, kind: format!("{topic}.{action}"), timestamp: at, data })
    }

    fn of_movement(movement: Transaction) -> Result<Self> {
        let movement = TransactionView::from(movement);
        Ok(Self {
            event_id: EventId(movement.transaction_id.0),
            kind: format!("{TRANSACTION}.{}", movement.kind),
            timestamp: movement.processed_at,
            data: serde_json::value::to_raw_value(&movement).map_err(malformed)?,
        })
    }
}

fn malformed(error: serde_json::Error) -> Error {
    Error::Rejected(format!("an event's data is not JSON: {error}"))
}

impl Db<'_> {
    pub fn events_by_id(&mut self, ids: &[EventId]) -> Result<HashMap<EventId, EventView>> {
        let movements: Vec<_> = ids.iter().map(|id| TransactionId(id.0)).collect();
        let movements =
            self.transactions_by_id(&movements)?.into_iter().map(EventView::of_movement);
        let others = self.look_up(Lookup::by(&["id"], ids))?.into_iter().map(EventView::of);
        movements.chain(others).map(|event| event.map(|it| (it.event_id, it))).collect()
    }

    /// Newest first, up to the store's `horizon`.
    pub fn recent_events(
        &mut self,
        filter: &EventFilter,
        paging: Paging,
        horizon: i64,
    ) -> Result<Page<EventView>> {
        let span = Span { after: 0, before: paging.before().min(horizon + 1), oldest_first: false };
        Ok(Page::cut(self.events(span, filter, paging.rows())?, paging, |event| event.event_id.0))
    }

    /// The events after the cursor, oldest first, up to the store's `horizon`. There is always a next cursor.
    pub fn follow_events(
        &mut self,
        filter: &EventFilter,
        paging: Paging,
        horizon: i64,
    ) -> Result<Page<EventView>> {
        let after = paging.cursor.map_or(0, |cursor| cursor.0);
        let data = self.events(
            Span { after, before: horizon + 1, oldest_first: true },
            filter,
            paging.limit,
        )?;
        // A page with room left has seen all up to the horizon, and the next need not search that again.
        let reached = match data.last() {
            Some(last) if data.len() == paging.limit => last.event_id.0,
            _ => horizon.max(after),
        };
        Ok(Page { data, next_cursor: Some(RowNumber(reached)) })
    }

    fn events(&mut self, span: Span, filter: &EventFilter, rows: usize) -> Result<Vec<EventView>> {
        let topic = filter.pattern.as_ref().map(|pattern| &pattern.topic);
        let action = filter.pattern.as_ref().and_then(|pattern| pattern.action.as_ref());
        let mut events = Vec::new();

        if let Ok(kind) = action.map(|action| action.parse()).transpose()
            && topic.is_none_or(|topic| topic == TRANSACTION)
        {
            let filter = JournalFilter {
                kind,
                reference: filter.reference.clone(),
                from: filter.range.from,
                to: filter.range.to,
                ..JournalFilter::default()
            };
            let span = self.narrow(span, &filter)?;
            for movement in self.scan_journal(span, &filter, None, rows)? {
                events.push(EventView::of_movement(movement)?);
            }
        }
        if filter.reference.is_none() {
            let span = self.enclose(span, filter.range)?;
            let conditions = Conditions::default()
                .within(&span)
                .during("at", &filter.range)
                .and("topic = ?", topic)
                .and("action = ?", action)
                .first(rows, &span.order("id"));
            let select = |db: &mut Self| db.select(conditions.clause(), &conditions.params);
            let found = if topic.is_none() { self.by_index(select) } else { select(self) };
            for event in found? {
                events.push(EventView::of(event)?);
            }
        }

        if span.oldest_first {
            events.sort_by_key(|event| event.event_id);
        } else {
            events.sort_by_key(|event| Reverse(event.event_id));
        }
        events.truncate(rows);
        Ok(events)
    }
}
