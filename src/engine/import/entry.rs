//! Turns a row into a top-up or an opening balance, under its idempotency key.

use std::collections::BTreeMap;

use chrono_tz::Tz;

use super::{Flaw, ImportError, OWNER, Options};
use crate::{
    engine::{
        Answer, Engine, Request,
        sheet::{
            Column, Row,
            amount::{self, Notation, Unit},
            date::Moment,
            is_same_name,
        },
    },
    ledger::{
        Amount, Currency, KeyName, Label, Operation, SignedAmount, UserId, WalletName,
        operations::{OpeningBalance, Topup},
    },
    store::Key,
};

/// Its keys name wallets, which is what gives each wallet one opening balance.
const OPENING_OWNER: &str = "import:opening";

const USER_ID: &str = "user_id";
const AMOUNT: &str = "amount";
const BALANCE: &str = "balance";
const REFERENCE: &str = "reference";
const CURRENCY: &str = "currency";
const EXPIRES_AT: &str = "expires_at";

/// What the checks and the totals need to know of a row.
pub struct ImportRow {
    pub line: u64,
    pub wallet: WalletName,
    pub amount: i64,
    pub decimals: usize,
    /// A top-up's reference, or the wallet of an opening balance.
    pub key: KeyName,
    /// Nobody has said what the amount counts. Such a row may be found imported, but is never paid.
    pub is_unit_guessed: bool,
}

/// Everything besides a row's own cells that its meaning depends on.
pub struct Reading {
    pub options: Options,
    default_currency: Currency,
    decimals: BTreeMap<Currency, i64>,
    zone: Tz,
}

impl Reading {
    pub fn new(engine: &Engine, options: Options) -> Result<Self, ImportError> {
        let currencies = engine.store().read(|db| db.currencies())?;
        let reading = Self {
            options,
            default_currency: engine.default_currency(),
            decimals: currencies.into_iter().map(|it| (it.code, it.decimals)).collect(),
            zone: engine.store().read(|db| db.timezone())?,
        };
        let own = if reading.options.opening_balances { BALANCE } else { EXPIRES_AT };
        let read = [USER_ID, AMOUNT, REFERENCE, CURRENCY, own];
        match read.into_iter().find(|column| reading.ignores(column)) {
            Some(column) => Err(ImportError::NotIgnorable(column)),
            None => Ok(reading),
        }
    }

    pub fn columns(&self) -> Vec<Column> {
        let mut columns = vec![Column::required(USER_ID), Column::optional(CURRENCY)];
        if self.options.opening_balances {
            columns.extend([Column::amount(BALANCE).or(AMOUNT), Column::optional(REFERENCE)]);
        } else {
            columns.extend([Column::amount(AMOUNT), Column::required(REFERENCE)]);
            columns.push(Column::optional(EXPIRES_AT));
        }
        columns
    }

    pub fn ignores(&self, column: &str) -> bool {
        self.options.ignored_columns.iter().any(|ignored| is_same_name(ignored, column))
    }

    pub fn read(&self, row: &Row) -> Result<(ImportRow, Request), String> {
        row.check_shape()?;
        let user_id: UserId = row.required(USER_ID)?;
        let currency = row.optional(CURRENCY)?.unwrap_or(self.default_currency);
        let decimals = self.decimals.get(&currency).copied();
        let decimals = decimals.or_else(|| currency.standard_decimals()).unwrap_or(0) as usize;
        let parse = |cell: &str| self.notation(cell, currency, decimals).parse(cell);

        let (amount, key, operation) = if self.options.opening_balances {
            let balance = row.required_with(BALANCE, |cell| SignedAmount::new(parse(cell)?))?;
            let opening = OpeningBalance {
                user_id: user_id.clone(),
                balance,
                currency: Some(currency),
                reference: row.optional(REFERENCE)?,
            };
            let name = format!("{currency}:{user_id}").parse()?;
            (balance.get(), Key { owner: OPENING_OWNER.into(), name }, opening.into())
        } else {
            let amount = row.required_with(AMOUNT, |cell| positive(cell, parse(cell)?))?;
            let reference: Label = row.required(REFERENCE)?;
            let key = Key { owner: OWNER.into(), name: reference.as_str().parse()? };
            let expiry = |cell: &str| Moment::parse(cell, self.options.locale)?.end(&self.zone);
            let topup = Topup {
                reference: Some(reference),
                expires_at: row.optional_with(EXPIRES_AT, expiry)?,
                usual_source: OWNER.parse().ok(),
                ..Topup::new(user_id.clone(), amount, Some(currency))
            };
            (amount.get(), key, Operation::from(topup))
        };

        let entry = ImportRow {
            line: row.line,
            wallet: (user_id, currency),
            amount,
            decimals,
            key: key.name.clone(),
            is_unit_guessed: decimals > 0 && self.options.unit.is_none(),
        };
        Ok((entry, Request::new(operation, Some(key), self.default_currency)))
    }

    fn notation(&self, cell: &str, currency: Currency, decimals: usize) -> Notation {
        let guess = if amount::is_plain(cell) { Unit::Minor } else { Unit::Major };
        let unit = self.options.unit.unwrap_or(guess);
        Notation { currency, decimals, unit, locale: self.options.locale }
    }

    /// Why the ledger refused a row.
    pub fn flaw_of(&self, line: u64, answer: &Answer) -> Flaw {
        let reason = match answer.status {
            422 if self.options.opening_balances => {
                "this wallet has had its opening balance, with another amount or reference. Correct it with a top-up or a charge."
            }
            422 => "reference: was imported before with another user, amount, currency or expiry.",
            _ => return Flaw::of_refusal(line, answer),
        };
        Flaw::new(line, "imported_differently", reason)
    }
}

fn positive(cell: &str, amount: i64) -> Result<Amount, String> {
    Amount::new(amount).map_err(|_| {
        format!(
            "{cell:?} is not a positive amount. A top-up only adds money; for balances from another system, give --opening-balances"
        )
    })
}
