use serde_json::Value;

use crate::harness::*;

const BRIEF: [&str; 5] = ["bench", "--connections", "4", "--wallets", "50"];

#[test]
fn every_kind_of_write_leaves_the_balances_that_the_bench_expects() {
    let database = Database::sqlite();
    let writes = "topup batch replay charge transfer hot-wallet checkout purchase hot-product sold-out queued hold refund \
        payees one-stall limited-charge till support withdraw refund-shares intent";
    let reads = "balance balance-under-load history search events trial-balance \
        operation transaction transactions limits summary wallet-summary";
    let scenarios: Vec<_> = writes.split(' ').chain(reads.split(' ')).collect();
    let report: Value = serde_json::from_str(
        &database.run(&[&BRIEF[..], &["--json", "--duration", "100ms"], &scenarios].concat()).ok(),
    )
    .unwrap();
    assert_eq!(
        report["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| text(&it["scenario"]))
            .collect::<Vec<_>>(),
        scenarios
    );
    // SEKALI_DB names a database here, which the bench must not create or use.
    assert_eq!(std::fs::read_dir(database.file("")).unwrap().count(), 0);
}

fn bench_on(server: &Server, secret: &str, more: &[&str]) -> Run {
    let mut command = server.database.command();
    Run::of(
        command
            .env("SEKALI_API_KEY", secret)
            .args(BRIEF)
            .args(["--write-to", &server.url])
            .args(more),
    )
}

#[test]
fn scenarios_use_the_shares_keys_and_limits_that_they_are_named_for() {
    let server = Server::start();
    let bench = |scenario| {
        bench_on(&server, ADMIN_KEY, &[scenario, "--rate", "20", "--duration", "1s"]).ok()
    };
    let last =
        |kind| server.get(&format!("/transactions?type={kind}&limit=1")).ok()["data"][0].clone();

    bench("one-stall");
    let charges = server.list("/transactions?type=charge");
    assert!(charges.iter().all(|it| text(&it["shares"][0]["user_id"]).ends_with("-0")));
    assert!(charges.iter().any(|it| it["shares"][1].is_object()));
    bench("refund-shares");
    assert!(last("refund")["shares"].is_array());

    for (scope, kind) in [("till", "charge"), ("support", "topup")] {
        bench(scope);
        let key = server.list("/keys").into_iter().find(|key| key["scope"] == scope).unwrap();
        assert_eq!(last(kind)["key_id"], key["key_id"]);
        assert!(key["expires_at"].is_string());
    }
    let write_key = server.with_scope("write").secret.unwrap();
    bench_on(&server, &write_key, &["till"]).fails_with("needs an admin key");

    bench("limited-charge");
    let changes = server.list(&format!("/wallets/{}/changes", text(&last("charge")["user_id"])));
    let limits: Vec<_> = changes.iter().map(|it| it["limits"].as_array().unwrap().len()).collect();
    assert_eq!(limits, [0, 2]);
}

#[test]
fn a_rate_that_cannot_be_met_shows_and_a_wrong_balance_fails() {
    let server = Server::start();
    let bench = |more: &[&str]| bench_on(&server, ADMIN_KEY, more);
    assert!(
        bench(&["--rate", "10000000", "--duration", "100ms"])
            .ok()
            .contains("still waiting at the end")
    );

    let newest = || server.get("/wallets?limit=1").ok()["data"][0]["user_id"].clone();
    let earlier = newest();
    std::thread::scope(|scope| {
        let run = scope.spawn(|| bench(&["--rate", "1", "--duration", "5s"]));
        crate::services::eventually("it has made its wallets", || newest() != earlier);
        server.topup(text(&newest()), 1);
        run.join().unwrap().fails_with("the balances are wrong");
    });
}
