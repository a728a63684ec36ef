use std::{
    io::Write,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    num::{NonZeroU32, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, ensure};

use super::Database;
use crate::{
    engine::{
        DEFAULT_STOCK_DROP_ALERT, Engine,
        keys::{self, NewKey},
    },
    gateways::Gateways,
    http::{self, App, Settings},
    ledger::Currency,
    locks::Locks,
    outbound::Destination,
    store::{self, Scope},
    workers::{
        Workers,
        backups::{BackupPlan, Backups},
    },
};

const SHORTEST_API_KEY: usize = 24;

const ENVIRONMENT: &str = "Secrets come only from the environment:
  SEKALI_API_KEY                An admin key of 24 characters or more. Without it, the first start makes one
  SEKALI_REDIS_PASSWORD         The password for --redis
  SEKALI_MIDTRANS_SERVER_KEY    Turns on POST /gateways/midtrans
  SEKALI_MIDTRANS_URL_TOKEN     What follows ?token= in that URL. It proves whose a DANA payment is
  SEKALI_XENDIT_CALLBACK_TOKEN  Turns on POST /gateways/xendit
  SEKALI_STRIPE_WEBHOOK_SECRET  Turns on POST /gateways/stripe

Examples:
  sekali serve
  sekali serve --db /var/lib/sekali/sekali.db --listen 127.0.0.1:9000 --redis redis://127.0.0.1/1";

/// Run the server, creating the database if it is not there
#[derive(clap::Args)]
#[command(after_help = ENVIRONMENT)]
pub struct Args {
    #[command(flatten)]
    database: Database,
    /// The address and port to listen on
    #[arg(long, env = "SEKALI_LISTEN", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Share checkout locks through Redis: redis://HOST/DB or rediss://HOST/DB
    #[arg(long, env = "SEKALI_REDIS", hide_env_values = true, value_name = "URL")]
    redis: Option<String>,
    /// Put this before the name of every lock in Redis
    #[arg(long, env = "SEKALI_REDIS_PREFIX", default_value = "")]
    redis_prefix: String,
    /// How long a checkout's lock turns duplicates away
    #[arg(long, env = "SEKALI_LOCK_TTL", default_value = "10s", value_parser = lock_ttl)]
    lock_ttl: Duration,
    /// The default currency, fixed when the database is created [default: IDR]
    #[arg(long, env = "SEKALI_CURRENCY")]
    currency: Option<Currency>,
    /// Where days, weeks and months begin, such as Asia/Jakarta. It is kept in the database [default: the machine's]
    #[arg(long, env = "SEKALI_TIMEZONE", value_name = "ZONE", value_parser = timezone)]
    timezone: Option<chrono_tz::Tz>,
    /// Raise an anomaly when one operation takes more units than this out of stock
    #[arg(long, env = "SEKALI_STOCK_DROP_ALERT", default_value_t = DEFAULT_STOCK_DROP_ALERT, value_parser = clap::value_parser!(i64).range(0..))]
    stock_drop_alert: i64,
    /// How often to audit the database in the background; 0 for never
    #[arg(long, env = "SEKALI_AUDIT_EVERY", default_value = "24h", value_parser = humantime::parse_duration)]
    audit_every: Duration,
    /// Make audited backups of a SQLite database in this folder
    #[arg(long, env = "SEKALI_BACKUP_DIR", value_name = "DIR")]
    backup_dir: Option<PathBuf>,
    /// How often to make a backup
    #[arg(long, env = "SEKALI_BACKUP_EVERY", default_value = "24h", value_parser = backup_interval, requires = "backup_dir")]
    backup_every: Duration,
    /// How many backups to keep
    #[arg(long, env = "SEKALI_BACKUP_KEEP", default_value = "14", requires = "backup_dir")]
    backup_keep: NonZeroUsize,
    /// How many requests a second each user may send with user tokens; secret keys have no limit
    #[arg(long, env = "SEKALI_USER_RATE_LIMIT", default_value = "50", value_name = "N")]
    user_rate_limit: NonZeroU32,
    /// Take callers' addresses from the last entry of X-Forwarded-For
    #[arg(long, env = "SEKALI_BEHIND_PROXY", value_parser = clap::builder::BoolishValueParser::new())]
    behind_proxy: bool,
    /// Credit gateways' sandbox payments instead of live ones
    #[arg(long, env = "SEKALI_GATEWAY_SANDBOX", value_parser = clap::builder::BoolishValueParser::new())]
    gateway_sandbox: bool,
    /// Where to confirm Midtrans's notifications [default: its live or sandbox API]
    #[arg(long, env = "SEKALI_MIDTRANS_URL", value_name = "URL")]
    midtrans_url: Option<Destination>,
    /// Ask Midtrans about an intent that is still pending after this long; 0 for never
    #[arg(long, env = "SEKALI_MIDTRANS_POLL_AFTER", default_value = "30s", value_parser = humantime::parse_duration)]
    midtrans_poll_after: Duration,
    /// error, warn, info, or debug, which logs every request
    #[arg(long, env = "SEKALI_LOG", default_value = "info")]
    pub log: tracing::Level,
}

fn lock_ttl(text: &str) -> anyhow::Result<Duration> {
    let ttl = humantime::parse_duration(text)?;
    ensure!(
        (Duration::from_millis(1)..=Duration::from_secs(3600)).contains(&ttl),
        "must be from 1ms to 1h"
    );
    Ok(ttl)
}

fn timezone(text: &str) -> Result<chrono_tz::Tz, &'static str> {
    text.parse().map_err(|_| "must be a name from the IANA database, such as Asia/Jakarta or UTC")
}

