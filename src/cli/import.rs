use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;
use clap::builder::BoolishValueParser;

use super::{Database, progress::progress};
use crate::{
    engine::{
        import::{Flaw, Import, Options, Plan, Summary},
        sheet::{Locale, amount::Unit},
    },
    ledger::shown,
    workers::sealing,
};

/// Credit wallets from a spreadsheet's CSV, each row exactly once
#[derive(clap::Args)]
#[command(
    after_help = "The columns are user_id, amount, reference and, if you like, currency and expires_at.
If any row is bad, or anything is in doubt, no row is applied.
A reference is paid once, so the same file can safely be run again.

Examples:
  sekali import topups.csv --dry-run
  sekali import topups.csv --locale id --ignore-column name --open-wallets
  sekali import balances.csv --opening-balances --unit major"
)]
pub struct Args {
    #[command(flatten)]
    database: Database,
    file: PathBuf,
    /// Check the file and show its totals, but change nothing
    #[arg(long, env = "SEKALI_DRY_RUN", value_parser = BoolishValueParser::new())]
    dry_run: bool,
    /// Open a wallet for each user who has none
    #[arg(long, env = "SEKALI_OPEN_WALLETS", value_parser = BoolishValueParser::new())]
    open_wallets: bool,
    /// A column that has no bearing on what is paid. Repeat it for each
    #[arg(long, env = "SEKALI_IGNORE_COLUMN", value_name = "NAME")]
    ignore_column: Vec<String>,
    /// What amounts count in a currency with decimals: major for 10.50, or minor for 1050
    #[arg(long, env = "SEKALI_UNIT")]
    unit: Option<Unit>,
    /// How amounts are written: id for 10.000, or en for 10,000. Without it, both are refused as ambiguous
    #[arg(long, env = "SEKALI_LOCALE")]
    locale: Option<Locale>,
    /// Take balances from another system, once per wallet. The columns are user_id and balance, which may be zero or negative
    #[arg(long, env = "SEKALI_OPENING_BALANCES", value_parser = BoolishValueParser::new())]
    opening_balances: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let file =
        File::open(&args.file).with_context(|| format!("cannot open {}", args.file.display()))?;
    let options = Options {
        opening_balances: args.opening_balances,
        open_wallets: args.open_wallets,
        ignored_columns: args.ignore_column,
        unit: args.unit,
        locale: args.locale,
    };
    args.database.with_engine(|engine| {
        let mut import = Import::open(engine, file, options)?;
        let bytes = import.bytes();
        let plan = import.plan(&mut progress("Checking", bytes)?)?;
        print_obstacles(&plan)?;
        plan.check_ready()?;
        if args.dry_run {
            print_summary("Would import", &plan.summary)?;
            return Ok(print_wallets("Would open", &plan)?);
        }

        let applied = import.apply(&plan, &mut progress("Importing", bytes)?)?;
        print_summary("Imported", &applied)?;
        print_wallets("Opened", &plan)?;
        while sealing::run_once(engine)? {}
        Ok(())
    })
}

fn print_obstacles(plan: &Plan) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stderr());
    for Flaw { line, reason, .. } in &plan.bad_rows {
        writeln!(out, "line {line}: {reason}")?;
    }
    for doubt in &plan.doubts {
        writeln!(out, "{doubt}")?;
    }
    out.flush()
}

fn print_summary(verb: &str, summary: &Summary) -> io::Result<()> {
    let mut out = io::stdout();
    let (new, old) = (summary.new_rows(), summary.already_imported);
    writeln!(out, "{verb}: {new} new, {old} already imported.")?;
    for (currency, total) in &summary.new {
        let sum = shown(total.amount, total.decimals);
        writeln!(out, "  {currency}: total {sum}, rows {}", total.rows)?;
    }
    Ok(())
}

fn print_wallets(verb: &str, plan: &Plan) -> io::Result<()> {
    if plan.new_wallets.count == 0 {
        return Ok(());
    }
    writeln!(io::stdout(), "{verb} {}", plan.new_wallets)
}
