//! The OpenAPI document, and Swagger UI served from the binary.

use actix_web::http::header;

use super::*;
use crate::http::openapi::DOCUMENT;

const PAGE: &str = r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>sekali API</title><link rel="icon" href="data:,"><link rel="stylesheet" href="docs/swagger-ui.css">
<div id="api"></div><script src="docs/swagger-ui-bundle.js"></script><script src="docs/start.js"></script></html>"#;
const START: &str =
    r##"SwaggerUIBundle({ url: "openapi.json", dom_id: "#api", validatorUrl: null });"##;
const POLICY: &str = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";

pub fn routes() -> Vec<Route> {
    vec![
        Route::page("/openapi.json", |_| {
            Box::pin(async { Ok(reply::body(200, reply::JSON, DOCUMENT.as_str())) })
        }),
        Route::page("/docs", |_| Box::pin(page())),
        Route::page("/docs/{file}", |call| Box::pin(file(call))),
    ]
}

async fn page() -> Reply {
    Ok(reply::with_header(
        reply::body(200, "text/html; charset=utf-8", PAGE),
        header::CONTENT_SECURITY_POLICY,
        POLICY,
    ))
}

async fn file(call: Call) -> Reply {
    let name: String = call.path()?;
    let media_type = match name.as_str() {
        "start.js" => return Ok(reply::body(200, SCRIPT, START)),
        "swagger-ui-bundle.js" => SCRIPT,
        "swagger-ui.css" => "text/css; charset=utf-8",
        _ => return Err(Problem::new(404, "not_found", "There is no such file.")),
    };
    let file = utoipa_swagger_ui::serve(&name, Default::default())
        .ok()
        .flatten()
        .ok_or_else(Problem::internal)?;
    Ok(reply::body(200, media_type, file.bytes.into_owned()))
}
