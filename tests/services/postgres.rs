use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::{eventually, free_port, output_of, signal};

pub struct Postgres {
    pub port: u16,
    settings: Vec<String>,
    folder: TempDir,
    process: Option<Child>,
    frozen: Vec<u32>,
}

impl Postgres {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// `settings` are server settings, as in `["max_connections=20"]`.
    pub fn start_with(settings: &[&str]) -> Self {
        Self::start_from(settings, |data| {
            let options = [
                "--username=postgres",
                "--auth=trust",
                "--no-sync",
                "--encoding=UTF8",
                "--locale=C",
            ];
            output_of(tool("initdb").args(options).arg(data));
        })
    }

    /// Starts on the data folder that `create` makes, with `initdb` or `pg_basebackup`.
    pub fn start_from(settings: &[&str], create: impl FnOnce(&Path)) -> Self {
        let folder = TempDir::new().unwrap();
        give_to_server(folder.path());
        let settings = settings.iter().map(|setting| format!("--{setting}")).collect();
        let mut server =
            Self { port: free_port(), settings, folder, process: None, frozen: Vec::new() };
        create(&server.data());
        server.restart();
        server
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Has the server stopped and its folder removed when this process ends, however it ends.
    /// That is for a server in a static, which is never dropped.
    pub fn stop_at_exit(&self) -> Child {
        let script = r#"read -r _; kill -s QUIT "$1"; while [ -e "$2/data/postmaster.pid" ] && kill -0 "$1"; do sleep 0.1; done; rm -rf "$2""#;
        Command::new("sh")
            .args(["-c", script, "sh", &self.process.as_ref().unwrap().id().to_string()])
            .arg(self.folder.path())
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres", self.port)
    }

    /// Runs SQL through psql and returns the rows, one a line, with `|` between columns.
    pub fn sql(&self, sql: &str) -> String {
        output_of(tool("psql").args(["-XAtq", "--dbname", &self.url(), "--command", sql]))
    }

    /// Stops every server process with no checkpoint, so the next start runs crash recovery.
    pub fn kill(&mut self) {
        self.thaw();
        if let Some(mut process) = self.process.take() {
            signal(process.id(), "QUIT");
            let _ = process.wait();
        }
    }

    /// Starts again on the same port and data.
    pub fn restart(&mut self) {
        self.kill();
        let log = self.folder.path().join("postgres.log");
        let process = tool("postgres")
            .arg("-D")
            .arg(self.data())
            .args(["-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()])
            .args(&self.settings)
            .stdin(Stdio::null())
            .stderr(std::fs::File::create(&log).unwrap())
            .spawn()
            .expect("PostgreSQL must be installed");
        let process = self.process.insert(process);
        eventually("PostgreSQL is ready", || {
            let log = std::fs::read_to_string(&log).unwrap();
            assert!(process.try_wait().unwrap().is_none(), "postgres stopped: {log}");
            log.contains("database system is ready to accept")
        });
    }

    /// Connections stay open and nothing is answered.
    pub fn freeze(&mut self) {
        let pid = self.process.as_ref().unwrap().id();
        assert!(signal(pid, "STOP"));
        let children = output_of(Command::new("pgrep").args(["-P", &pid.to_string()]));
        self.frozen = children
            .lines()
            .map(|child| child.parse().unwrap())
            .filter(|&id| signal(id, "STOP"))
            .collect();
        self.frozen.push(pid);
    }

    pub fn thaw(&mut self) {
        for pid in self.frozen.drain(..) {
            signal(pid, "CONT");
        }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.kill();
    }
}

/// One of PostgreSQL's programs, run as the account that owns the server.
pub fn tool(name: &str) -> Command {
    // Debian keeps the server's programs off the PATH.
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let installed = versions
        .map(|version| version.path().join("bin").join(name))
        .filter(|path| path.exists())
        .max();
    let mut command = Command::new(installed.unwrap_or_else(|| name.into()));
    command.current_dir("/").env("LC_ALL", "C");
    if let Some((user, group)) = server_account() {
        command.uid(user).gid(group);
    }
    command
}

/// Lets the server use a file or folder that the test made, such as a TLS key.
pub fn give_to_server(path: &Path) {
    if let Some((user, group)) = server_account() {
        chown(path, Some(user), Some(group)).unwrap();
    }
}

/// PostgreSQL refuses to run as root.
fn server_account() -> Option<(u32, u32)> {
    let id = |words: &[&str]| output_of(Command::new("id").args(words)).parse::<u32>().unwrap();
    (id(&["-u"]) == 0).then(|| (id(&["-u", "postgres"]), id(&["-g", "postgres"])))
}
