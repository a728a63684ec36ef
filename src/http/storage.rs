//! Charges a user's write for the bytes that it leaves in the database, unless it spends money.
//! The sizes are estimates that err on the high side.

use actix_web::{
    HttpRequest, HttpResponse,
    body::{BoxBody, MessageBody},
    http::{StatusCode, header},
};

use super::{call::content_length, reply::REPLAYED_HEADER, users::User};
use crate::{
    engine::Problem,
    ledger::Gist,
    limits::{BODY_BYTES, IDEMPOTENCY_KEY_CHARS},
};

/// A stored answer without its text: the key, the owner, the fingerprint and their indexes.
const ANSWER_ROW_BYTES: usize = 2 * IDEMPOTENCY_KEY_CHARS + 400;
/// A job, its order, their movement and their events, before the request's own text.
const ORDER_ROWS_BYTES: usize = 3_000;
/// How many of those rows may repeat the request's text.
const COPIES_OF_BODY: usize = 4;

/// The most that a write may store. It is taken first, since a write carries on when its caller leaves.
pub struct Deposit<'a> {
    user: &'a User,
    bytes: usize,
}

impl<'a> Deposit<'a> {
    pub fn take(user: &'a User, request: &HttpRequest) -> Result<Self, Problem> {
        let body = if request.headers().contains_key(header::TRANSFER_ENCODING) {
            BODY_BYTES
        } else {
            content_length(request).unwrap_or(0).min(BODY_BYTES)
        };
        let bytes = ORDER_ROWS_BYTES + COPIES_OF_BODY * body;
        user.take_storage(bytes)?;
        Ok(Self { user, bytes })
    }

    /// Gives back what the answer shows was not stored, or was paid for.
    pub fn give_back(self, response: HttpResponse) -> HttpResponse {
        let (head, body) = response.into_parts();
        let body = match body.try_into_bytes() {
            Ok(bytes) => bytes,
            Err(stream) => return head.set_body(stream),
        };
        let is_replay = head.headers().contains_key(REPLAYED_HEADER);
        let charge = if is_replay || head.status().is_server_error() {
            0
        } else {
            self.charge_for(head.status(), &String::from_utf8_lossy(&body))
        };
        self.user.give_back_storage(self.bytes.saturating_sub(charge));
        head.set_body(BoxBody::new(body))
    }

    fn charge_for(&self, status: StatusCode, answer: &str) -> usize {
        let made = if status.is_success() { Gist::of_stored(answer) } else { Gist::default() };
        if made.transaction_id.is_some() && made.amount.is_some_and(|amount| amount > 0) {
            0
        } else if made.transaction_id.is_some() || made.job_id.is_some() {
            self.bytes
        } else {
            ANSWER_ROW_BYTES + answer.len()
        }
    }
}
