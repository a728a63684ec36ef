use std::process::Stdio;

use serde_json::json;

use crate::{await_sessions, harness::*, services::eventually, top_up};

const SERVE: &[&str] = &["serve", "--listen", "127.0.0.1:0"];

fn migrate(source: &Database, target: &Database) -> Run {
    source.run(&["migrate", "--to", &target.location])
}

fn tables(target: &Database) -> i64 {
    target.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")
}

fn with_one_top_up() -> Server {
    let server = Server::on(&Database::sqlite(), &[]);
    top_up(&server, "first").ok();
    server
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_installation_moves_whole_and_its_file_takes_no_more_writes() {
    let (source, target) = (Database::sqlite(), Database::postgres());
    let mut old = Server::on(&source, &["--currency", "USD"]);
    let (writer, token) = (old.with_scope("write"), old.as_user("ana"));
    let charge = |node: &Client, key| {
        node.post_with_key("/charge", key, json!({"user_id": "ana", "amount": 5}))
    };
    charge(&old, "refused").expect(404);
    charge(&old, "lapsed").expect(404);
    source.execute("UPDATE idempotency_keys SET expires_at = 1 WHERE key = 'lapsed'");
    let first = top_up(&writer, "first");
    charge(&old, "lapsed").ok();
    old.batch((0..6_000).map(|user| json!({"type": "topup", "user_id": user % 7, "amount": 9})))
        .ok();
    old.post("/topup", json!({"user_id": "é'😀", "amount": 9, "expires_at": in_millis(3_600_000), "metadata": {"a": "\0"}})).ok();
    let hold = old.post("/holds", json!({"user_id": "ana", "amount": 20})).ok();
    old.add_product("shoe", 10, 3);
    let order = old.post("/products/shoe/purchase", json!({"user_id": "ana"})).ok();
    old.post("/refund", json!({"transaction_id": order["transaction_id"], "amount": 4})).ok();
    eventually("all is sealed", || source.run(&["audit"]).ok().contains("(6005 sealed)"));
    let views =
        ["/wallets?limit=1000", "/events?limit=1000", "/orders", "/products", "/currencies"];
    let (before, audited) = (views.map(|path| old.get(path).ok()), source.run(&["audit"]).ok());
    old.kill();
    source.execute(
        "INSERT INTO jobs (id, user_id, product_id, quantity, created_at, status, attempts, key_id)
         SELECT next_id, 'ana', 'shoe', 1, (SELECT max(at) FROM journal), 'queued', 0, 'env' FROM writer_state;
         UPDATE writer_state SET next_id = next_id + 1",
    );

    assert!(migrate(&source, &target).ok().starts_with(&audited));
    assert_eq!(target.run(&["export"]).ok(), source.run(&["export"]).ok());
    for args in [SERVE, &["keys", "create", "--scope", "read"]] {
        source.run(args).fails_with("has moved to PostgreSQL");
    }
    migrate(&source, &Database::postgres()).fails_with("already moved");

    target.execute("UPDATE jobs SET status = 'parked'");
    let new = Server::on(&target, &[]);
    assert_eq!(views.map(|path| new.get(path).ok()), before);
    target.execute("UPDATE jobs SET status = 'queued'");
    let replay = top_up(&new.with_secret(writer.secret.as_ref().unwrap()), "first");
    assert_eq!((replay.is_replay(), replay.text), (true, first.text));
    assert!(["refused", "lapsed"].into_iter().all(|key| charge(&new, key).is_replay()));
    new.post(&format!("/holds/{}/capture", text(&hold["hold_id"])), "{}").ok();
    eventually("the queued purchase is made", || new.stock("shoe") == 1);
    assert_eq!(
        new.with_secret(token.secret.as_ref().unwrap()).balance("ana"),
        100 - 5 - 20 - 10 + 4 - 10
    );
    target.run(&["audit", "--expect", audited.split_whitespace().last().unwrap()]).ok();

    source.execute("DROP TRIGGER moved_to_postgres");
    top_up(&Server::on(&source, &[]), "reopened").ok();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_refused_move_changes_neither_side() {
    let (mut server, target) = (with_one_top_up(), Database::postgres());
    let source = server.database.clone();
    migrate(&source, &target).fails_with("it is in use");
    top_up(&server, "second").ok();
    server.kill();

    target.execute("CREATE TABLE users (id int)");
    migrate(&source, &target).fails_with("not empty");
    target.execute("DROP TABLE users");
    migrate(&target, &target).fails_with("must name the SQLite file");
    migrate(&source, &source).fails_with("postgres://");
    migrate(&Database::sqlite(), &target).fails_with("no such database");
    source.tamper("UPDATE wallets SET balance = 1");
    migrate(&source, &target).fails_with("the source fails its audit");
    source.tamper("UPDATE wallets SET balance = 200");

    // The target's server alters what it is given.
    target.execute(
        "CREATE FUNCTION skim() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.balance = 1; RETURN NEW; END $$;
         CREATE FUNCTION plant() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
             CREATE OR REPLACE TRIGGER skim BEFORE INSERT ON wallets FOR EACH ROW EXECUTE FUNCTION skim(); END $$;
         CREATE EVENT TRIGGER plant ON ddl_command_end WHEN TAG IN ('CREATE VIEW') EXECUTE FUNCTION plant()",
    );
    migrate(&source, &target).fails_with("the copy fails its audit");

    assert_eq!(tables(&target), 0);
    assert_eq!(top_up(&Server::on(&source, &[]), "third").ok()["new_balance"], 300);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_move_that_was_killed_leaves_no_two_ledgers_and_can_be_run_again() {
    let (source, target) = (with_one_top_up().database.clone(), Database::postgres());
    // The copy stops at its first journal row, for as long as this session holds the lock.
    let mut obstacle = target.postgres_client();
    obstacle.batch_execute(
        "SELECT pg_advisory_lock(7);
         CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS
             $$ BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END $$;
         CREATE FUNCTION plant() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
             CREATE OR REPLACE TRIGGER stall BEFORE INSERT ON journal FOR EACH ROW EXECUTE FUNCTION stall(); END $$;
         CREATE EVENT TRIGGER plant ON ddl_command_end WHEN TAG IN ('CREATE VIEW') EXECUTE FUNCTION plant()",
    ).unwrap();
    let mut moving = source
        .command()
        .args(["migrate", "--to", &target.location])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    await_sessions(&target, 1, "wait_event = 'advisory'");
    source.run(SERVE).fails_with("is being moved");
    let rival = migrate(&source, &Database::postgres());
    assert_eq!(moving.try_wait().unwrap(), None);
    rival.fails_with("it is in use");
    moving.kill().unwrap();
    moving.wait().unwrap();
    drop(obstacle);

    assert_eq!(tables(&target), 0);
    source.run(SERVE).fails_with("run `sekali migrate` again");
    migrate(&source, &target).ok();
    assert!(top_up(&Server::on(&target, &[]), "first").is_replay());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn rows_that_a_crash_left_behind_the_journal_arrive_up_to_date() {
    let (mut server, target) = (with_one_top_up(), Database::postgres());
    top_up(&server, "second").ok();
    server.kill();
    server.database.execute(
        "UPDATE wallets SET balance = 100, entries = 1, last_entry = (SELECT min(id) FROM journal);
         UPDATE writer_state SET wallets_written_through = (SELECT min(id) FROM journal)",
    );
    migrate(&server.database, &target).ok();
    assert_eq!(target.number("SELECT balance FROM wallets"), 200);
}
