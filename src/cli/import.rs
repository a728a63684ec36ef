use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::Database;
use crate::{
    engine::import::{self, Observer, Sheet, Summary, amount::Locale},
    workers::sealing,
};

/// Credit wallets from a spreadsheet's CSV, each row exactly once
#[derive(clap::Args)]
#[command(
    after_help = "The columns are user_id, amount, reference and, if you like, currency and expires_at.
Amounts count the currency's smallest unit. If any row is bad, none is applied.
A reference is paid once, so the same file can safely be run again.

Examples:
  sekali import topups.csv --dry-run
  sekali import topups.csv --locale id"
)]
pub struct Args {
    #[command(flatten)]
    database: Database,
    file: PathBuf,
    /// Check the file and show its totals, but change nothing
    #[arg(long, env = "SEKALI_DRY_RUN", value_parser = clap::builder::BoolishValueParser::new())]
    dry_run: bool,
    /// How amounts are written: id for 10.000, or en for 10,000. Without it, both are refused as ambiguous
    #[arg(long, env = "SEKALI_LOCALE")]
    locale: Option<Locale>,
}

/// A bar on a terminal, and a line every few seconds in a log.
struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    fn new(task: &'static str, sheet: &Sheet) -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
        let bar = ProgressBar::new(sheet.bytes()).with_style(style).with_message(task);
        Ok(Self {
            bar: bar.with_finish(indicatif::ProgressFinish::AndClear),
            last_line: Instant::now(),
        })
    }
}

impl Observer for Progress {
    fn bad_row(&mut self, line: u64, reason: &str) {
        self.bar.suspend(|| drop(writeln!(io::stderr(), "line {line}: {reason}")));
    }

    fn progress(&mut self, bytes: u64) {
        if bytes < self.bar.position() + 65_536 {
            return;
        }
        self.bar.set_position(bytes);
        if self.bar.is_hidden() && self.last_line.elapsed() > Duration::from_secs(2) {
            self.last_line = Instant::now();
            eprintln!(
                "{} {}%",
                self.bar.message(),
                bytes * 100 / self.bar.length().unwrap_or(bytes)
            );
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let file =
        File::open(&args.file).with_context(|| format!("cannot open {}", args.file.display()))?;
    args.database.with_engine(|engine| {
        let currencies = engine.store().read(|db| db.currencies())?;
        let sheet = Sheet::open(file, args.locale, engine.default_currency(), currencies)?;
        sheet.ignored_columns().iter().for_each(|name| eprintln!("Ignoring the column {name:?}."));

        let checked = import::check(engine, &sheet, &mut Progress::new("Checking", &sheet)?)?;
        ensure!(checked.bad == 0, "{} bad, so nothing was imported", rows(checked.bad));
        if args.dry_run {
            return Ok(print("Would import", &checked)?);
        }
        let applied = import::apply(engine, &sheet, &mut Progress::new("Importing", &sheet)?)?;
        print("Imported", &applied)?;
        while sealing::run_once(engine)? {}
        Ok(())
    })
}

fn rows(count: u64) -> String {
    if count == 1 { "1 row is".into() } else { format!("{count} rows are") }
}

fn print(verb: &str, summary: &Summary) -> io::Result<()> {
    let mut out = io::stdout();
    let new: u64 = summary.new.values().map(|(rows, _)| rows).sum();
    writeln!(out, "{verb}: {new} new, {} already imported.", summary.repeated)?;
    summary.new.iter().try_for_each(|(currency, (rows, sum))| {
        writeln!(out, "  {currency}: total {sum}, rows {rows}")
    })
}
