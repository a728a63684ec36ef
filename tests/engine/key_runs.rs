//! SQLite's index of keys against a plain map, through runs, merges, crashes and a second writer.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use fastrand::Rng;
use sekali::{
    ledger::{Needs, Policy, Timestamp},
    store::{self, AnswerChanges, Key, Store, StoredAnswer, Writer},
};

struct Ledger {
    path: PathBuf,
    store: Arc<dyn Store>,
    /// The id of the answer to each key so far.
    answered: HashMap<u64, i64>,
    keys: u64,
    _folder: tempfile::TempDir,
}

fn key(number: u64) -> Key {
    Key { owner: "".into(), name: format!("key-{number}").parse().unwrap() }
}

impl Ledger {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("sekali.db");
        let options = store::Options { create: true, ..Default::default() };
        let store = store::open(path.to_str().unwrap(), options).unwrap();
        Self { path, store, answered: HashMap::new(), keys: 0, _folder: folder }
    }

    fn number(&self, sql: &str) -> i64 {
        let connection = rusqlite::Connection::open(&self.path).unwrap();
        connection.query_row(sql, [], |row| row.get(0)).unwrap()
    }

    /// Answers these keys, in place of any answer that they have.
    fn answer(&mut self, writer: &mut dyn Writer, numbers: &[u64]) {
        let currency = self.store.default_currency();
        let policy = Policy { default_currency: currency, stock_drop_alert: 1 };
        let keys: Vec<_> = numbers.iter().copied().map(key).collect();
        let (mut book, found) =
            writer.load(policy, &Needs::new(currency), &keys.iter().collect::<Vec<_>>()).unwrap();
        let mut changes = AnswerChanges::default();
        for ((number, key), earlier) in numbers.iter().zip(keys).zip(found) {
            let id = book.take_id();
            assert_eq!(earlier.as_ref().map(|it| it.id), self.answered.insert(*number, id));
            changes.withdrawn.extend(earlier);
            changes.added.push(StoredAnswer {
                id,
                owner: key.owner,
                key: key.name,
                fingerprint: [1; 16],
                status: 402,
                response: sekali::store::AnswerBody("{}".into()),
                expires_at: (number % 2 == 0).then_some(Timestamp(i64::MAX)),
            });
        }
        writer.commit(book, &changes).unwrap();
        writer.after_replies().unwrap();
    }

    fn add(&mut self, writer: &mut dyn Writer, count: u64) {
        self.keys += count;
        self.answer(writer, &(self.keys - count..self.keys).collect::<Vec<_>>());
    }

    #[track_caller]
    fn assert_finds(&self, writer: &mut dyn Writer, numbers: impl Iterator<Item = u64>) {
        let numbers: Vec<_> = numbers.collect();
        let keys: Vec<_> = numbers.iter().copied().map(key).collect();
        let found = writer.find_answers(&keys.iter().collect::<Vec<_>>()).unwrap();
        for (number, answer) in numbers.iter().zip(found) {
            assert_eq!(answer.map(|it| it.id), self.answered.get(number).copied(), "key {number}");
        }
    }
}

const UNFINISHED_MERGES: &str =
    "SELECT count(*) FROM key_runs WHERE pages_written BETWEEN 1 AND pages - 1";

#[test]
fn every_key_is_found_at_every_stage_of_a_merge() {
    let (mut ledger, mut random) = (Ledger::new(), Rng::with_seed(7));
    let mut writers = [ledger.store.writer().unwrap(), ledger.store.writer().unwrap()];
    let mut steps_in_mid_merge = 0;
    for _ in 0..400 {
        let writer = &mut writers[usize::from(random.u8(..5) == 0)];
        match random.u8(..12) {
            0 | 1 => ledger.add(&mut **writer, random.u64(1..40)),
            2 => ledger.add(&mut **writer, random.u64(1_000..3_000)),
            3 => ledger.answer(&mut **writer, &[random.u64(..=ledger.keys) + 1_000_000]),
            4 if ledger.keys > 0 => ledger.answer(&mut **writer, &[random.u64(..ledger.keys)]),
            // It is never closed, so it loses its memory as in a crash.
            5 if random.bool() => *writer = ledger.store.writer().unwrap(),
            _ => drop(writer.tidy().unwrap()),
        }
        let mut sample = 50;
        if ledger.number(UNFINISHED_MERGES) > 0 {
            steps_in_mid_merge += 1;
            sample = 2_000;
            assert_eq!(ledger.store.own_faults().unwrap(), [""; 0]);
        }
        ledger.assert_finds(&mut **writer, (0..sample).map(|_| random.u64(..ledger.keys + 500)));
    }
    assert!(steps_in_mid_merge > 0, "no merge took more than one step");

    while writers[0].tidy().unwrap() {}
    ledger.assert_finds(&mut *writers[1], 0..ledger.keys + 500);
    assert_eq!(ledger.store.own_faults().unwrap(), [""; 0]);
    assert!(ledger.number("SELECT count(*) FROM key_runs") < 3 * 8);
    let pages = "SELECT (SELECT count(*) FROM key_pages) - (SELECT sum(pages) FROM key_runs)";
    assert_eq!(ledger.number(pages), 0, "a merge left pages behind");
}

#[test]
fn a_transaction_that_fails_leaves_the_index_as_it_was() {
    let mut ledger = Ledger::new();
    let mut writer = ledger.store.writer().unwrap();
    let by_hand = rusqlite::Connection::open(&ledger.path).unwrap();
    let trap = "CREATE TRIGGER trap BEFORE UPDATE OF keys_indexed_through ON writer_state
                WHEN new.keys_indexed_through < 150 BEGIN SELECT RAISE(ABORT, 'no'); END";
    by_hand.execute_batch(trap).unwrap();

    ledger.add(&mut *writer, 100);
    assert!(writer.tidy().is_err());
    ledger.assert_finds(&mut *writer, 0..200);
    // This run gets the place of the one that was undone, and has other keys.
    ledger.add(&mut *writer, 100);
    while writer.tidy().unwrap() {}
    assert_eq!(ledger.number("SELECT sum(keys) FROM key_runs"), 200);
    ledger.assert_finds(&mut *writer, 0..300);
}

#[test]
fn a_lost_page_fails_the_look_up_and_does_not_free_its_keys() {
    let mut ledger = Ledger::new();
    let mut writer = ledger.store.writer().unwrap();
    ledger.add(&mut *writer, 10);
    writer.close().unwrap();
    let by_hand = rusqlite::Connection::open(&ledger.path).unwrap();
    assert_eq!(by_hand.execute("DELETE FROM key_pages", []).unwrap(), 1);

    let error = writer.find_answers(&[&key(3)]).unwrap_err();
    assert!(error.to_string().contains("has vanished"), "{error}");
}
