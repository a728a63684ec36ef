//! Checks the journal against the model, and every way of reading it against a plain list.

use std::collections::BTreeMap;

use fastrand::Rng;
use sekali::{
    ledger::*,
    store::{
        self, Db, JournalFilter, Page, Paging, Span, StatementLine, Transaction, TransactionView,
    },
};
use serde_json::json;

use crate::{assert_has, rules::Model, text};

/// Enough rows to cross several of a wallet's marks.
const ROWS_COMPARED: usize = 300;

#[derive(Clone)]
struct Row {
    id: TransactionId,
    at: Timestamp,
    kind: Kind,
    reference: Option<Label>,
    key_id: Label,
    actor: Option<Actor>,
    balance_after: i64,
}

#[derive(Default)]
pub struct Journal {
    rows: Vec<Row>,
    histories: BTreeMap<String, Vec<Row>>,
    /// Debits and credits by currency and account.
    totals: BTreeMap<(String, String), (i128, i128)>,
}

impl Journal {
    /// Reads the new rows. They must be just those that the model made, apart from lapses and
    /// gateways' movements, which no answer names and only the sums check.
    pub fn follow(&mut self, db: &mut Db, model: &mut Model) -> store::Result<()> {
        let mut due = std::mem::take(&mut model.journal).clone();
        let after = self.rows.last().map_or(0, |row| row.id.0);
        let span = Span { after, before: i64::MAX, oldest_first: true };
        for found in db.scan_journal(span, &JournalFilter::default(), None, 1 << 30)? {
            let it = TransactionView::from(found);
            let by_gateway = it.reference.as_ref().is_some_and(|it| it.as_str().starts_with("ti_"));
            if it.kind != Kind::Expiry && !by_gateway {
                let expected = due.remove(&it.transaction_id.to_string());
                let expected = expected.unwrap_or_else(|| panic!("nobody asked for {it:?}"));
                assert_has(&json!(it), &expected, &"the journal");
            }
            let (id, at, kind, reference) =
                (it.transaction_id, it.processed_at, it.kind, it.reference);
            assert!(self.rows.last().is_none_or(|last| last.at <= at), "time went back at {id}");
            let (key_id, actor) = (it.key_id.unwrap().parse().unwrap(), it.actor);
            let row = Row { id, at, kind, reference, key_id, actor, balance_after: 0 };
            for (is_from, account, user, shown, change) in [
                (true, it.from_account, it.from_user_id, it.from_balance_after, -it.amount),
                (false, it.to_account, it.to_user_id, it.to_balance_after, it.amount),
            ] {
                let total =
                    self.totals.entry((it.currency.to_string(), account.into())).or_default();
                *(if is_from { &mut total.0 } else { &mut total.1 }) += i128::from(it.amount);
                let Some(user) = user else { continue };
                let history = self.histories.entry(format!("{user}/{}", it.currency)).or_default();
                let balance_after = history.last().map_or(0, |last| last.balance_after) + change;
                assert_eq!(shown, Some(balance_after), "the running balance at {id}");
                history.push(Row { balance_after, ..row.clone() });
            }
            self.rows.push(row);
        }
        assert!(due.is_empty(), "the journal lacks {due:?}");
        Ok(())
    }

    /// Holds only once the expiry worker has journalled every lapse.
    pub fn assert_sums_match(&self, model: &Model) {
        for name in model.wallets.keys() {
            let last = self.histories.get(name).and_then(|history| history.last());
            let balance = model.wallet(name).unwrap().balance();
            assert_eq!(last.map_or(0, |row| row.balance_after), balance, "the history of {name}");
        }
    }

    pub fn check_reads(&self, db: &mut Db, model: &Model, rng: &mut Rng) -> store::Result<()> {
        let totals = db.trial_balance()?.rows().into_iter();
        let totals =
            totals.map(|it| ((it.currency.into(), it.account.into()), (it.debits, it.credits)));
        assert_eq!(totals.collect::<BTreeMap<_, _>>(), self.totals, "the trial balance");

        let recent = &self.rows[self.rows.len().saturating_sub(2_000)..];
        let Some(row) = rng.choice(recent) else { return Ok(()) };
        let filter = random_filter(recent, rng);
        assert_pages(&self.rows, &filter, rng, |paging| db.transactions(&filter, paging))?;

        if let Some(payment) = model.payments.get(&row.id.to_string()) {
            assert_eq!(db.refunded(row.id)?, payment.amount - payment.unrefunded.total());
            let name = payment.from.as_ref().or(payment.to.as_ref()).unwrap();
            self.check_history(db, name, rng)?;
        }
        let (any_wallet, _) = rng.choice(&self.histories).unwrap();
        self.check_history(db, any_wallet, rng)
    }

