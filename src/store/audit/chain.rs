//! Recomputes the SHA-256 chain and the trial balance, and compares them with the seals.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::{Report, transaction};
use crate::store::{
    Db, Digest, Result, Store,
    seals::{Amounts, CHAINED_ROWS, ChainedRow, LINK_BYTES, Seal, extend_chain},
    sql::{FromRow, params},
};

#[derive(Default)]
struct Walk {
    last_id: i64,
    digest: Digest,
    rows: i64,
    /// The digest that the caller kept, until the chain has passed through it.
    expected: Option<Digest>,
    /// Debits and credits by currency and by account, with all wallets as account 0.
    totals: BTreeMap<(CompactString, i64), (i128, i128)>,
    fault: Option<String>,
}

pub fn check(
    store: &(dyn Store + 'static),
    expected: Option<Digest>,
    report: &mut Report,
) -> Result<()> {
    let mut walk = Walk {
        expected: expected.filter(|digest| *digest != Digest::default()),
        ..Walk::default()
    };
    let mut more = true;
    while more && walk.fault.is_none() {
        more = store.read(|db| {
            let seals: Vec<Seal> =
                db.select("WHERE last_id > ?1 ORDER BY last_id LIMIT 2", params![walk.last_id])?;
            for seal in &seals {
                walk.through(db, seal)?;
            }
            if seals.len() < 2 && walk.fault.is_none() {
                walk.compare_totals(db)?;
            }
            Ok(seals.len() == 2)
        })?;
    }
    (report.sealed, report.head) = (walk.rows, walk.digest);
    match (walk.fault, walk.expected) {
        (Some(fault), _) => report.fault(fault),
        (None, Some(expected)) => report.fault(format!(
            "the journal's chain never passes through {}: history up to that digest was rewritten or cut off",
            hex::encode(expected)
        )),
        (None, None) => {}
    }
    Ok(())
}

impl Walk {
    fn fail(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
    }

    fn through(&mut self, db: &mut Db, seal: &Seal) -> Result<()> {
        if seal.after_id != self.last_id {
            self.fail(format!(
                "the seal of the records after {} is missing",
                transaction(self.last_id)
            ));
        }
        let link = |bytes: &[u8; LINK_BYTES]| {
            let [id @ .., a, b, c, d] = *bytes;
            (i64::from_be_bytes(id), [a, b, c, d])
        };
        let mut links = seal.links.as_chunks().0.iter().map(link);
        let (after, all) = (self.last_id, i64::MAX);
        let mut spans = BTreeMap::new();
        db.sql.query(CHAINED_ROWS, params![after, seal.last_id, all], &mut |row| {
            let row = ChainedRow::read(row)?;
            self.digest = extend_chain(&self.digest, &row);
            let Amounts { id, currency, amount, from_account, to_account } =
                Amounts::from_row(&row)?;
            if let Some(key_id) = row.key_id() {
                let (_, last_id) = spans.entry(key_id).or_insert((id, id));
                *last_id = id;
            }
            match links.next() {
                Some((sealed, _)) if sealed < id => {
                    self.fail(format!("record {} is missing from the journal", transaction(sealed)))
                }
                Some((sealed, start)) if sealed == id && self.digest.starts_with(&start) => {}
                Some((sealed, _)) if sealed == id => {
                    self.fail(format!("record {} was altered after it was sealed", transaction(id)))
                }
                _ => self.fail(format!(
                    "record {} was inserted into the sealed journal",
                    transaction(id)
                )),
            }
            self.rows += 1;
            if self.expected == Some(self.digest) {
                self.expected = None;
            }
            self.totals.entry((currency.clone(), from_account.0.min(0))).or_default().0 +=
                i128::from(amount);
            self.totals.entry((currency, to_account.0.min(0))).or_default().1 += i128::from(amount);
            Ok(())
        })?;
        if let Some((sealed, _)) = links.next() {
            self.fail(format!("record {} is missing from the journal", transaction(sealed)));
        }
        if self.digest != seal.digest {
            self.fail(format!(
                "the seal that ends at {} does not match its records",
                transaction(seal.last_id)
            ));
        }
        self.last_id = seal.last_id;
        self.compare_key_spans(db, spans)
    }

    /// `spans` has the first and the last id of each key in one seal.
    fn compare_key_spans(
        &mut self,
        db: &mut Db,
        spans: BTreeMap<CompactString, (i64, i64)>,
    ) -> Result<()> {
        for (key_id, (first_id, last_id)) in spans {
            let sql = "SELECT first_id FROM key_spans WHERE key_id = ?1 AND last_id = ?2";
            if db.one(sql, params![key_id, last_id])? != Some(first_id) {
                self.fail(format!(
                    "key_spans lacks {}, so a search by its key_id would lose it",
                    transaction(last_id)
                ));
            }
        }
        Ok(())
    }

    fn compare_totals(&mut self, db: &mut Db) -> Result<()> {
        let accounts = ["wallets", "funding", "revenue", "payouts", "promotions"];
        let mut stored = BTreeMap::new();
        let sql = "SELECT currency, account, debits, credits FROM account_totals";
        db.each(
            sql,
            &[],
            |(currency, account, debits, credits): (CompactString, String, i128, i128)| {
                let number = accounts
                    .iter()
                    .position(|name| *name == account)
                    .map_or(1, |position| -(position as i64));
                stored.insert((currency, number), (debits, credits));
            },
        )?;
        if stored != self.totals {
            self.fail("account_totals does not match the sealed journal".into());
        }
        Ok(())
    }
}
