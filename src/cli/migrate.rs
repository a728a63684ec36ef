use std::io::{self, Write};

use anyhow::ensure;

use super::Database;
use crate::store::postgres::migrate;

/// Move a SQLite installation to an empty PostgreSQL database, and close the file to writes
#[derive(clap::Args)]
#[command(
    after_help = "Stop the server first. Both sides are audited, and a failure moves nothing.
The password comes from SEKALI_DB_PASSWORD.

Example:
  sekali migrate --db sekali.db --to postgres://sekali@db.example.com/sekali"
)]
pub struct Args {
    #[command(flatten)]
    database: Database,
    /// A postgres:// URL
    #[arg(long, env = "SEKALI_MIGRATE_TO", hide_env_values = true, value_name = "URL")]
    to: String,
}

pub fn run(Args { database, to }: Args) -> anyhow::Result<()> {
    ensure!(!database.db.contains("://"), "--db must name the SQLite file that is to be moved");
    let progress = |step: &str| drop(writeln!(io::stderr(), "{step}"));
    super::audit::print(&migrate(database.db.as_ref(), &to, &progress)?)?;
    Ok(writeln!(io::stdout(), "Moved. Give `sekali serve` the new URL as --db.")?)
}
