//! Finding the header, and telling which cell is which.

use sekali::engine::sheet::{Column, Sheet};

fn open(text: &str) -> Result<Sheet, String> {
    let columns = vec![
        Column::required("user_id"),
        Column::amount("amount").or("sum"),
        Column::optional("note"),
    ];
    Sheet::open(text.as_bytes(), columns).map_err(|error| error.to_string())
}

/// Each row as `line user amount`, or as its line and what is wrong with it.
fn rows(text: &str) -> Vec<String> {
    let (mut sheet, mut found) = (open(text).unwrap(), Vec::new());
    let mut rows = sheet.rows().unwrap();
    while let Some(row) = rows.next_row().unwrap() {
        let cells = row.check_shape().and_then(|()| {
            Ok(format!(
                "{} {}",
                row.required::<String>("user_id")?,
                row.required::<String>("amount")?
            ))
        });
        found.push(format!("{} {}", row.line, cells.unwrap_or_else(|reason| reason)));
    }
    found
}

#[track_caller]
fn assert_first_row(text: &str, expected: &str) {
    let rows = rows(text);
    assert!(rows[0].contains(expected), "{text:?}: {rows:?}");
}

#[test]
fn any_separator_spelling_and_line_ending_gives_the_same_rows() {
    for text in [
        "user_id,amount\nayu,5\n",
        "\u{feff}\"User ID\";SUM\r\n ayu ;5",
        "amount\tuser-id\r5\tayu\r",
        "user\u{1}_id|amount\nayu|5\n",
    ] {
        assert_eq!(rows(text), ["2 ayu 5"], "{text:?}");
    }
}

#[test]
fn titles_empty_rows_and_repeated_headers_are_skipped_and_lines_still_counted() {
    let text = "Top-ups,March 2027\n,5\n\nuser_id,amount,note\n\n ,\nayu,5,\"two\nlines\"\n\
                \u{feff}user_id,amount,note\nbudi,6\n";
    assert_eq!(rows(text), ["7 ayu 5", "10 budi 6"]);
    assert_eq!(rows("user_id,amount\nayu,5\nuser_id,amount\nbudi,6\n"), ["2 ayu 5", "4 budi 6"]);
}

#[test]
fn a_header_that_cannot_be_trusted_stops_the_file() {
    for (text, reason) in [
        ("user_id,price\n", "has no amount column"),
        ("user_id,amount,sum\n", "two amount columns"),
        ("ayu,5\nuser_id,amount\n", "line 1 looks like a row"),
        ("ayu,Rp 5.000\nuser_id,amount\n", "line 1 looks like a row"),
        ("ayu,USD 5\nuser_id,amount\n", "line 1 looks like a row"),
        ("user_id,amount,\"note\nayu,5,x\n", "a quote that is not closed"),
        ("user_id,amount,\"note\nayu,\"x\"y\"z,\n", "a quote that is not closed"),
    ] {
        let error = open(text).err().expect(text);
        assert!(error.contains(reason), "{text:?}: {error}");
    }
}

#[test]
fn a_title_or_a_name_that_only_resembles_a_fault_is_none() {
    assert_eq!(rows("Report,1/2/2027\nuser_id,amount\nayu,5\n"), ["3 ayu 5"]);
    assert_eq!(rows("user_id,amount,\"long\nname\"\nayu,5\n"), ["3 ayu 5"]);
    assert_eq!(rows("user_id,amount,5\" nail\nayu,5\n"), ["2 ayu 5"]);
}

#[test]
fn other_columns_are_listed_by_name_or_by_number() {
    let text = "user_id,, Type ,,amount\nayu,x,y, ,5\n";
    let mut sheet = open(text).unwrap();
    assert_eq!((sheet.other_columns(), sheet.bytes()), (vec!["Type".into()], text.len() as u64));
    let mut rows = sheet.rows().unwrap();
    let row = rows.next_row().unwrap().unwrap();
    assert!(row.unnamed_columns().eq([2]));
    assert_eq!((row.cells().count(), row.optional::<String>("note")), (5, Ok(None)));
}

#[test]
fn a_row_whose_cells_may_have_slipped_is_refused() {
    for text in [
        "user_id,amount\nayu,5,x\n",
        "user_id,amount,note\nayu,10,000,\n",
        "user_id,amount,note\nayu,10,000.50,\n",
    ] {
        assert_first_row(text, "more cells than the header");
    }
    for text in [
        "user_id,amount,note\nayu,5,\"open\nbudi,6,x\n",
        "user_id,amount,note\nayu,5,\"open\nbudi,,\"x\"\n",
    ] {
        assert_first_row(text, "a quote that is not closed");
    }
}

#[test]
fn a_row_that_only_resembles_a_slipped_one_is_read() {
    for text in [
        "user_id,amount,note\nayu,5,000\n",
        "user_id;amount;note\nayu;5;000;\n",
        "user_id,amount,note\nayu,5,1000,\n",
        "user_id,amount,note\nayu,5,abc,\n",
        "user_id,amount,note\nayu,5,\"one\ntwo, three\"\n",
        "user_id,amount,note\nayu,5,\"one\ntwo\"\n",
    ] {
        assert_first_row(text, "2 ayu 5");
    }
}

#[test]
fn what_a_program_wrote_in_place_of_a_value_is_refused() {
    let with_user = |cell| format!("user_id;amount\n{cell};5\n");
    for (cell, reason) in [
        ("", "user_id: is empty"),
        ("#N/A", "a formula's error"),
        ("####", "too narrow"),
        ("NULL", "a missing value"),
        ("6.28123E+11", "scientific notation"),
        ("6e+11", "scientific notation"),
    ] {
        assert_first_row(&with_user(cell), reason);
    }
    for cell in ["#1", "##", "###1", "62E+11", "6E+x", "a+b"] {
        assert_first_row(&with_user(cell), &format!("2 {cell} 5"));
    }
}
