//! Making, rotating and revoking secret keys, for the API and the command line alike.
//!
//! Each runs as a chore. The inner result is what the caller is told.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Problem,
    credentials::{digest, random_hex},
};
use crate::{
    ledger::{Currency, DailyLimit, Label, OverlapSeconds, Timestamp, UserId},
    store::{self, ApiKey, Db, Scope},
};

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"scope": "support", "name": "Front desk", "daily_limit": {"IDR": 500_000}})))]
pub struct NewKey {
    pub scope: Scope,
    /// A note of what it is for.
    pub name: Option<Label>,
    /// For a `till` key, and only for that: the wallet that it takes payments for.
    pub user_id: Option<UserId>,
    /// For a `support` key, and only for that. Without it, the key moves no money.
    pub daily_limit: Option<DailyLimit>,
    pub expires_at: Option<Timestamp>,
}

impl NewKey {
    pub fn plain(scope: Scope, name: Option<Label>) -> Self {
        Self { scope, name, user_id: None, daily_limit: None, expires_at: None }
    }

    fn check(&self, db: &mut Db) -> store::Result<Result<(), Problem>> {
        let invalid = |field, reason: &str| Ok(Err(Problem::invalid(field, reason)));
        match (self.scope, &self.user_id) {
            (Scope::Till, None) => {
                return invalid("user_id", "a till's key needs the wallet that it pays");
            }
            (Scope::Till, Some(user_id)) if db.wallets_of(user_id)?.is_empty() => {
                let detail =
                    format!("User {user_id} has no wallet. PUT /wallets/{{user_id}} creates one.");
                return Ok(Err(
                    Problem::new(404, "wallet_not_found", detail).with("user_id", user_id)
                ));
            }
            (Scope::Till, Some(_)) | (_, None) => {}
            (_, Some(_)) => {
                return invalid(
                    "user_id",
                    "confines only a till's key, and this scope would ignore it",
                );
            }
        }
        if let Some(DailyLimit(limits)) = &self.daily_limit {
            if self.scope != Scope::Support {
                return invalid(
                    "daily_limit",
                    "limits only a support key, and this scope would ignore it",
                );
            }
            let declared = db.currencies()?;
            let is_known = |code: &Currency| {
                code.standard_decimals().is_some() || declared.iter().any(|it| it.code == *code)
            };
            if let Some(unknown) = limits.keys().find(|code| !is_known(code)) {
                return invalid(
                    "daily_limit",
                    &format!("{unknown} is neither an ISO 4217 currency nor a declared one"),
                );
            }
        }
        if self.expires_at.is_some_and(|expiry| expiry <= db.now) {
            return invalid("expires_at", "must be in the future");
        }
        Ok(Ok(()))
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct IssuedKey {
    #[serde(flatten)]
    pub key: ApiKey,
    /// It is shown only this once.
    pub secret: String,
    /// After a rotation: when the secret before stops working.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_secret_expires_at: Option<Timestamp>,
}

fn new_secret() -> String {
    format!("sk_{}", random_hex::<24>())
}

/// The id is not repeated, in case a secret was pasted in its place.
fn not_found() -> Problem {
    Problem::new(
        404,
        "key_not_found",
        "No key has that id. `sekali keys list` and GET /keys show them.",
    )
}

pub fn create(db: &mut Db, new: &NewKey) -> store::Result<Result<IssuedKey, Problem>> {
    if let Err(problem) = new.check(db)? {
        return Ok(Err(problem));
    }
    let secret = new_secret();
    let key = ApiKey {
        id: format!("key_{}", random_hex::<6>()),
        digest: digest(&secret),
        scope: new.scope,
        name: new.name.clone(),
        user_id: new.user_id.clone(),
        daily_limit: new.daily_limit.clone().unwrap_or_default(),
        created_at: db.now,
        expires_at: new.expires_at,
        revoked_at: None,
        last_used_at: None,
    };
    db.add_key(&key)?;
    Ok(Ok(IssuedKey { key, secret, old_secret_expires_at: None }))
}

pub fn rotate(
    db: &mut Db,
    id: &str,
    overlap: OverlapSeconds,
) -> store::Result<Result<IssuedKey, Problem>> {
    let Some(key) = db.api_key(id)? else { return Ok(Err(not_found())) };
    if !key.is_active(db.now) {
        let detail = "This key is revoked or expired, so it cannot be rotated. Make a new one.";
        return Ok(Err(Problem::new(409, "key_ended", detail)));
    }
    let secret = new_secret();
    let deadline = db.now + Duration::from_secs(overlap.get().unsigned_abs());
    db.rotate_key(id, &digest(&secret), deadline)?;
    Ok(Ok(IssuedKey { key, secret, old_secret_expires_at: Some(deadline) }))
}

pub fn revoke(db: &mut Db, id: &str) -> store::Result<Result<(), Problem>> {
    Ok(if db.revoke_key(id)? { Ok(()) } else { Err(not_found()) })
}