fn backup_interval(text: &str) -> anyhow::Result<Duration> {
    let interval = humantime::parse_duration(text)?;
    ensure!(interval >= Duration::from_secs(1), "must be at least 1s");
    Ok(interval)
}

fn backups(args: &Args) -> anyhow::Result<Option<Backups>> {
    let Some(folder) = &args.backup_dir else { return Ok(None) };
    let plan = BackupPlan {
        database: args.database.file().context("--backup-dir is for SQLite")?.into(),
        folder: folder.clone(),
        every: args.backup_every,
        keep: args.backup_keep.get(),
    };
    let backups = Backups::new(plan)
        .with_context(|| format!("cannot write backups to {}", folder.display()))?;
    Ok(Some(backups))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let backups = backups(&args)?;
    let api_key = supplied_key()?;
    let gateways =
        Gateways::from_env(args.gateway_sandbox, args.midtrans_url).map_err(anyhow::Error::msg)?;
    if gateways.midtrans.as_ref().is_some_and(|midtrans| !midtrans.has_url_token()) {
        tracing::warn!(
            "SEKALI_MIDTRANS_URL_TOKEN is not set, so nothing proves whose a DANA or BI-SNAP payment is when Midtrans does not say"
        );
    }
    let locks = args
        .redis
        .as_ref()
        .map_or(Ok(Locks::memory()), |url| Locks::redis(url, &args.redis_prefix))?;
    // Bound first, so that a busy port cannot cost a new database its only showing of the key.
    let listener = TcpListener::bind(&args.listen)
        .with_context(|| format!("cannot listen on {}", args.listen))?;
    let address = listener.local_addr()?;
    let store = store::open(
        &args.database.db,
        store::Options { create: true, currency: args.currency, clock: None },
    )?;
    let engine = Engine::start(store, args.stock_drop_alert)?;
    let timezone = engine.chore(move |db| db.keep_timezone(args.timezone)).wait()?;
    let first_key = if api_key.is_none() { first_admin_key(&engine)? } else { None };

    let mut workers = Workers::start(
        &engine,
        Some(args.audit_every).filter(|period| !period.is_zero()),
        backups,
    )?;
    workers.watch_gateways(&gateways, Some(args.midtrans_poll_after).filter(|it| !it.is_zero()))?;
    let app = App::new(
        engine.clone(),
        locks,
        Settings {
            lock_ttl: args.lock_ttl,
            behind_proxy: args.behind_proxy,
            api_key,
            gateways,
            user_rate_limit: args.user_rate_limit,
        },
    );
    let served = http::serve(listener, app, || {
        tracing::info!(%address, %timezone, version = env!("CARGO_PKG_VERSION"), "listening");
        let _ = std::io::stdout().write_all(greeting(address, first_key.as_deref()).as_bytes());
    });
    workers.stop();
    engine.stop();
    served?;
    match engine.failure() {
        Some(reason) => Err(anyhow::anyhow!(reason)),
        None => {
            if engine.store().wal_bytes().is_some_and(|bytes| bytes > 0) {
                tracing::warn!(
                    "another program has the database open, so its -wal file may still hold commits. Do not move or copy the database without it"
                );
            }
            Ok(())
        }
    }
}

fn supplied_key() -> anyhow::Result<Option<String>> {
    let Some(key) = std::env::var_os("SEKALI_API_KEY") else { return Ok(None) };
    let key = key.to_string_lossy().trim().to_owned();
    ensure!(
        key.len() >= SHORTEST_API_KEY,
        "SEKALI_API_KEY must have at least {SHORTEST_API_KEY} characters"
    );
    ensure!(
        key.bytes().all(|byte| byte.is_ascii_graphic()),
        "SEKALI_API_KEY must be printable ASCII with no spaces"
    );
    Ok(Some(key))
}

/// Makes an admin key if the database has never had any key.
fn first_admin_key(engine: &Engine) -> anyhow::Result<Option<String>> {
    let made = engine.chore(|db| {
        if !db.api_keys()?.is_empty() {
            return Ok(None);
        }
        let made = keys::create(db, &NewKey::plain(Scope::Admin, "first start".parse().ok()))?;
        Ok(made.ok().map(|issued| issued.secret))
    });
    Ok(made.wait()?)
}

fn greeting(mut address: SocketAddr, first_key: Option<&str>) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let key_for_curl = first_key.unwrap_or("$SEKALI_API_KEY");
    let key = first_key.map_or_else(String::new, |key| {
        format!("Your admin key is shown only this once:\n\n  {key}\n\n")
    });
    format!(
        "sekali is listening on http://{address}, with a console at /console and API docs at /docs.\n\n{key}\
         Try a top-up. However often you send it, it is paid once:\n\n  \
         curl http://{address}/topup -H \"Authorization: Bearer {key_for_curl}\" -H 'Idempotency-Key: first-topup' \
         -d '{{\"user_id\":\"demo\",\"amount\":50000}}'\n\n"
    )
}
