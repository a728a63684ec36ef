use crate::{
    http::{
        call::{Call, IfMatch, IfNoneMatch},
        policy::Access::Key,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{Tier, TierName, operations::PutTier},
    store::{
        Page,
        Scope::{Admin, Read},
    },
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(list_tiers, __path_list_tiers, Key(Read)),
        route!(put_tier, __path_put_tier, Key(Admin))
            .refuses(&["too_many_tiers", "version_mismatch"]),
    ]
}

/// List tiers
#[utoipa::path(get, path = "/tiers", tag = "wallets",
    responses((status = 200, description = "All of them, by name", body = Page<Tier>)))]
async fn list_tiers(call: Call) -> Reply {
    reply::json(&Page { data: call.read(|db| db.tiers()).await?, next_cursor: None })
}

/// Set the controls that the wallets of a tier share
///
/// What is left out is removed. The tier `default` covers every wallet that has no other.
#[utoipa::path(put, path = "/tiers/{name}", tag = "wallets", request_body = PutTier,
    params(("name" = String, Path, example = "verified"), IfMatch, IfNoneMatch),
    responses(
        (status = 200, description = "Replaced", body = Tier),
        (status = 201, description = "Created", body = Tier),
    ))]
async fn put_tier(mut call: Call) -> Reply {
    let name: TierName = call.path()?;
    let put: PutTier = call.body_with(Some(("name", name.as_str()))).await?;
    call.execute(PutTier { precondition: call.precondition()?, ..put }).await.map(reply::versioned)
}
