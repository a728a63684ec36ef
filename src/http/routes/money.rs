//! `POST /topup` and its like. Each comes from its line in the ledger's list of operations.

use crate::http::{offered::OFFERED, route::Route};

pub fn routes() -> Vec<Route> {
    OFFERED.iter().filter_map(|offered| Some(offered.route?(offered.name))).collect()
}
