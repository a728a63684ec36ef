//! A server that dies if it takes more than its memory, and raw connections to load it with.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    os::unix::process::CommandExt,
    process::Command,
};

use rlimit::Resource;
use socket2::{Domain, Socket, Type};

use crate::harness::{Client, Database, Server};

const MEMORY_CAP_MB: u64 = 512;

pub fn limit(command: &mut Command, resource: Resource, soft: u64, hard: u64) -> &mut Command {
    // SAFETY: `setrlimit` is one system call, and allocates nothing.
    unsafe { command.pre_exec(move || resource.set(soft, hard)) }
}

/// The kernel refuses the process any more writable memory, used or not, and Rust then aborts.
pub fn cap(command: &mut Command) -> &mut Command {
    limit(command, Resource::DATA, MEMORY_CAP_MB << 20, MEMORY_CAP_MB << 20)
}

pub fn start(args: &[&str]) -> Server {
    Server::with(&Database::fresh(), |command| cap(command).args(args))
}

/// Also prints the kernel's record of the most memory that the process has had.
#[track_caller]
pub fn assert_survived(server: &Server, what: &str) {
    server.get("/healthz").ok();
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let kilobytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    let peak = kilobytes.parse::<u64>().unwrap() / 1024;
    println!("{what}: peak memory {peak} MB");
    assert!(peak < MEMORY_CAP_MB, "{what} took {peak} MB");
}

pub fn allow_connections(count: usize) {
    let allowed = rlimit::increase_nofile_limit(u64::MAX).unwrap();
    assert!(
        allowed as usize > count + 1_000,
        "this test needs a higher `ulimit -Hn` than {allowed}"
    );
}

/// Reads one answer, and gives its status; `None` if the server closed the connection instead.
pub fn status_on(stream: &TcpStream) -> Option<u16> {
    stream.set_nonblocking(false).unwrap();
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        match reader.read_line(&mut head) {
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {
                panic!("no answer came")
            }
            Ok(0) | Err(_) => return None,
            Ok(_) => {}
        }
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    reader.read_exact(&mut vec![0; length.map_or(0, |it| it.parse().unwrap())]).unwrap();
    head[9..12].parse().ok()
}

pub fn has_answer(stream: &TcpStream) -> bool {
    stream.set_nonblocking(true).unwrap();
    stream.peek(&mut [0]).is_ok()
}

pub fn get(client: &Client, path: &str) -> String {
    let secret = client.secret.as_deref().unwrap_or_default();
    format!("GET {path} HTTP/1.1\r\nHost: sekali\r\nAuthorization: Bearer {secret}\r\n\r\n")
}

/// Asks for `path` on a connection that takes almost none of the answer.
pub fn ask_and_stall(client: &Client, path: &str) -> TcpStream {
    let address: SocketAddr = client.url.trim_start_matches("http://").parse().unwrap();
    // Loopback's own large segments would let the kernel take the whole answer at once.
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(2_048).and_then(|()| socket.set_tcp_mss(1_400)).unwrap();
    socket.connect(&address.into()).unwrap();
    let mut stream = TcpStream::from(socket);
    stream.write_all(get(client, path).as_bytes()).unwrap();
    stream
}

/// How many of the answers that have begun have this status. They are left unread.
pub fn count_begun(streams: &[TcpStream], status: u16) -> usize {
    let has_status = |stream: &&TcpStream| {
        let mut start = [0; 12];
        has_answer(stream)
            && stream.peek(&mut start).is_ok()
            && start.ends_with(status.to_string().as_bytes())
    };
    streams.iter().filter(has_status).count()
}
