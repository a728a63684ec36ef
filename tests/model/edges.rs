//! Edges that random operations seldom reach.

use sekali::{
    ledger::{Needs, Policy},
    limits::QUEUED_JOBS,
};

use super::*;

fn keyed(key: impl ToString, op: &Value) -> Sent {
    let key = Key { owner: "".into(), name: key.to_string().parse().unwrap() };
    Sent { sender: Sender::App, key: Some(key), op: op.clone() }
}

impl Run {
    fn send(&mut self, key: &str, op: Value) {
        self.commit(vec![(Mode::Independent, vec![keyed(key, &op)])]);
    }
}

#[test]
fn a_refusal_is_remembered_for_exactly_a_day() {
    let mut run = Run::on(Database::fresh());
    for milliseconds in [0, DAY - 1, 1, DAY - 1] {
        run.pass_time(milliseconds);
        run.send("k", json!({"type": "charge", "user_id": "nobody", "amount": 1}));
    }
    assert_eq!(run.outcomes, [("replayed", 2), ("wallet_not_found", 2)].into());
}

#[test]
fn a_support_key_has_its_limit_anew_at_local_midnight() {
    let mut run = Run::on(Database::fresh());
    let start =
        chrono::DateTime::from_timestamp_millis(START).unwrap().with_timezone(&limits::ZONE);
    let to_midnight = DAY - (start.time() - chrono::NaiveTime::MIN).num_milliseconds();
    let op = json!({"type": "topup", "user_id": "ana", "amount": 5_000, "reference": "ticket"});
    for (key, milliseconds) in [0, to_midnight - 1, 1, 0].into_iter().enumerate() {
        run.pass_time(milliseconds);
        let sent = Sent { sender: Sender::Support("desk".into()), ..keyed(key, &op) };
        run.commit(vec![(Mode::Independent, vec![sent])]);
    }
    assert_eq!(run.outcomes, [("key_limit_exceeded", 2), ("success", 2)].into());
}

#[test]
fn a_full_backlog_does_not_use_up_a_key() {
    let mut run = Run::on(Database::fresh());
    run.send("a", json!({"type": "topup", "user_id": "ana", "amount": 1}));
    run.send(
        "b",
        json!({"type": "create_product", "id": "tea", "name": "Tea", "price": 1, "stock": 1}),
    );
    let op = json!({"type": "purchase", "product_id": "tea", "user_id": "ana", "quantity": 1, "queued": true});
    run.commit(vec![(Mode::Independent, (0..QUEUED_JOBS).map(|key| keyed(key, &op)).collect())]);

    let (engine, last) = (run.engine(), keyed("last", &op));
    let request =
        Request::new(generate::spelled(&op, &mut run.rng), last.key, engine.default_currency());
    let status = || {
        let submission = Submission::new(vec![request.clone()], Author::system("model"));
        engine.submit(submission).wait().unwrap().single().status
    };
    assert_eq!(status(), 503);
    jobs::run_once(&engine).unwrap();
    assert_eq!(status(), 202);
}

/// Workers in two processes can both pick a job before either has run it.
#[test]
fn a_job_that_two_workers_pick_runs_once() {
    let mut run = Run::on(Database::fresh());
    run.send("a", json!({"type": "topup", "user_id": "ana", "amount": 9}));
    run.send(
        "b",
        json!({"type": "create_product", "id": "tea", "name": "Tea", "price": 1, "stock": 9}),
    );
    run.send("c", json!({"type": "purchase", "product_id": "tea", "user_id": "ana", "quantity": 1, "queued": true}));
    let job = run.model.jobs.keys().next().unwrap().parse().unwrap();
    for engine in &run.engines {
        engine.submit_own("jobs", [sekali::ledger::operations::RunJob(job)]).wait().unwrap();
    }
    run.run_jobs();
    run.check_everything();
}

/// Keys that arrive during a sweep of SQLite's index are not all in it when the sweep ends.
#[test]
fn no_step_of_upkeep_leaves_a_key_that_a_restart_could_not_find() {
    let mut run = Run::on(Database::sqlite());
    let mut add_keys = |count| {
        let op = json!({"type": "topup", "user_id": "ana", "amount": 1});
        let sent = (0..count).map(|_| keyed(harness::fresh_key(), &op)).collect();
        run.commit(vec![(Mode::Independent, sent)]);
        run.engine()
    };
    let engine = add_keys(3_000);
    let (mut writer, default_currency) =
        (engine.store().writer().unwrap(), engine.default_currency());
    let (policy, key) =
        (Policy { default_currency, stock_drop_alert: 0 }, keyed("k", &Value::Null).key);
    writer.load(policy, &Needs::new(default_currency), &[&key.unwrap()]).unwrap();
    writer.rollback();
    for _ in 0..8 {
        writer.tidy().unwrap();
        assert_eq!(engine.store().own_faults().unwrap(), [""; 0]);
        add_keys(200);
    }
}
