//! Locks shared through Redis, in the format of Laravel's `Cache::lock`.
//!
//! A lock is taken in the local table first and in Redis second, so duplicates within one process
//! are caught whatever happens to Redis. One thread owns the connection and sends commands in the
//! order they were queued: a retry can never overtake the release before it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use redis::aio::MultiplexedConnection;
use redis::{
    AsyncConnectionConfig, Client, IntoConnectionInfo, Pipeline, RedisError, RedisResult, Value,
};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::memory::MemoryTable;
use super::{Denied, Lease, Table};

/// How long a request waits for Redis. One miss marks Redis down, so later requests do not wait.
const REPLY_DEADLINE: Duration = Duration::from_millis(400);
const CONNECT_DEADLINE: Duration = Duration::from_secs(1);
const RECONNECT_EVERY: Duration = Duration::from_millis(250);
const PROBE_EVERY: Duration = Duration::from_millis(500);
const MAX_PIPELINE: usize = 512;

/// `pcall`, because a key of another type under our name is not ours either.
const RELEASE_IF_OWNER: &str =
    "if redis.pcall('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0";

#[derive(Debug, thiserror::Error)]
pub enum RedisSetupError {
    #[error("the Redis URL must look like redis://host:6379/0 or rediss://host:6379/0 ({0})")]
    Url(RedisError),
    #[error("cannot start the Redis client: {0}")]
    Start(#[from] std::io::Error),
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Starting,
    Up,
    Down,
}

struct Command {
    key: String,
    owner: String,
    queued_at: Instant,
    action: Action,
}

enum Action {
    /// `held_for` is answered only if another owner has the key, and dropped in every other case.
    Acquire {
        ttl: Duration,
        held_for: oneshot::Sender<Duration>,
    },
    Release,
}

pub(super) struct RedisTable {
    local: Arc<MemoryTable>,
    prefix: String,
    /// Bounded by time: a command that waits past its deadline marks Redis down, which stops new ones.
    commands: mpsc::UnboundedSender<Command>,
    state: watch::Receiver<State>,
}

impl RedisTable {
    pub(super) fn start(url: &str, prefix: &str) -> Result<Self, RedisSetupError> {
        let mut info = url.into_connection_info().map_err(RedisSetupError::Url)?;
        let password = std::env::var("SEKALI_REDIS_PASSWORD").unwrap_or_default();
        if info.redis_settings().password().is_none() && !password.is_empty() {
            let settings = info.redis_settings().clone().set_password(password);
            info = info.set_redis_settings(settings);
        }
        let client = Client::open(info).map_err(RedisSetupError::Url)?;
        let (commands, queue) = mpsc::unbounded_channel();
        let (publish, state) = watch::channel(State::Starting);
        let probe_key = format!("{prefix}lock:sekali-probe");
        let link = Link { client, probe_key, queue, state: publish, owed: Vec::new() };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        std::thread::Builder::new()
            .name("redis".into())
            .spawn(move || runtime.block_on(link.run()))?;
        Ok(Self { local: MemoryTable::start(), prefix: prefix.to_owned(), commands, state })
    }

    fn queue(&self, lease: &Lease, action: Action) {
        let key = format!("{}{}", self.prefix, lease.name);
        let owner = format!("{:032x}", lease.owner);
        let _ = self.commands.send(Command { key, owner, queued_at: Instant::now(), action });
    }
}

impl Table for RedisTable {
    fn acquire<'a>(&'a self, lease: &'a mut Lease) -> BoxFuture<'a, Result<(), Denied>> {
        Box::pin(async move {
            self.local.take(lease)?;
            if *self.state.borrow() == State::Down {
                return Ok(());
            }
            let (held_for, answer) = oneshot::channel();
            // A SET that times out may still be applied, so from here on a release is owed.
            lease.sent_to_redis = true;
            self.queue(lease, Action::Acquire { ttl: lease.ttl, held_for });
            let Ok(retry_after) = answer.await else { return Ok(()) };
            lease.sent_to_redis = false;
            Err(Denied::Held { retry_after })
        })
    }

    fn release(&self, lease: &Lease) {
        // Redis first: whoever takes the local lock next then queues behind this release.
        if lease.sent_to_redis {
            self.queue(lease, Action::Release);
        }
        self.local.release(lease);
    }

    fn local_count(&self) -> usize {
        self.local.local_count()
    }

