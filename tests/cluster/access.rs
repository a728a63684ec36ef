//! Who may connect, over what, and to which databases.

use std::fs;

use serde_json::json;

use crate::{
    await_sessions,
    harness::*,
    services::{
        Certificate, eventually, output_of,
        postgres::{Postgres, give_to_server, tool},
    },
    top_up,
};

const PASSWORD: &str = "open-sesame";

/// Adds an ordinary role with a database of its own, which `rule` of `pg_hba.conf` lets in.
fn add_role(postgres: &mut Postgres, rule: &str) {
    postgres.sql(&format!("CREATE ROLE shop LOGIN PASSWORD '{PASSWORD}'"));
    postgres.sql("CREATE DATABASE shop OWNER shop");
    let rules = format!("host all postgres 127.0.0.1/32 trust\n{rule}\n");
    fs::write(postgres.data().join("pg_hba.conf"), rules).unwrap();
    postgres.restart();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn tls_verifies_the_authority_and_the_name() {
    let (folder, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (ours, theirs) = (Certificate::create(folder.path()), Certificate::create(other.path()));
    [folder.path(), &ours.key, &ours.certificate].into_iter().for_each(give_to_server);
    let mut postgres = Postgres::start_with(&[
        "ssl=on",
        &format!("ssl_cert_file={}", ours.certificate.display()),
        &format!("ssl_key_file={}", ours.key.display()),
        &format!("ssl_ca_file={}", ours.authority.display()),
    ]);
    let rules =
        "hostssl shop shop 127.0.0.1/32 scram-sha-256\nhostssl shop localhost 127.0.0.1/32 cert";
    postgres.sql("CREATE ROLE localhost LOGIN SUPERUSER");
    add_role(&mut postgres, rules);
    let at = |login: &str, host: &str, query: &str| {
        let port = postgres.port;
        Database::at(&format!("postgres://{login}@{host}:{port}/shop?hostaddr=127.0.0.1&{query}"))
    };
    let (shop, trust) =
        (&format!("shop:{PASSWORD}"), format!("sslrootcert={}", ours.authority.display()));

    let node = Server::on(&at(shop, "localhost", &trust), &[]);
    top_up(&node, "first").ok();
    assert_eq!(node.balance("ana"), 100);
    node.assert_sound();
    let by_system = at(shop, "localhost", "sslmode=verify-full");
    Run::of(by_system.command().arg("audit").env("SSL_CERT_FILE", &ours.authority)).ok();
    at(shop, "db.test", &format!("sslmode=verify-ca&{trust}")).run(&["audit"]).ok();
    let any_name = at(shop, "db.test", "sslmode=verify-ca");
    Run::of(any_name.command().arg("audit").env("SSL_CERT_FILE", &ours.authority))
        .fails_with("not valid for name");
    let own_version = "SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
    for (bound, version) in [("max", "TLSv1.2"), ("min", "TLSv1.3")] {
        let query = format!("{trust}&sslmode=verify-ca&ssl_{bound}_protocol_version={version}");
        let row = at(shop, "db.test", &query).postgres_client().query_one(own_version, &[]);
        assert_eq!(row.unwrap().get::<_, &str>(0), version);
    }
    let identity =
        format!("{trust}&sslcert={}&sslkey={}", ours.certificate.display(), ours.key.display());
    at("localhost", "localhost", &identity).run(&["audit"]).ok();
    let lab = ["lab", "deadlock", "--buyers", "2", "--postgres", &node.database.location];
    Run::of(sekali().args(lab)).ok();

    for (host, query, why) in [
        ("localhost", "sslmode=require", "UnknownIssuer"),
        (
            "localhost",
            &format!("sslrootcert={}", theirs.authority.display()),
            "invalid peer certificate",
        ),
        (
            "db.test",
            &format!("sslmode=verify-ca&sslrootcert={}", theirs.authority.display()),
            "invalid peer certificate",
        ),
        ("db.test", &format!("sslmode=verify-full&{trust}"), "not valid for name"),
        ("localhost", "sslrootcert=missing.crt", "missing.crt"),
        ("db.test", &trust, "not valid for name"),
        ("db.test", "", "UnknownIssuer"),
    ] {
        at(shop, host, query).run(&["audit"]).fails_with(why);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_remote_host_is_never_reached_in_plain_text_unasked() {
    let database = Database::postgres();
    let remote = database.location.replace("127.0.0.1", "db.test") + "?hostaddr=127.0.0.1";
    Database::at(&remote).run(&["audit"]).fails_with("does not support TLS");
    Server::on(&Database::at(&format!("{remote}&sslmode=disable")), &[]).assert_sound();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_url_that_psql_takes_is_taken() {
    let postgres = Postgres::start();
    let url = format!(
        "postgresql:///?host=127.0.0.1&port={}&user=postgres&dbname=postgres\
         &target_session_attrs=primary&gssencmode=disable&channel_binding=prefer&client_encoding=UTF8\
         &fallback_application_name=the%20till&connect_timeout=30&keepalives=1&keepalives_count=3\
         &sslmode=prefer&sslcompression=0&sslsni=1&sslrootcert=&krbsrvname=postgres",
        postgres.port
    );
    output_of(tool("psql").args(["-X", "--dbname", &url, "--command", "SELECT 1"]));
    let node = Server::on(&Database::at(&url), &[]);
    top_up(&node, "first").ok();
    await_sessions(&Database::at(&postgres.url()), 1, "application_name = 'the till'");
    Database::at(&format!("{url}&gssencmode=require")).run(&["audit"]).fails_with("gssencmode");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_password_comes_from_the_environment_and_is_never_shown() {
    let mut postgres = Postgres::start();
    add_role(&mut postgres, "host shop shop 127.0.0.1/32 scram-sha-256");
    let at =
        |login: &str| Database::at(&format!("postgres://{login}@127.0.0.1:{}/shop", postgres.port));
    let node = Server::with(&at("shop"), |it| it.env("SEKALI_DB_PASSWORD", PASSWORD));
    top_up(&node, "first").ok();

    let inline = at(&format!("shop:{PASSWORD}"));
    let mut shown = format!(
        "{:?}",
        at("shop:not-sesame").run(&["audit"]).fails_with("password authentication failed")
    );
    shown += &format!("{:?}", inline.run(&["backup", "copy.db"]).fails_with("pg_dump"));
    shown += &inline.run(&["serve", "--help"]).ok();
    let node = Server::on(&inline, &["--log", "debug"]);
    postgres.kill();
    top_up(&node, "second").problem(503, "unavailable");
    shown += &format!("{:?}", inline.run(&["audit"]).fails_with("cannot connect"));
    eventually("the outage is logged", || node.log().contains("cannot connect"));
    assert!(!(shown + &node.log()).contains("sesame"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_missing_foreign_or_newer_database_is_refused_untouched() {
    let database = Database::postgres();
    let tables = || database.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'");
    let serve = ["serve", "--listen", "127.0.0.1:0"];
    database.run(&["keys", "create", "--scope", "read"]).fails_with("`sekali serve` creates");
    database.run(&[&serve[..], &["--currency", "COIN"]].concat()).fails_with("ISO 4217");
    assert_eq!(tables(), 0);

    database.execute("CREATE TABLE users (id int); CREATE SCHEMA ledger");
    database.run(&serve).fails_with("not a sekali database");
    let beside = Database::at(&format!("{}?options=-csearch_path%3Dledger", database.location));
    top_up(&Server::on(&beside, &[]), "first").ok();
    assert_eq!((tables(), database.number("SELECT balance FROM ledger.balances")), (1, 100));

    beside.execute("UPDATE sekali_format SET version = version + 1");
    beside.run(&serve).fails_with("Upgrade sekali");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn nodes_that_start_together_make_one_admin_key() {
    let database = Database::postgres();
    let nodes = at_once(4, |_| Server::with(&database, |it| it.env_remove("SEKALI_API_KEY")));
    let shown: Vec<_> = nodes
        .iter()
        .filter_map(|it| it.greeting.split_whitespace().find(|it| it.starts_with("sk_")))
        .collect();
    assert_eq!((shown.len(), database.number("SELECT count(*) FROM api_keys")), (1, 1));
    for node in &nodes {
        node.with_secret(shown[0]).post("/topup", json!({"user_id": "ana", "amount": 1})).ok();
    }
    for sql in ["UPDATE journal SET amount = 2", "DELETE FROM journal", "TRUNCATE journal CASCADE"]
    {
        let refusal = database.postgres_client().batch_execute(sql).unwrap_err();
        assert_eq!(refusal.as_db_error().unwrap().message(), "the journal is append-only");
    }
}
