//! Just enough HTTP/1.1 to keep many connections busy from one thread. A general client would take
//! more of the machine than the server that it measures.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

#[derive(Clone)]
pub struct Target {
    /// `host:port`
    pub address: String,
    pub api_key: String,
}

pub struct Request {
    pub method: &'static str,
    pub path: String,
    /// Further header lines, each ended by CRLF.
    pub headers: String,
    pub body: String,
}

impl Request {
    pub fn get(path: String) -> Self {
        Self { method: "GET", path, headers: String::new(), body: String::new() }
    }

    /// With a fresh idempotency key.
    pub fn post(path: impl Into<String>, body: String) -> Self {
        Self {
            method: "POST",
            path: path.into(),
            headers: format!("Idempotency-Key: {}\r\n", random_key()),
            body,
        }
    }
}

pub fn random_key() -> uuid::Uuid {
    uuid::Builder::from_random_bytes(fastrand::u128(..).to_le_bytes()).into_uuid()
}

pub struct Connection<'a> {
    target: &'a Target,
    socket: TcpStream,
    buffer: Vec<u8>,
}

impl<'a> Connection<'a> {
    pub async fn open(target: &'a Target) -> Result<Self> {
        let socket = TcpStream::connect(&target.address)
            .await
            .with_context(|| format!("cannot reach {}", target.address))?;
        socket.set_nodelay(true)?;
        Ok(Self { target, socket, buffer: Vec::with_capacity(4_096) })
    }

    pub async fn send(
        &mut self,
        Request { method, path, headers, body }: &Request,
    ) -> Result<(u16, &[u8])> {
        let Target { address, api_key } = self.target;
        self.buffer.clear();
        write!(
            self.buffer,
            "{method} {path} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {api_key}\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        )?;
        self.socket.write_all(&self.buffer).await?;

        self.buffer.clear();
        loop {
            let read = tokio::time::timeout(
                std::time::Duration::from_secs(60),
                self.socket.read_buf(&mut self.buffer),
            );
            ensure!(
                read.await.context("the server did not answer")?? > 0,
                "the server closed the connection"
            );
            if let Some((status, body_start)) = whole_answer(&self.buffer)? {
                return Ok((status, &self.buffer[body_start..]));
            }
        }
    }

    /// Sends a request that must succeed.
    pub async fn json(&mut self, request: &Request) -> Result<serde_json::Value> {
        let (status, answer) = self.send(request).await?;
        ensure!(status < 300, "{} got {status}: {}", request.path, String::from_utf8_lossy(answer));
        Ok(serde_json::from_slice(answer)?)
    }
}

/// The status and where the body starts, once all of it has arrived.
fn whole_answer(bytes: &[u8]) -> Result<Option<(u16, usize)>> {
    let mut headers = [httparse::EMPTY_HEADER; 24];
    let mut head = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(body_start) = head.parse(bytes)? else { return Ok(None) };
    let length =
        head.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let length: usize =
        str::from_utf8(length.context("an answer has no Content-Length")?.value)?.parse()?;
    Ok(head.code.filter(|_| bytes.len() >= body_start + length).map(|status| (status, body_start)))
}
