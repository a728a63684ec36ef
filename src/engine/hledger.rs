//! The books as a journal for hledger, a chunk at a time.
//!
//! Each wallet's posting asserts the balance that its row recorded, and the end asserts each account's stored
//! balance. So hledger refuses the journal if a movement is missing or was altered.

use std::{collections::BTreeMap, fmt::Write as _};

use chrono::NaiveDate;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    ledger::{Account, Currency, Refusal, RowNumber, Timestamp, UserId, Wallet, date_at, shown},
    store::{Db, JournalFilter, Result, Span, Transaction, totals::Days},
};

const ROWS_PER_CHUNK: usize = 250;

/// All else is percent-encoded. hledger gives meaning to much punctuation and to spaces, and reads what is
/// not ASCII only in some locales.
const IN_A_NAME: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'@').remove(b'+');
const IN_A_TAG: &AsciiSet = &IN_A_NAME.remove(b' ').remove(b'/').remove(b'#');

const WALLETS: &str = "liabilities:wallets";
const BROUGHT_FORWARD: &str = "equity:brought-forward";

/// hledger knows an account's type by the first part of its name.
fn system_account(name: &str) -> &'static str {
    match name {
        "funding" => "assets:funding",
        "revenue" => "revenue",
        "payouts" => "assets:payouts",
        "promotions" => "expenses:promotions",
        _ => WALLETS,
    }
}

fn wallet_account(user_id: &UserId) -> String {
    format!("{WALLETS}:{}", utf8_percent_encode(user_id.as_str(), IN_A_NAME))
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Opening,
    Closing,
}

#[derive(Clone, Copy)]
enum Stage {
    Heading,
    SystemBalances(End),
    WalletBalances { end: End, after: Account },
    Movements,
    Done,
}

pub struct Journal {
    filter: JournalFilter,
    /// The movements that are still to come.
    span: Span,
    /// The last id that was committed when the export began.
    horizon: i64,
    days: Days,
    decimals: BTreeMap<Currency, usize>,
    /// hledger checks assertions in the order of their dates, so the last ones need the latest.
    latest: NaiveDate,
    stage: Stage,
}

impl Journal {
    pub fn check(filter: &JournalFilter, user_id: Option<&UserId>) -> Result<(), Refusal> {
        let narrowing = [
            ("user_id", user_id.is_some()),
            ("type", filter.kind.is_some()),
            ("reference", filter.reference.is_some()),
            ("key_id", filter.key_id.is_some()),
            ("actor", filter.actor.is_some()),
        ];
        if let Some((field, _)) = narrowing.into_iter().find(|(_, is_given)| *is_given) {
            let reason = "cannot narrow a journal for hledger, whose balances need every movement";
            return Err(Refusal::invalid(field, reason));
        }
        if filter.from.zip(filter.to).is_some_and(|(from, to)| to < from) {
            return Err(Refusal::invalid("to", "must not be earlier than from"));
        }
        Ok(())
    }

    pub fn begin(db: &mut Db, filter: JournalFilter, span: Span, horizon: i64) -> Result<Self> {
        let days = db.days()?;
        let currencies = db.currencies()?;
        Ok(Self {
            decimals: currencies.iter().map(|it| (it.code, it.decimals as usize)).collect(),
            latest: date_at(filter.from.unwrap_or_default(), days.zone),
            filter,
            span,
            horizon,
            days,
            stage: Stage::Heading,
        })
    }

    pub fn next_chunk(&mut self, db: &mut Db) -> Result<Option<Vec<u8>>> {
        let mut text = String::new();
        // An empty chunk would be a step that sends nothing.
        while text.is_empty() {
            self.stage = match self.stage {
                Stage::Heading => self.heading(&mut text),
                Stage::SystemBalances(end) => self.system_balances(db, end, &mut text)?,
                Stage::WalletBalances { end, after } => {
                    self.wallet_balances(db, end, after, &mut text)?
                }
                Stage::Movements => self.movements(db, &mut text)?,
                Stage::Done => return Ok(None),
            };
        }
        Ok(Some(text.into_bytes()))
    }

    fn money(&self, amount: i128, currency: Currency) -> String {
        let decimals = self.decimals.get(&currency).copied().unwrap_or(0);
        format!("{} {}", shown(amount, decimals), commodity(currency))
    }

    fn heading(&self, text: &mut String) -> Stage {
        let _ = writeln!(text, "; sekali's books. Days begin in {}.\n", self.days.zone);
        *text += "decimal-mark .\n";
        for (currency, decimals) in &self.decimals {
            let _ =
                writeln!(text, "commodity 1000.{} {}", "0".repeat(*decimals), commodity(*currency));
        }
        match self.filter.from {
            Some(_) => Stage::SystemBalances(End::Opening),
            None => Stage::Movements,
        }
    }

