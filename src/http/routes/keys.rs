use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    engine::keys::{self, IssuedKey, NewKey},
    http::{
        call::Call,
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{Label, OverlapSeconds},
    store::{ApiKey, Page, Scope::Admin},
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(create_key, __path_create_key, Key(Admin)).refuses(&["wallet_not_found"]),
        route!(list_keys, __path_list_keys, Key(Admin)),
        route!(rotate_key, __path_rotate_key, Key(Admin)).refuses(&["key_not_found", "key_ended"]),
        route!(revoke_key, __path_revoke_key, Key(Admin)).refuses(&["key_not_found"]),
    ]
}

/// Make a secret key
#[utoipa::path(post, path = "/keys", tag = "access", request_body = NewKey,
    responses((status = 201, description = "The key, and its secret for the only time", body = IssuedKey)))]
async fn create_key(mut call: Call) -> Reply {
    let new: NewKey = call.body().await?;
    let issued = call.app.engine.chore(move |db| keys::create(db, &new)).await??;
    reply::json_with_status(201, &issued)
}

/// List secret keys, with when each was last used
#[utoipa::path(get, path = "/keys", tag = "access",
    responses((status = 200, description = "All of them, newest first", body = Page<ApiKey>)))]
async fn list_keys(call: Call) -> Reply {
    let mut data = call.read(|db| db.api_keys()).await?;
    data.reverse();
    reply::json(&Page { data, next_cursor: None })
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"overlap": 3_600})))]
struct Rotation {
    /// One hour if left out. Send 0 for a secret that has leaked.
    #[serde(default)]
    overlap: OverlapSeconds,
}

/// Give a key a new secret
///
/// It keeps its id, its idempotency keys and its user tokens.
#[utoipa::path(post, path = "/keys/{id}/rotate", tag = "access", request_body = Rotation,
    params(("id" = String, Path, example = "key_3f9a1c0b7d2e")),
    responses((status = 200, description = "The key, and its new secret for the only time", body = IssuedKey)))]
async fn rotate_key(mut call: Call) -> Reply {
    let (id, Rotation { overlap }): (Label, _) = (call.path()?, call.body().await?);
    reply::json(&call.app.engine.chore(move |db| keys::rotate(db, id.as_str(), overlap)).await??)
}

/// End a key and its user tokens
#[utoipa::path(delete, path = "/keys/{id}", tag = "access", params(("id" = String, Path, example = "key_3f9a1c0b7d2e")),
    responses((status = 204, description = "Every server stops taking it within a second")))]
async fn revoke_key(call: Call) -> Reply {
    let id: Label = call.path()?;
    call.app.engine.chore(move |db| keys::revoke(db, id.as_str())).await??;
    Ok(actix_web::HttpResponse::NoContent().finish())
}
