//! Runs the real binary on a fresh database, and talks to it as a client would.
#![allow(dead_code, reason = "each test binary uses a different part")]

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Arc, Barrier},
    time::Duration,
};

use serde_json::{Value, json};

use crate::services;

pub const ADMIN_KEY: &str = "test-admin-key-0123456789abcdef";

pub fn fresh_key() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// Runs `work` on `count` threads that start together.
pub fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(count), &work);
    std::thread::scope(|scope| {
        let racer = |index| {
            scope.spawn(move || {
                start.wait();
                work(index)
            })
        };
        (0..count).map(racer).collect::<Vec<_>>().into_iter().map(|it| it.join().unwrap()).collect()
    })
}

/// A server whose day does not end within hours, wherever and whenever the test runs.
pub fn around_noon() -> [&'static str; 2] {
    use chrono::Timelike;
    let zones = ["Etc/GMT-12", "Etc/GMT-6", "UTC", "Etc/GMT+6"];
    ["--timezone", zones[chrono::Utc::now().hour() as usize / 6]]
}

pub fn in_millis(millis: i64) -> String {
    (chrono::Utc::now() + chrono::TimeDelta::milliseconds(millis)).to_rfc3339()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn count_status(responses: &[Response], status: u16) -> usize {
    responses.iter().filter(|response| response.status == status).count()
}

/// The binary, with none of the caller's own settings.
pub fn sekali() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sekali"));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("SEKALI_")) {
        command.env_remove(name);
    }
    command
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn fails_with(self, text: &str) -> Self {
        assert_eq!(self.code, Some(1), "{self:#?}");
        assert!(
            self.stderr.contains(text) || self.stdout.contains(text),
            "{text:?} is not in {self:#?}"
        );
        self
    }
}

#[derive(Clone)]
pub struct Database {
    pub location: String,
    folder: Arc<tempfile::TempDir>,
    /// Drops the database with the last clone.
    lease: Option<Arc<services::shared_postgres::Lease>>,
}

impl Database {
    /// A place for a database, in the store that the suite is being run against.
    pub fn fresh() -> Self {
        match std::env::var("SEKALI_TEST_STORE").as_deref() {
            Ok("postgres") => Self::postgres(),
            Ok("sqlite") | Err(_) => Self::sqlite(),
            Ok(other) => panic!("SEKALI_TEST_STORE must be sqlite or postgres, not {other}"),
        }
    }

    /// An empty database on the PostgreSQL server that this binary's tests share.
    pub fn postgres() -> Self {
        let lease = services::shared_postgres::Lease::new();
        Self { location: lease.url(), lease: Some(lease.into()), ..Self::sqlite() }
    }

    /// A database that the test looks after by itself.
    pub fn at(location: &str) -> Self {
        Self { location: location.into(), ..Self::sqlite() }
    }

    pub fn is_postgres(&self) -> bool {
        sekali::store::is_postgres(&self.location)
    }

