//! Every route in the route table against every kind of credential.

use sekali::http::{Access, route_table};
use serde_json::{Value, json};

use crate::{
    harness::{Client, Response, Server, fresh_key, text},
    keys,
    services::eventually,
};

/// The least that each route asks for, written apart from the routes so that one slip cannot open one.
/// `+user` admits user tokens too. A new route fails the tests until it is here.
const POLICY: &[(&str, &[&str])] = &[
    (
        "open",
        &[
            "GET /healthz",
            "GET /readyz",
            "GET /openapi.json",
            "GET /docs",
            "GET /docs/",
            "GET /docs/{file}",
            "GET /",
            "GET /console",
            "GET /console/",
            "GET /console/{file}",
            "GET /console/screens/{file}",
            "POST /gateways/midtrans",
            "POST /gateways/xendit",
            "POST /gateways/stripe",
        ],
    ),
    (
        "read+user",
        &[
            "GET /whoami",
            "GET /currencies",
            "GET /products",
            "GET /products/{id}",
            "GET /wallets/{user_id}",
            "GET /wallets/{user_id}/transactions",
            "GET /wallets/{user_id}/holds",
            "GET /wallets/{user_id}/credits",
            "GET /wallets/{user_id}/limits",
            "GET /orders",
            "GET /orders/{id}",
            "GET /jobs/{id}",
            "GET /operations/{key}",
            "GET /topup-intents/{id}",
            "GET /reports/summary",
        ],
    ),
    (
        "read",
        &[
            "GET /wallets",
            "GET /search",
            "GET /wallets/{user_id}/changes",
            "GET /wallets/{user_id}/statement.csv",
            "GET /wallets/{user_id}/sales",
            "GET /reports/summary.csv",
            "GET /transactions/{id}/refunds",
            "GET /holds/{id}",
            "GET /transactions",
            "GET /transactions/{id}",
            "GET /trial-balance",
            "GET /export",
            "GET /jobs",
            "GET /events",
            "GET /topup-intents",
            "GET /gateway-notifications",
            "GET /gateway-notifications/{id}",
            "GET /reconciliations",
            "GET /reconciliations/{id}",
            "GET /differences",
            "GET /webhook-deliveries",
            "GET /metrics",
            "GET /audit",
            "GET /tiers",
        ],
    ),
    (
        "write+user",
        &["POST /checkout", "POST /products/{id}/purchase", "POST /operations/{key}/cancel"],
    ),
    (
        "write",
        &[
            "POST /topup",
            "POST /charge",
            "POST /withdraw",
            "POST /transfer",
            "POST /refund",
            "POST /batch",
            "POST /holds",
            "POST /holds/{id}/capture",
            "POST /holds/{id}/release",
            "PUT /wallets/{user_id}",
            "PATCH /wallets/{user_id}",
            "POST /wallets/{user_id}/close",
            "POST /wallets/{user_id}/reopen",
            "POST /products",
            "PATCH /products/{id}",
            "POST /products/{id}/stock",
            "POST /tokens",
            "POST /topup-intents",
        ],
    ),
    (
        "admin",
        &[
            "POST /currencies",
            "PUT /tiers/{name}",
            "POST /keys",
            "GET /keys",
            "POST /keys/{id}/rotate",
            "DELETE /keys/{id}",
            "POST /gateway-notifications/{id}/retry",
            "POST /gateway-notifications/{id}/apply",
            "POST /gateway-notifications/{id}/dismiss",
            "POST /imports/plan",
            "POST /imports",
            "POST /reconciliations",
            "POST /differences/{id}/settle",
            "POST /webhooks",
            "GET /webhooks",
            "GET /webhooks/{id}",
            "PATCH /webhooks/{id}",
            "DELETE /webhooks/{id}",
            "POST /webhook-deliveries/{id}/redeliver",
        ],
    ),
];

