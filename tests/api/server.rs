use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use serde_json::json;

use crate::{harness::*, services::eventually};

#[test]
fn the_first_start_shows_a_key_once_and_stores_only_its_hash() {
    let database = Database::sqlite();
    let start = || {
        Server::with(&database, |command| {
            command.env_remove("SEKALI_API_KEY").env("SEKALI_LOG", "debug")
        })
    };
    let first = start();
    let key =
        first.greeting.split_whitespace().find(|word| word.starts_with("sk_")).unwrap().to_owned();
    first.with_secret(&key).topup("u", 1);
    let token = first.with_secret(&key).as_user("u");
    token.wallet("u");
    first.get("/wallets/u").problem(401, "unauthorized");

    for file in std::fs::read_dir(database.file("")).unwrap().map(|entry| entry.unwrap().path()) {
        let contents = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        assert!(
            !contents.contains(&key) && !contents.contains(token.secret.as_ref().unwrap()),
            "{file:?}"
        );
        #[cfg(unix)]
        if !["log", "lock"].contains(&file.extension().unwrap().to_str().unwrap()) {
            assert_eq!(
                std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777,
                0o600,
                "{file:?}"
            );
        }
    }
    assert!(
        first.log().lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok())
    );
    let second = start();
    assert!(!second.greeting.contains("sk_"));
    assert_eq!(second.with_secret(&key).balance("u"), 1);
    Run::of(database.command().arg("serve").env("SEKALI_API_KEY", "short"))
        .fails_with("at least 24");
}

#[test]
fn a_revoked_key_and_its_tokens_stop_within_a_second() {
    let server = Server::start();
    let app = server.with_scope("write");
    app.topup("u", 1);
    let user = app.as_user("u");
    user.wallet("u");
    let id = app.get("/whoami").ok()["key_id"].clone();
    server.database.run(&["keys", "revoke", text(&id)]).ok();

    std::thread::sleep(Duration::from_secs(1));
    app.get("/wallets/u").problem(401, "unauthorized");
    user.get("/wallets/u").problem(401, "unauthorized");
    assert!(server.database.run(&["keys", "list"]).ok().contains("revoked"));
    server.database.run(&["keys", "revoke", "key_none"]).fails_with("No key has that id");

    let brief = server.post("/tokens", json!({"user_id": "u", "expires_in": 1})).ok();
    eventually("the token expires", || {
        server.with_secret(text(&brief["token"])).get("/wallets/u").status == 401
    });
}

#[test]
fn a_missing_foreign_or_newer_file_is_refused_untouched() {
    let database = Database::sqlite();
    for command in [&["audit"][..], &["keys", "list"], &["export"], &["backup", "b.db"]] {
        database.run(command).fails_with("no such database");
    }
    assert_eq!(std::fs::read_dir(database.file("")).unwrap().count(), 0);

    let refused = |database: &Database, why| {
        let before = std::fs::read(&database.location).unwrap();
        database.run(&["serve", "--listen", "127.0.0.1:0"]).fails_with(why);
        assert!(before == std::fs::read(&database.location).unwrap());
    };
    database.execute("CREATE TABLE notes (text)");
    refused(&database, "not a sekali database");
    std::fs::write(&database.location, "user_id,amount\n".repeat(20)).unwrap();
    refused(&database, "not a database");

    let newer = Database::sqlite();
    drop(Server::on(&newer, &[]));
    newer.execute("PRAGMA user_version = 99");
    refused(&newer, "Upgrade sekali");
}

#[test]
fn every_error_is_a_problem() {
    let server = Server::start();
    server.anonymous().get("/healthz").ok();
    assert_eq!(
        server.anonymous().get("/readyz").ok(),
        json!({"status": "ready", "database": "up", "redis": "off", "clock": "ok"})
    );
    server.get("/nothing/here").problem(404, "not_found");
    server.get("/transactions/42").problem(404, "not_found");
    server.get("/wallets/%FF").problem(404, "not_found");
    let wrong_method = server.get("/topup");
    wrong_method.problem(405, "method_not_allowed");
    assert_eq!(wrong_method.header("Allow"), Some("POST"));
    assert_eq!(server.anonymous().get("/metrics").header("WWW-Authenticate"), Some("Bearer"));
    server
        .send("POST", "/topup", &[("Idempotency-Key", "k")], b"{\"user_id\":\"\xff\"}")
        .problem(400, "invalid_request");
    server.post("/topup", " ".repeat(65_537)).problem(413, "body_too_large");
}

#[test]
#[cfg(unix)]
fn a_signal_lets_a_running_request_finish() {
    for signal in ["TERM", "INT"] {
        let mut server = Server::on(&Database::sqlite(), &[]);
        let body = r#"{"user_id":"u","amount":5}"#;
        let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let head = format!(
            "Authorization: Bearer {ADMIN_KEY}\r\nIdempotency-Key: k\r\nContent-Length: {}",
            body.len()
        );
        write!(socket, "POST /topup HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\n{head}\r\n\r\n")
            .unwrap();
        socket.read_exact(&mut [0; 25]).unwrap();

        server.signal(signal);
        eventually("it drains", || server.log().contains("draining"));
        socket.write_all(body.as_bytes()).unwrap();
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        assert!(answer.contains(r#""new_balance":5"#), "{answer}");
        assert!(server.wait().success());

        let moved = Database::sqlite();
        std::fs::copy(&server.database.location, &moved.location).unwrap();
        assert_eq!(moved.number("SELECT balance FROM wallets"), 5);
    }
}
