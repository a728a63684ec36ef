//! What a browser is served. None of it needs a key.

mod console;
mod docs;

use super::route::Route;

pub fn routes() -> Vec<Route> {
    docs::routes().into_iter().chain(console::routes()).collect()
}
