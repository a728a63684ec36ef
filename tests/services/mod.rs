//! Real servers for tests: each on a free loopback port, in a temporary folder, stopped on drop.
//!
//! Include with `#[path = "../services/mod.rs"] mod services;`.
#![allow(dead_code, reason = "each test binary uses a different part")]

pub mod clocks;
pub mod postgres;
pub mod redis;
pub mod shared_postgres;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Polls until `condition` holds. The limit is generous: it only ends a test that has failed.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "timed out waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Runs a command that must succeed, and returns what it printed.
#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success(),
        "{command:?} failed: {stdout}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    stdout.trim().to_owned()
}

/// Returns whether the process was there to receive the signal.
pub fn signal(pid: u32, name: &str) -> bool {
    Command::new("sh")
        .arg("-c")
        .arg(format!("kill -s {name} {pid}"))
        .output()
        .unwrap()
        .status
        .success()
}

/// A certificate for `localhost`, and the authority that signed it (for `SSL_CERT_FILE`).
pub struct Certificate {
    pub authority: PathBuf,
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl Certificate {
    pub fn create(folder: &Path) -> Self {
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
        for rest in [
            "-subj /CN=test-authority -keyout ca.key -out ca.crt",
            "-subj /CN=localhost -keyout server.key -out server.crt -CA ca.crt -CAkey ca.key \
             -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
        ] {
            output_of(
                Command::new("openssl")
                    .current_dir(folder)
                    .args(request.split(' '))
                    .args(rest.split(' ')),
            );
        }
        Self {
            authority: folder.join("ca.crt"),
            certificate: folder.join("server.crt"),
            key: folder.join("server.key"),
        }
    }
}

/// A size or seed that `tests/long` may set as `SEKALI_TEST_{name}`.
pub fn setting(name: &str, default: u64) -> u64 {
    let set = std::env::var(format!("SEKALI_TEST_{name}"));
    set.map_or(default, |text| text.parse().expect("a test's setting is a whole number"))
}

/// The same numbers on every run, unless `SEKALI_TEST_SEED` asks for others.
pub fn seeded() -> fastrand::Rng {
    fastrand::Rng::with_seed(setting("SEED", 1))
}
