//! A small HTTP server on loopback, which stands for a webhook endpoint or a gateway's API.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use parking_lot::Mutex;
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Received {
    pub path: String,
    pub headers: HashMap<String, String>,
    /// Null if there was none.
    pub body: Value,
}

/// A status, further header lines, and a body.
pub type Answer = (u16, String, String);

pub fn status(code: u16) -> Answer {
    (code, String::new(), String::new())
}

#[derive(Clone)]
pub struct Mock {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
    connections: Arc<AtomicUsize>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Received) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let mock = Self { url, received: Arc::default(), connections: Arc::default() };
        let (shared, answer) = (mock.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                shared.connections.fetch_add(1, Ordering::Relaxed);
                let (shared, answer) = (shared.clone(), answer.clone());
                std::thread::spawn(move || shared.serve(&stream, &*answer));
            }
        });
        mock
    }

    fn serve(&self, mut stream: &TcpStream, answer: &dyn Fn(&Received) -> Answer) -> Option<()> {
        let mut input = BufReader::new(stream);
        loop {
            let mut lines =
                input.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
            let path = lines.next()?.split(' ').nth(1)?.to_owned();
            let header = |line: String| {
                line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
            };
            let headers: HashMap<_, _> = lines.filter_map(header).collect();
            let mut body =
                vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap())];
            input.read_exact(&mut body).ok()?;
            let request =
                Received { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() };
            self.received.lock().push(request.clone());
            let (code, headers, body) = answer(&request);
            let response = format!(
                "HTTP/1.1 {code} X\r\n{headers}Content-Length: {}\r\n\r\n{body}",
                body.len()
            );
            stream.write_all(response.as_bytes()).ok()?;
        }
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().clone()
    }

    pub fn count(&self) -> usize {
        self.received.lock().len()
    }

    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::Relaxed)
    }
}
