use std::io::{self, Write};

use super::Database;
use crate::{
    engine::report::{self, By, Date, Question, text},
    ledger::{Currency, UserId},
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
}

/// Show the opening balance, the totals by type and the closing balance of a period
#[derive(clap::Args)]
#[command(
    after_help = "Days begin in the time zone that `sekali serve --timezone` set. The table shows money in major units.
CSV and JSON count the smallest unit, as the API does.

Examples:
  sekali report --from 2027-01-01 --to 2027-02-01
  sekali report --from 2027-01-01 --to 2027-02-01 --by day --user-id stall-1 --format csv"
)]
pub struct Args {
    #[command(flatten)]
    database: Database,
    /// The first day, such as 2027-01-01 [default: today]
    #[arg(long, env = "SEKALI_REPORT_FROM", value_name = "DATE")]
    from: Option<Date>,
    /// The day after the last [default: tomorrow]
    #[arg(long, env = "SEKALI_REPORT_TO", value_name = "DATE")]
    to: Option<Date>,
    /// day or month, for a line of each
    #[arg(long, env = "SEKALI_REPORT_BY")]
    by: Option<By>,
    /// Only this user's wallets
    #[arg(long, env = "SEKALI_REPORT_USER_ID")]
    user_id: Option<UserId>,
    /// Only this currency
    #[arg(long, env = "SEKALI_REPORT_CURRENCY")]
    currency: Option<Currency>,
    /// How to write it
    #[arg(long, env = "SEKALI_REPORT_FORMAT", default_value = "table")]
    format: Format,
}

pub fn run(Args { database, from, to, by, user_id, currency, format }: Args) -> anyhow::Result<()> {
    let store = database.open_to_read()?;
    let question = Question { from, to, by, user_id, currency };
    let summary = store.read(|db| report::summary(db, &question, store.default_currency()))??;
    let output = match format {
        Format::Table => {
            let owner = match &question.user_id {
                Some(user_id) => format!("The wallet of {user_id}"),
                None => "All wallets".into(),
            };
            text::table(&summary, &owner, &store.read(|db| db.currencies())?).into_bytes()
        }
        Format::Csv => text::csv(&summary)?,
        Format::Json => format!("{}\n", serde_json::to_string(&summary)?).into_bytes(),
    };
    Ok(io::stdout().write_all(&output)?)
}
