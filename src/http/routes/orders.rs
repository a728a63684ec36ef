use actix_web::http::header;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    engine::{Problem, digest_of},
    http::{
        call::{Call, PageQuery},
        policy::{
            Access::KeyOrUser,
            Idempotency::{Optional, Required},
        },
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{
        Label, OrderId, PaymentReceipt, ProductId, QueuedReceipt, Timestamp, UserId,
        operations::{Checkout, Offered, Purchase},
    },
    locks::Denied,
    metrics::METRICS,
    store::{
        JournalFilter, OrderView, Page,
        Scope::{Read, Till, Write},
    },
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(checkout, __path_checkout, KeyOrUser(Write))
            .also(&[Till])
            .keyed(Optional)
            .refuses(Checkout::REFUSALS)
            .refuses(&["duplicate_submission"]),
        route!(purchase, __path_purchase, KeyOrUser(Write))
            .keyed(Required)
            .refuses(Purchase::REFUSALS),
        route!(list_orders, __path_list_orders, KeyOrUser(Read)),
        route!(get_order, __path_get_order, KeyOrUser(Read)).refuses(&["order_not_found"]),
    ]
}

/// Order a cart, once
///
/// Without an idempotency key, a duplicate within the lock's time gets 409 `duplicate_submission`, and
/// a later one 409 `cart_already_ordered`. With a key, a duplicate gets the first answer.
#[utoipa::path(post, path = "/checkout", tag = "orders", request_body = Checkout,
    responses((status = 200, description = "Ordered and paid", body = PaymentReceipt)))]
async fn checkout(mut call: Call) -> Reply {
    let checkout: Checkout = call.body().await?;
    if call.caller.user_id().is_some() {
        call.confine(&checkout.user_id)?;
    }
    if checkout.amount.is_some() && call.caller.user_id().is_some() {
        return Err(Problem::forbidden(
            "A user token cannot name a price. Send items instead of amount.",
        ));
    }

    let user_id = checkout.user_id.clone();
    let mut submission = call.submission(checkout)?;
    let request = &mut submission.requests[0];
    let payload =
        hex::encode(digest_of(&mut request.operation, call.app.engine.default_currency()));
    match call
        .app
        .locks
        .try_lock(&format!("lock:checkout:{user_id}:{payload}"), call.app.settings.lock_ttl)
        .await
    {
        Ok(lock) => submission.lock = Some(lock),
        Err(Denied::Held { retry_after }) => {
            METRICS.lock_contention.inc();
            // With a key it goes on to the writer, which has the first answer or soon will.
            if request.key.is_none() {
                let detail = "This same checkout is being processed, or has just succeeded. Do not send it again.";
                let seconds = retry_after.as_millis().div_ceil(1000).max(1);
                return Err(
                    Problem::new(409, "duplicate_submission", detail).with("retry_after", seconds)
                );
            }
        }
        // The lock only filters. The database still orders each cart once.
        Err(Denied::Full) => {}
    }
    Ok(reply::answer(call.app.engine.submit(submission).await?.single()))
}

/// Buy a product at the server's price
#[utoipa::path(post, path = "/products/{id}/purchase", tag = "orders", request_body = Purchase,
    params(
        ("id" = String, Path, example = "sneakers"),
        ("Prefer" = Option<String>, Header, nullable = false, description = "`respond-async` queues the purchase as a job."),
    ),
    responses(
        (status = 200, description = "Ordered and paid", body = PaymentReceipt),
        (status = 202, description = "Durably queued", body = QueuedReceipt, headers(("Location" = String))),
    ))]
async fn purchase(mut call: Call) -> Reply {
    let id: ProductId = call.path()?;
    let purchase: Purchase = call.body_with(Some(("product_id", id.as_str()))).await?;
    call.confine(&purchase.user_id)?;
    let preferences =
        call.request.headers().get_all("prefer").filter_map(|value| value.to_str().ok());
    let queued = preferences
        .flat_map(|it| it.split([',', ';']))
        .any(|it| it.trim().eq_ignore_ascii_case("respond-async"));

    let screened = call.caller.user_id().is_some();
    let answer = call.execute(Purchase { queued, screened, ..purchase }).await?;
    let job_id = answer.gist().job_id;
    let response = reply::answer(answer);
    match job_id {
        Some(job_id) => {
            Ok(reply::with_header(response, header::LOCATION, format!("/jobs/{job_id}")))
        }
        None => Ok(response),
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OrderQuery {
    /// A user token sees only its own user's orders.
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    user_id: Option<UserId>,
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    reference: Option<Label>,
    from: Option<Timestamp>,
    to: Option<Timestamp>,
}

/// List orders
#[utoipa::path(get, path = "/orders", tag = "orders", params(OrderQuery, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<OrderView>)))]
async fn list_orders(call: Call) -> Reply {
    let (OrderQuery { user_id, reference, from, to }, paging) = (call.query()?, call.paging()?);
    if let Some(user_id) = &user_id {
        call.confine(user_id)?;
    }
    let user_id = user_id.or_else(|| call.caller.user_id().cloned());
    let filter = JournalFilter { reference, from, to, ..JournalFilter::default() };
    reply::json(&call.read(move |db| db.orders(user_id.as_ref(), filter, paging)).await?)
}

/// Read an order
#[utoipa::path(get, path = "/orders/{id}", tag = "orders", params(("id" = OrderId, Path)),
    responses((status = 200, description = "The order", body = OrderView)))]
async fn get_order(call: Call) -> Reply {
    let id = call.path()?;
    let order =
        call.read(move |db| db.order(id)).await?.filter(|order| call.may_see(&order.user_id));
    reply::json(
        &order.ok_or_else(|| {
            Problem::new(404, "order_not_found", format!("There is no order {id}."))
        })?,
    )
}
