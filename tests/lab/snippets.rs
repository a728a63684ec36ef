//! The code to take home does what its lesson says: the Laravel is raced, and the SQL is run.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use postgres::{Client, NoTls};
use sekali::lab::{Case, Lab};
use serde_json::{Value, json};

use crate::lessons::{all_cases, label};
use crate::services::postgres::{Postgres, tool};
use crate::services::{output_of, redis::Redis};

/// A PHP process that runs `laravel.php`.
struct Racer {
    process: Child,
    lines: Receiver<String>,
    backend: i32,
    /// What it needs to be told before it goes on; `None` while it is in a step.
    cue: Option<String>,
    /// What its snippet returned, once it has finished.
    returned: Option<Value>,
}

impl Racer {
    fn start(postgres: &Postgres, redis: &Redis) -> Self {
        let mut process = Command::new("php")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/laravel.php"))
            .args([postgres.port.to_string(), redis.port.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        let backend = lines.recv().expect("PHP stopped").parse().unwrap();
        Self { process, lines, backend, cue: None, returned: None }
    }

    fn assign(&mut self, request: Value) {
        self.cue = Some(request.to_string());
        self.returned = None;
    }

    /// Returns whether the racer could take another step at once.
    fn step(&mut self, database: &mut Client) -> bool {
        if self.returned.is_some() {
            return false;
        }
        if let Some(cue) = self.cue.take() {
            writeln!(self.process.stdin.as_mut().unwrap(), "{cue}").unwrap();
        }
        let line = loop {
            match self.lines.recv_timeout(Duration::from_millis(2)) {
                Ok(line) => break line,
                Err(RecvTimeoutError::Disconnected) => panic!("PHP stopped"),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let sql = "SELECT cardinality(pg_blocking_pids($1)) > 0";
            if database.query_one(sql, &[&self.backend]).unwrap().get(0) {
                return false;
            }
        };
        if let Some(returned) = line.strip_prefix("done ") {
            self.returned = Some(serde_json::from_str(returned).unwrap());
            return false;
        }
        assert!(line == "step" || line == "denied", "PHP said: {line}");
        self.cue = Some("go".into());
        line == "step"
    }

    /// Runs until the racer has finished or has to wait.
    fn run(&mut self, database: &mut Client) {
        while self.step(database) {}
    }
}

impl Drop for Racer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn make_tables(database: &mut Client, case: Case) {
    let schema = case.schema(1).replace("INTEGER PRIMARY KEY", "BIGSERIAL PRIMARY KEY");
    let script = format!("DROP SCHEMA public CASCADE; CREATE SCHEMA public; {schema}");
    database.batch_execute(&script).unwrap();
}

/// Whether the tables show the effect of exactly one request, or of both where both are wanted.
fn tables_are_right(database: &mut Client, case: Case, transfers: i64) -> bool {
    let rule = match (case.scenario.name, case.name()) {
        ("double-topup", _) => "balance = 50000 FROM wallets",
        ("double-submit", _) => "spent = 100 AND (SELECT COUNT(*) FROM orders) = 1 FROM wallets",
        ("deadlock", _) => &format!("COUNT(*) = {transfers} FROM transfers"),
        (_, "write-skew") => "SUM(balance) = 20 FROM wallets",
        (_, "dirty-read" | "non-repeatable-read" | "phantom") => "true",
        _ => "stock = 0 AND (SELECT COUNT(*) FROM orders) = 1 FROM products",
    };
    database.query_one(&format!("SELECT {rule}"), &[]).unwrap().get(0)
}

/// The anomalies of reading leave no trace in the tables.
fn reads_are_right(case: Case, a: &Value, b: &Value) -> bool {
    match case.name() {
        "dirty-read" => *b == 1,
        "non-repeatable-read" | "phantom" => a[0].as_i64().unwrap() == a[1].as_i64().unwrap(),
        _ => true,
    }
}

/// B cuts in after each of A's steps in turn. Returns whether the level held every time.
fn holds_in_laravel(
    case: Case,
    [a, b]: &mut [Racer; 2],
    database: &mut Client,
    redis: &Redis,
) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, case.snippets().laravel).unwrap();
    let level = case.mode.map(|mode| mode.name.replace('-', " ").to_uppercase());
    let request = |name: &str, id: i64| {
        let variables = json!({
            "request": name, "buyer": id, "wallet": id, "from": id, "to": 3 - id,
            "payment": 1, "cart": 1, "level": level,
        });
        json!({ "file": file.path(), "variables": variables })
    };
    let a_is_slow = matches!(case.name(), "late-retry" | "unique-cart" | "unguarded" | "guarded");
    let (mut held, mut head_start) = (true, 0);
    loop {
        head_start += 1;
        make_tables(database, case);
        redis.cli(&["FLUSHALL"]);
        a.assign(request("A", 1));
        b.assign(request("B", 2));
        for _ in 0..head_start {
            a.step(database);
        }
        let was_last_gap = a.returned.is_some();
        if a_is_slow {
            // Stands for the ten seconds of the TTL.
            redis.cli(&["FLUSHALL"]);
        }
        while a.returned.is_none() || b.returned.is_none() {
            b.run(database);
            a.run(database);
        }
        held &= reads_are_right(case, a.returned.as_ref().unwrap(), b.returned.as_ref().unwrap());
        a.assign(json!("work"));
        a.run(database);
        held &= tables_are_right(database, case, 2);
        if was_last_gap {
            return held;
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL, redis-server, php-pgsql, php-redis and php-laravel-framework"]
fn the_laravel_snippets_break_or_hold_as_their_lessons_say() {
    let postgres = Postgres::start_with(&["fsync=off", "deadlock_timeout=50ms"]);
    let redis = Redis::start();
    let mut database = Client::connect(&postgres.url(), NoTls).unwrap();
    let mut racers = [Racer::start(&postgres, &redis), Racer::start(&postgres, &redis)];
    let lab = Lab::new(Some(&postgres.url()), None).unwrap();
    // The snippets always begin a transaction.
    for case in all_cases(&lab).filter(|case| case.mode.is_none_or(|mode| mode.begin.is_some())) {
        let held = holds_in_laravel(case, &mut racers, &mut database, &redis);
        assert_eq!(held, case.expected_safe(), "{}", label(case));
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_sql_snippet_serves_one_request() {
    let postgres = Postgres::start_with(&["fsync=off"]);
    let mut database = Client::connect(&postgres.url(), NoTls).unwrap();
    let lab = Lab::new(Some(&postgres.url()), None).unwrap();
    let values = "ON_ERROR_STOP=1 stock=1 version=1 buyer=1 payment=1 cart=1 wallet=1 from=1 to=2 \
                  owner='a' payload_hash='5f70'";
    let file = tempfile::NamedTempFile::new().unwrap();
    for case in all_cases(&lab).filter(|case| case.mode.is_none_or(|mode| mode.begin.is_none())) {
        make_tables(&mut database, case);
        std::fs::write(&file, case.snippets().sql).unwrap();
        let mut psql = tool("psql");
        psql.args(["-Xq", "--dbname", &postgres.url()]).stdin(file.reopen().unwrap());
        output_of(psql.args(values.split(' ').map(|value| format!("--set={value}"))));
        assert!(tables_are_right(&mut database, case, 1), "{}", label(case));
    }
}
