use serde_json::{Value, json};

use crate::services::output_of;
use crate::{lab_command, refusal_of};

#[test]
fn the_tour_covers_every_scenario_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let tour = output_of(lab_command("").current_dir(&folder).env("TMPDIR", folder.path()));
    for scenario in
        ["flash-sale", "double-topup", "double-submit", "deadlock", "expired-lease", "isolation"]
    {
        assert!(tour.contains(&format!("══ {scenario} ")), "{tour}");
    }
    assert!(tour.contains("BROKE: 2 sold + 0 left ≠ 1 at the start"));
    assert!(tour.lines().all(|line| line.chars().count() <= 100), "{tour}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn json_has_one_result_for_each_level() {
    let report: Value = serde_json::from_str(&output_of(&mut lab_command(
        "flash-sale --buyers 50 --stock 1 --json",
    )))
    .unwrap();
    let results = report["results"].as_array().unwrap();
    let levels: Vec<_> = results.iter().map(|result| &result["level"]).collect();
    assert_eq!(levels, ["naive", "atomic", "pessimistic", "optimistic", "lock", "queue"]);
    assert_eq!(json!([results[0]["duel"]["sold"], results[0]["duel"]["safe"]]), json!([2, false]));
    for result in &results[1..] {
        assert_eq!(
            json!([result["sold"], result["stock_left"], result["safe"]]),
            json!([1, 0, true])
        );
    }
}

#[test]
fn an_order_and_a_number_of_runs_can_be_chosen() {
    assert!(
        output_of(&mut lab_command("flash-sale --level naive --order BBBBBA"))
            .contains("held: 1 sold")
    );
    assert!(
        output_of(&mut lab_command("double-topup --level no-key --runs 3")).contains("BROKE 3/3")
    );
    assert!(
        output_of(&mut lab_command("isolation --level phantom --mode wal"))
            .contains("did not change")
    );
}

#[test]
fn every_order_is_counted_and_its_example_breaks() {
    let report = output_of(&mut lab_command("double-topup --buyers 4 --every-order --json"));
    let report: Value = serde_json::from_str(&report).unwrap();
    let found = |level: usize| &report["results"][level]["every_order"];
    assert_eq!(*found(1), json!({"orders": 20, "broken": 18, "example": "AABABB", "bound": null}));
    assert_eq!(json!([found(2)["broken"], found(2)["example"]]), json!([0, null]));
    let replay = output_of(&mut lab_command("double-topup --level key-outside --order AABABB"));
    assert!(replay.contains("BROKE: 50000 paid, 100000 credited"), "{replay}");

    let text = output_of(&mut lab_command("flash-sale --every-order"));
    assert!(text.contains(&format!("92 orders, of which 90 break (✗):\n  ·{}·", "✗".repeat(90))));
    assert!(text.contains("A buyer tries at most three times"), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
}

#[test]
fn an_anomaly_states_its_rule_before_the_race() {
    for words in ["isolation --buyers 2", "isolation --level write-skew --mode wal"] {
        let text = output_of(&mut lab_command(words));
        let rule = text.find("Two wallets hold 50 each").unwrap();
        assert!(rule < text.find("held").unwrap(), "{text}");
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    for (words, cause) in [
        ("flash", "possible values: flash-sale"),
        ("flash-sale --level fast", "choose from naive, atomic"),
        ("isolation --level phantom --mode none", "choose from read-uncommitted"),
        ("flash-sale --level naive --mode wal", "has no modes"),
        ("flash-sale --level naive --order AXB", "letters A and B"),
        ("flash-sale --level pessimistic --order ABB", "move 3 of the order is impossible"),
        ("--buyers 0", "buyers must be from 1 to 10000"),
        ("--stock=-1", "stock must be from 0"),
        ("--think 1000years", "from 0 to 1000"),
        ("--buyers 10000 --think 1s", "at most 2 ms"),
        ("--think 1500us", "whole milliseconds"),
        ("double-topup --buyers 5 --stock 6", "from 1 to 5, the number of notices"),
        ("double-submit --stock 0", "counts carts here"),
        ("flash-sale --level naive --order AW", "letters A and B"),
        ("flash-sale --level queue --order W", "move 1 of the order is impossible"),
        ("flash-sale --level naive --order A --every-order", "cannot be used with"),
        ("--redis localhost", "must look like"),
        ("serve --listen 0.0.0.0:0", "only on loopback"),
    ] {
        let refusal = refusal_of(words);
        assert!(refusal.contains(cause), "`lab {words}` said: {refusal}");
    }
}