    fn time_of(&self, end: End) -> Option<Timestamp> {
        match end {
            End::Opening => self.filter.from,
            End::Closing => self.filter.to,
        }
    }

    /// Brings a balance forward, or asserts it at the close. hledger counts what an account holds as negative.
    fn balance(&self, end: End, account: &str, (balance, currency): (i128, Currency)) -> String {
        let (date, amount) = (self.latest, self.money(-balance, currency));
        match end {
            End::Opening if balance == 0 => String::new(),
            End::Opening => {
                format!(
                    "\n{date} opening balance\n    {account}  {amount}\n    {BROUGHT_FORWARD}\n"
                )
            }
            End::Closing => {
                let nothing = self.money(0, currency);
                // `=*` takes in subaccounts, which hledger looks for among all accounts.
                let equals = if account.starts_with(WALLETS) { "=" } else { "=*" };
                format!("\n{date} closing balance\n    {account}  {nothing} {equals} {amount}\n")
            }
        }
    }

    fn system_balances(&self, db: &mut Db, end: End, text: &mut String) -> Result<Stage> {
        for total in db.trial_balance_at(self.horizon, self.time_of(end))?.rows() {
            let account = system_account(&total.account);
            if let Ok(currency) = total.currency.parse()
                && account != WALLETS
                && total.credits + total.debits > 0
            {
                *text += &self.balance(end, account, (total.credits - total.debits, currency));
            }
        }
        Ok(Stage::WalletBalances { end, after: Account(0) })
    }

    fn wallet_balances(
        &self,
        db: &mut Db,
        end: End,
        after: Account,
        text: &mut String,
    ) -> Result<Stage> {
        let wallets = db.wallets_after(after, ROWS_PER_CHUNK)?;
        for wallet in &wallets {
            if let Some(balance) = self.stored_balance(db, wallet, self.time_of(end))? {
                let account = wallet_account(&wallet.user_id);
                *text += &self.balance(end, &account, (balance.into(), wallet.currency));
            }
        }
        Ok(match (wallets.last(), end) {
            (Some(last), _) => Stage::WalletBalances { end, after: last.id },
            (None, End::Opening) => Stage::Movements,
            (None, End::Closing) => Stage::Done,
        })
    }

    /// `None` for a wallet that had no entry by then.
    fn stored_balance(
        &self,
        db: &mut Db,
        wallet: &Wallet,
        time: Option<Timestamp>,
    ) -> Result<Option<i64>> {
        if time.is_none() && wallet.last_entry.is_some_and(|last| last.0 <= self.horizon) {
            return Ok(Some(wallet.balance));
        }
        let last = db.entry_before(wallet, time, Some(RowNumber(self.horizon + 1)))?;
        Ok(last.map(|entry| entry.balance_after))
    }

    fn movements(&mut self, db: &mut Db, text: &mut String) -> Result<Stage> {
        let rows = db.scan_journal(self.span, &self.filter, None, ROWS_PER_CHUNK)?;
        let Some(last) = rows.last() else { return Ok(Stage::SystemBalances(End::Closing)) };
        self.span.after = last.movement.id.0;
        for row in &rows {
            self.movement(row, text);
        }
        Ok(Stage::Movements)
    }

    fn movement(&mut self, row: &Transaction, text: &mut String) {
        let Transaction { movement, from_user_id, to_user_id, payment_id, .. } = row;
        let date = date_at(self.days.time_of(movement.id.0, movement.at), self.days.zone);
        self.latest = self.latest.max(date);
        let _ = writeln!(text, "\n{date} ({}) {}", movement.id, movement.kind);
        for (tag, value) in [("reference", &movement.reference), ("payment_id", payment_id)] {
            if let Some(value) = value {
                let _ = writeln!(
                    text,
                    "    ; {tag}: {}",
                    utf8_percent_encode(value.as_str(), IN_A_TAG)
                );
            }
        }

        for (account, user_id, amount, balance) in [
            (movement.from_account, from_user_id, movement.amount, movement.from_balance),
            (movement.to_account, to_user_id, -movement.amount, movement.to_balance),
        ] {
            let mut name = match user_id {
                Some(user_id) => wallet_account(user_id),
                None => system_account(account.name()).into(),
            };
            if let (Account::FUNDING, Some(source)) = (account, &movement.source) {
                let _ = write!(name, ":{}", utf8_percent_encode(source.as_str(), IN_A_NAME));
            }
            let _ = write!(text, "    {name}  {}", self.money(amount.into(), movement.currency));
            if let Some(balance) = balance {
                let _ = write!(text, " = {}", self.money(-i128::from(balance), movement.currency));
            }
            text.push('\n');
        }
    }
}

/// hledger needs quotes around a code with digits in it.
fn commodity(currency: Currency) -> String {
    if currency.as_str().bytes().all(|byte| byte.is_ascii_alphabetic()) {
        currency.to_string()
    } else {
        format!("\"{currency}\"")
    }
}
