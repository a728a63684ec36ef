use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    engine::Problem,
    http::{
        call::{Call, PageQuery},
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{Label, TimeRange, named_enum},
    store::{EventFilter, EventPattern, EventView, Page, Scope::Read},
};

pub fn routes() -> Vec<Route> {
    vec![route!(list_events, __path_list_events, Key(Read))]
}

named_enum!(Direction { Asc = "asc", Desc = "desc" });

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EventQuery {
    /// `asc` follows the feed: oldest first, and always with a `next_cursor` to come back with.
    #[param(inline)]
    order: Option<Direction>,
    #[serde(rename = "type")]
    pattern: Option<EventPattern>,
    /// Only the movements with this reference.
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    reference: Option<Label>,
}

/// List events, or follow them without gaps
#[utoipa::path(get, path = "/events", tag = "events", params(EventQuery, TimeRange, PageQuery),
    responses((status = 200, description = "Newest first, unless `order` is `asc`", body = Page<EventView>)))]
async fn list_events(call: Call) -> Reply {
    let (EventQuery { order, pattern, reference }, paging) = (call.query()?, call.paging()?);
    if let Some(pattern) = &pattern {
        pattern.known().map_err(|why| Problem::invalid("type", why))?;
    }
    let filter = EventFilter { pattern, reference, range: call.query()? };
    let page = call.app.engine.unblock(move |store| {
        let horizon = store.horizon()?;
        store.read(|db| match order {
            Some(Direction::Asc) => {
                let page = db.follow_events(&filter, paging, horizon)?;
                Ok(page.cut_by_bytes(|event| event.event_id.0))
            }
            _ => db.recent_events(&filter, paging, horizon),
        })
    });
    reply::json(&page.await?)
}
