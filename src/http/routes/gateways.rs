use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    engine::{
        Problem,
        credentials::random_bytes,
        notifications::{NotificationDetail, in_detail},
    },
    gateways::Desk,
    http::{
        call::{Call, PageQuery},
        policy::{
            Access::{Key, KeyOrUser, Open},
            Idempotency::Optional,
        },
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{
        Author, Gateway, IntentId, IntentStatus, IntentView, Label, NotificationId,
        NotificationStatus, NotificationView, TimeRange, Timestamp, UserId,
        operations::{Acknowledgement, Apply, CreateIntent, Offered},
    },
    limits::GATEWAY_BODY_BYTES,
    store::{
        IntentFilter, Page,
        Scope::{Admin, Read, Write},
    },
};

/// What `Book::can_take_payment` can answer.
const WALLET_REFUSALS: &[&str] =
    &["wallet_frozen", "wallet_closed", "balance_limit_exceeded", "period_limit_exceeded"];

pub fn routes() -> Vec<Route> {
    vec![
        route!(create_intent, __path_create_intent, Key(Write))
            .keyed(Optional)
            .refuses(WALLET_REFUSALS),
        route!(list_intents, __path_list_intents, Key(Read)),
        route!(get_intent, __path_get_intent, KeyOrUser(Read)).refuses(&["intent_not_found"]),
        route!(midtrans, __path_midtrans, Open).refuses(&[
            "unauthorized",
            "gateway_off",
            "unconfirmed",
        ]),
        route!(xendit, __path_xendit, Open).refuses(&["unauthorized", "gateway_off"]),
        route!(stripe, __path_stripe, Open).refuses(&["unauthorized", "gateway_off"]),
        route!(list_notifications, __path_list_notifications, Key(Read)),
        route!(retry_notification, __path_retry_notification, Key(Admin)).refuses(&[
            "notification_not_found",
            "notification_closed",
            "gateway_off",
            "unconfirmed",
        ]),
        route!(apply_notification, __path_apply_notification, Key(Admin)).refuses(Apply::REFUSALS),
        route!(dismiss_notification, __path_dismiss_notification, Key(Admin))
            .refuses(&["notification_not_found", "notification_closed"]),
    ]
}

/// Announce a top-up that a gateway will pay
#[utoipa::path(post, path = "/topup-intents", tag = "gateways", request_body = CreateIntent,
    responses((status = 200, description = "Give `intent_id` to the gateway as its order id", body = IntentView)))]
async fn create_intent(mut call: Call) -> Reply {
    let id = IntentId(random_bytes());
    let intent = CreateIntent { id, ..call.body().await? };
    call.execute(intent).await.map(reply::answer)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct IntentQuery {
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    user_id: Option<UserId>,
    status: Option<IntentStatus>,
    /// Made at or after this time.
    from: Option<Timestamp>,
    /// Made before this time.
    to: Option<Timestamp>,
}

/// List top-up intents
#[utoipa::path(get, path = "/topup-intents", tag = "gateways", params(IntentQuery, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<IntentView>)))]
async fn list_intents(call: Call) -> Reply {
    let (IntentQuery { user_id, status, from, to }, paging) = (call.query()?, call.paging()?);
    let filter = IntentFilter { user_id, status, from, to };
    reply::json(&call.read(move |db| db.intents(&filter, paging)).await?)
}

/// Read whether an intent is paid
#[utoipa::path(get, path = "/topup-intents/{id}", tag = "gateways", params(("id" = IntentId, Path)),
    responses((status = 200, description = "The intent", body = IntentView)))]
async fn get_intent(call: Call) -> Reply {
    let id = call.path()?;
    let intent = call.read(move |db| db.intent(id)).await?.filter(|it| call.may_see(&it.user_id));
    let unknown =
        || Problem::new(404, "intent_not_found", format!("There is no top-up intent {id}."));
    reply::json(&intent.ok_or_else(unknown)?)
}

