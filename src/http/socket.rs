//! Stands between a socket and actix, which left to itself buffers 128 KB of each connection and
//! decodes every request in that at once. Here it gets one head, and then only the body that a
//! handler is taking. The rest waits in the kernel.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, ready},
};

use bytes::{Buf, Bytes};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};

use super::{
    connections::{Connection, Phase},
    limits::{HEAD_BYTES, SMALL_HEAD_BYTES},
    reply::PROBLEM_JSON,
};
use crate::engine::Problem;

const READ_BYTES: usize = 8 * 1024;

pub struct Socket {
    stream: TcpStream,
    pub connection: Rc<Connection>,
    /// Read from the stream, and not yet handed over.
    kept: Bytes,
    /// How many line ends in a row were handed over last. The second ends a head.
    line_ends: u8,
    /// actix reads until it is told to wait, and only then looks at what it has.
    has_just_read: bool,
}

impl Socket {
    pub fn new(stream: TcpStream, connection: Rc<Connection>) -> Self {
        Self { stream, connection, kept: Bytes::new(), line_ends: 0, has_just_read: false }
    }

    /// If there is nothing, the task is woken when there is.
    fn has_more(&self, context: &mut Context) -> bool {
        !self.kept.is_empty() || self.stream.poll_read_ready(context).is_ready()
    }

    /// Hands over at most `most` bytes, with at most one end of a head among them.
    fn hand_over(
        &mut self,
        context: &mut Context,
        buffer: &mut ReadBuf,
        most: usize,
    ) -> Poll<io::Result<usize>> {
        let space = buffer.initialize_unfilled_to(most.min(READ_BYTES).min(buffer.remaining()));
        let count = if self.kept.is_empty() {
            let mut read = ReadBuf::new(space);
            ready!(Pin::new(&mut self.stream).poll_read(context, &mut read))?;
            let count = through_one_head(read.filled(), &mut self.line_ends);
            self.kept = Bytes::copy_from_slice(&read.filled()[count..]);
            count
        } else {
            let offered = &self.kept[..self.kept.len().min(space.len())];
            let count = through_one_head(offered, &mut self.line_ends);
            self.kept.copy_to_slice(&mut space[..count]);
            count
        };
        buffer.advance(count);
        self.has_just_read = true;
        Poll::Ready(Ok(count))
    }

    fn read_head(&mut self, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let so_far = self.connection.head_bytes();
        let is_large = so_far >= SMALL_HEAD_BYTES;
        if so_far >= HEAD_BYTES && self.connection.left_body() {
            return self.discard(context, buffer);
        }
        if so_far >= HEAD_BYTES {
            let detail = format!("A request's URL and headers may take {HEAD_BYTES} bytes in all.");
            let problem = Problem::new(431, "headers_too_large", detail);
            return Poll::Ready(Err(turn_away(&self.stream, &problem)));
        }
        if is_large && !self.connection.enlarge() {
            return Poll::Ready(Err(turn_away(&self.stream, &Problem::overloaded())));
        }
        let most = if is_large { HEAD_BYTES } else { SMALL_HEAD_BYTES };
        let count = ready!(self.hand_over(context, buffer, most - so_far))?;
        self.connection.count_head_bytes(count);
        Poll::Ready(Ok(()))
    }

    /// Closing on a client that is still sending a refused body could cost it the refusal.
    fn discard(&mut self, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        loop {
            let mut read = ReadBuf::new(buffer.initialize_unfilled());
            ready!(Pin::new(&mut self.stream).poll_read(context, &mut read))?;
            if read.filled().is_empty() {
                return Poll::Ready(Ok(()));
            }
        }
    }
}

/// All of `bytes`, unless two heads may end in them. Then only as far as the first.
fn through_one_head(bytes: &[u8], line_ends: &mut u8) -> usize {
    let mut first_end = None;
    for (index, byte) in bytes.iter().enumerate() {
        match byte {
            b'\r' => {}
            b'\n' => {
                *line_ends = line_ends.saturating_add(1);
                if *line_ends == 2 {
                    match first_end {
                        Some(end) => return end,
                        None => first_end = Some(index + 1),
                    }
                }
            }
            _ => *line_ends = 0,
        }
    }
    bytes.len()
}

/// Answers a connection that actix will get no request from, and gives the error that closes it.
pub fn turn_away(stream: &TcpStream, problem: &Problem) -> io::Error {
    let (status, body) = (problem.status, problem.to_json());
    let retry = if status == 503 { "retry-after: 1\r\n" } else { "" };
    let answer = format!(
        "HTTP/1.1 {status} \r\nconnection: close\r\n{retry}content-type: {PROBLEM_JSON}\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    // tokio would not yet know a new socket to be writable.
    let _ = socket2::SockRef::from(stream).send(answer.as_bytes());
    io::ErrorKind::ConnectionAborted.into()
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if std::mem::take(&mut self.has_just_read) {
            if self.has_more(context) {
                context.waker().wake_by_ref();
            }
            return Poll::Pending;
        }
        match self.connection.phase() {
            Phase::Waiting => self.read_head(context, buffer),
            Phase::TakingBody => self.hand_over(context, buffer, READ_BYTES).map_ok(drop),
            Phase::Serving => {
                if self.has_more(context) {
                    self.connection.wake_at_next_phase(context.waker());
                }
                Poll::Pending
            }
        }
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    /// This lets actix send a large piece without copying it.
    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.connection.leave();
    }
}
