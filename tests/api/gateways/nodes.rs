//! What only PostgreSQL brings: writers that overlap, and the move from SQLite.

use std::sync::atomic::{AtomicU16, Ordering};

use super::*;
use crate::{mock::status, services::eventually};

#[test]
#[ignore = "needs PostgreSQL"]
fn a_payment_and_its_refund_that_pass_each_other_on_two_nodes_still_meet() {
    let shop = Shop::open_on(&Database::postgres());
    let (branch, intent) = (shop.branch(&[]), shop.intent("ana"));
    // Both batches load, find nothing of each other, and then wait here to write.
    let mut gate = shop.database.postgres_client();
    gate.batch_execute("BEGIN; LOCK gateway_notifications IN SHARE MODE").unwrap();
    let waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'gateway_notifications'::regclass
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
    std::thread::scope(|scope| {
        scope.spawn(|| shop.tell(&stripe_paid(&intent)).ok());
        scope.spawn(|| branch.tell(&stripe_part(&intent, "charge.refunded", 0, "ch_1", 400)).ok());
        eventually("both wait", || shop.database.number(waiting) == 2);
        gate.batch_execute("COMMIT").unwrap();
    });
    assert_eq!((shop.balance("ana"), shop.unapplied().len()), (AMOUNT - 400, 0));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_migration_carries_payments_notifications_and_pending_deliveries() {
    static CODE: AtomicU16 = AtomicU16::new(500);
    let endpoint = Mock::start(|_| status(CODE.load(Ordering::SeqCst)));
    let (mut old, target) = (Shop::open_on(&Database::sqlite()), Database::postgres());
    old.post("/webhooks", json!({"url": endpoint.url, "events": ["intent.paid"]})).expect(201);
    let (paid, waiting) = (old.intent("ana"), old.intent("budi"));
    old.applies(&stripe_paid(&paid));
    old.holds_back(
        &stripe_part(&waiting, "charge.refunded", 0, "ch_1", 400),
        "payment_not_credited",
    );
    eventually("a delivery has failed", || {
        old.get("/webhook-deliveries").text.contains("answered 500")
    });
    let notifications = old.list("/gateway-notifications");
    old.server.kill();
    old.database.run(&["migrate", "--to", &target.location]).ok();

    CODE.store(200, Ordering::SeqCst);
    let new = Shop::open_on(&target);
    assert_eq!(new.list("/gateway-notifications"), notifications);
    [paid, waiting].iter().for_each(|intent| new.applies(&stripe_paid(intent)));
    assert_eq!((new.balance("ana"), new.balance("budi")), (AMOUNT, AMOUNT - 400));
    eventually("both are delivered", || {
        new.list("/webhook-deliveries?status=delivered").len() == 2
    });
    new.assert_sound();
}
