//! Reports cover the history from format 1, before a server has totalled it and after.

use serde_json::Value;

use crate::{
    clock::serve,
    fixture::{Fixture, stop_cleanly, test_each_store},
    services::eventually,
};

test_each_store!(needs faketime: old_history_is_reported);

fn old_history_is_reported(fixture: Fixture) {
    let database = fixture.load();
    let report = || {
        let args = "report --from 2000-01-01 --to 2999-01-01 --currency IDR --format json";
        let printed = database.run(&args.split(' ').collect::<Vec<_>>()).ok();
        serde_json::from_str::<Value>(&printed).unwrap()["data"][0].take()
    };
    let before = report();
    assert_eq!(
        before["closing"],
        database.number("SELECT sum(balance) FROM balances WHERE currency = 'IDR'")
    );
    for gateway in ["midtrans", "stripe"] {
        let paid = database.number(&format!(
            "SELECT sum(j.amount - p.reversed) FROM gateway_payments p JOIN journal j ON j.id = p.transaction_id
             WHERE p.gateway = '{gateway}' AND j.currency = 'IDR'"
        ));
        assert_eq!(before["funding_by_source"][gateway]["amount"], paid, "{gateway}");
    }

    let server = serve(&database);
    let totalled =
        "SELECT count(*) FROM totals_progress WHERE through_id = (SELECT max(id) FROM journal)";
    eventually("the history is totalled", || database.number(totalled) == 1);
    stop_cleanly(server);
    assert_eq!(report(), before);
    database.run(&["audit"]).ok();
}