/// All that a till's key may call, besides the open routes.
const TILL: &[&str] = &[
    "POST /charge",
    "POST /checkout",
    "POST /refund",
    "POST /batch",
    "GET /operations/{key}",
    "POST /operations/{key}/cancel",
    "GET /whoami",
    "GET /currencies",
    "GET /products",
    "GET /products/{id}",
    "GET /wallets/{user_id}",
    "GET /wallets/{user_id}/transactions",
    "GET /wallets/{user_id}/holds",
    "GET /wallets/{user_id}/credits",
    "GET /wallets/{user_id}/limits",
    "GET /wallets/{user_id}/statement.csv",
    "GET /wallets/{user_id}/sales",
    "GET /reports/summary",
    "GET /reports/summary.csv",
];

/// What a support key may call, besides all that a read key may.
const SUPPORT: &[&str] = &[
    "POST /topup",
    "POST /refund",
    "POST /batch",
    "PATCH /wallets/{user_id}",
    "POST /operations/{key}/cancel",
];

fn policy() -> impl Iterator<Item = (&'static str, &'static str)> {
    POLICY.iter().flat_map(|(needs, routes)| routes.iter().map(|route| (*route, *needs)))
}

/// A user with one of everything.
struct Customer {
    name: &'static str,
    ids: Value,
}

impl Customer {
    fn new(server: &Server, name: &'static str) -> Self {
        let credit = json!({"user_id": name, "amount": 900, "expires_at": "2999-01-01T00:00:00Z"});
        let topup = server.post("/topup", credit).ok();
        server.topup(name, 900);
        let hold = server.post("/holds", json!({"user_id": name, "amount": 1})).ok();
        let (path, buyer) =
            ("/products/tea/purchase", json!({"user_id": name, "reference": "shared"}));
        let order = server.post(path, &buyer).ok();
        let headers = [("Idempotency-Key", name), ("Prefer", "respond-async")];
        let job = server.send("POST", path, &headers, buyer.to_string()).expect(202);
        let intent = server.post("/topup-intents", json!({"user_id": name, "amount": 1})).ok();
        let ids = json!({
            "wallets": name, "products": "tea", "docs": "start.js", "holds": hold["hold_id"],
            "transactions": topup["transaction_id"], "orders": order["order_id"], "jobs": job["job_id"],
            "topup-intents": intent["intent_id"],
        });
        let customer = Self { name, ids };
        eventually("the job has run", || {
            customer.ask(server, "GET /jobs/{id}", "").ok()["status"] != "queued"
        });
        customer
    }

    /// Calls a route about this customer's things.
    fn ask(&self, client: &Client, route: &str, query: &str) -> Response {
        let (method, path) = route.split_once(' ').unwrap();
        let id = self.ids[path.split('/').nth(1).unwrap()].as_str().unwrap_or("none");
        let path: Vec<_> =
            path.split('/').map(|part| if part.starts_with('{') { id } else { part }).collect();
        let body = match route {
            "POST /checkout" => {
                json!({"user_id": self.name, "cart_id": fresh_key(), "items": [{"product_id": "tea"}]})
            }
            _ => json!({"user_id": self.name}),
        };
        let body = if ["GET", "HEAD"].contains(&method) { String::new() } else { body.to_string() };
        client.send(method, &(path.join("/") + query), &[("Idempotency-Key", &fresh_key())], body)
    }
}

fn shop() -> Server {
    let server = Server::start();
    server.add_product("tea", 1, 1_000);
    server
}

#[test]
fn every_route_declares_the_access_that_the_policy_gives_it() {
    let declared = |route: sekali::http::Route| {
        let needs = match route.access {
            Access::Open => "open".into(),
            Access::Key(scope) => scope.to_string(),
            Access::KeyOrUser(scope) => format!("{scope}+user"),
        };
        format!("{} {}: {needs}", route.method, route.path)
    };
    let declared: std::collections::BTreeSet<_> = route_table().into_iter().map(declared).collect();
    let listed = policy().map(|(route, needs)| format!("{route}: {needs}")).collect();
    let differences: Vec<_> = declared.symmetric_difference(&listed).collect();
    assert_eq!(differences, [""; 0], "the route table and POLICY differ");
}

