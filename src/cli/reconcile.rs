use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, bail};

use super::{Database, progress::progress};
use crate::{
    engine::{
        import::BadRow,
        reconcile::{Comparison, Options, ReconcileError},
    },
    ledger::{Author, Denomination, shown},
    store::{Difference, Reconciliation},
};

/// Compare a gateway's or a bank's report with the ledger
#[derive(clap::Args)]
#[command(
    after_help = "It moves no money. A payment that sekali missed is held for an admin to apply.
It exits with 1 if the file has open differences, or cannot be read.

Examples:
  sekali reconcile january.csv --gateway midtrans --from 2027-01-01 --to 2027-02-01
  sekali reconcile bank.csv --gateway other --id-column Berita --amount-column Kredit --date-column Tanggal --locale id"
)]
pub struct Args {
    #[command(flatten)]
    database: Database,
    file: PathBuf,
    #[command(flatten)]
    options: Options,
    /// Print what POST /reconciliations answers
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { database, file: path, mut options, json } = args;
    if let Err(problem) = options.check() {
        bail!("--{}", problem.detail.replace("_column", "-column").replace("_status", "-status"));
    }
    let file = File::open(&path).with_context(|| format!("cannot open {}", path.display()))?;
    options.name = options.name.or_else(|| path.file_name()?.to_str()?.parse().ok());
    let (outcome, currencies) = database.with_engine(|engine| {
        let comparison = Comparison::open(engine, file, &options)?;
        let mut progress = progress("Comparing", comparison.bytes())?;
        match comparison.run(&Author::system("reconcile"), &mut progress) {
            Ok(outcome) => Ok((outcome, engine.store().read(|db| db.currencies())?)),
            Err(ReconcileError::BadRows(rows)) => {
                drop(progress);
                for BadRow { line, reason } in rows {
                    eprintln!("line {line}: {reason}");
                }
                bail!("the file cannot be read with certainty, so nothing was stored")
            }
            Err(error) => Err(error.into()),
        }
    })?;

    let mut out = io::BufWriter::new(io::stdout());
    if json {
        writeln!(out, "{}", serde_json::to_string_pretty(&outcome)?)?;
    } else {
        print(&mut out, &outcome, &currencies)?;
    }
    out.flush()?;
    match outcome.run.open {
        0 => Ok(()),
        1 => bail!("1 difference is open"),
        open => bail!("{open} differences are open"),
    }
}

fn print(
    out: &mut impl Write,
    outcome: &Reconciliation,
    currencies: &[Denomination],
) -> io::Result<()> {
    let (run, summary) = (&outcome.run, &outcome.run.summary);
    match run.reconciliation_id {
        Some(id) => writeln!(out, "Run {id}: {}, rows {}", summary.layout, summary.rows)?,
        None => writeln!(out, "Dry run: {}, rows {}", summary.layout, summary.rows)?,
    }
    let from = summary.from.map_or("the beginning".into(), |time| time.to_string());
    let to = summary.to.map_or("now".into(), |time| time.to_string());
    writeln!(out, "Covers {from} to {to}")?;
    for (currency, fees) in &summary.fees {
        let declared = currencies.iter().find(|it| it.code == *currency).map(|it| it.decimals);
        let decimals = declared.or(currency.standard_decimals()).unwrap_or(0);
        writeln!(out, "Fees: {} {currency}", shown((*fees).into(), decimals as usize))?;
    }
    if summary.skipped > 0 {
        writeln!(out, "Rows that are pending, failed or not a customer's: {}", summary.skipped)?;
    }
    if summary.undecided > 0 {
        writeln!(
            out,
            "Credits that may belong to the file before or after: {}",
            summary.undecided
        )?;
    }
    for difference in &outcome.differences {
        print_difference(out, difference)?;
    }
    writeln!(
        out,
        "Matched: payments {}, refunds {}. Differences: open {}, settled {}.",
        summary.matched, summary.matched_refunds, run.open, run.settled
    )
}

fn print_difference(out: &mut impl Write, difference: &Difference) -> io::Result<()> {
    let finding = &difference.finding;
    let mut names = vec![finding.kind.to_string()];
    names.extend(finding.line.map(|line| format!("line {line}")));
    names.extend(
        [&finding.intent_id, &finding.payment_id].into_iter().flatten().map(|it| it.to_string()),
    );
    names.extend(finding.transaction_id.map(|id| id.to_string()));
    names.extend(difference.difference_id.map(|id| id.to_string()));
    write!(out, "{}\n  {}", names.join(", "), finding.detail)?;
    match difference.notification_id {
        Some(id) => writeln!(out, " It is held as {id}."),
        None => writeln!(out),
    }
}
