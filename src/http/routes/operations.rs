//! What became of an idempotency key, for an app that has lost the answer or its own record.

use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use crate::{
    engine::{Problem, Request, Submission},
    http::{
        call::Call,
        policy::Access::KeyOrUser,
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{KeyName, KeyReceipt, operations::CancelKey},
    store::{
        Scope::{Read, Support, Till, Write},
        StoredAnswer,
    },
};

pub fn routes() -> Vec<Route> {
    vec![
        route!(get_operation, __path_get_operation, KeyOrUser(Read))
            .also(&[Till])
            .refuses(&["operation_not_found"]),
        route!(cancel_operation, __path_cancel_operation, KeyOrUser(Write))
            .also(&[Till, Support])
            .refuses(&["already_performed"]),
    ]
}

#[derive(IntoParams)]
#[into_params(names("key"), parameter_in = Path)]
struct KeyInPath(
    /// The idempotency key, percent-encoded.
    #[param(example = "pay-1001", min_length = 1, max_length = 255)]
    #[allow(dead_code, reason = "it only describes the path")]
    String,
);

#[derive(Serialize, ToSchema)]
pub(super) struct OperationView {
    idempotency_key: KeyName,
    /// The status of the key's first answer.
    status_code: i64,
    /// The body of that answer.
    #[schema(value_type = Object)]
    body: Box<RawValue>,
}

impl OperationView {
    pub(super) fn of(first: StoredAnswer) -> Result<Self, Problem> {
        let body = serde_json::from_str(&first.response).map_err(|_| Problem::internal())?;
        Ok(Self { idempotency_key: first.key, status_code: first.status, body })
    }
}

/// Read the answer that an idempotency key got, without performing anything
///
/// A 404 does not settle a doubt, since the request may still be on its way. Cancelling the key does.
#[utoipa::path(get, path = "/operations/{key}", tag = "operations", params(KeyInPath),
    responses((status = 200, description = "A success, a refusal or a cancellation", body = OperationView)))]
async fn get_operation(call: Call) -> Reply {
    let mut answers = call.app.engine.find_answers(vec![call.own_key(call.path()?)]).await?;
    let Some(first) = answers.remove(0) else {
        let detail = "No operation has been answered under this idempotency key. To make sure that none will be, cancel it.";
        return Err(Problem::new(404, "operation_not_found", detail));
    };
    reply::json(&OperationView::of(first)?)
}

/// Make sure that nothing is ever done under an idempotency key
///
/// Of a cancellation and its operation, exactly one succeeds.
#[utoipa::path(post, path = "/operations/{key}/cancel", tag = "operations", params(KeyInPath),
    responses((status = 200, description = "Nothing was done under this key, or will be", body = KeyReceipt)))]
async fn cancel_operation(call: Call) -> Reply {
    let engine = &call.app.engine;
    let cancel = CancelKey { for_ever: call.caller.user_id().is_none() };
    let request =
        Request::new(cancel.into(), Some(call.own_key(call.path()?)), engine.default_currency());
    let outcome = engine.submit(Submission::new(vec![request], call.author()?)).await?;
    Ok(reply::answer(outcome.single()))
}
