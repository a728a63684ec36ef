//! A real PgBouncer in front of a test's PostgreSQL, stopped on drop.

use std::{
    fs::{self, File},
    process::{Child, Stdio},
};

use tempfile::TempDir;

use crate::services::{
    eventually, free_port,
    postgres::{Postgres, give_to_server, tool},
};

pub struct PgBouncer {
    pub url: String,
    process: Child,
    _folder: TempDir,
}

impl PgBouncer {
    /// `settings` are lines of `pgbouncer.ini`.
    pub fn start(postgres: &Postgres, settings: &str) -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        give_to_server(folder.path());
        let (config, log) = (folder.path().join("pgbouncer.ini"), folder.path().join("log"));
        let text = format!(
            "[databases]\npostgres = host=127.0.0.1 port={} user=postgres\n[pgbouncer]\n\
             listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n{settings}\n",
            postgres.port
        );
        fs::write(&config, text).unwrap();
        let process = tool("pgbouncer")
            .arg(config)
            .env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin")
            .stdin(Stdio::null())
            .stderr(File::create(&log).unwrap())
            .spawn()
            .expect("PgBouncer must be installed");
        let url = format!("postgres://postgres@127.0.0.1:{port}/postgres");
        let mut bouncer = Self { url, process, _folder: folder };
        eventually("PgBouncer is ready", || {
            let log = fs::read_to_string(&log).unwrap();
            assert!(bouncer.process.try_wait().unwrap().is_none(), "pgbouncer stopped: {log}");
            log.contains("process up")
        });
        bouncer
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
