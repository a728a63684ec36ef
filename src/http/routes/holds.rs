use super::*;

pub fn routes() -> Vec<Route> {
    vec![
        route!(place_hold, __path_place_hold, Key(Write)).keyed(Required),
        route!(capture_hold, __path_capture_hold, Key(Write)).keyed(Required),
        route!(release_hold, __path_release_hold, Key(Write)).keyed(Required),
        route!(get_hold, __path_get_hold, Key(Read)),
    ]
}

/// Reserve money in a wallet
#[utoipa::path(post, path = "/holds", tag = "holds", request_body = PlaceHold,
    responses((status = 200, description = "Reserved", body = HoldReceipt)))]
async fn place_hold(call: Call) -> Reply {
    call.perform::<PlaceHold>(None).await
}

/// Pay revenue from a hold, and free the rest of it
#[utoipa::path(post, path = "/holds/{id}/capture", tag = "holds", params(("id" = HoldId, Path)), request_body = Capture,
    responses((status = 200, description = "Captured", body = PaymentReceipt)))]
async fn capture_hold(call: Call) -> Reply {
    let id = call.path::<HoldId>()?.to_string();
    call.perform::<Capture>(Some(("hold_id", &id))).await
}

/// Free all of a hold
#[utoipa::path(post, path = "/holds/{id}/release", tag = "holds", params(("id" = HoldId, Path)), request_body = Release,
    responses((status = 200, description = "Released", body = HoldReceipt)))]
async fn release_hold(call: Call) -> Reply {
    let id = call.path::<HoldId>()?.to_string();
    call.perform::<Release>(Some(("hold_id", &id))).await
}

/// Read a hold
#[utoipa::path(get, path = "/holds/{id}", tag = "holds", params(("id" = HoldId, Path)),
    responses((status = 200, description = "The hold", body = HoldView)))]
async fn get_hold(call: Call) -> Reply {
    let id = call.path()?;
    reply::json(&call.read(move |db| db.hold(id)).await?.ok_or(Refusal::HoldNotFound(id))?)
}
