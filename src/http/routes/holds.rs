use crate::{
    http::{
        call::Call,
        policy::{Access::Key, Idempotency::Required},
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{
        HoldLink, HoldReceipt, PaymentReceipt, Refusal,
        operations::{Capture, Offered, PlaceHold, Release},
    },
    store::{
        HoldView,
        Scope::{Read, Write},
    },
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(place_hold, __path_place_hold, Key(Write))
            .keyed(Required)
            .refuses(PlaceHold::REFUSALS),
        route!(capture_hold, __path_capture_hold, Key(Write))
            .keyed(Required)
            .refuses(Capture::REFUSALS),
        route!(release_hold, __path_release_hold, Key(Write))
            .keyed(Required)
            .refuses(Release::REFUSALS),
        route!(get_hold, __path_get_hold, Key(Read)).refuses(&["hold_not_found"]),
    ]
}

/// Reserve money in a wallet
#[utoipa::path(post, path = "/holds", tag = "holds", request_body = PlaceHold,
    responses((status = 200, description = "Reserved", body = HoldReceipt)))]
async fn place_hold(call: Call) -> Reply {
    call.perform::<PlaceHold>(None).await
}

/// Pay revenue from a hold, and free the rest of it
#[utoipa::path(post, path = "/holds/{id}/capture", tag = "holds", params(("id" = HoldLink, Path)), request_body = Capture,
    responses((status = 200, description = "Captured", body = PaymentReceipt)))]
async fn capture_hold(call: Call) -> Reply {
    let id = call.path::<HoldLink>()?.to_string();
    call.perform::<Capture>(Some(("hold_id", &id))).await
}

/// Free all of a hold
#[utoipa::path(post, path = "/holds/{id}/release", tag = "holds", params(("id" = HoldLink, Path)), request_body = Release,
    responses((status = 200, description = "Released", body = HoldReceipt)))]
async fn release_hold(call: Call) -> Reply {
    let id = call.path::<HoldLink>()?.to_string();
    call.perform::<Release>(Some(("hold_id", &id))).await
}

/// Read a hold
#[utoipa::path(get, path = "/holds/{id}", tag = "holds", params(("id" = HoldLink, Path)),
    responses((status = 200, description = "The hold", body = HoldView)))]
async fn get_hold(call: Call) -> Reply {
    let link: HoldLink = call.path()?;
    let mut hold = None;
    if let Some(id) = link.id().or(call.made_by(link.key()).await?.hold_id) {
        hold = call.read(move |db| db.hold(id)).await?;
    }
    reply::json(&hold.ok_or(Refusal::HoldNotFound { hold_id: link })?)
}
