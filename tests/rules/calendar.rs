//! Days, weeks and months in a time zone.

use sekali::ledger::{Interval, Period};

#[track_caller]
fn assert_around(period: Period, time: &str, zone: &str, [start, end]: [&str; 2]) {
    let expected = Interval { start: start.parse().unwrap(), end: end.parse().unwrap() };
    assert_eq!(period.around(time.parse().unwrap(), zone.parse().unwrap()), expected);
}

#[test]
fn periods_begin_at_local_midnight_and_weeks_on_monday() {
    // In Jakarta it is already Thursday the 18th.
    let time = "2027-02-17T17:00:00Z";
    for (period, bounds) in [
        (Period::Day, ["2027-02-18T00:00:00+07:00", "2027-02-19T00:00:00+07:00"]),
        (Period::Week, ["2027-02-15T00:00:00+07:00", "2027-02-22T00:00:00+07:00"]),
        (Period::Month, ["2027-02-01T00:00:00+07:00", "2027-03-01T00:00:00+07:00"]),
    ] {
        assert_around(period, time, "Asia/Jakarta", bounds);
    }
}

#[test]
fn a_day_whose_midnight_is_skipped_begins_at_its_first_instant() {
    let bounds = ["2018-11-04T01:00:00-02:00", "2018-11-05T00:00:00-02:00"];
    assert_around(Period::Day, "2018-11-04T12:00:00Z", "America/Sao_Paulo", bounds);
}

#[test]
fn a_day_whose_midnight_comes_twice_begins_at_the_first() {
    let bounds = ["2023-11-05T00:00:00-04:00", "2023-11-06T00:00:00-05:00"];
    assert_around(Period::Day, "2023-11-05T12:00:00Z", "America/Havana", bounds);
}
