//! What the command's flags and the route's parameters both say.

use chrono::NaiveDate;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use crate::{
    engine::{Problem, sheet::Locale},
    ledger::{Currency, Label, Source},
    store::Issuer,
};

#[derive(Clone, Debug, Deserialize, Serialize, IntoParams, clap::Args)]
#[into_params(parameter_in = Query)]
pub struct Options {
    /// Whose file it is: midtrans, xendit, stripe, or other for a bank
    #[arg(long)]
    pub gateway: Issuer,
    /// The first day that the file covers. Left out, it is the day of the first payment
    #[arg(long, value_name = "DATE")]
    #[param(format = Date)]
    pub from: Option<String>,
    /// The day after the last that it covers. Left out, the day of the last payment is the last
    #[arg(long, value_name = "DATE")]
    #[param(format = Date)]
    pub to: Option<String>,
    /// The zone of those days, and of times that state none. Left out, it is the installation's
    #[arg(long, value_name = "ZONE")]
    pub timezone: Option<String>,
    /// How amounts and dates are written: id for 10.000 and the day first, or en for 10,000
    #[arg(long)]
    pub locale: Option<Locale>,
    /// The currency of rows that state none. Left out, it is the default currency
    #[arg(long)]
    pub currency: Option<Currency>,
    /// The column with each top-up's reference or, for a gateway, its intent's or payment's id
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// The column of amounts, in major units. Left out, it is Amount
    #[arg(long, value_name = "NAME")]
    pub amount_column: Option<String>,
    /// The column of dates
    #[arg(long, value_name = "NAME")]
    pub date_column: Option<String>,
    /// The column of fees
    #[arg(long, value_name = "NAME")]
    pub fee_column: Option<String>,
    /// The column that says whether a row is paid
    #[arg(long, value_name = "NAME")]
    pub status_column: Option<String>,
    /// The statuses of paid rows, with commas between them
    #[arg(long, value_name = "WORDS")]
    pub paid_status: Option<String>,
    /// For a bank: compare only the top-ups that have this source
    #[arg(long, value_name = "LABEL")]
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    pub source: Option<Source>,
    /// What to call the run in lists. The command takes the file's name
    #[arg(long)]
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    pub name: Option<Label>,
    /// Show the differences, but store and hold nothing
    #[arg(long)]
    #[serde(default)]
    #[param(required = false)]
    pub dry_run: bool,
}

impl Options {
    pub fn check(&self) -> Result<(), Problem> {
        let Self { amount_column, date_column, fee_column, status_column, .. } = self;
        let has_columns =
            [amount_column, date_column, fee_column, status_column].iter().any(|it| it.is_some());
        if self.id_column.is_none() && (has_columns || self.gateway == Issuer::Other) {
            return Err(Problem::invalid(
                "id_column",
                "must name the column with each payment's id",
            ));
        }
        if self.status_column.is_some() != self.paid_status.is_some() {
            return Err(Problem::invalid(
                "paid_status",
                "is needed with status_column, and only with it",
            ));
        }
        if self.source.is_some() && self.gateway != Issuer::Other {
            return Err(Problem::invalid("source", "is only for the gateway other"));
        }
        if let (Some(from), Some(to)) = self.days()?
            && from >= to
        {
            return Err(Problem::invalid("to", "must be after from, as its own day is left out"));
        }
        self.zone().map(drop)
    }

    pub(super) fn days(&self) -> Result<(Option<NaiveDate>, Option<NaiveDate>), Problem> {
        let day = |field, text: &Option<String>| {
            let Some(text) = text else { return Ok(None) };
            match text.parse() {
                Ok(day) if text.len() == "2027-01-31".len() => Ok(Some(day)),
                _ => Err(Problem::invalid(field, "must be a date such as 2027-01-31")),
            }
        };
        Ok((day("from", &self.from)?, day("to", &self.to)?))
    }

    pub(super) fn zone(&self) -> Result<Option<Tz>, Problem> {
        let zone = self.timezone.as_deref().map(str::parse).transpose();
        zone.map_err(|_| Problem::invalid("timezone", "must be a zone such as Asia/Jakarta"))
    }
}