    fn check_history(&self, db: &mut Db, name: &str, rng: &mut Rng) -> store::Result<()> {
        let (wallet, history) = (stored_wallet(db, name)?, &self.histories[name]);
        for _ in 0..3 {
            let filter = random_filter(history, rng);
            assert_pages(history, &filter, rng, |paging| db.history(&wallet, &filter, paging))?;

            let at = random_time(history, rng);
            let then = history.iter().rfind(|row| row.at <= at).map_or(0, |row| row.balance_after);
            assert_eq!(db.balance_at(&wallet, at)?, then, "the balance of {name} at {at}");
        }
        let newest =
            db.history(&wallet, &JournalFilter::default(), Paging { limit: 1, cursor: None })?;
        let newest = newest.map(|it| StatementLine::new(wallet.id, it).balance_after).data.pop();
        assert_eq!(newest, history.last().map(|row| row.balance_after));
        Ok(())
    }
}

fn stored_wallet(db: &mut Db, name: &str) -> store::Result<Wallet> {
    let (user, currency) = name.split_once('/').unwrap();
    let wallet = db.wallet(&(user.parse().unwrap(), currency.parse().unwrap()))?;
    Ok(wallet.unwrap_or_else(|| panic!("{name} is missing")))
}

/// Compares wallets and products: all of them, or each by this chance.
pub fn check_views(db: &mut Db, model: &Model, rng: &mut Rng, chance: f64) -> store::Result<()> {
    for name in model.wallets.keys().filter(|_| rng.f64() < chance) {
        let (wallet, expected) = (stored_wallet(db, name)?, model.wallet(name).unwrap());
        let holds = db.open_holds(wallet.id, Paging { limit: 1_000, cursor: None })?.data;
        let holds = holds.iter().rev().map(|hold| hold.hold_id.to_string());
        assert!(holds.eq(expected.holds.keys().cloned()), "the open holds of {name}");
        let limits = db.limits(wallet.clone())?;
        for direction in [Direction::In, Direction::Out] {
            let room = limits.iter().filter(|it| it.direction == direction).map(|it| it.remaining);
            assert_eq!(
                room.collect::<Vec<_>>(),
                expected.room(direction.as_str()),
                "the limits of {name}"
            );
        }
        assert_has(&json!(db.wallet_views(vec![wallet])?[0]), &expected.view(), name);
    }
    for product in model.products.values().filter(|_| rng.f64() < chance) {
        let id = text(&product["id"]);
        assert_has(&json!(db.product(&id.parse().unwrap())?), product, &id);
    }
    Ok(())
}

fn random_time(rows: &[Row], rng: &mut Rng) -> Timestamp {
    Timestamp(rng.choice(rows).unwrap().at.0 + rng.i64(-1..=1))
}

fn random_filter(rows: &[Row], rng: &mut Rng) -> JournalFilter {
    JournalFilter {
        kind: rng.bool().then(|| rng.choice(rows).unwrap().kind),
        reference: rng.choice(rows).unwrap().reference.clone(),
        key_id: (rng.u8(..3) == 0).then(|| rng.choice(rows).unwrap().key_id.clone()),
        actor: (rng.u8(..3) == 0).then(|| rng.choice(rows).unwrap().actor.clone()).flatten(),
        from: (rng.u8(..3) == 0).then(|| random_time(rows, rng)),
        to: (rng.u8(..3) == 0).then(|| random_time(rows, rng)),
    }
}

fn assert_pages(
    rows: &[Row],
    filter: &JournalFilter,
    rng: &mut Rng,
    mut read: impl FnMut(Paging) -> store::Result<Page<Transaction>>,
) -> store::Result<()> {
    let matches = |row: &&Row| {
        filter.kind.is_none_or(|kind| kind == row.kind)
            && (filter.reference.is_none() || filter.reference == row.reference)
            && filter.key_id.as_ref().is_none_or(|key_id| *key_id == row.key_id)
            && (filter.actor.is_none() || filter.actor == row.actor)
            && filter.from.is_none_or(|from| row.at >= from)
            && filter.to.is_none_or(|to| row.at < to)
    };
    let expected = rows.iter().rev().filter(matches).map(|row| row.id).take(ROWS_COMPARED);
    let (mut found, mut cursor) = (Vec::new(), None);
    while found.len() < ROWS_COMPARED {
        let limit = rng.usize(1..200).min(ROWS_COMPARED - found.len());
        let page = read(Paging { limit, cursor })?;
        assert!(cursor.is_none() || !page.data.is_empty(), "a cursor led to nothing");
        found.extend(page.data.iter().map(|it| it.movement.id));
        cursor = page.next_cursor;
        if cursor.is_none() {
            break;
        }
    }
    assert_eq!(found, expected.collect::<Vec<_>>(), "{filter:?}");
    Ok(())
}
