//! Seals the journal into a SHA-256 chain, and keeps the trial balance in step with the seals.

use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::Serialize;
use sha2::{Digest as _, Sha256};
use utoipa::ToSchema;

use super::{
    Db, Digest, JournalFilter, Result, Span,
    sql::{FromRow, Row, Value, params, record},
};
use crate::{
    ledger::{Account, Timestamp},
    store::sql::Column,
};

/// Journal rows as the chain covers them: every column, and the owner of a wallet at its first entry.
/// This list and [`extend_chain`] are part of the stored format.
pub(super) const CHAINED_ROWS: &str = "SELECT id, currency, amount, from_account, to_account, at, kind,
        from_balance, from_previous, to_balance, to_previous, parent_id, portions, reference, metadata,
        CASE WHEN from_account > 0 AND from_previous IS NULL THEN (SELECT user_id FROM wallets w WHERE w.id = from_account) END,
        CASE WHEN to_account > 0 AND to_previous IS NULL THEN (SELECT user_id FROM wallets w WHERE w.id = to_account) END,
        key_id, actor, idempotency_key, source, shares, commission
    FROM journal WHERE id > ?1 AND id <= ?2 ORDER BY id LIMIT ?3";
const CHAINED_COLUMNS: usize = 23;
/// The columns after these were added by later formats.
const FORMAT_1_COLUMNS: usize = 17;
const KEY_ID_COLUMN: usize = 17;

const ROWS_PER_SEAL: i64 = 16_384;
pub(super) const LINK_BYTES: usize = 12;

/// A row of [`CHAINED_ROWS`]. Asking the database for a column costs more than hashing it, so each is read once.
pub(super) struct ChainedRow<'a>([Value<'a>; CHAINED_COLUMNS]);

impl<'a> ChainedRow<'a> {
    pub fn read(row: &'a dyn Row) -> Result<Self> {
        let mut values = [const { Value::Null }; CHAINED_COLUMNS];
        for (column, value) in values.iter_mut().enumerate() {
            *value = row.value(column)?;
        }
        Ok(Self(values))
    }

    pub fn key_id(&self) -> Option<CompactString> {
        CompactString::from_value(self.0[KEY_ID_COLUMN].clone())
    }
}

impl Row for ChainedRow<'_> {
    fn value(&self, index: usize) -> Result<Value<'_>> {
        Ok(self.0[index].clone())
    }
}

/// Hashes the digest so far, then each column as a type byte and its value.
///
/// A later format's column is hashed only where it has a value, behind its position. So adding one
/// changes the digest of no row that was there before.
pub(super) fn extend_chain(previous: &Digest, ChainedRow(values): &ChainedRow) -> Digest {
    let mut bytes = Vec::with_capacity(384);
    bytes.extend_from_slice(previous);
    for (column, value) in values.iter().enumerate() {
        if column < FORMAT_1_COLUMNS {
            encode(value, &mut bytes);
        } else if *value != Value::Null {
            bytes.push(column as u8);
            encode(value, &mut bytes);
        }
    }
    Sha256::digest(&bytes).into()
}

fn encode(value: &Value, bytes: &mut Vec<u8>) {
    let (tag, number, tail) = match value {
        Value::Null => return bytes.push(0),
        Value::Int(number) => (1, *number, &[][..]),
        Value::Text(text) => (2, text.len() as i64, text.as_bytes()),
        Value::Blob(blob) => (3, blob.len() as i64, *blob),
    };
    bytes.push(tag);
    bytes.extend_from_slice(&number.to_be_bytes());
    bytes.extend_from_slice(tail);
}

/// The columns at the start of [`CHAINED_ROWS`].
pub(super) struct Amounts {
    pub id: i64,
    pub currency: CompactString,
    pub amount: i64,
    pub from_account: Account,
    pub to_account: Account,
}

record!(Amounts, "journal", key: [id], fixed: [currency, amount, from_account, to_account], changing: []);

/// The first and the last movement that one key made within one seal.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct KeySpan {
    pub key_id: CompactString,
    pub last_id: i64,
    pub first_id: i64,
}

record!(KeySpan, "key_spans", key: [key_id, last_id], fixed: [first_id], changing: []);

#[derive(Clone, Debug)]
pub struct Seal {
    pub last_id: i64,
    pub after_id: i64,
    pub at: Timestamp,
    pub digest: Digest,
    pub links: Vec<u8>,
}

record!(Seal, "seals", key: [last_id], fixed: [after_id, at, digest, links], changing: []);

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct AccountTotal {
    #[serde(skip)]
    pub currency: CompactString,
    /// `wallets`, `funding`, `revenue`, `payouts` or `promotions`.
    #[schema(value_type = String)]
    pub account: CompactString,
    /// All that has left the account.
    pub debits: i128,
    /// All that has entered it.
    pub credits: i128,
}

record!(AccountTotal, "account_totals", key: [currency, account], fixed: [], changing: [debits, credits]);

/// Debits and credits by currency and account.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals(BTreeMap<(CompactString, CompactString), (i128, i128)>);

