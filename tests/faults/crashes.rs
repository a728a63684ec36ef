//! SIGKILL and power cuts under load. After each, every key is sent again.

use std::{collections::BTreeMap, thread::sleep, time::Duration};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    disk::{Disk, Fault},
    harness::{Database, Server, around_noon, at_once},
    load::{Attempt, Request, Witness},
    services::{eventually, seeded, setting},
};

/// A fresh database this often keeps the audit after each crash quick.
const CRASHES_PER_DATABASE: u64 = 20;

#[derive(Debug, Default)]
struct Tally {
    crashes: u64,
    operations: usize,
    unknown: u64,
    unknown_but_applied: u64,
    refusals: BTreeMap<String, u64>,
}

impl Tally {
    fn close(&mut self, mut witness: Witness, server: &Server, crashes: u64) {
        witness.replay_everything(server);
        server.assert_sound();
        self.crashes += crashes;
        self.operations += witness.operations();
        self.unknown += witness.unknown;
        self.unknown_but_applied += witness.unknown_but_applied;
        for (code, count) in witness.refusals {
            *self.refusals.entry(code).or_default() += count;
        }
    }
}

fn rounds(name: &str, default: u64, mut on_one_database: impl FnMut(&mut Tally, u64)) {
    let (mut tally, total) = (Tally::default(), setting(name, default));
    while tally.crashes < total {
        let crashes = (total - tally.crashes).min(CRASHES_PER_DATABASE);
        on_one_database(&mut tally, crashes);
    }
    assert!(tally.unknown > 0, "no crash caught a request in flight");
    for code in ["period_limit_exceeded", "key_limit_exceeded"] {
        assert!(tally.refusals.contains_key(code), "the load never met {code}");
    }
    println!("{name}: {tally:?}");
}

fn pause(rng: &mut Rng, most_millis: u64) {
    sleep(Duration::from_micros(rng.u64(..most_millis * 1000)));
}

#[test]
fn kills_lose_nothing_and_repeat_nothing() {
    let mut rng = seeded();
    rounds("KILLS", 10, |tally, kills| {
        // The second process carries on, with whatever it has cached, while the first is killed.
        let database = Database::fresh();
        let (mut server, mut neighbour) = (Server::on(&database, &around_noon()), None);
        let mut witness = Witness::set_up(&server);
        for kill in 0..kills {
            if kill == kills / 2 {
                neighbour = Some(Server::on(&database, &[]));
            }
            witness.tighten_limits(&server);
            let (client, mut timing) = (server.client.clone(), rng.fork());
            let mut clients = vec![&client; 6];
            clients.extend(neighbour.as_deref());
            let attempts =
                witness.load(&clients, &mut rng, Witness::request, timing.usize(..200), || {
                    pause(&mut timing, 3);
                    server.kill();
                });
            server = Server::on(&database, &[]);
            witness.settle(neighbour.as_ref().filter(|_| rng.bool()).unwrap_or(&server), attempts);
            witness.check_limits(&server);
            server.assert_sound();
        }
        tally.close(witness, &server, kills);
    });
}

/// On SQLite, wallets' rows and the index of keys trail the journal under load. They catch up
/// once very many are waiting, and when the server is idle.
#[test]
fn kills_during_sweeps_forget_no_key_and_no_balance() {
    let (mut rng, database, mut tally) = (seeded(), Database::sqlite(), Tally::default());
    let mut server = Server::on(&database, &[]);
    let (mut witness, keys) = (Witness::set_up(&server), setting("KEYS", 12_000));
    let batch = |witness: &Witness, rng: &mut Rng| {
        let topup = |_| json!({"type": "topup", "user_id": format!("u{}", rng.u64(..keys / 100)), "amount": 7});
        let mut batch = Request::new((0..500).map(topup), false);
        batch.operations.extend((0..50).map(|_| witness.duplicate(rng)));
        batch
    };
    while witness.operations() < keys as usize || tally.crashes < 3 {
        let (client, mut timing) = (server.client.clone(), rng.fork());
        let batches = timing.usize(..=keys as usize / 6 / 500);
        let attempts = witness.load(&[&client; 4], &mut rng, batch, batches, || {
            pause(&mut timing, 10);
            server.kill();
        });
        server = Server::on(&database, &[]);
        witness.settle(&server, attempts);
        tally.crashes += 1;
        if tally.crashes % 5 == 1 {
            let indexed = || database.number("SELECT keys_indexed_through FROM writer_state");
            let before = indexed();
            // A refusal stores a key too, so there is certainly something to index.
            server.post("/charge", json!({"user_id": "nobody", "amount": 1})).expect(404);
            eventually("the idle server has begun to tidy", || indexed() > before);
            server.kill();
            server = Server::on(&database, &[]);
            tally.crashes += 1;
        }
    }
    tally.close(witness, &server, 0);
    println!("KEYS: {tally:?}");
}