impl Call {
    pub(super) fn desk(&self, author: Author) -> Desk<'_> {
        self.app.settings.gateways.desk(&self.app.engine, author)
    }

    async fn receive(mut self, from: Gateway, proof: String) -> Reply {
        let body = self.bytes(GATEWAY_BODY_BYTES).await?;
        let author = Author { key_id: from.as_str().into(), ..self.author()? };
        self.desk(author).receive(from, &proof, &body).await.map(reply::answer)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MidtransQuery {
    /// The value of `SEKALI_MIDTRANS_URL_TOKEN`. It proves whose a payment is, where the status API does not say.
    token: Option<String>,
}

/// Receive a notification from Midtrans, and confirm it with Midtrans's status API
#[utoipa::path(post, path = "/gateways/midtrans", tag = "gateways", params(MidtransQuery),
    responses((status = 200, description = "Stored, whether or not it could be applied", body = Acknowledgement)),
    request_body(content = Object, example = json!({"order_id": "ti_5f0c2a9e41d7b3886e1fa0c4d92b7e63", "transaction_status": "settlement",
        "status_code": "200", "gross_amount": "50000.00", "signature_key": "…"})))]
async fn midtrans(call: Call) -> Reply {
    let MidtransQuery { token } = call.query()?;
    call.receive(Gateway::Midtrans, token.unwrap_or_default()).await
}

/// Receive a callback from Xendit
#[utoipa::path(post, path = "/gateways/xendit", tag = "gateways",
    responses((status = 200, description = "Stored, whether or not it could be applied", body = Acknowledgement)),
    request_body(content = Object, example = json!({"id": "inv-1001", "external_id": "ti_5f0c2a9e41d7b3886e1fa0c4d92b7e63",
        "status": "PAID", "paid_amount": 50_000, "currency": "IDR"})),
    params(("x-callback-token" = String, Header)))]
async fn xendit(call: Call) -> Reply {
    let token = call.header("x-callback-token").unwrap_or_default().into();
    call.receive(Gateway::Xendit, token).await
}

/// Receive an event from Stripe
#[utoipa::path(post, path = "/gateways/stripe", tag = "gateways",
    responses((status = 200, description = "Stored, whether or not it could be applied", body = Acknowledgement)),
    request_body(content = Object, example = json!({"type": "payment_intent.succeeded", "livemode": true, "data": {"object": {
        "id": "pi_1001", "amount_received": 1_250, "currency": "usd", "metadata": {"intent_id": "ti_5f0c2a9e41d7b3886e1fa0c4d92b7e63"},
    }}})),
    params(("Stripe-Signature" = String, Header)))]
async fn stripe(call: Call) -> Reply {
    let signature = call.header("stripe-signature").unwrap_or_default().into();
    call.receive(Gateway::Stripe, signature).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct NotificationQuery {
    status: Option<NotificationStatus>,
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    intent_id: Option<Label>,
}

/// List what gateways have said
#[utoipa::path(get, path = "/gateway-notifications", tag = "gateways", params(NotificationQuery, TimeRange, PageQuery),
    responses((status = 200, description = "Newest first", body = Page<NotificationDetail>)))]
async fn list_notifications(call: Call) -> Reply {
    let (NotificationQuery { status, intent_id }, paging) = (call.query()?, call.paging()?);
    let range = call.query()?;
    let page = call.read(move |db| {
        let Page { data, next_cursor } = db.notifications(range, status, intent_id, paging)?;
        Ok(Page { data: in_detail(db, data)?, next_cursor })
    });
    reply::json(&page.await?)
}

/// Try again to apply a notification
#[utoipa::path(post, path = "/gateway-notifications/{id}/retry", tag = "gateways", params(("id" = NotificationId, Path)),
    responses((status = 200, description = "The notification that tells what became of the payment. It may still be `unapplied`", body = NotificationView)))]
async fn retry_notification(call: Call) -> Reply {
    call.desk(call.author()?).retry(call.path()?).await.map(reply::answer)
}

/// Credit a held payment, for no more than was paid
#[utoipa::path(post, path = "/gateway-notifications/{id}/apply", tag = "gateways", params(("id" = NotificationId, Path)),
    request_body = Apply,
    responses((status = 200, description = "Credited. The payment's refunds will reverse it", body = NotificationView)))]
async fn apply_notification(mut call: Call) -> Reply {
    let id = call.path::<NotificationId>()?.to_string();
    let apply = call.body_with(Some(("notification_id", &id))).await?;
    call.desk(call.author()?).apply(apply).await.map(reply::answer)
}

/// Close a notification without applying it
#[utoipa::path(post, path = "/gateway-notifications/{id}/dismiss", tag = "gateways", params(("id" = NotificationId, Path)),
    responses((status = 200, description = "Dismissed", body = NotificationView)))]
async fn dismiss_notification(call: Call) -> Reply {
    call.desk(call.author()?).dismiss(call.path()?).await.map(reply::answer)
}
