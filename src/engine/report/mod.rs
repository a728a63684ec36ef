//! Opening balances, totals by type and closing balances, for periods in the installation's time zone.

mod periods;
mod row;
pub mod text;

use std::collections::BTreeMap;

use chrono::Days;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

pub use self::periods::{By, Date};
use self::{
    periods::Periods,
    row::{Activity, Row, Sums},
};
use crate::{
    ledger::{Currency, Refusal, UserId, Wallet, date_at},
    store::{Db, Result},
};

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Question {
    /// The first day. Today if left out.
    #[param(inline)]
    pub from: Option<Date>,
    /// The day after the last. Tomorrow if left out.
    #[param(inline)]
    pub to: Option<Date>,
    /// A row for each day or each calendar month. One for the whole range if left out.
    #[param(inline)]
    pub by: Option<By>,
    /// Only this user's wallets. A user token or a till's key gets its own if this is left out.
    #[param(value_type = Option<String>, min_length = 1, max_length = 128)]
    pub user_id: Option<UserId>,
    /// Every currency if left out.
    pub currency: Option<Currency>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Summary {
    /// Where the days begin.
    pub timezone: &'static str,
    /// By currency, and then by date.
    pub data: Vec<Row>,
}

pub fn summary(
    db: &mut Db,
    question: &Question,
    default_currency: Currency,
) -> Result<Result<Summary, Refusal>> {
    let zone = db.timezone()?;
    let today = date_at(db.ledger_time()?.now, zone);
    let dates =
        (question.from.unwrap_or(Date(today)), question.to.unwrap_or(Date(today + Days::new(1))));
    let periods_for = |currencies| Periods::new(dates, question.by, currencies, zone);
    let is_asked = |currency| question.currency.is_none_or(|asked| asked == currency);
    let named = question.currency.unwrap_or(default_currency);

    let mut data = Vec::new();
    if let Some(user_id) = &question.user_id {
        let mut wallets = db.wallets_of(user_id)?;
        wallets.retain(|wallet| is_asked(wallet.currency));
        wallets.sort_by_key(|wallet| wallet.currency);
        let periods = match periods_for(wallets.len().max(1)) {
            Ok(periods) => periods,
            Err(refusal) => return Ok(Err(refusal)),
        };
        if wallets.is_empty() {
            return Ok(Err(Refusal::wallet_not_found((user_id.clone(), named))));
        }
        for wallet in &wallets {
            data.extend(rows_of_wallet(db, wallet, &periods)?);
        }
    } else {
        let mut currencies: Vec<_> = db.currencies()?.into_iter().map(|it| it.code).collect();
        currencies.retain(|currency| is_asked(*currency));
        if currencies.is_empty() {
            if named.standard_decimals().is_none() {
                let reason = format!("{named} is neither an ISO 4217 code nor a declared currency");
                return Ok(Err(Refusal::invalid("currency", reason)));
            }
            currencies.push(named);
        }
        match periods_for(currencies.len()) {
            Ok(periods) => data = rows_of_all(db, &currencies, named, &periods)?,
            Err(refusal) => return Ok(Err(refusal)),
        }
    }
    Ok(Ok(Summary { timezone: zone.name(), data }))
}

fn rows_of_wallet(db: &mut Db, wallet: &Wallet, periods: &Periods) -> Result<Vec<Row>> {
    let currency = wallet.currency;
    let empty = |(from, to)| Row { from, to, currency, wallets: Activity::default(), books: None };
    let mut rows: Vec<_> = periods.dates().map(empty).collect();
    let closing = db.each_wallet_day(wallet, periods.whole(), |total| {
        // A wallet's times never go back, so only a damaged journal has an entry past the last period.
        let period = periods.begun_by(total.day).clamp(1, rows.len()) - 1;
        let tally = rows[period].wallets.types.entry(total.kind).or_default();
        tally.add(total.movements, total.amount);
    })?;

    let mut balance = i128::from(closing);
    for Row { wallets, .. } in rows.iter_mut().rev() {
        wallets.closing = balance;
        balance -= wallets.change();
        wallets.opening = balance;
    }
    Ok(rows)
}

/// Leaves out a currency that had no movement by the end, unless it is `named`.
fn rows_of_all(
    db: &mut Db,
    currencies: &[Currency],
    named: Currency,
    periods: &Periods,
) -> Result<Vec<Row>> {
    // The first of each currency's sums takes all that came before the periods.
    let blank = vec![Sums::default(); periods.dates().count() + 1];
    let mut by_currency: BTreeMap<_, _> =
        currencies.iter().map(|it| (*it, blank.clone())).collect();
    db.each_day_total(periods.whole().end, |total| {
        if let Some(sums) = by_currency.get_mut(&total.currency) {
            sums[periods.begun_by(total.day)].add(&total);
        }
    })?;

    let mut rows = Vec::new();
    for (currency, mut sums) in by_currency {
        if currency != named && sums.iter().all(Sums::is_empty) {
            continue;
        }
        let mut before = sums.remove(0);
        before.follow(&mut Sums::default());
        for ((from, to), mut period) in periods.dates().zip(sums) {
            period.follow(&mut before);
            before = period.clone();
            let Sums { wallets, books } = period;
            rows.push(Row { from, to, currency, wallets, books: Some(books) });
        }
    }
    Ok(rows)
}
