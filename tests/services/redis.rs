use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::{eventually, free_port, output_of, signal};

pub struct Redis {
    pub port: u16,
    options: Vec<String>,
    folder: TempDir,
    process: Option<Child>,
}

impl Redis {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// `options` go to redis-server, as in `["--requirepass", "secret"]`.
    pub fn start_with(options: &[&str]) -> Self {
        let options = options.iter().map(|option| option.to_string()).collect();
        let mut redis =
            Self { port: free_port(), options, folder: TempDir::new().unwrap(), process: None };
        redis.restart();
        redis
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Runs redis-cli with these words and returns what it printed.
    pub fn cli(&self, words: &[&str]) -> String {
        output_of(Command::new("redis-cli").args(["-p", &self.port.to_string()]).args(words))
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }

    /// Starts again on the same port, with no keys.
    pub fn restart(&mut self) {
        self.kill();
        let log = self.folder.path().join("redis.log");
        let process = Command::new("redis-server")
            .args(["--bind", "127.0.0.1", "--save", "", "--port", &self.port.to_string()])
            .args(&self.options)
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(std::fs::File::create(&log).unwrap())
            .spawn()
            .expect("redis-server must be installed");
        let process = self.process.insert(process);
        eventually("Redis is ready", || {
            let log = std::fs::read_to_string(&log).unwrap();
            assert!(process.try_wait().unwrap().is_none(), "redis-server stopped: {log}");
            log.contains("Ready to accept connections")
        });
    }

    /// Connections stay open and nothing is answered.
    pub fn freeze(&self) {
        assert!(signal(self.process.as_ref().unwrap().id(), "STOP"));
    }

    pub fn thaw(&self) {
        assert!(signal(self.process.as_ref().unwrap().id(), "CONT"));
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.kill();
    }
}
