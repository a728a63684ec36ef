//! Amounts, dates and ids as spreadsheets write them.

use chrono_tz::Tz;
use sekali::engine::sheet::{
    Locale,
    amount::{Notation, Unit},
    date::Moment,
    likeness::{likenesses, numbers_in},
};

use crate::harness::MAX;

fn major(code: &str, decimals: usize) -> Notation {
    Notation { currency: code.parse().unwrap(), decimals, unit: Unit::Major, locale: None }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, String>, reason: &str) {
    let error = result.unwrap_err();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn rupiah_are_read_with_any_label_grouping_and_sign() {
    for (cell, amount) in [
        ("Rp1.500.000", 1_500_000),
        ("rp. 1,500,000.00", 1_500_000),
        ("150 000 IDR", 150_000),
        ("Rp15.000,-", 15_000),
        ("0,00", 0),
        ("Rp -", 0),
        ("-Rp 25", -25),
        ("Rp -25", -25),
        ("(25)", -25),
        ("25-", -25),
        ("25 DB", -25),
        ("25dr", -25),
        ("25 CR", 25),
        ("+25", 25),
        ("9007199254740991", MAX),
    ] {
        assert_eq!(major("IDR", 0).parse(cell), Ok(amount), "{cell}");
    }
}

#[test]
fn an_amount_that_could_mean_two_things_or_nothing_is_refused() {
    for (cell, reason) in [
        ("10.000", "give --locale id"),
        ("1000.000", "could mark thousands or decimals. Write it without"),
        ("10.0000", "could mark thousands or decimals. Write it without"),
        ("10,5", "has a fraction"),
        ("1.00.000", "is not an amount"),
        ("01.000.000", "is not an amount"),
        ("1000.000.000", "is not an amount"),
        ("10,x", "is not an amount"),
        ("$10", "is not an amount"),
        ("+", "is not an amount"),
        ("9007199254740992", "beyond the largest amount"),
    ] {
        assert_refused(major("IDR", 0).parse(cell), reason);
    }
}

#[test]
fn a_locale_says_which_separator_is_which() {
    let in_locale = |locale, cell| Notation { locale: Some(locale), ..major("IDR", 0) }.parse(cell);
    assert_eq!(in_locale(Locale::Id, "10.000"), Ok(10_000));
    assert_eq!(in_locale(Locale::En, "10,000"), Ok(10_000));
    assert_refused(in_locale(Locale::En, "1.000.000"), "separators of --locale en");
    assert_refused(in_locale(Locale::En, "ten"), "is not an amount");
}

#[test]
fn major_units_are_scaled_by_the_decimals_of_the_currency() {
    for (cell, cents) in [("10", 1_000), ("10.5", 1_050), ("1,000.25", 100_025), ("1.2500", 125)] {
        assert_eq!(major("USD", 2).parse(cell), Ok(cents), "{cell}");
    }
    assert_refused(major("USD", 2).parse("1.2345"), "more decimals than the 2 of USD");
    assert_eq!(major("KWD", 3).parse("1000.125"), Ok(1_000_125));
}

#[test]
fn each_currency_takes_its_own_symbol() {
    let symbols =
        [("USD", "US$"), ("SGD", "S$"), ("MYR", "RM"), ("EUR", "€"), ("GBP", "£"), ("JPY", "¥")];
    for (code, symbol) in symbols {
        assert_eq!(major(code, 0).parse(&format!("{symbol}5")), Ok(5), "{code}");
    }
}

#[test]
fn minor_units_are_plain_digits_unless_there_are_no_others() {
    let minor = |code, decimals| Notation { unit: Unit::Minor, ..major(code, decimals) };
    assert_eq!(minor("USD", 2).parse("-1050"), Ok(-1_050));
    assert_refused(minor("USD", 2).parse("USD 10"), "must be plain digits");
    assert_eq!(minor("IDR", 0).parse("Rp10"), Ok(10));
}

#[test]
fn an_amount_is_shown_in_major_units() {
    let amounts = [(-1_050, 2), (5, 2), (0, 2), (25, 0)];
    assert_eq!(
        amounts.map(|(units, decimals)| sekali::ledger::shown(units, decimals)),
        ["-10.50", "0.05", "0.00", "25"]
    );
}

fn start_in(zone: Tz, cell: &str) -> Result<String, String> {
    Ok(Moment::parse(cell, None)?.start(&zone)?.to_string())
}

#[test]
fn a_date_is_read_in_the_zone_unless_it_names_another() {
    for (cell, utc) in [
        ("2027-12-31", "2027-12-30T17:00"),
        ("31/12/2027", "2027-12-30T17:00"),
        ("12/31/2027", "2027-12-30T17:00"),
        ("5.5.2027", "2027-05-04T17:00"),
        ("17 Agt 2027", "2027-08-16T17:00"),
        ("Mar 2, 2027", "2027-03-01T17:00"),
        ("2027-12-31 17:30", "2027-12-31T10:30"),
        ("2027-12-31 5:30 PM", "2027-12-31T10:30"),
        ("2027-12-31 17:30 WITA", "2027-12-31T09:30"),
        ("2027-12-31T17:30:00Z", "2027-12-31T17:30"),
    ] {
        assert_eq!(start_in(Tz::Asia__Jakarta, cell), Ok(format!("{utc}:00.000Z")), "{cell}");
    }
}

#[test]
fn a_date_that_could_mean_two_days_or_none_is_refused() {
    for (cell, reason) in [
        ("1/2/2027", "the day or the month first"),
        ("1/2/27", "which part is the year"),
        ("46387", "count of days"),
        ("1/2/3", "is not a date"),
        ("1/2/xx", "is not a date"),
        ("463", "is not a date"),
        ("today", "is not a date"),
        ("2 ma 2027", "is not a date"),
        ("2027-12-31 25:00", "a time that cannot be read"),
        ("2027-03-28 02:30", "the clocks skip or repeat"),
    ] {
        assert_refused(start_in(Tz::Europe__Paris, cell), reason);
    }
    assert_eq!(Moment::parse("1/2/2027", Some(Locale::Id)), Moment::parse("2027-02-01", None));
}

#[test]
fn a_day_ends_when_the_next_begins_even_where_midnight_is_skipped() {
    let end = Moment::parse("2018-11-03", None).unwrap().end(&Tz::America__Sao_Paulo);
    assert_eq!(end.unwrap().to_string(), "2018-11-04T03:00:00.000Z");
    assert_refused(Moment::parse("9999-12-31", None).unwrap().end(&Tz::UTC), "past the year 9999");
}

/// Whether the likeness of two texts is weak, if they are alike.
fn alike(one: &str, other: &str) -> Option<bool> {
    let others = likenesses(other);
    let mut shared = likenesses(one).into_iter().filter(|it| {
        others.iter().any(|other| other.meaning == it.meaning && other.spelling != it.spelling)
    });
    shared.next().map(|it| it.is_weak)
}

#[test]
fn texts_that_a_spreadsheet_turns_into_each_other_are_alike() {
    for (one, other) in [
        ("007", "7"),
        ("=\"007\"", "7.0"),
        ("2027-01-05", "5/1/2027"),
        ("2027-01-05", "05-Jan-27"),
        ("01/05", "1/5"),
        ("1-5", "05/01/2027"),
        ("2027-02-05", "46423"),
        ("2027-01-05 08:30:17", "1/5/2027 8:30"),
        ("2027-01-05 20:30", "1/5/2027 8:30 PM"),
        ("08:30", "8:30"),
        ("12E3", "12000"),
    ] {
        assert_eq!(alike(one, other), Some(false), "{one} {other}");
    }
    assert_eq!(alike("1234567890123456", "1234567890123450"), Some(true));
    assert_eq!(alike("1234567890123456789", "1234567890123460000"), Some(true));
    assert_eq!(numbers_in("01.50"), ["1.5"]);
}

#[test]
fn neighbours_in_a_series_are_not_alike() {
    for (one, other) in [
        ("INV-007", "INV-7"),
        ("2027-01-05", "2027-05-01"),
        ("2027-01-05", "5/1/2028"),
        ("2027-01-05 08:30:17", "2027-01-05 08:30:18"),
        ("2027-01-05 08:30", "1/5/2027 8:31"),
        ("1234567890123454999", "1234567890123460000"),
        ("1234567890123456", "1234567890123457"),
        ("1234567890123456", "12345678901234560"),
        ("12345678901234509", "12345678901234511"),
        ("100-01-05", "100/1/5"),
    ] {
        assert_eq!(alike(one, other), None, "{one} {other}");
    }
    for text in ["123456789012345", "12345678901234.56"] {
        assert_eq!(likenesses(text).len(), 1, "{text} loses no digit to its length");
    }
}

#[test]
fn a_long_power_of_ten_and_a_number_before_a_time_are_left_alone() {
    assert!(!likenesses("1E14").is_empty());
    for text in ["1E15", "5 10:30"] {
        assert!(likenesses(text).is_empty(), "{text}");
    }
}
