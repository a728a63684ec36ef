use sekali::lab::{Kind, Lab, Scenario};

use crate::every_order::assert_orders_agree_with_the_lesson;
use crate::lessons::{all_cases, assert_duels_repeat, assert_safe_levels_survive_a_crowd};
use crate::services::{output_of, postgres::Postgres};

fn start() -> (Postgres, Lab) {
    let server = Postgres::start_with(&["fsync=off"]);
    let lab = Lab::new(Some(&server.url()), None).unwrap();
    (server, lab)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_lessons_hold_and_real_tables_are_left_alone() {
    let (server, lab) = start();
    server.sql("CREATE TABLE wallets AS SELECT 1 AS id, 777 AS balance, 0 AS spent");
    server.sql("CREATE TABLE products AS SELECT 1 AS id, 777 AS stock, 1 AS version");
    all_cases(&lab).for_each(|case| assert_duels_repeat(&lab, case, 3, 1));
    assert_safe_levels_survive_a_crowd(&lab);
    assert_eq!(server.sql("SELECT * FROM wallets, products"), "1|777|0|1|777|1");
    assert_eq!(server.sql("SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'sekali%'"), "0");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn row_locks_really_deadlock_and_sorting_cures_it() {
    let (_server, lab) = start();
    let duel = lab.duel(lab.case("deadlock", "opposite", None).unwrap(), "").unwrap();
    let trouble = duel.events.iter().filter(|event| matches!(event.kind, Kind::Wait | Kind::Error));
    let trouble: Vec<_> =
        trouble.map(|event| format!("{} {}", event.racer, event.result)).collect();
    assert_eq!(
        trouble,
        ["A waits for a row lock", "B waits for a row lock", "A 40P01: deadlock detected"]
    );
}

/// The thousands of orders of expired-lease are left to SQLite.
#[test]
#[ignore = "needs PostgreSQL"]
fn every_order_agrees_with_the_lessons() {
    let (_server, lab) = start();
    for case in all_cases(&lab).filter(|case| case.scenario.name != "expired-lease") {
        assert_orders_agree_with_the_lesson(&lab, case);
    }
}

/// Columns: G1a, G-single, PMP, P4 and G2-item of the table at github.com/ept/hermitage.
#[test]
#[ignore = "needs PostgreSQL"]
fn the_anomaly_matrix_matches_hermitage() {
    let (_server, lab) = start();
    for (mode, prevented) in [
        ("read-committed", [true, false, false, false, false]),
        ("repeatable-read", [true, true, true, true, false]),
        ("serializable", [true; 5]),
    ] {
        let cases = lab.cases(Scenario::named("isolation").unwrap());
        let cases = cases.into_iter().filter(|case| case.mode.unwrap().name == mode);
        assert_eq!(
            cases.map(|case| lab.duel(case, "").unwrap().verdict.safe).collect::<Vec<_>>(),
            prevented,
            "{mode}"
        );
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_ordinary_role_is_enough_and_a_weaker_one_is_told_why() {
    let (server, _) = start();
    server.sql("CREATE ROLE student LOGIN");
    let words =
        format!("deadlock --buyers 2 --postgres {}", server.url().replace("postgres@", "student@"));
    assert!(crate::refusal_of(&words).contains("permission denied for database"));
    server.sql("GRANT CREATE ON DATABASE postgres TO student");
    assert!(output_of(&mut crate::lab_command(&words)).contains("40P01"));
}
