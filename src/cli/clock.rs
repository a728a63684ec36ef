use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::ensure;

use super::Database;

/// Compare the system's clock with the ledger's time, or declare the clock right
#[derive(clap::Args)]
#[command(
    after_help = "Both can run beside a live server. The exit status is 1 while the clock is behind.

Examples:
  sekali clock
  sekali clock accept"
)]
pub struct Args {
    #[command(flatten)]
    database: Database,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Declare the clock right, and bring the ledger's time back to it
    Accept,
}

pub fn run(Args { database, action }: Args) -> anyhow::Result<()> {
    let time = match action {
        Some(Action::Accept) => {
            database.with_engine(|engine| Ok(engine.chore(|db| db.accept_clock()).wait()?))?
        }
        None => database.open_to_read()?.read(|db| db.ledger_time())?,
    };
    let mut out = io::stdout();
    let clock = time.calendar_now();
    if !time.is_in_doubt() {
        return Ok(writeln!(
            out,
            "The clock says {clock}, and is not behind the ledger. Nothing needs doing."
        )?);
    }
    let lead = humantime::format_duration(Duration::from_secs(time.lead_ms.unsigned_abs() / 1000));
    ensure!(
        action.is_some(),
        "the clock says {clock}, which is {lead} behind the ledger's {}. \
         Set the clock or, if it is right, run `sekali clock accept`",
        time.now
    );
    writeln!(out, "The ledger's time has gone back by {lead}, to {clock}.")?;
    Ok(writeln!(out, "Open holds and tokens keep the time that they had left.")?)
}
