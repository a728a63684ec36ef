//! Every lesson is true: on every run.

use sekali::lab::{Case, Duel, Kind, Lab, SCENARIOS, Settings};

use crate::services::redis::Redis;

pub fn all_cases(lab: &Lab) -> impl Iterator<Item = Case> {
    SCENARIOS.into_iter().flat_map(|scenario| lab.cases(scenario))
}

pub fn label(case: Case) -> String {
    format!("{} {} {}", case.scenario.name, case.name(), case.mode.map_or("", |mode| mode.name))
}

pub fn sqlite() -> Lab {
    Lab::new(None, None).unwrap()
}

/// Runs `threads` times `each` duels, which must all give one timeline and the lesson's verdict.
pub fn assert_duels_repeat(lab: &Lab, case: Case, threads: usize, each: usize) {
    let duels: Vec<Duel> = std::thread::scope(|scope| {
        let run = || (0..each).map(|_| lab.duel(case, "").unwrap()).collect::<Vec<_>>();
        let threads: Vec<_> = (0..threads).map(|_| scope.spawn(run)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    for duel in &duels {
        assert_eq!(duel.verdict.safe, case.expected_safe(), "{}: {duel:#?}", label(case));
        assert_eq!(duel.events, duels[0].events, "{}", label(case));
    }
}

pub fn assert_safe_levels_survive_a_crowd(lab: &Lab) {
    for case in all_cases(lab).filter(|case| case.has_crowd() && case.expected_safe()) {
        let (verdict, crowd) =
            lab.crowd(case, Settings { buyers: 60, stock: 7, think_ms: 1 }).unwrap();
        assert!(verdict.safe && verdict.count > 0, "{}: {verdict:?}", label(case));
        assert_eq!(crowd.succeeded as i64, verdict.count, "{}", label(case));
        assert_eq!(crowd.succeeded + crowd.refused + crowd.gave_up, 60, "{}", label(case));
    }
}

#[test]
fn every_duel_is_the_same_on_100_runs() {
    let lab = sqlite();
    all_cases(&lab).for_each(|case| assert_duels_repeat(&lab, case, 10, 10));
}

#[test]
fn safe_levels_survive_a_crowd() {
    assert_safe_levels_survive_a_crowd(&sqlite());
}

#[test]
fn unsafe_levels_break_in_a_crowd() {
    let lab = sqlite();
    for case in all_cases(&lab).filter(|case| case.has_crowd() && !case.expected_safe()) {
        // Nothing forces the order here, so the scheduler may spare a level now and then.
        let broke =
            |_| !lab.crowd(case, Settings { buyers: 12, stock: 3, think_ms: 20 }).unwrap().0.safe;
        assert!((0..20).any(broke), "{}", label(case));
    }
}

#[test]
fn the_optimistic_loser_retries_and_the_pessimistic_one_waits() {
    let lab = sqlite();
    let story_of_b = |level| {
        let events = lab.duel(lab.case("flash-sale", level, None).unwrap(), "").unwrap().events;
        events.into_iter().filter(|event| event.racer == "B").collect::<Vec<_>>()
    };
    let results: Vec<_> = story_of_b("optimistic").into_iter().map(|event| event.result).collect();
    assert_eq!(
        results,
        ["stock = 1, version = 1", "", "0 rows", "", "", "stock = 0, version = 2", ""]
    );
    let first = &story_of_b("pessimistic")[0];
    assert_eq!((first.kind, first.action.as_str()), (Kind::Wait, "BEGIN IMMEDIATE"));
}

#[test]
fn every_file_has_its_lesson() {
    for case in all_cases(&sqlite()) {
        let lesson = case.lesson();
        let is_anomaly = case.mode.is_some();
        for text in [lesson.title, lesson.prevents, lesson.costs, lesson.fails, case.advice()] {
            assert!(!text.is_empty(), "{}", label(case));
        }
        assert!(lesson.debrief.len() > 80, "{}", label(case));
        assert_eq!(lesson.rule.is_some(), is_anomaly, "{}", label(case));
        assert!(case.expected_safe() || !lesson.breaks.is_empty(), "{}", label(case));
    }
}

#[test]
#[ignore = "needs redis-server"]
fn the_lessons_hold_with_locks_in_redis() {
    let mut redis = Redis::start();
    let lab = Lab::new(None, Some(&redis.url())).unwrap();
    all_cases(&lab)
        .filter(|case| case.mode.is_none())
        .for_each(|case| assert_duels_repeat(&lab, case, 5, 1));
    assert_safe_levels_survive_a_crowd(&lab);
    assert!(
        redis.cli(&["KEYS", "sekali-lab:*"]).contains("checkout:1:"),
        "a kept lock should be in Redis"
    );
    redis.kill();
    assert!(
        crate::refusal_of(&format!("--redis {}", redis.url())).contains("Redis does not answer")
    );
}