    fn redis_is_up(&self) -> Option<bool> {
        Some(*self.state.borrow() == State::Up)
    }
}

/// The connection's thread. It ends when the table and its last guard are gone.
struct Link {
    client: Client,
    probe_key: String,
    queue: mpsc::UnboundedReceiver<Command>,
    state: watch::Sender<State>,
    /// Releases that Redis has not confirmed; they go first on the next connection.
    owed: Vec<Command>,
}

impl Link {
    async fn run(mut self) {
        let address = self.client.get_connection_info().addr().to_string();
        while let Err(error) = self.connect_and_serve(&address).await {
            if self.state.send_replace(State::Down) != State::Down {
                tracing::warn!(address, %error, "Redis is down; locks cover only this process until it is back");
            }
            while let Ok(command) = self.queue.try_recv() {
                owe(&mut self.owed, [command]);
            }
            if self.queue.is_closed() {
                return;
            }
            self.meanwhile(sleep(RECONNECT_EVERY)).await;
        }
    }

    /// Awaits `work`. While Redis is down, nobody who slipped into the queue waits for it.
    async fn meanwhile<T>(&mut self, work: impl Future<Output = T>) -> T {
        let down = *self.state.borrow() == State::Down;
        tokio::pin!(work);
        loop {
            tokio::select! {
                result = &mut work => return result,
                Some(command) = self.queue.recv(), if down => owe(&mut self.owed, [command]),
            }
        }
    }

    async fn connect_and_serve(&mut self, address: &str) -> RedisResult<()> {
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(CONNECT_DEADLINE))
            .set_response_timeout(None);
        let client = self.client.clone();
        let mut connection =
            self.meanwhile(client.get_multiplexed_async_connection_with_config(&config)).await?;
        self.probe(&mut connection).await?;
        while !self.owed.is_empty() {
            let rest = self.owed.len().saturating_sub(MAX_PIPELINE);
            send(&mut connection, &pipeline(&self.owed[rest..]), Instant::now()).await?;
            self.owed.truncate(rest);
        }
        self.state.send_replace(State::Up);
        tracing::info!(address, "Redis is up; locks are shared");
        self.serve(&mut connection).await
    }

    async fn serve(&mut self, connection: &mut MultiplexedConnection) -> RedisResult<()> {
        let up_since = Instant::now();
        let mut batch = Vec::new();
        loop {
            match timeout(PROBE_EVERY, self.queue.recv_many(&mut batch, MAX_PIPELINE)).await {
                Err(_idle) => self.probe(connection).await?,
                Ok(0) => return Ok(()),
                Ok(_) => {
                    let waiting_since = batch[0].queued_at.max(up_since);
                    match send(connection, &pipeline(&batch), waiting_since).await {
                        Ok(replies) => answer(batch.drain(..), replies),
                        Err(error) => {
                            owe(&mut self.owed, batch);
                            return Err(error);
                        }
                    }
                }
            }
        }
    }

    /// Uses what a lock needs and creates nothing. PING would pass on a replica or a full server.
    async fn probe(&self, connection: &mut MultiplexedConnection) -> RedisResult<()> {
        let mut pipe = redis::pipe();
        pipe.cmd("SET").arg(&self.probe_key).arg("").arg("XX").arg("PX").arg(1);
        pipe.cmd("EVAL").arg(RELEASE_IF_OWNER).arg(1).arg(&self.probe_key).arg("");
        send(connection, &pipe, Instant::now()).await?;
        Ok(())
    }
}

/// Keeps the releases. Dropping an acquire lets its caller carry on with the local lock.
fn owe(owed: &mut Vec<Command>, commands: impl IntoIterator<Item = Command>) {
    owed.extend(commands.into_iter().filter(|command| matches!(command.action, Action::Release)));
}

fn pipeline(commands: &[Command]) -> Pipeline {
    let mut pipe = redis::pipe();
    for Command { key, owner, action, .. } in commands {
        match action {
            Action::Acquire { ttl, .. } => {
                pipe.cmd("SET").arg(key).arg(owner).arg("NX").arg("PX").arg(ttl.as_millis() as u64);
                pipe.cmd("PTTL").arg(key)
            }
            Action::Release => {
                pipe.cmd("EVAL").arg(RELEASE_IF_OWNER).arg(1).arg(key).arg(owner).ignore()
            }
        };
    }
    pipe
}

async fn send(
    connection: &mut MultiplexedConnection,
    pipe: &Pipeline,
    since: Instant,
) -> RedisResult<Vec<Value>> {
    let replies = timeout_at(since + REPLY_DEADLINE, pipe.query_async(connection)).await;
    replies.map_err(|_| std::io::Error::from(std::io::ErrorKind::TimedOut))?
}

fn answer(commands: impl Iterator<Item = Command>, replies: Vec<Value>) {
    let mut replies = replies.chunks_exact(2);
    for command in commands {
        if let Action::Acquire { ttl, held_for } = command.action
            && let Some([Value::Nil, Value::Int(left_ms)]) = replies.next()
        {
            // PTTL is -1 for a key that never expires, and -2 for one that has just gone.
            let left =
                if *left_ms == -1 { ttl } else { Duration::from_millis((*left_ms).max(1) as u64) };
            let _ = held_for.send(left);
        }
    }
}