#[test]
fn every_route_admits_only_the_credentials_that_it_should() {
    let server = shop();
    let ana = Customer::new(&server, "ana");
    let revoked = server.with_scope("admin");
    let orphaned_token = revoked.as_user("ana");
    let short_lived = server.post("/tokens", json!({"user_id": "ana", "expires_in": 1})).ok();
    let expired_token = server.with_secret(short_lived["token"].as_str().unwrap());
    let key_id = revoked.get("/whoami").ok()["key_id"].clone();
    server.database.run(&["keys", "revoke", key_id.as_str().unwrap()]).ok();
    for client in [&revoked, &orphaned_token, &expired_token] {
        eventually("the credential has ended", || client.get("/whoami").status == 401);
    }

    let unknown = ["", "sk_unknown", "ut_unknown"].map(|secret| server.with_secret(secret));
    let strangers =
        unknown.into_iter().chain([server.anonymous(), revoked, orphaned_token, expired_token]);
    let mut callers: Vec<(Client, &[&str])> = strangers.map(|client| (client, &[][..])).collect();
    callers.extend([
        (server.as_user("ana"), &["read+user", "write+user"][..]),
        (server.with_scope("read"), &["read+user", "read"]),
        (server.with_scope("write"), &["read+user", "read", "write+user", "write"]),
        (server.with_scope("admin"), &["read+user", "read", "write+user", "write", "admin"]),
    ]);

    for (route, needs) in policy() {
        for route in [route.to_owned(), route.replace("GET ", "HEAD ")] {
            for (client, has) in &callers {
                let status = ana.ask(client, &route, "").status;
                let right = match (needs == "open" || has.contains(&needs), has.is_empty()) {
                    (true, _) => ![401, 403, 405].contains(&status) && status < 500,
                    (false, true) => status == 401,
                    (false, false) => status == 403,
                };
                assert!(right, "{route} needs {needs}, and gave {status} to one with {has:?}");
            }
        }
    }
    println!("{} routes, {} kinds of credential", policy().count(), callers.len());
}

#[test]
fn no_route_shows_or_spends_another_users_money() {
    let server = shop();
    // One id begins with the other, so that a match by prefix would show.
    let (ana, other) = (Customer::new(&server, "ana"), Customer::new(&server, "ana-secret"));
    for (from, to) in [(&ana, &other), (&other, &ana)] {
        server
            .post(
                "/transfer",
                json!({"from_user_id": from.name, "to_user_id": to.name, "amount": 5}),
            )
            .ok();
    }
    let (token, before) = (server.as_user("ana"), server.wallet(other.name));
    let private = ["wallets", "holds", "transactions", "orders", "jobs", "topup-intents"]
        .map(|it| other.ids[it].as_str().unwrap());

    // A key names nothing outside its owner's namespace, as the tests in `operations` show.
    let is_by_key = |route: &str| route.contains("/operations/");
    for (route, _) in
        policy().filter(|(route, needs)| needs.ends_with("+user") && !is_by_key(route))
    {
        ana.ask(&token, route, "").ok();
        let about_a_user =
            route.starts_with("POST") || route.contains('{') && !route.contains("/products");
        let status = other.ask(&token, route, "").status;
        assert!(!about_a_user || [403, 404].contains(&status), "{route} gave {status}");

        for query in ["", "?user_id=ana-secret", "?reference=shared", "?cursor=7fffffffffffffff"] {
            for customer in [&ana, &other] {
                let answer = customer.ask(&token, route, query);
                // A 404 repeats the id that was asked for.
                let leaks =
                    private.iter().any(|it| answer.text.contains(it)) && answer.status != 404;
                assert!(!leaks, "{route}{query} shows {}", answer.text);
            }
        }
    }
    assert_eq!(server.wallet(other.name), before);
}

