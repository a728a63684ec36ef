use std::io::{self, Write};

use anyhow::ensure;

use super::Database;
use crate::store::{
    Digest, LastAudit,
    audit::{Report, audit_to_the_end},
};

/// Rebuild every balance and stock count from history, and check the journal's seals
#[derive(clap::Args)]
#[command(
    after_help = "It can run beside a live server. The exit status is 0 if all is sound, and 1 if not.

Examples:
  sekali audit
  sekali audit --expect \"$(cat yesterdays-head.txt)\""
)]
pub struct Args {
    #[command(flatten)]
    database: Database,
    /// The head digest of an earlier audit, which the chain must still pass through
    #[arg(long, env = "SEKALI_EXPECT", value_name = "DIGEST", value_parser = digest)]
    expect: Option<Digest>,
}

fn digest(text: &str) -> Result<Digest, &'static str> {
    hex::FromHex::from_hex(text.trim())
        .map_err(|_| "must be the 64 hex digits that an audit printed")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let store = args.database.open_to_read()?;
    let report = audit_to_the_end(&*store, args.expect)?;
    let verdict = LastAudit { finished_at: store.now(), faults: report.faults.clone() };
    if let Err(error) = store.record_audit(&verdict) {
        eprintln!("warning: GET /audit will not show this audit: {error}");
    }
    for fault in &report.faults {
        writeln!(io::stdout(), "FAULT: {fault}")?;
    }
    ensure!(report.faults.is_empty(), "the audit failed: {}", report.faults[0]);
    Ok(print(&report)?)
}

pub fn print(Report { wallets, movements, products, sealed, head, .. }: &Report) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(
        out,
        "Sound: {wallets} wallets, {movements} movements ({sealed} sealed), {products} products."
    )?;
    writeln!(out, "Head digest: {}", hex::encode(head))
}