    pub fn postgres_client(&self) -> postgres::Client {
        sekali::store::postgres::connect(&self.location).unwrap()
    }

    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            location: folder.path().join("sekali.db").to_str().unwrap().into(),
            folder: folder.into(),
            lease: None,
        }
    }

    /// A path in this test's own folder.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self) -> Command {
        let mut command = sekali();
        command.env("SEKALI_DB", &self.location).current_dir(self.folder.path());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(self.command().args(args))
    }

    fn connect(&self) -> rusqlite::Connection {
        let connection = rusqlite::Connection::open(&self.location).unwrap();
        connection.busy_timeout(Duration::from_secs(30)).unwrap();
        connection
    }

    /// Runs SQL behind the server's back.
    pub fn execute(&self, sql: &str) {
        if self.is_postgres() {
            return self.postgres_client().batch_execute(sql).unwrap();
        }
        self.connect().execute_batch(sql).unwrap();
    }

    pub fn number(&self, sql: &str) -> i64 {
        if self.is_postgres() {
            // As text, because a sum is not a bigint.
            let answer = self.postgres_client().simple_query(sql).unwrap();
            let first = answer.iter().find_map(|message| match message {
                postgres::SimpleQueryMessage::Row(row) => row.get(0),
                _ => None,
            });
            return first.unwrap().parse().unwrap();
        }
        self.connect().query_row(sql, [], |row| row.get(0)).unwrap()
    }

    /// Like `execute`, past the triggers and foreign keys that protect the journal.
    pub fn tamper(&self, sql: &str) {
        if self.is_postgres() {
            return self.execute(&format!("SET session_replication_role = replica; {sql}"));
        }
        let connection = self.connect();
        connection
            .set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)
            .unwrap();
        connection.execute_batch(&format!("PRAGMA foreign_keys = OFF; {sql}")).unwrap();
    }

    /// Makes the database refuse each new row of `table` for which `condition` holds of `NEW`.
    pub fn reject_inserts(&self, table: &str, condition: &str) {
        if self.is_postgres() {
            return self.execute(&format!(
                "CREATE OR REPLACE FUNCTION planted() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'planted'; END $$;
                 CREATE TRIGGER planted BEFORE INSERT ON {table} FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION planted()"
            ));
        }
        self.execute(&format!(
            "CREATE TRIGGER planted BEFORE INSERT ON {table} WHEN {condition} BEGIN SELECT RAISE(ABORT, 'planted'); END"
        ));
    }

    /// Undoes `reject_inserts`.
    pub fn accept_inserts(&self) {
        self.execute(if self.is_postgres() {
            "DROP FUNCTION planted CASCADE"
        } else {
            "DROP TRIGGER planted"
        });
    }
}

pub struct Server {
    pub client: Client,
    pub database: Database,
    /// What it printed when it began to listen.
    pub greeting: String,
    process: Child,
    log: PathBuf,
}

impl Server {
    pub fn start() -> Self {
        Self::on(&Database::fresh(), &[])
    }

    /// Two processes on one database.
    pub fn pair(args: &[&str]) -> [Self; 2] {
        let database = Database::fresh();
        [Self::on(&database, args), Self::on(&database, args)]
    }

    pub fn on(database: &Database, args: &[&str]) -> Self {
        Self::with(database, |command| command.args(args))
    }

    pub fn with(database: &Database, set_up: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut command = database.command();
        command.arg("serve").env("SEKALI_LISTEN", "127.0.0.1:0").env("SEKALI_API_KEY", ADMIN_KEY);
        let log = database.file(&format!("{}.log", fresh_key()));
        let mut process = set_up(&mut command)
            .stdout(Stdio::piped())
            .stderr(File::create(&log).unwrap())
            .spawn()
            .unwrap();

        let (mut stdout, mut greeting) =
            (BufReader::new(process.stdout.take().unwrap()), String::new());
        while !greeting.contains("curl ") {
            if stdout.read_line(&mut greeting).unwrap() == 0 {
                panic!(
                    "the server ended with {}: {}",
                    process.wait().unwrap(),
                    std::fs::read_to_string(&log).unwrap()
                );
            }
        }
        let url = greeting.split([' ', ',']).find(|word| word.starts_with("http://")).unwrap();
        Self { client: Client::new(url), database: database.clone(), greeting, process, log }
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn kill(&mut self) {
        let _ = self.process.kill();
        self.wait();
    }

    pub fn signal(&self, name: &str) {
        assert!(services::signal(self.pid(), name));
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }

    #[track_caller]
    pub fn assert_sound(&self) {
        self.database.run(&["audit"]).ok();
    }

    pub fn with_scope(&self, scope: &str) -> Client {
        self.with_secret(self.database.run(&["keys", "create", "--scope", scope]).ok().trim())
    }
}

impl std::ops::Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!(
                "the server's log ends:\n{}",
                self.log().lines().rev().take(20).collect::<Vec<_>>().join("\n")
            );
        }
    }
}

#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub secret: Option<String>,
    agent: ureq::Agent,
}

impl Client {
    pub fn new(url: &str) -> Self {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .max_idle_connections(256)
            .max_idle_connections_per_host(256)
            .timeout_global(Some(Duration::from_secs(120)));
        Self { url: url.into(), secret: Some(ADMIN_KEY.into()), agent: config.build().into() }
    }

    pub fn with_secret(&self, secret: &str) -> Self {
        Self { secret: Some(secret.into()), ..self.clone() }
    }

    pub fn anonymous(&self) -> Self {
        Self { secret: None, ..self.clone() }
    }

