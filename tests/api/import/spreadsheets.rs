//! What a spreadsheet or a bank does to a file on its way.

use super::{HEADER, OPEN, import};
use crate::harness::*;

#[test]
fn a_total_is_refused_by_its_line() {
    let server = Server::start();
    // Even a wallet of that name does not make it a user.
    server.topup("Total", 1);
    let file = |last: &str| format!("{HEADER}a,5000,r1\nb,7000,r2\n{last}\n");
    for last in ["Total,12000,2", "JUMLAH:,11000,x", "Total Januari,12000,x", "Gesamt,12000,2"] {
        for options in [&[], OPEN] {
            let run = import(&server, file(last), options).fails_with("looks like a total");
            assert!(run.stderr.starts_with("line 4: "), "{run:?}");
        }
    }
    let subtotals = format!("{HEADER}a,5,r1\na Total,5,x\nb,7,r2\nb Total,7,y\n");
    import(&server, subtotals, OPEN).fails_with("2 rows are bad");
    assert_eq!(server.list("/transactions").len(), 1);

    import(&server, file("Total Energi,9000,r3"), OPEN).fails_with("open the wallet first");
    server.topup("Total Energi", 1);
    for last in ["c,12000,r3", "Total Energi,9000,r3"] {
        import(&server, file(last), &["--open-wallets", "--dry-run"]).ok();
    }
    import(&server, format!("{HEADER}a,1,0\nb,2,1\nc,3,2\n"), OPEN).ok();
}

#[test]
fn a_reference_that_a_spreadsheet_rewrote_is_not_paid_again() {
    let server = Server::start();
    let rewritten = [
        ("007", "7"),
        ("8", "008"),
        ("+62811", "62811"),
        ("'0042", "42"),
        ("1.10", "1.1"),
        ("55", "55.0"),
        ("1234567", "\"1,234,567\""),
        ("2027010512345678", "2027010512345670"),
        ("2027-01-05", "1/5/2027"),
        ("03/04/2027", "3/4/2027"),
        ("2027-06", "Jun-27"),
    ];
    let first = rewritten.map(|(original, _)| format!("0811,5,{original}\n")).concat();
    import(&server, format!("{HEADER}{first}"), OPEN).ok();

    for user in ["0811", "811"] {
        let again = rewritten.map(|(_, saved)| format!("{user},5,{saved}\n")).concat();
        let run = import(&server, format!("{HEADER}{again}"), OPEN).fails_with("leading zeros");
        for (row, (original, _)) in rewritten.iter().enumerate() {
            let named = format!("line {}: reference: looks like {original:?}", row + 2);
            assert!(run.stderr.contains(&named), "{named}: {}", run.stderr);
        }
    }
    import(&server, format!("{HEADER}a,5,09\na,5,9\n"), OPEN)
        .fails_with("line 3: reference: looks like that of line 2");
    import(&server, format!("{HEADER}a,5,cafÃ©-1\n"), OPEN).fails_with("wrong encoding");
    assert_eq!(server.balance("0811"), 55);

    let others = "other,5,7\n0811,5,70\n0811,5,2027-05-01\n0811,5,2027010512345679\n";
    assert!(import(&server, format!("{HEADER}{others}"), OPEN).ok().contains("4 new"));
}

#[test]
fn two_rows_with_one_reference_are_an_error_that_names_both() {
    let server = Server::start();
    let options = ["--open-wallets", "--ignore-column", "date"];
    let first = "user_id,amount,reference,date\na,5,dues,2027-01-01\n";
    let (later, copy) = ("a,5,dues,2027-02-01\n", "a,5,dues,2027-01-01\n");
    let both = "line 3: reference: line 2 has it too";
    for second in [later, copy] {
        import(&server, format!("{first}{second}"), &options).fails_with(both);
    }
    assert!(server.list("/transactions").is_empty());

    import(&server, first, &options).ok();
    import(&server, format!("{first}{later}"), &options).fails_with(both);
    assert!(import(&server, format!("{first}{copy}"), &options).ok().contains("0 new"));
    assert_eq!(server.balance("a"), 5);
}

#[test]
fn rows_that_sorting_left_above_the_header_are_not_taken_for_titles() {
    let server = Server::start();
    import(&server, format!("ayu,5,r1\n{HEADER}zaki,7,r2\n"), OPEN)
        .fails_with("line 1 looks like a row");
    let titled = format!("Period,01/01/2027,31/01/2027\nAccount,12345,\n{HEADER}zaki,7,r2\n");
    assert!(import(&server, titled, OPEN).ok().contains("1 new"));
}

#[test]
fn a_cell_that_has_lost_its_value_is_refused() {
    let server = Server::start();
    for (row, cause) in [
        ("a,#####,r", "too narrow"),
        ("NULL,5,r", "missing value"),
        ("a,5,1.23457e+11", "scientific"),
        ("a,5.00 DB,r", "not a positive amount"),
        ("sari\u{200b},5,r", "zero-width space"),
    ] {
        import(&server, format!("{HEADER}{row}\n"), OPEN).fails_with(cause);
    }
}

#[test]
fn an_amount_that_its_own_comma_split_is_refused() {
    let server = Server::start();
    let options = ["--open-wallets", "--ignore-column", "note"];
    import(&server, "user_id,amount,reference,note\na,10,000,r1,\n", &options)
        .fails_with("more cells");
    import(&server, "user_id,amount,reference,note\na,10,000,\nb,10,r2,,\n", &options).ok();
}

#[test]
fn an_expiry_may_be_a_date_and_lasts_through_that_day() {
    let server = Server::on(&Database::fresh(), &["--timezone", "Asia/Jakarta"]);
    let file = |date: &str| format!("user_id,amount,reference,expires_at\na,5,promo,{date}\n");
    for (date, cause) in [
        ("01/02/2111", "the day or the month first"),
        ("31/12/11", "which part is the year"),
        ("77068", "count of days"),
        ("2001-01-01", "in the future"),
    ] {
        let run = import(&server, file(date), OPEN).fails_with(cause);
        assert!(!run.stderr.contains("URL"));
    }
    import(&server, file("2111-02-01"), OPEN).ok();
    for same in ["01/02/2111", "1 Februari 2111", "2111-02-02T00:00:00+07:00"] {
        assert!(import(&server, file(same), &["--locale", "id"]).ok().contains("1 already"));
    }
    assert_eq!(server.list("/wallets/a/credits")[0]["expires_at"], "2111-02-01T17:00:00.000Z");
}
