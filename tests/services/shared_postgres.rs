//! One PostgreSQL server for a whole test binary, with a database for each test.

use std::process::Child;
use std::sync::LazyLock;

use super::postgres::Postgres;

/// Tests that stop a server start their own, so this one need not sync.
static SERVER: LazyLock<(Postgres, Child)> = LazyLock::new(|| {
    let server = Postgres::start_with(&["fsync=off", "max_connections=500"]);
    let janitor = server.stop_at_exit();
    (server, janitor)
});

/// An empty database, until it is dropped.
pub struct Lease(String);

fn administer(sql: &str) -> Result<(), postgres::Error> {
    postgres::Client::connect(&SERVER.0.url(), postgres::NoTls)?.batch_execute(sql)
}

impl Lease {
    pub fn new() -> Self {
        let name = format!("test_{}", uuid::Uuid::new_v4().simple());
        administer(&format!("CREATE DATABASE {name} STRATEGY file_copy")).unwrap();
        Self(name)
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/{}", SERVER.0.port, self.0)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let _ = administer(&format!("DROP DATABASE {} WITH (FORCE)", self.0));
    }
}
