use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::lab_command;
use crate::services::{eventually, postgres::Postgres, signal};

struct Server {
    process: Child,
    address: String,
    scratch: TempDir,
}

impl Server {
    fn start(options: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let mut command = lab_command(&format!("serve --listen 127.0.0.1:0 {options}"));
        let mut process =
            command.env("TMPDIR", scratch.path()).stdout(Stdio::piped()).spawn().unwrap();
        let greeting =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: greeting.split_once("http://").unwrap().1.to_owned(), scratch }
    }

    /// `request` is a method and a path.
    fn send_with(&self, request: &str, headers: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn send(&self, request: &str) -> (u16, String) {
        self.send_with(request, &format!("Host: {}", self.address))
    }

    fn verdict(&self, level: &str) -> Value {
        serde_json::from_str(&self.send(&format!("GET /verdict/{level}")).1).unwrap()
    }

    fn rush(&self, level: &str, buyers: usize) -> Vec<u16> {
        std::thread::scope(|scope| {
            let buy = || self.send(&format!("POST /purchase/{level}")).0;
            let threads: Vec<_> = (0..buyers).map(|_| scope.spawn(buy)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        })
    }

    fn interrupt(&mut self) {
        assert!(signal(self.process.id(), "INT"));
        assert!(self.process.wait().unwrap().success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn assert_each_safe_route_sells_one(server: &Server) {
    assert_eq!(server.send("POST /reset?stock=1&think_ms=5").0, 200);
    for level in ["atomic", "pessimistic", "optimistic", "lock", "queue"] {
        let statuses = server.rush(level, 40);
        let count = |status| statuses.iter().filter(|each| **each == status).count();
        assert_eq!(
            (count(200), count(202)),
            if level == "queue" { (0, 40) } else { (1, 0) },
            "{level}"
        );
        assert_eq!(count(200) + count(202) + count(409) + count(429), 40, "{level}");
        eventually("the queue is empty", || server.verdict(level)["queued"] == 0);
        let verdict = server.verdict(level);
        assert_eq!(
            json!([verdict["sold"], verdict["stock_left"], verdict["safe"]]),
            json!([1, 0, true]),
            "{level}"
        );
    }
}

#[test]
fn the_shop_sells_counts_resets_and_cleans_up() {
    let mut server = Server::start("");
    assert_each_safe_route_sells_one(&server);
    let metrics = server.send("GET /metrics").1;
    for line in [
        r#"sekali_lab_purchases_total{level="atomic",outcome="success"} 1"#,
        r#"sekali_lab_purchases_total{level="atomic",outcome="failed"} 39"#,
        r#"sekali_lab_purchases_total{level="queue",outcome="success"} 1"#,
        r#"sekali_lab_purchases_total{level="naive",outcome="rejected"} 0"#,
    ] {
        assert!(metrics.lines().any(|each| each == line), "{line} is not in {metrics}");
    }
    eventually("the naive route oversells", || {
        server.send("POST /reset?stock=1&think_ms=100");
        server.rush("naive", 8);
        server.verdict("naive")["safe"] == false
    });
    eventually("the optimistic route counts a retry", || {
        server.send("POST /reset?stock=1&think_ms=100");
        server.rush("optimistic", 8);
        !server.send("GET /metrics").1.contains(r#"level="optimistic",outcome="retried"} 0"#)
    });
    assert_eq!(server.verdict("atomic")["sold"], 0);
    server.interrupt();
    assert_eq!(server.scratch.path().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_shop_runs_on_postgres_and_drops_its_schemas() {
    let mut postgres = Postgres::start();
    let mut server = Server::start(&format!("--postgres {}", postgres.url()));
    assert_each_safe_route_sells_one(&server);
    assert_eq!(server.send("POST /crowd/flash-sale/pessimistic?think_ms=0").0, 200);
    server.interrupt();
    assert_eq!(postgres.sql("SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'sekali%'"), "0");

    let server = Server::start(&format!("--postgres {}", postgres.url()));
    postgres.kill();
    assert_eq!(server.send("POST /purchase/atomic").0, 503);
    postgres.restart();
    assert_each_safe_route_sells_one(&server);
}

#[test]
fn a_crowd_reports_its_progress_holds_up_no_duel_and_ends_with_its_caller() {
    let server = Server::start("");
    let folders = || server.scratch.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let shop: Vec<_> = folders().collect();
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let request = "POST /crowd/flash-sale/pessimistic?buyers=1000&stock=1000&think_ms=20 HTTP/1.1";
    write!(stream, "{request}\r\nHost: localhost\r\nAccept: application/x-ndjson\r\n\r\n").unwrap();
    let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains(r#""total":1000"#)));

    // An open connection can still read the crowd's database once it has been removed.
    let folder = folders().find(|folder| !shop.contains(folder)).unwrap();
    let database = rusqlite::Connection::open(folder.join("lab.db")).unwrap();
    let sold = || -> i64 {
        database.query_one("SELECT COUNT(*) FROM orders", [], |row| row.get(0)).unwrap()
    };
    eventually("the crowd has sold a unit", || sold() > 0);
    assert_eq!(server.send("POST /duel/flash-sale/naive").0, 200);
    assert!(sold() < 1000, "the duel waited for the crowd");

    drop(lines);
    eventually("the crowd has ended", || !folder.exists());
    assert!(sold() < 1000, "the crowd went on without its caller");
}

#[test]
fn other_sites_are_refused() {
    let server = Server::start("");
    for headers in [
        "Host: shop.example",
        "Host: localhost.shop.example",
        "Host: 127.0.0.1.shop.example\r\nOrigin: http://127.0.0.1.shop.example",
        "Host: localhost:8090\r\nOrigin: http://shop.example",
        "Host: localhost:8090\r\nOrigin: http://localhost:3000",
        "Host: localhost:8090\r\nOrigin: null",
    ] {
        assert_eq!(server.send_with("POST /purchase/atomic", headers).0, 403, "{headers}");
    }
    // An image on any site can make a GET, with no Origin.
    for request in [
        "GET /purchase/atomic",
        "GET /reset",
        "GET /crowd/flash-sale/naive",
        "GET /duel/flash-sale/naive",
        "GET /every-order/flash-sale/naive",
    ] {
        assert_eq!(server.send(request).0, 405, "{request}");
    }
    assert_eq!(server.verdict("atomic")["sold"], 0);
    for headers in ["Host: localhost:8090\r\nOrigin: http://localhost:8090", "Host: [::1]:8090"] {
        assert_eq!(server.send_with("POST /purchase/atomic", headers).0, 200, "{headers}");
    }
}

#[test]
fn bad_parameters_are_refused_by_name() {
    let server = Server::start("");
    for (request, cause) in [
        ("POST /purchase/fast", "choose from naive"),
        ("POST /reset?stok=1", "unknown field `stok`"),
        ("POST /reset?think_ms=9223372036854775807", "from 0 to 1000"),
        ("POST /crowd/flash-sale/naive?buyers=10001", "from 1 to 10000"),
        ("POST /crowd/isolation/phantom?mode=wal", "exactly two racers"),
        ("POST /crowd/double-submit/no-guard?buyers=5&stock=6", "from 1 to 5"),
        ("POST /every-order/isolation/phantom", "choose from read-uncommitted"),
        ("POST /duel/flash-sale/naive?order=AAAAAA", "move 6"),
    ] {
        let (status, body) = server.send(request);
        assert!(status == 400 && body.contains(cause), "{request}: {status} {body}");
    }
}
