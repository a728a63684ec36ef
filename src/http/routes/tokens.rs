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
    ledger::{Timestamp, TokenSeconds, UserId},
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
    },
    User {
        user_id: UserId,
    },
}

/// Tell whose key or token this is
#[utoipa::path(get, path = "/whoami", tag = "access", responses((status = 200, description = "The caller", body = Identity)))]
async fn whoami(call: Call) -> Reply {
    match &call.caller.role {
        Role::Key(scope) => reply::json(&Identity::Key {
            key_id: call.caller.key_id.to_string(),
            scope: *scope,
            user_id: call.caller.own_wallet().cloned(),
        }),
        Role::User(user_id) => reply::json(&Identity::User { user_id: user_id.clone() }),
        Role::Anonymous => Err(Problem::internal()),
    }
}
