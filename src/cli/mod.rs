//! The command line: one file per subcommand.

mod audit;
mod backup;
mod bench;
mod clock;
mod export;
mod import;
mod keys;
mod lab;
mod migrate;
mod progress;
mod reconcile;
mod report;
mod serve;

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
    sync::Arc,
};

use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    engine::{DEFAULT_STOCK_DROP_ALERT, Engine},
    store::{self, Store},
};

const EXAMPLES: &str = "Examples:
  sekali serve                      Create sekali.db, show an admin key once, and listen
  sekali keys create --scope write  Make a key for your app
  sekali import topups.csv          Credit wallets from a spreadsheet
  sekali audit                      Rebuild every balance from history
  sekali lab                        Watch each locking level fail or hold";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Args),
    Keys(keys::Args),
    Audit(audit::Args),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Clock(clock::Args),
    Import(import::Args),
    Export(export::Args),
    Report(report::Args),
    Reconcile(reconcile::Args),
    Migrate(migrate::Args),
    Lab(lab::Args),
    Bench(bench::Args),
    /// Print a completion script for your shell
    #[command(
        after_help = "Example:\n  sekali completions bash > ~/.local/share/bash-completion/completions/sekali"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
struct Database {
    /// A SQLite file, or a postgres:// URL, whose password may be in SEKALI_DB_PASSWORD
    #[arg(
        long,
        env = "SEKALI_DB",
        hide_env_values = true,
        default_value = "sekali.db",
        global = true
    )]
    db: String,
}

impl Database {
    fn open_to_read(&self) -> store::Result<Arc<dyn Store>> {
        store::open_to_read(&self.db)
    }

    /// Runs `work` with a writer, which is closed cleanly afterwards.
    fn with_engine<T>(&self, work: impl FnOnce(&Engine) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let engine = Engine::start(
            store::open(&self.db, store::Options::default())?,
            DEFAULT_STOCK_DROP_ALERT,
        )?;
        let result = work(&engine);
        engine.stop();
        match engine.failure() {
            Some(reason) => Err(anyhow::anyhow!(reason)),
            None => result,
        }
    }
}

/// One JSON object a line on standard error, or plain text when a person is watching.
fn start_logging(level: tracing::Level) {
    use tracing_subscriber::{filter::Targets, fmt, layer::SubscriberExt, util::SubscriberInitExt};
    // Libraries may log URLs and headers below this level.
    let filter = Targets::new()
        .with_default(tracing::Level::WARN.min(level))
        .with_target("sekali", level)
        .with_target("sekali::notice", tracing::Level::WARN);
    let (logger, lines) = (
        tracing_subscriber::registry().with(filter),
        fmt::layer().with_writer(io::stderr).log_internal_errors(false),
    );
    if io::stderr().is_terminal() {
        logger.with(lines).init()
    } else {
        logger.with(lines.json().flatten_event(true)).init()
    }
}

pub fn run() -> ExitCode {
    let _ = crate::tls_provider().install_default();
    let command = Cli::parse().command;
    start_logging(if let Command::Serve(args) = &command {
        args.log
    } else {
        tracing::Level::ERROR
    });
    let result = match command {
        Command::Serve(args) => serve::run(args),
        Command::Keys(args) => keys::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Backup(args) => backup::backup(args),
        Command::Restore(args) => backup::restore(args),
        Command::Clock(args) => clock::run(args),
        Command::Import(args) => import::run(args),
        Command::Export(args) => export::run(args),
        Command::Report(args) => report::run(args),
        Command::Reconcile(args) => reconcile::run(args),
        Command::Migrate(args) => migrate::run(args),
        Command::Lab(args) => lab::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Completions { shell } => completions(shell),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has had enough. The status is the one that SIGPIPE gives.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::from(141)
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sekali", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
