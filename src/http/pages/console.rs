//! The console's static files. It does everything else through the API, with its user's key.

use super::redirect;
use crate::{
    engine::Problem,
    http::{
        call::Call,
        reply::{self, Reply},
        route::Route,
    },
};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

macro_rules! files {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../../../ui/console/", $name)))),+] };
}

const PAGE: &str = include_str!("../../../ui/console/index.html");
const FILES: &[(&str, &str)] = files![
    "console.css",
    "icons.svg",
    "logo.svg",
    "api.js",
    "dialog.js",
    "dom.js",
    "doubt.js",
    "fields.js",
    "indonesian.js",
    "kinds.js",
    "language.js",
    "links.js",
    "list.js",
    "main.js",
    "money.js",
    "refusals.js",
    "shell.js",
    "time.js",
    "views.js",
    "words.js",
    "screens/anomalies.js",
    "screens/chart.js",
    "screens/import.js",
    "screens/intents.js",
    "screens/jobs.js",
    "screens/keys.js",
    "screens/limits.js",
    "screens/metrics.js",
    "screens/notifications.js",
    "screens/orders.js",
    "screens/overview.js",
    "screens/products.js",
    "screens/reconciliation.js",
    "screens/refund.js",
    "screens/reports.js",
    "screens/search.js",
    "screens/tiers.js",
    "screens/till.js",
    "screens/transactions.js",
    "screens/upload.js",
    "screens/wallet-actions.js",
    "screens/wallets.js",
    "screens/webhooks.js",
];

/// Addresses are relative, so the console also works under a proxy's path prefix.
pub fn routes() -> Vec<Route> {
    vec![
        Route::page("/", |_| Box::pin(redirect("console"))),
        Route::page("/console/", |_| Box::pin(redirect("../console"))),
        Route::page("/console", |_| {
            Box::pin(async { Ok(reply::asset("index.html", PAGE.as_bytes(), POLICY)) })
        }),
        Route::page("/console/{file}", |call| Box::pin(file("", call))),
        Route::page("/console/screens/{file}", |call| Box::pin(file("screens/", call))),
    ]
}

async fn file(folder: &str, call: Call) -> Reply {
    let wanted = format!("{folder}{}", call.path::<String>()?);
    let found = FILES.iter().find(|(name, _)| *name == wanted);
    let (name, text) =
        found.ok_or_else(|| Problem::new(404, "not_found", "There is no such file."))?;
    Ok(reply::asset(name, text.as_bytes(), POLICY))
}
