use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    engine::{Problem, credentials::Role},
    http::{
        call::Call,
        policy::Access::{Key, KeyOrUser},
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{DailyLimit, Label, Timestamp, TokenSeconds, UserId},
    store::Scope::{self, Read, Till, Write},
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(issue_token, __path_issue_token, Key(Write)),
        route!(whoami, __path_whoami, KeyOrUser(Read)).also(&[Till]),
    ]
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"user_id": "user-42"})))]
struct TokenRequest {
    user_id: UserId,
    /// One hour if left out.
    #[serde(default)]
    expires_in: TokenSeconds,
}

#[derive(Serialize, ToSchema)]
struct Token {
    token: String,
    expires_at: Timestamp,
}

/// Make a token with which one user reads their own wallet and buys at the server's prices
#[utoipa::path(post, path = "/tokens", tag = "access", request_body = TokenRequest,
    responses((status = 200, description = "The token, which also ends when its key is revoked", body = Token)))]
async fn issue_token(mut call: Call) -> Reply {
    let TokenRequest { user_id, expires_in } = call.body().await?;
    let (token, expires_at) =
        call.app.credentials.issue_token(&call.caller, user_id, expires_in).await?;
    reply::json(&Token { token, expires_at })
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Identity {
    Key {
        key_id: String,
        scope: Scope,
        /// A till's wallet.
        #[serde(skip_serializing_if = "Option::is_none")]
        user_id: Option<UserId>,
        name: Option<Label>,
        /// What a support key may top up and refund in a day.
        #[serde(skip_serializing_if = "Option::is_none")]
        daily_limit: Option<DailyLimit>,
        /// Where the installation's days begin.
        timezone: &'static str,
    },
    User {
        user_id: UserId,
    },
}

/// Tell whose key or token this is
#[utoipa::path(get, path = "/whoami", tag = "access", responses((status = 200, description = "The caller", body = Identity)))]
async fn whoami(call: Call) -> Reply {
    match &call.caller.role {
        Role::Key(scope) => {
            let key_id = call.caller.key_id.clone();
            let (key, zone) =
                call.read(move |db| Ok((db.api_key(&key_id)?, db.timezone()?))).await?;
            reply::json(&Identity::Key {
                key_id: call.caller.key_id.to_string(),
                scope: *scope,
                user_id: call.caller.own_wallet().cloned(),
                name: key.as_ref().and_then(|key| key.name.clone()),
                daily_limit: key.filter(|_| *scope == Scope::Support).map(|key| key.daily_limit),
                timezone: zone.name(),
            })
        }
        Role::User(user_id) => reply::json(&Identity::User { user_id: user_id.clone() }),
        Role::Anonymous => Err(Problem::internal()),
    }
}
