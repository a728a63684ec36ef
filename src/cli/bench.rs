use std::{
    io::{self, BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use crate::{
    bench::{Load, Scenario, Target, World, measure},
    engine::credentials::random_hex,
};

/// Measure a scratch server over HTTP, then check every balance
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sekali bench
  sekali bench topup --rate 20000 --duration 30s
  sekali bench --all --wallets 1000000 --keys 10000000 --json")]
pub struct Args {
    #[arg(default_value = "topup", value_name = "SCENARIO")]
    scenarios: Vec<Scenario>,
    /// Run every scenario
    #[arg(long, env = "SEKALI_BENCH_ALL", conflicts_with = "scenarios")]
    all: bool,
    /// How long each scenario runs
    #[arg(long, env = "SEKALI_BENCH_DURATION", default_value = "5s", value_parser = humantime::parse_duration)]
    duration: Duration,
    #[arg(long, env = "SEKALI_BENCH_CONNECTIONS", default_value_t = 128, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    connections: u16,
    /// Send this many requests a second, and time each from when it was due
    #[arg(long, env = "SEKALI_BENCH_RATE", value_parser = clap::value_parser!(u32).range(1..))]
    rate: Option<u32>,
    #[arg(long, env = "SEKALI_BENCH_WALLETS", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(2..=100_000_000))]
    wallets: u32,
    /// Store this many top-ups before measuring
    #[arg(long, env = "SEKALI_BENCH_KEYS", default_value_t = 0)]
    keys: usize,
    /// Where the scratch database goes. It should be on the disk that you want to measure
    #[arg(long, env = "SEKALI_BENCH_DIR", default_value = ".")]
    dir: PathBuf,
    /// Give the scratch server this Redis
    #[arg(long, env = "SEKALI_BENCH_REDIS", hide_env_values = true, value_name = "URL")]
    redis: Option<String>,
    /// Write to this running server instead, with SEKALI_API_KEY. Its journal keeps the bench-… wallets for ever
    #[arg(
        long,
        env = "SEKALI_BENCH_WRITE_TO",
        value_name = "http://HOST:PORT",
        conflicts_with = "redis"
    )]
    write_to: Option<url::Url>,
    #[arg(long, env = "SEKALI_BENCH_JSON")]
    json: bool,
}

/// A server of our own, as a process of its own, with a database that is deleted afterwards.
struct Scratch {
    process: Child,
    _folder: tempfile::TempDir,
}

impl Scratch {
    fn start(args: &Args) -> anyhow::Result<(Self, Target)> {
        let folder = tempfile::Builder::new().prefix("sekali-bench-").tempdir_in(&args.dir);
        let folder = folder
            .with_context(|| format!("cannot make a scratch folder in {}", args.dir.display()))?;
        let (mut command, api_key) = (Command::new(std::env::current_exe()?), random_hex::<24>());
        // The caller's settings describe their real server.
        let settings = std::env::vars_os()
            .map(|(name, _)| name)
            .filter(|name| name.as_encoded_bytes().starts_with(b"SEKALI_"));
        settings
            .filter(|name| name != "SEKALI_REDIS_PASSWORD")
            .for_each(|name| _ = command.env_remove(name));
        command
            .args(["serve", "--listen", "127.0.0.1:0", "--log", "warn", "--db"])
            .arg(folder.path().join("bench.db"));
        command
            .env("SEKALI_API_KEY", &api_key)
            .envs(args.redis.iter().map(|url| ("SEKALI_REDIS", url)));
        let mut scratch =
            Self { process: command.stdout(Stdio::piped()).spawn()?, _folder: folder };

        let mut greeting = String::new();
        BufReader::new(scratch.process.stdout.take().context("no pipe")?)
            .read_line(&mut greeting)?;
        let address = greeting.split([' ', ',']).find_map(|word| word.strip_prefix("http://"));
        Ok((
            scratch,
            Target {
                address: address.context("the scratch server did not start")?.into(),
                api_key,
            },
        ))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (_scratch, target) = match &args.write_to {
        None => Scratch::start(&args).map(|(scratch, target)| (Some(scratch), target))?,
        Some(url) => {
            ensure!(url.scheme() == "http", "--write-to takes an http:// address");
            let address =
                format!("{}:{}", url.host_str().unwrap_or_default(), url.port().unwrap_or(80));
            (
                None,
                Target {
                    address,
                    api_key: std::env::var("SEKALI_API_KEY")
                        .context("--write-to needs SEKALI_API_KEY")?,
                },
            )
        }
    };
    let world = World::new(target, args.wallets as usize);
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        tokio::select! {
            done = run_scenarios(&args, &world) => done,
            _ = tokio::signal::ctrl_c() => bail!("interrupted"),
        }
    })
}

async fn chosen_scenarios(args: &Args, world: &World) -> anyhow::Result<Vec<Scenario>> {
    let asked = if args.all { Scenario::value_variants() } else { &args.scenarios };
    let (has_admin_key, mut chosen) = (world.has_admin_key().await?, Vec::new());
    for &scenario in asked {
        if has_admin_key || !scenario.needs_admin() {
            chosen.push(scenario);
        } else if args.all {
            eprintln!("Left out {scenario}, which needs an admin key.");
        } else {
            bail!("{scenario} needs an admin key in SEKALI_API_KEY, to make a key of its own");
        }
    }
    Ok(chosen)
}

async fn run_scenarios(args: &Args, world: &World) -> anyhow::Result<()> {
    let style = ProgressStyle::with_template("{msg:19}{wide_bar} {percent}%")?;
    let bar = |task: String| {
        let bar = ProgressBar::new(args.duration.as_millis() as u64).with_style(style.clone());
        bar.with_message(task).with_finish(ProgressFinish::AndClear)
    };
    let scenarios = chosen_scenarios(args, world).await?;
    world.populate(args.keys, &bar("preparing".into())).await?;

    let load =
        Load { duration: args.duration, connections: args.connections.into(), rate: args.rate };
    let (mut out, mut results) = (io::stdout(), Vec::new());
    for scenario in scenarios {
        let result = measure(world, scenario, load, &bar(scenario.to_string())).await?;
        if !args.json {
            result.write_line(&mut out)?;
        }
        results.push(result);
    }
    world.check_balances().await.context("the balances are wrong")?;

    if args.json {
        return Ok(writeln!(
            out,
            "{}",
            json!({"results": results, "wallets": args.wallets, "balances_checked": true})
        )?);
    }
    if let [only] = &results[..] {
        only.write_histogram(&mut out)?;
    }
    Ok(writeln!(out, "All {} balances match the answers received.", args.wallets)?)
}
