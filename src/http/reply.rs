use std::convert::Infallible;

use actix_web::{
    HttpResponse,
    body::{BoxBody, SizedStream},
    http::{
        StatusCode,
        header::{self, HeaderName, HeaderValue},
    },
};
use bytes::Bytes;
use serde::Serialize;

use crate::engine::{Answer, Problem};

pub type Reply = Result<HttpResponse, Problem>;

pub const JSON: &str = "application/json";
pub const PROBLEM_JSON: &str = "application/problem+json";

pub const REPLAYED_HEADER: HeaderName = HeaderName::from_static("idempotent-replayed");

pub fn body(status: u16, media_type: &'static str, body: impl Into<Bytes>) -> HttpResponse {
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let mut response = HttpResponse::with_body(status, BoxBody::new(body.into()));
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

pub fn with_header(
    mut response: HttpResponse,
    name: HeaderName,
    value: impl TryInto<HeaderValue>,
) -> HttpResponse {
    if let Ok(value) = value.try_into() {
        response.headers_mut().insert(name, value);
    }
    response
}

/// As a stream it needs no budget, which is right: all who download it share the one copy.
pub fn built_in(media_type: &'static str, content: &'static [u8]) -> HttpResponse {
    let whole = futures_util::stream::iter([Ok::<_, Infallible>(Bytes::from_static(content))]);
    HttpResponse::Ok().content_type(media_type).body(SizedStream::new(content.len() as u64, whole))
}

/// A built-in page or file. Browsers ask for it again each time, so an upgrade never mixes versions.
pub fn asset(name: &str, content: &'static [u8], policy: &'static str) -> HttpResponse {
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let mut response = built_in(media_type, content);
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

pub fn json_with_status(status: u16, value: &impl Serialize) -> Reply {
    let json = serde_json::to_vec(value).map_err(|_| Problem::internal())?;
    Ok(with_header(
        body(status, JSON, json),
        header::CACHE_CONTROL,
        HeaderValue::from_static("no-store"),
    ))
}

pub fn json(value: &impl Serialize) -> Reply {
    json_with_status(200, value)
}

pub fn tagged(response: HttpResponse, version: i64) -> HttpResponse {
    with_header(response, header::ETAG, format!("\"{version}\""))
}

pub fn problem(problem: &Problem) -> HttpResponse {
    let response = answer(problem.clone().into());
    match problem.extra.get("retry_after") {
        Some(seconds) => with_header(response, header::RETRY_AFTER, seconds.to_string()),
        None => response,
    }
}

pub fn answer(answer: Answer) -> HttpResponse {
    let media_type = if answer.is_success() { JSON } else { PROBLEM_JSON };
    let response = body(answer.status, media_type, Bytes::copy_from_slice(answer.body.as_bytes()));
    match answer.status {
        _ if answer.replayed => with_header(response, REPLAYED_HEADER, "true"),
        401 => with_header(response, header::WWW_AUTHENTICATE, "Bearer"),
        503 => with_header(response, header::RETRY_AFTER, "1"),
        _ => response,
    }
}

/// An answer that shows a wallet, a product or a tier, with its version as the `ETag`.
pub fn versioned(answer: Answer) -> HttpResponse {
    let version = answer.gist().version;
    let response = self::answer(answer);
    match version {
        Some(version) => tagged(response, version),
        None => response,
    }
}