    pub fn as_user(&self, user_id: &str) -> Self {
        self.with_secret(
            self.post("/tokens", json!({"user_id": user_id})).ok()["token"].as_str().unwrap(),
        )
    }

    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl AsRef<[u8]>,
    ) -> Result<Response, ureq::Error> {
        let mut request =
            ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        if let Some(secret) = &self.secret {
            request = request.header("Authorization", format!("Bearer {secret}"));
        }
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match body.as_ref() {
            [] if method == "GET" => self.agent.run(request.body(())?),
            body => self.agent.run(request.body(body)?),
        };
        let (head, mut body) = response?.into_parts();
        Ok(Response {
            status: head.status.as_u16(),
            headers: head.headers,
            text: body.with_config().read_to_string()?,
        })
    }

    #[track_caller]
    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl AsRef<[u8]>,
    ) -> Response {
        self.try_send(method, path, headers, body).unwrap()
    }

    pub fn get(&self, path: &str) -> Response {
        self.send("GET", path, &[], "")
    }

    /// With a fresh idempotency key.
    pub fn post(&self, path: &str, body: impl ToString) -> Response {
        self.post_with_key(path, &fresh_key(), body)
    }

    pub fn post_with_key(&self, path: &str, key: &str, body: impl ToString) -> Response {
        self.send("POST", path, &[("Idempotency-Key", key)], body.to_string())
    }

    pub fn post_without_key(&self, path: &str, body: impl ToString) -> Response {
        self.send("POST", path, &[], body.to_string())
    }

    pub fn patch(&self, path: &str, body: impl ToString) -> Response {
        self.send("PATCH", path, &[], body.to_string())
    }

    #[track_caller]
    pub fn topup(&self, user_id: &str, amount: i64) -> Value {
        self.post("/topup", json!({"user_id": user_id, "amount": amount})).ok()
    }

    #[track_caller]
    pub fn wallet(&self, user_id: &str) -> Value {
        self.get(&format!("/wallets/{user_id}")).ok()
    }

    #[track_caller]
    pub fn balance(&self, user_id: &str) -> i64 {
        self.wallet(user_id)["balance"].as_i64().unwrap()
    }

    #[track_caller]
    pub fn add_product(&self, id: &str, price: i64, stock: i64) {
        self.post("/products", json!({"id": id, "name": id, "price": price, "stock": stock}))
            .expect(201);
    }

    #[track_caller]
    pub fn stock(&self, id: &str) -> i64 {
        self.get(&format!("/products/{id}")).ok()["stock"].as_i64().unwrap()
    }

    /// Sends operations as one atomic batch, each under a fresh key.
    #[track_caller]
    pub fn batch(&self, operations: impl IntoIterator<Item = Value>) -> Response {
        let keyed = |mut operation: Value| {
            operation["idempotency_key"] = fresh_key().into();
            operation
        };
        self.post("/batch", json!({"atomic": true, "operations": operations.into_iter().map(keyed).collect::<Vec<_>>()}))
    }

    /// Every row of a list, page by page.
    #[track_caller]
    pub fn list(&self, path: &str) -> Vec<Value> {
        let (mut rows, mut page) = (Vec::new(), self.get(path).ok());
        loop {
            rows.extend(page["data"].as_array().unwrap().iter().cloned());
            let Some(cursor) = page["next_cursor"].as_str() else { return rows };
            page = self
                .get(&format!(
                    "{path}{}cursor={cursor}",
                    if path.contains('?') { '&' } else { '?' }
                ))
                .ok();
        }
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Response {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    pub fn is_replay(&self) -> bool {
        self.header("Idempotent-Replayed") == Some("true")
    }

    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        self.json()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        self.expect(200)
    }

    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> Value {
        let problem = self.expect(status);
        assert_eq!(self.header("Content-Type"), Some("application/problem+json"));
        assert_eq!(
            (&problem["status"], &problem["code"]),
            (&json!(status), &json!(code)),
            "{problem}"
        );
        problem
    }

    #[track_caller]
    pub fn invalid(&self, field: &str) -> Value {
        let problem = self.problem(400, "invalid_request");
        assert_eq!(problem["field"], field, "{problem}");
        problem
    }
}
