//! Keeps other web sites from driving the lab through the user's browser.

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::{StatusCode, header};
use actix_web::middleware::Next;
use url::{Host, Url};

use super::Problem;

/// `Host` stops a site whose name has been pointed at loopback. `Origin`, which browsers send with
/// every POST, stops a form or script on any other site or port.
pub async fn same_site_only(
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let headers = request.headers();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let own_origin = format!("http://{host}");
    let is_loopback = Url::parse(&own_origin).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    });
    if is_loopback && headers.get(header::ORIGIN).is_none_or(|origin| *origin == own_origin) {
        return next.call(request).await;
    }
    let detail = "the lab answers only its own page, at localhost or a loopback address".into();
    Ok(request.error_response(Problem { status: StatusCode::FORBIDDEN, code: "forbidden", detail }))
}
