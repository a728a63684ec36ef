use actix_web::HttpResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    engine::Problem,
    http::{
        call::{Call, IfMatch, PageQuery},
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{DeliveryId, TimeRange, WebhookId, operations::present},
    limits::{WEBHOOK_PATTERNS, WEBHOOKS},
    outbound::Destination,
    store::{
        Db, Delivery, DeliveryStatus, EventPattern, Page,
        Scope::{Admin, Read},
        Subscription, Webhook,
    },
    workers::webhooks::new_secret,
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(create_webhook, __path_create_webhook, Key(Admin)).refuses(&["too_many_webhooks"]),
        route!(list_webhooks, __path_list_webhooks, Key(Admin)),
        route!(get_webhook, __path_get_webhook, Key(Admin)).refuses(&["webhook_not_found"]),
        route!(edit_webhook, __path_edit_webhook, Key(Admin))
            .refuses(&["webhook_not_found", "version_mismatch"]),
        route!(delete_webhook, __path_delete_webhook, Key(Admin)).refuses(&["webhook_not_found"]),
        route!(list_deliveries, __path_list_deliveries, Key(Read)),
        route!(redeliver, __path_redeliver, Key(Admin))
            .refuses(&["delivery_not_found", "webhook_disabled"]),
    ]
}

/// A mistyped event would otherwise be waited for in silence.
fn subscription(events: Option<Vec<EventPattern>>) -> Result<Option<Subscription>, Problem> {
    let Some(events) = events else { return Ok(None) };
    if !(1..=WEBHOOK_PATTERNS).contains(&events.len()) {
        let rule = format!("must list 1 to {WEBHOOK_PATTERNS} event types, or be null for all");
        return Err(Problem::invalid("events", rule));
    }
    for pattern in &events {
        pattern.known().map_err(|why| Problem::invalid("events", why))?;
    }
    Ok(Some(Subscription(events)))
}

fn not_found(id: WebhookId) -> Problem {
    Problem::new(404, "webhook_not_found", format!("There is no webhook {id}."))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"url": "http://127.0.0.1:8000/sekali-events", "events": ["intent.*"]})))]
struct NewWebhook {
    url: Destination,
    /// All events if left out.
    #[schema(min_items = 1, max_items = 50)]
    events: Option<Vec<EventPattern>>,
}

#[derive(Serialize, ToSchema)]
struct CreatedWebhook {
    #[serde(flatten)]
    webhook: Webhook,
    /// Signs the deliveries. It is shown only this once.
    secret: String,
}

/// Register an endpoint for the events from now on
#[utoipa::path(post, path = "/webhooks", tag = "webhooks", request_body = NewWebhook,
    responses((status = 201, description = "Registered", body = CreatedWebhook)))]
async fn create_webhook(mut call: Call) -> Reply {
    let NewWebhook { url, events } = call.body().await?;
    let (events, engine) = (subscription(events)?, &call.app.engine);
    let horizon = engine.unblock(|store| store.horizon()).await?;
    let add =
        move |db: &mut Db| db.add_webhook(url.to_string(), events.clone(), new_secret(), horizon);
    let webhook = engine.chore(add).await?.ok_or_else(|| {
        let detail = format!("There are {WEBHOOKS} webhooks already. Delete one first.");
        Problem::new(409, "too_many_webhooks", detail)
    })?;
    reply::json_with_status(201, &CreatedWebhook { secret: webhook.secret.clone(), webhook })
}

/// List endpoints
#[utoipa::path(get, path = "/webhooks", tag = "webhooks", params(PageQuery),
    responses((status = 200, description = "Newest first", body = Page<Webhook>)))]
async fn list_webhooks(call: Call) -> Reply {
    let paging = call.paging()?;
    reply::json(&call.read(move |db| db.webhooks(paging)).await?)
}

/// Read an endpoint
#[utoipa::path(get, path = "/webhooks/{id}", tag = "webhooks", params(("id" = WebhookId, Path)),
    responses((status = 200, description = "The endpoint", body = Webhook)))]
async fn get_webhook(call: Call) -> Reply {
    let id = call.path()?;
    reply::json(&call.read(move |db| db.webhook(id)).await?.ok_or_else(|| not_found(id))?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"enabled": true})))]
struct WebhookEdit {
    url: Option<Destination>,
    /// `null` for all events.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Vec<EventPattern>>, min_items = 1, max_items = 50)]
    events: Option<Option<Vec<EventPattern>>>,
    /// `true` also ends a pause that the endpoint asked for.
    enabled: Option<bool>,
}

/// Move, filter, disable or enable an endpoint
#[utoipa::path(patch, path = "/webhooks/{id}", tag = "webhooks", params(("id" = WebhookId, Path), IfMatch), request_body = WebhookEdit,
    responses((status = 200, description = "Edited", body = Webhook)))]
async fn edit_webhook(mut call: Call) -> Reply {
    let (id, WebhookEdit { url, events, enabled }) = (call.path()?, call.body().await?);
    let (url, events) = (url.map(|it| it.to_string()), events.map(subscription).transpose()?);
    let precondition = call.precondition()?;
    let edit = move |db: &mut Db| {
        let Some(before) = db.webhook(id)? else { return Ok(Err(not_found(id))) };
        if let Err(refusal) = precondition.check(Some(before.version)) {
            return Ok(Err(refusal.into()));
        }
        let edited = db.edit_webhook(id, url.clone(), events.clone(), enabled)?;
        Ok(edited.ok_or_else(|| not_found(id)))
    };
    reply::json(&call.app.engine.chore(edit).await??)
}

/// Delete an endpoint and its deliveries
#[utoipa::path(delete, path = "/webhooks/{id}", tag = "webhooks", params(("id" = WebhookId, Path)),
    responses((status = 204, description = "Deleted")))]
async fn delete_webhook(call: Call) -> Reply {
    let id = call.path()?;
    let deleted = call.app.engine.chore(move |db| db.delete_webhook(id)).await?;
    if deleted { Ok(HttpResponse::NoContent().finish()) } else { Err(not_found(id)) }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct DeliveryQuery {
    status: Option<DeliveryStatus>,
    webhook_id: Option<WebhookId>,
}

/// List deliveries
#[utoipa::path(get, path = "/webhook-deliveries", tag = "webhooks", params(DeliveryQuery, TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<Delivery>)))]
async fn list_deliveries(call: Call) -> Reply {
    let (DeliveryQuery { status, webhook_id }, paging) = (call.query()?, call.paging()?);
    let range = call.query()?;
    reply::json(&call.read(move |db| db.deliveries(webhook_id, status, range, paging)).await?)
}

/// Send a delivery again, now or when its endpoint's pause ends
#[utoipa::path(post, path = "/webhook-deliveries/{id}/redeliver", tag = "webhooks", params(("id" = DeliveryId, Path)),
    responses((status = 200, description = "Queued", body = Delivery)))]
async fn redeliver(call: Call) -> Reply {
    let id: DeliveryId = call.path()?;
    let queue = move |db: &mut Db| match db.delivery(id)? {
        Some((delivery, webhook)) if webhook.enabled => Ok(Ok(db.redeliver(delivery, &webhook)?)),
        Some((_, webhook)) => {
            let detail = format!("Webhook {} is disabled. Enable it first.", webhook.id);
            Ok(Err(Problem::new(409, "webhook_disabled", detail).with("webhook_id", webhook.id)))
        }
        None => {
            let detail = format!("There is no delivery {id}.");
            Ok(Err(Problem::new(404, "delivery_not_found", detail)))
        }
    };
    let queued = call.app.engine.chore(queue).await?;
    reply::json(&queued?)
}
