use serde_json::json;

use crate::{harness::*, keys};

#[test]
fn a_till_reads_its_sales_and_its_takings() {
    let server = Server::start();
    server.topup("ayu", 10_000);
    let (till, other) = (keys::till(&server, "stall"), keys::till(&server, "kiosk"));
    server.patch("/wallets/stall", json!({"commission_bps": 1_000})).ok();
    let sale =
        till.post("/charge", json!({"user_id": "ayu", "amount": 1_000, "reference": "R-1"})).ok();
    other.post("/charge", json!({"user_id": "ayu", "amount": 7})).ok();
    let payees = json!([{"user_id": "stall", "amount": 200}, {"user_id": "kiosk", "amount": 300}]);
    let shared =
        server.post("/charge", json!({"user_id": "ayu", "amount": 500, "payees": payees})).ok();
    till.post("/refund", json!({"transaction_id": sale["transaction_id"], "amount": 400})).ok();

    let sales = till.list("/wallets/stall/sales?limit=1");
    let expected = json!({
        "transaction_id": sale["transaction_id"], "processed_at": sale["processed_at"], "currency": "IDR",
        "payer_user_id": "ayu", "amount": 1_000, "commission": 100, "refunded": 400, "reference": "R-1", "actor": null,
    });
    assert_eq!((sales.len(), &sales[1]), (2, &expected));
    assert_eq!(sales[0]["transaction_id"], shared["transaction_id"]);
    assert_eq!((&sales[0]["amount"], &sales[0]["refunded"]), (&json!(200), &json!(null)));
    assert_eq!(till.list("/wallets/stall/sales?reference=R-1"), [expected]);
    assert_eq!(till.list("/wallets/stall/sales?to=2001-01-01T00:00:00Z").len(), 0);

    let report = till.get("/reports/summary?from=2001-01-01").ok();
    let types = &report["data"][0]["types"];
    assert_eq!(
        (&types["share"]["amount"], &types["share_refund"]["amount"]),
        (&json!(1_080), &json!(-360))
    );
    till.get("/reports/summary.csv?user_id=kiosk").problem(403, "forbidden");
}
