//! On SQLite, wallet rows and the key index trail the journal under load. Nobody may be able to tell.

use std::sync::atomic::{AtomicI64, Ordering};

use sekali::{
    engine::{Engine, Request, Submission},
    ledger::{Amount, Author, operations::Topup},
    store::{self, Key, Store, audit::audit},
};

const WALLETS: i64 = 3_000;
const PER_ROUND: i64 = 1_000;
/// Enough for whole sweeps of the wallets, and for two runs of keys.
const ROUNDS: i64 = 150;

/// Pays 1 to each of a thousand wallets, under keys that only the round decides.
fn round(engine: &Engine, round: i64) -> Submission {
    let request = |number: i64| {
        let topup = Topup::new(
            (number % WALLETS).to_string().parse().unwrap(),
            Amount::new(1).unwrap(),
            None,
        );
        let key = Key { owner: "".into(), name: number.to_string().parse().unwrap() };
        Request::new(topup.into(), Some(key), engine.default_currency())
    };
    Submission::new(
        (round * PER_ROUND..(round + 1) * PER_ROUND).map(request).collect(),
        Author::system("test"),
    )
}

fn balance(store: &(dyn Store + 'static), user: i64) -> i64 {
    let name = (user.to_string().parse().unwrap(), store.default_currency());
    store.read(|db| db.wallet(&name)).unwrap().map_or(0, |wallet| wallet.balance)
}

#[test]
fn readers_and_a_successor_see_every_acknowledged_top_up() {
    let folder = tempfile::tempdir().unwrap();
    let (path, crashed) = (folder.path().join("live.db"), folder.path().join("crashed.db"));
    let open = |path: &std::path::Path| {
        store::open(path.to_str().unwrap(), store::Options { create: true, ..Default::default() })
            .unwrap()
    };
    let engine = Engine::start(open(&path), 100).unwrap();
    let (elsewhere, acknowledged) = (open(&path), AtomicI64::new(0));

    std::thread::scope(|scope| {
        for store in [engine.store(), &*elsewhere] {
            scope.spawn(|| {
                let mut random = fastrand::Rng::with_seed(1);
                while let paid @ ..ROUNDS = acknowledged.load(Ordering::SeqCst) {
                    let user = random.i64(0..WALLETS);
                    let least = (paid * PER_ROUND + WALLETS - 1 - user) / WALLETS;
                    assert!(balance(store, user) >= least, "wallet {user} after {paid} rounds");
                    std::thread::sleep(std::time::Duration::from_millis(2));
                }
            });
        }
        // All are queued at once, so that the writer has no lull in which to catch up.
        let pending: Vec<_> =
            (0..ROUNDS).map(|number| engine.submit(round(&engine, number))).collect();
        // Keys that have gone to disk and keys that still wait, repeated while the load lasts.
        let repeats =
            [0, ROUNDS / 2, ROUNDS - 1].map(|number| engine.submit(round(&engine, number)));
        let copy = format!("VACUUM INTO '{}'", crashed.display());
        for (number, outcome) in pending.into_iter().enumerate() {
            let outcome = outcome.wait();
            acknowledged.fetch_add(if outcome.is_ok() { 1 } else { ROUNDS }, Ordering::SeqCst);
            if number == 140 {
                rusqlite::Connection::open(&path).unwrap().execute_batch(&copy).unwrap();
            }
        }
        assert!(
            repeats.into_iter().flat_map(|it| it.wait().unwrap().answers).all(|it| it.replayed)
        );
    });

    let snapshot = rusqlite::Connection::open(&crashed).unwrap();
    let sum = |of| {
        snapshot.query_row(&format!("SELECT sum({of}"), [], |row| row.get::<_, i64>(0)).unwrap()
    };
    assert!(
        sum("balance) FROM wallets") < sum("amount) FROM journal"),
        "no row was late, so this tests nothing"
    );
    assert_eq!(sum("balance) FROM balances"), sum("amount) FROM journal"));
    assert_eq!(audit(&*open(&crashed), None).unwrap().faults, [""; 0]);

    let successor = Engine::start(open(&crashed), 100).unwrap();
    for engine in [&successor, &engine] {
        (0..ROUNDS).for_each(|number| drop(engine.submit(round(engine, number)).wait().unwrap()));
        assert!(
            (0..WALLETS).all(|user| balance(engine.store(), user) == ROUNDS * PER_ROUND / WALLETS)
        );
    }
    assert_eq!(audit(successor.store(), None).unwrap().faults, [""; 0]);
    successor.stop();
    assert_eq!(sum("balance) FROM wallets"), sum("amount) FROM journal"));
}

#[test]
fn rows_that_are_read_ahead_replace_no_newer_balance() {
    const MANY: i64 = 12_000;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("live.db");
    let options = || store::Options { create: true, ..Default::default() };
    let pay_each = |rounds: i64| {
        let store = store::open(path.to_str().unwrap(), options()).unwrap();
        let engine = Engine::start(store, 100).unwrap();
        let topup = |user: i64| {
            Topup::new((user % MANY).to_string().parse().unwrap(), Amount::new(1).unwrap(), None)
        };
        let batches = (0..rounds * MANY).step_by(500);
        let pending: Vec<_> = batches
            .map(|first| engine.submit_own("test", (first..first + 500).map(topup)))
            .collect();
        pending.into_iter().for_each(|it| assert!(it.wait().unwrap().applied));
        engine.stop();
        engine
    };
    pay_each(1);
    // This one starts with an empty cache, and the rows that it reads first are late by then.
    let engine = pay_each(2);
    assert!((0..MANY).all(|user| balance(engine.store(), user) == 3));
    assert_eq!(audit(engine.store(), None).unwrap().faults, [""; 0]);
}