#[test]
fn a_user_cannot_replay_the_answer_to_anothers_key() {
    let server = shop();
    server.topup("ana", 10);
    server.topup("budi", 20);
    let buy = |client: &Client, body| client.post_with_key("/products/tea/purchase", "same", body);
    let answers = [
        buy(&server, json!({"user_id": "ana"})),
        buy(&server.as_user("ana"), json!({})),
        buy(&server.as_user("budi"), json!({})),
    ];
    assert_eq!(answers.map(|answer| answer.ok()["new_balance"].clone()), [9, 8, 19]);
}

#[test]
fn tills_and_support_keys_reach_only_their_own_routes() {
    let server = shop();
    let (ana, budi) = (Customer::new(&server, "ana"), Customer::new(&server, "budi"));
    let till = keys::till(&server, "ana");
    let support = server.with_scope("support");
    for (route, needs) in policy().filter(|(_, needs)| *needs != "open") {
        // The scope is checked before the body, so a refusal for the scope says so.
        let admits = |client, customer: &Customer| {
            !customer.ask(client, route, "").text.contains("needs a secret key")
        };
        assert_eq!(admits(&till, &ana), TILL.contains(&route), "a till and {route}");
        assert_eq!(
            admits(&support, &ana),
            needs.starts_with("read") || SUPPORT.contains(&route),
            "support and {route}"
        );
        if route.contains("{user_id}") {
            assert_eq!(budi.ask(&till, route, "").status, 403, "a till and another's {route}");
        }
    }
}

#[test]
fn a_batch_lets_tills_and_support_keys_do_no_more_than_their_routes() {
    let server = shop();
    server.topup("ana", 1_000);
    let till = keys::till(&server, "stall");
    let support = keys::make(&server, json!({"scope": "support", "daily_limit": {"IDR": 1_000}})).0;
    let operations = json!({
        "topup": {"user_id": "ana", "amount": 5, "reference": "T"},
        "charge": {"user_id": "ana", "amount": 5},
        "withdraw": {"user_id": "ana", "amount": 5},
        "transfer": {"from_user_id": "ana", "to_user_id": "stall", "amount": 5},
        "refund": {"transaction_id": "key:none", "reference": "T"},
        "hold": {"user_id": "ana", "amount": 5},
        "capture": {"hold_id": "key:none"},
        "release": {"hold_id": "key:none"},
        "purchase": {"user_id": "ana", "product_id": "tea"},
        "checkout": {"user_id": "ana", "cart_id": "c", "amount": 5},
        "stock": {"product_id": "tea", "delta": 1},
        "apply": {"notification_id": "ntf_00000000000000ff"},
    });
    // The server lists its types, so a new one fails here until it is above.
    let unknown = server.batch([json!({"type": "?"})]).invalid("type");
    for kind in text(&unknown["detail"]).split_once("one of ").unwrap().1.split(", ") {
        let mut operation =
            operations.get(kind).unwrap_or_else(|| panic!("no example of {kind}")).clone();
        operation["type"] = kind.into();
        for (client, allowed) in
            [(&till, &["charge", "checkout", "refund"][..]), (&support, &["topup", "refund"])]
        {
            operation["idempotency_key"] = fresh_key().into();
            let alone = client.post("/batch", json!({"operations": [operation]})).ok();
            assert_eq!(
                alone["results"][0]["status_code"] != 403,
                allowed.contains(&kind),
                "{kind}: {alone}"
            );
            assert_eq!(
                client.batch([operation.clone()]).status != 403,
                allowed.contains(&kind),
                "{kind}"
            );
        }
    }
    assert_eq!((server.balance("ana"), server.balance("stall")), (995, 15));
}
