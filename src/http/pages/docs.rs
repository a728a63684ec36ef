//! The OpenAPI document, and Swagger UI served from the binary.

use std::sync::LazyLock;

use super::redirect;
use crate::{
    engine::Problem,
    http::{
        call::Call,
        openapi,
        reply::{self, Reply},
        route::Route,
        routes,
    },
};

const PAGE: &str = include_str!("../../../ui/docs/index.html");
const START: &str = include_str!("../../../ui/docs/start.js");
const SCRIPT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/swagger-ui-bundle.js"));
const STYLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/swagger-ui.css"));
const POLICY: &str = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

static DOCUMENT: LazyLock<String> = LazyLock::new(|| openapi::document(&routes::table()));

pub fn routes() -> Vec<Route> {
    vec![
        Route::page("/openapi.json", |_| {
            Box::pin(async { Ok(reply::built_in(reply::JSON, DOCUMENT.as_bytes())) })
        }),
        Route::page("/docs", |_| {
            Box::pin(async { Ok(reply::asset("index.html", PAGE.as_bytes(), POLICY)) })
        }),
        Route::page("/docs/", |_| Box::pin(redirect("../docs"))),
        Route::page("/docs/{file}", |call| Box::pin(file(call))),
    ]
}

async fn file(call: Call) -> Reply {
    let name: String = call.path()?;
    let content = match name.as_str() {
        "start.js" => START.as_bytes(),
        "swagger-ui-bundle.js" => SCRIPT,
        "swagger-ui.css" => STYLE,
        _ => return Err(Problem::new(404, "not_found", "There is no such file.")),
    };
    Ok(reply::asset(&name, content, POLICY))
}
