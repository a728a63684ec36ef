//! Ids and waits after the clock is set back or a backup is restored.

use std::collections::HashSet;

use sekali::limits::WEBHOOKS;
use serde_json::Value;

use super::{
    event_ids,
    pauses::{let_deliveries_run, paused_until, refusing_once},
    rows, subscribe, switchable, topups,
};
use crate::{harness::*, services::eventually};

const YEAR_MS: i64 = 365 * 24 * 3_600_000;

/// Restarts the server with its webhooks' times as a clock that was a year fast would have left them.
fn set_the_clock_back(mut server: Server) -> Server {
    server.kill();
    server.database.execute(&format!(
        "UPDATE webhooks SET leased_until = leased_until + {YEAR_MS},
             paused_until = paused_until + {YEAR_MS}, failing_since = failing_since + {YEAR_MS};
         UPDATE webhook_deliveries SET next_attempt_at = next_attempt_at + {YEAR_MS},
             updated_at = updated_at + {YEAR_MS}"
    ));
    Server::on(&server.database, &[])
}

#[test]
fn waits_keep_their_length_when_the_clock_is_set_back() {
    let (server, (failing, _)) = (Server::start(), switchable(500));
    let busy = refusing_once(429, "Retry-After: 3600\r\n");
    let id = subscribe(&server, &busy, Value::Null);
    subscribe(&server, &failing, Value::Null);
    server.topup("ana", 5);
    eventually("both have failed", || rows(&server, "attempts >= 1") == 2);
    let tried = server.database.number("SELECT max(attempts) FROM webhook_deliveries");

    let server = set_the_clock_back(server);
    eventually("the retry is made", || rows(&server, &format!("attempts > {tried}")) == 1);
    eventually("the pause is moved", || paused_until(&server, &id) < in_millis(3_600_000));
    assert!(paused_until(&server, &id) > in_millis(3_000_000));
    for webhook in server.list("/webhooks") {
        assert!(text(&webhook["failing_since"]) < in_millis(1_000).as_str(), "{webhook}");
    }
    let_deliveries_run(&server);
    assert_eq!(busy.count(), 1);
}

#[test]
fn no_id_is_used_twice_while_the_clock_is_behind_the_ids() {
    let (server, (endpoint, _)) = (Server::start(), switchable(200));
    subscribe(&server, &endpoint, serde_json::json!(["job.*"]));
    let year_of_ids = YEAR_MS * 1024 * WEBHOOKS;
    server.database.execute(&format!(
        "UPDATE webhooks SET id = id + {year_of_ids}, last_delivery = last_delivery + {year_of_ids}"
    ));
    let mut ids = HashSet::new();
    for _ in 0..2 {
        let id = subscribe(&server, &endpoint, Value::Null);
        topups(&server, 3);
        eventually("all are delivered", || rows(&server, "status = 'delivered'") == 3);
        for delivery in server.list("/webhook-deliveries") {
            assert!(ids.insert(text(&delivery["delivery_id"]).to_owned()), "{delivery}");
        }
        assert_eq!(server.send("DELETE", &format!("/webhooks/{id}"), &[], "").status, 204);
        assert!(ids.insert(id), "{ids:?}");
        eventually("its log is pruned", || rows(&server, "true") == 0);
    }
}

#[test]
fn a_restored_ledger_keeps_its_pauses_and_reuses_no_id() {
    let (server, (endpoint, _)) = (Server::on(&Database::sqlite(), &[]), switchable(200));
    let busy = refusing_once(429, "Retry-After: 3600\r\n");
    let busy_id = subscribe(&server, &busy, Value::Null);
    let id = subscribe(&server, &endpoint, Value::Null);
    server.topup("ana", 5);
    let until = paused_until(&server, &busy_id);
    eventually("one is delivered", || rows(&server, "status = 'delivered'") == 1);
    let backup = server.database.file("backup.db");
    server.database.run(&["backup", backup.to_str().unwrap()]).ok();
    let one_more_delivery = |server: &Server| {
        server.topup("ana", 5);
        eventually("it is delivered", || rows(server, "status = 'delivered'") == 2);
        server.list(&format!("/webhook-deliveries?webhook_id={id}")).remove(0)
    };
    let lost = one_more_delivery(&server);

    let restored = Database::sqlite();
    restored.run(&["restore", backup.to_str().unwrap()]).ok();
    let restored = Server::on(&restored, &[]);
    let new = one_more_delivery(&restored);
    assert!(text(&new["delivery_id"]) > text(&lost["delivery_id"]));
    assert_eq!(event_ids(&endpoint).len(), 3);
    assert_eq!((paused_until(&restored, &busy_id), busy.count()), (until, 1));
}