impl Totals {
    fn add(&mut self, Amounts { currency, amount, from_account, to_account, .. }: Amounts) {
        let (from, to) = (from_account.name().into(), to_account.name().into());
        self.0.entry((currency.clone(), from)).or_default().0 += i128::from(amount);
        self.0.entry((currency, to)).or_default().1 += i128::from(amount);
    }

    pub fn rows(&self) -> Vec<AccountTotal> {
        let row = |((currency, account), (debits, credits))| AccountTotal {
            currency,
            account,
            debits,
            credits,
        };
        self.0.clone().into_iter().map(row).collect()
    }
}

/// A seal that has been worked out on a snapshot and is not stored yet.
#[derive(Clone, Debug)]
pub struct Draft {
    seal: Seal,
    totals: Totals,
    key_spans: BTreeMap<CompactString, KeySpan>,
}

impl Draft {
    pub fn is_full(&self) -> bool {
        self.seal.links.len() == ROWS_PER_SEAL as usize * LINK_BYTES
    }
}

impl Db<'_> {
    /// The id and the digest at the head of the chain.
    pub fn last_seal(&mut self) -> Result<(i64, Digest)> {
        Ok(self
            .one("SELECT last_id, digest FROM seals ORDER BY last_id DESC LIMIT 1", &[])?
            .unwrap_or_default())
    }

    /// Works out the next seal, if any rows up to `horizon` have none.
    pub fn draft_seal(&mut self, horizon: i64) -> Result<Option<Draft>> {
        let (after_id, digest) = self.last_seal()?;
        let mut totals = self.sealed_totals()?;
        let mut seal =
            Seal { last_id: after_id, after_id, at: self.now, digest, links: Vec::new() };
        let mut key_spans = BTreeMap::new();
        self.sql.query(CHAINED_ROWS, params![after_id, horizon, ROWS_PER_SEAL], &mut |row| {
            let row = ChainedRow::read(row)?;
            let amounts = Amounts::from_row(&row)?;
            let id = amounts.id;
            totals.add(amounts);
            if let Some(key_id) = row.key_id() {
                let first = KeySpan { key_id: key_id.clone(), last_id: id, first_id: id };
                key_spans.entry(key_id).or_insert(first).last_id = id;
            }
            seal.last_id = id;
            seal.digest = extend_chain(&seal.digest, &row);
            seal.links.extend_from_slice(&id.to_be_bytes());
            seal.links.extend_from_slice(&seal.digest[..4]);
            Ok(())
        })?;
        Ok((seal.last_id > after_id).then_some(Draft { seal, totals, key_spans }))
    }

    /// Stores a seal, unless another process has sealed the same rows first.
    pub fn add_seal(&mut self, Draft { seal, totals, key_spans }: &Draft) -> Result<()> {
        let sql = "INSERT INTO seals (last_id, after_id, at, digest, links) VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO NOTHING";
        let Seal { last_id, after_id, at, digest, links } = seal;
        if self.sql.execute(sql, params![*last_id, *after_id, *at, *digest, *links])? == 0 {
            return Ok(());
        }
        self.sql.execute("DELETE FROM account_totals", &[])?;
        self.insert(&totals.rows())?;
        self.insert(key_spans.values())
    }

    fn sealed_totals(&mut self) -> Result<Totals> {
        let entry = |it: AccountTotal| ((it.currency, it.account), (it.debits, it.credits));
        Ok(Totals(self.select("", &[])?.into_iter().map(entry).collect()))
    }

    /// The sealed totals, brought up to date with the few rows since.
    pub fn trial_balance(&mut self) -> Result<Totals> {
        let (sealed, mut totals) = (self.last_seal()?.0, self.sealed_totals()?);
        // With both bounds, PostgreSQL uses the index even before it has statistics.
        let sql = "SELECT id, currency, amount, from_account, to_account FROM journal WHERE id > ?1 AND id <= ?2";
        self.each(sql, params![sealed, i64::MAX], |amounts| totals.add(amounts))?;
        Ok(totals)
    }

    /// The trial balance of the movements up to an id, and before a time if one is given.
    pub fn trial_balance_at(&mut self, through_id: i64, time: Option<Timestamp>) -> Result<Totals> {
        let mut totals = self.trial_balance()?;
        let mut after = through_id;
        if time.is_some() {
            let all = Span { after: 0, before: i64::MAX, oldest_first: true };
            let later = JournalFilter { from: time, ..JournalFilter::default() };
            after = after.min(self.narrow(all, &later)?.after);
        }
        let bound = self.time_bound(time)?;
        let sql = "SELECT id, currency, amount, from_account, to_account, at FROM journal WHERE id > ?1 AND id <= ?2";
        self.each(sql, params![after, i64::MAX], |(row, at): (Amounts, Timestamp)| {
            if row.id > through_id || bound.is_some_and(|bound| !bound.is_after(row.id, at)) {
                totals.add(Amounts { amount: -row.amount, ..row });
            }
        })?;
        Ok(totals)
    }
}
