//! `sekali lab serve`: the page, the races behind it, and a purchase route for each level.

mod guard;
mod long_race;
mod races;
mod shop;

use std::net::TcpListener;
use std::sync::Arc;

use actix_web::http::StatusCode;
use actix_web::middleware::{DefaultHeaders, from_fn};
use actix_web::{App, HttpResponse, HttpServer, ResponseError, web};
use tokio::sync::Semaphore;

use crate::lab::{self, Lab, MAX_SHOPPERS, Settings, Shop};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const ASSETS: [(&str, &str, &str); 12] = [
    ("/", "text/html; charset=utf-8", include_str!("../../../ui/lab/index.html")),
    ("/lab.css", "text/css; charset=utf-8", include_str!("../../../ui/lab/lab.css")),
    ("/icon.svg", "image/svg+xml", include_str!("../../../ui/lab/icon.svg")),
    ("/lab.js", SCRIPT, include_str!("../../../ui/lab/lab.js")),
    ("/common.js", SCRIPT, include_str!("../../../ui/lab/common.js")),
    ("/api.js", SCRIPT, include_str!("../../../ui/lab/api.js")),
    ("/timeline.js", SCRIPT, include_str!("../../../ui/lab/timeline.js")),
    ("/orders.js", SCRIPT, include_str!("../../../ui/lab/orders.js")),
    ("/matrix.js", SCRIPT, include_str!("../../../ui/lab/matrix.js")),
    ("/duel.js", SCRIPT, include_str!("../../../ui/lab/duel.js")),
    ("/source.js", SCRIPT, include_str!("../../../ui/lab/source.js")),
    ("/crowd.js", SCRIPT, include_str!("../../../ui/lab/crowd.js")),
];

struct State {
    lab: Lab,
    shop: Shop,
    defaults: Settings,
    /// One long race at a time, or each would disturb the other's timing.
    track: Arc<Semaphore>,
    /// A duel does not depend on timing, so it need not wait for the track.
    duels: Arc<Semaphore>,
    shoppers: Arc<Semaphore>,
}

/// Runs until SIGINT or SIGTERM, then removes the shop's databases.
pub fn serve(
    listener: TcpListener,
    lab: Lab,
    shop: Shop,
    defaults: Settings,
) -> std::io::Result<()> {
    let state = web::Data::new(State {
        lab,
        shop,
        defaults,
        track: Arc::new(Semaphore::new(1)),
        duels: Arc::new(Semaphore::new(1)),
        shoppers: Arc::new(Semaphore::new(MAX_SHOPPERS)),
    });
    let shared = state.clone();
    let server = HttpServer::new(move || {
        let headers = DefaultHeaders::new()
            .add(("Content-Security-Policy", POLICY))
            .add(("X-Content-Type-Options", "nosniff"))
            .add(("Cross-Origin-Resource-Policy", "same-origin"))
            .add(("Cache-Control", "no-store"));
        App::new()
            .app_data(shared.clone())
            .wrap(from_fn(guard::same_site_only))
            .wrap(headers)
            .configure(routes)
    });
    let result = actix_web::rt::System::new()
        .block_on(async { server.shutdown_timeout(2).listen(listener)?.run().await });
    state.shop.close();
    result
}

fn routes(config: &mut web::ServiceConfig) {
    for (path, media_type, body) in ASSETS {
        config
            .service(web::resource(path).get(move || async move {
                HttpResponse::Ok().content_type(media_type).body(body)
            }));
    }
    config
        .app_data(
            web::QueryConfig::default()
                .error_handler(|error, _| Problem::invalid(error.to_string()).into()),
        )
        .service(web::resource("/scenarios").get(races::scenarios))
        .service(web::resource("/duel/{scenario}/{level}").post(races::duel))
        .service(web::resource("/every-order/{scenario}/{level}").post(races::every_order))
        .service(web::resource("/crowd/{scenario}/{level}").post(races::crowd))
        .service(web::resource("/purchase/{level}").post(shop::purchase))
        .service(web::resource("/verdict/{level}").get(shop::verdict))
        .service(web::resource("/reset").post(shop::reset))
        .service(web::resource("/metrics").get(shop::metrics));
}

/// Runs `work` on a thread of its own once `limit` has room. The thread holds the permit, so a
/// client that hangs up frees nothing early.
async fn blocking<T: Send + 'static>(
    limit: Arc<Semaphore>,
    work: impl FnOnce() -> lab::Result<T> + Send + 'static,
) -> Result<T, Problem> {
    let permit = limit.acquire_owned().await;
    let finished = web::block(move || {
        let result = work();
        drop(permit);
        result
    });
    match finished.await {
        Ok(result) => Ok(result?),
        Err(error) => Err(lab::Error::Failed(error.to_string()).into()),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
struct Problem {
    status: StatusCode,
    code: &'static str,
    detail: String,
}

impl Problem {
    fn invalid(detail: String) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code: "invalid_request", detail }
    }

    fn body(&self) -> serde_json::Value {
        serde_json::json!({ "status": self.status.as_u16(), "code": self.code, "detail": self.detail })
    }
}

impl From<lab::Error> for Problem {
    fn from(error: lab::Error) -> Self {
        match error {
            lab::Error::Invalid(detail) => Self::invalid(detail),
            other => Self {
                status: StatusCode::SERVICE_UNAVAILABLE,
                code: "unavailable",
                detail: other.to_string(),
            },
        }
    }
}

impl ResponseError for Problem {
    fn error_response(&self) -> HttpResponse {
        HttpResponse::build(self.status)
            .content_type("application/problem+json")
            .body(format!("{}\n", self.body()))
    }
}
