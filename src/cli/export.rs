use std::io::{self, Write};

use super::Database;
use crate::{
    engine::export::{Export, Format},
    ledger::{Actor, Currency, Kind, Label, Timestamp, UserId},
    store::JournalFilter,
};

/// Write the journal to standard output, oldest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sekali export > journal.csv
  sekali export --format hledger > books.journal
  sekali export --format jsonl --from 2027-01-01T00:00:00+07:00 --to 2027-02-01T00:00:00+07:00")]
pub struct Args {
    #[command(flatten)]
    database: Database,
    /// csv, jsonl or hledger. Only --from and --to may narrow hledger
    #[arg(long, env = "SEKALI_FORMAT", default_value = "csv")]
    format: Format,
    /// Only movements at or after this RFC 3339 time
    #[arg(long, env = "SEKALI_FROM")]
    from: Option<Timestamp>,
    /// Only movements before this RFC 3339 time
    #[arg(long, env = "SEKALI_TO")]
    to: Option<Timestamp>,
    /// Only this type of movement, such as topup
    #[arg(long = "type", env = "SEKALI_TYPE", value_name = "TYPE")]
    kind: Option<Kind>,
    /// Only movements with this reference
    #[arg(long, env = "SEKALI_REFERENCE")]
    reference: Option<Label>,
    /// Only movements that this key made
    #[arg(long, env = "SEKALI_KEY_ID")]
    key_id: Option<Label>,
    /// Only movements with this actor
    #[arg(long, env = "SEKALI_ACTOR")]
    actor: Option<Actor>,
    /// Only this user's wallet, newest first
    #[arg(long, env = "SEKALI_USER_ID")]
    user_id: Option<UserId>,
    /// Which of the user's wallets
    #[arg(long, env = "SEKALI_EXPORT_CURRENCY", requires = "user_id")]
    currency: Option<Currency>,
}

pub fn run(
    Args { database, format, from, to, kind, reference, key_id, actor, user_id, currency }: Args,
) -> anyhow::Result<()> {
    let store = database.open_to_read()?;
    let mut export = Export::begin(
        &*store,
        format,
        JournalFilter { kind, reference, key_id, actor, from, to },
        user_id,
        currency,
    )??;
    let mut out = io::stdout().lock();
    while let Some(chunk) = export.next_chunk(&*store)? {
        out.write_all(&chunk)?;
    }
    Ok(out.flush()?)
}