/// Loads the server until it dies in the middle of some write or sync.
fn die_under_load(
    disk: &Disk,
    server: &mut Server,
    witness: &Witness,
    rng: &mut Rng,
) -> Vec<Attempt> {
    disk.arm(Fault::PowerCut, rng.u64(1..2_000));
    let (client, also_kill) = (server.client.clone(), rng.bool().then(|| rng.fork()));
    let warm_up = rng.usize(..100);
    let attempts =
        witness.load(&[&client; 6], rng, Witness::request, warm_up, || match also_kill {
            // Most of a commit's time, and few of its calls, are in the sync.
            Some(mut timing) => {
                pause(&mut timing, 3);
                server.kill();
            }
            None => drop(server.wait()),
        });
    disk.mend();
    attempts
}

fn cut_power(mut disk: Disk, tally: &mut Tally, cuts: u64, rng: &mut Rng) {
    disk.sync_takes(Some(1_000));
    let mut server = Server::with(&disk.database, |it| disk.under(it).args(around_noon()));
    let mut witness = Witness::set_up(&server);
    for _ in 0..cuts {
        witness.tighten_limits(&server);
        if rng.u8(..50) == 0 {
            // An idle server checkpoints, and then writes over its old log.
            sleep(Duration::from_millis(2_200));
        }
        let mut attempts = die_under_load(&disk, &mut server, &witness, rng);
        if rng.u8(..4) == 0 {
            // Only the process died. What its successor says of an unsynced commit must hold too.
            server = disk.serve();
            let retry = |(request, heard): Attempt| match heard {
                None => request.attempt(&server),
                heard => (request, heard),
            };
            attempts = attempts.into_iter().map(retry).collect();
            server.kill();
        }
        disk.cut_power(rng);
        if rng.u8(..3) == 0 {
            disk.arm(Fault::PowerCut, rng.u64(1..60));
            disk.open_and_close();
            disk.mend();
            disk.cut_power(rng);
        }
        server = disk.serve();
        witness.settle(&server, attempts);
        witness.check_limits(&server);
        disk.assert_sound();
    }
    tally.close(witness, &server, cuts);
}

#[test]
fn power_cuts_lose_nothing_and_repeat_nothing() {
    let mut rng = seeded();
    rounds("CUTS", 10, |tally, cuts| cut_power(Disk::new(), tally, cuts, &mut rng));
}

#[test]
#[should_panic(expected = "an acknowledged answer was lost")]
fn without_syncs_a_power_cut_is_seen_to_lose_answers() {
    let (mut disk, mut rng) = (Disk::new(), seeded());
    let mut server = disk.serve();
    let mut witness = Witness::set_up(&server);
    for _ in 0..CRASHES_PER_DATABASE {
        disk.ignore_syncs(true);
        let attempts = die_under_load(&disk, &mut server, &witness, &mut rng);
        disk.cut_power(&mut rng);
        // An unsynced checkpoint would corrupt the database, which is a different failure.
        disk.ignore_syncs(false);
        server = disk.serve();
        witness.settle(&server, attempts);
    }
}

/// A gateway stops resending once it has heard a 200, so by then the credit must be durable.
#[test]
fn power_cuts_lose_no_acknowledged_notification() {
    const SENDERS: usize = 4;
    let (mut disk, mut rng, mut intents_paid) = (Disk::new(), seeded(), 0);
    let serve = |disk: &Disk| {
        Server::with(&disk.database, |it| {
            disk.under(it).env("SEKALI_XENDIT_CALLBACK_TOKEN", "token")
        })
    };
    let notify = |server: &Server, intent: &Value| {
        let id = &intent["intent_id"];
        let paid = json!({"id": format!("invoice {id}"), "external_id": id, "status": "PAID", "amount": 10, "currency": "IDR"});
        let headers = [("X-Callback-Token", "token")];
        let answer = server.try_send("POST", "/gateways/xendit", &headers, paid.to_string());
        answer.is_ok_and(|answer| answer.status == 200)
    };
    let mut server = serve(&disk);
    for _ in 0..setting("CUTS", 30) / 10 {
        let announce =
            |_| server.post("/topup-intents", json!({"user_id": "ana", "amount": 10})).ok();
        let intents: Vec<_> = (0..10).map(announce).collect();
        disk.arm(Fault::PowerCut, rng.u64(1..300));
        let heard =
            at_once(SENDERS, |_| intents.iter().take_while(|it| notify(&server, it)).count());
        server.kill();
        disk.mend();
        disk.cut_power(&mut rng);

        server = serve(&disk);
        let acknowledged = intents_paid + heard.into_iter().max().unwrap() as i64;
        assert!(server.balance("ana") >= 10 * acknowledged, "an acknowledged payment was lost");
        assert!(intents.iter().all(|intent| notify(&server, intent)));
        intents_paid += intents.len() as i64;
        assert_eq!(server.balance("ana"), 10 * intents_paid);
    }
    server.assert_sound();
}
