use serde_json::Value;

use crate::harness::*;

const BRIEF: [&str; 5] = ["bench", "--connections", "4", "--wallets", "50"];

#[test]
fn every_kind_of_write_leaves_the_balances_that_the_bench_expects() {
    let database = Database::sqlite();
    let writes = "topup batch replay charge transfer hot-wallet checkout purchase hot-product sold-out queued hold refund";
    let reads = "balance balance-under-load history search events trial-balance";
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

#[test]
fn a_rate_that_cannot_be_met_shows_and_a_wrong_balance_fails() {
    let server = Server::start();
    let bench = |more: &[&str]| {
        Run::of(
            server
                .database
                .command()
                .env("SEKALI_API_KEY", ADMIN_KEY)
                .args(BRIEF)
                .args(["--write-to", &server.url])
                .args(more),
        )
    };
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
