//! What a browser is served. None of it needs a key.

mod console;
mod docs;

use actix_web::http::header;

use super::{
    reply::{self, Reply},
    route::Route,
};

pub fn routes() -> Vec<Route> {
    docs::routes().into_iter().chain(console::routes()).collect()
}

async fn redirect(to: &'static str) -> Reply {
    Ok(reply::with_header(reply::body(302, "text/plain", ""), header::LOCATION, to))
}
