use chrono::{Days, FixedOffset, NaiveDate};
use chrono_tz::Tz;
use fastrand::Rng;
use sekali::{
    engine::sheet::{
        Column, Locale, Sheet,
        amount::{Notation, Unit},
        date::Moment,
    },
    ledger::{Label, UserId},
};

use crate::{damaged, damaged_text, fuzz, values::digits};

fn rupiah(cell: &str, locale: Option<Locale>) -> Result<i64, String> {
    Notation { currency: "IDR".parse().unwrap(), decimals: 0, unit: Unit::Minor, locale }
        .parse(cell)
}

fn dollars(cell: &str, unit: Unit) -> Result<i64, String> {
    Notation { currency: "USD".parse().unwrap(), decimals: 2, unit, locale: None }.parse(cell)
}

fn grouped(amount: i64, separator: &str) -> String {
    let plain = amount.to_string();
    let groups = plain.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap());
    groups.collect::<Vec<_>>().join(separator)
}

/// An amount of rupiah, and one way in which a spreadsheet in `locale` shows it.
fn shown(rng: &mut Rng, locale: Locale) -> (i64, String) {
    let length = rng.u32(1..16);
    let amount = rng.i64(1..10_i64.pow(length));
    let (thousands, decimal) = if locale == Locale::Id { (".", ",") } else { (",", ".") };
    let number = grouped(amount, rng.choice([thousands, thousands, "", "\u{a0}"]).unwrap());
    let label = rng.choice(["", "", "Rp", "Rp ", "Rp. ", "IDR "]).unwrap();
    let zeros = rng.choice([0, 0, 1, 2]).filter(|zeros| *zeros > 0);
    let fraction = zeros.map_or(String::new(), |zeros| decimal.to_owned() + &"0".repeat(zeros));
    (amount, format!("{label}{number}{fraction}"))
}

#[test]
fn sheet_amounts() {
    fuzz("sheet amounts", 30_000, |rng| {
        let locale = rng.choice([Locale::Id, Locale::En]).unwrap();
        let (meant, cell) = shown(rng, locale);
        assert_eq!(rupiah(&cell, Some(locale)), Ok(meant), "{cell}");
        assert_eq!(rupiah(&format!("({cell})"), Some(locale)), Ok(-meant), "{cell}");
        if let Ok(guessed) = rupiah(&cell, None) {
            assert_eq!(guessed, meant, "{cell}");
        }
        let cents = rng.i64(-meant..=meant);
        assert_eq!(dollars(&sekali::ledger::shown(cents.into(), 2), Unit::Major), Ok(cents));

        let cell = damaged_text(rng, &[cell]);
        if let Ok(cents) = dollars(&cell, Unit::Minor) {
            let unsigned = cell.strip_prefix('-').unwrap_or(&cell);
            assert_eq!(digits(unsigned, 10), Some(cents.abs().into()), "{cell:?}");
        }
        // Only zeros after a final separator may be dropped, and never a sign.
        let Ok(read) = rupiah(&cell, None) else { return false };
        let all_digits = |text: &str| digits(&text.replace(|c: char| !c.is_ascii_digit(), ""), 10);
        let without_fraction =
            cell.rsplit_once(['.', ',']).filter(|it| all_digits(it.1).is_none_or(|it| it == 0));
        let readings = [all_digits(&cell), without_fraction.and_then(|it| all_digits(it.0))];
        if read != 0 {
            assert!(readings.contains(&Some(read.abs().into())), "{cell:?} was read as {read}");
            // A dash after the decimal mark stands for no cents, but `Rp.` ends with no such mark.
            let signed = cell.replace("Rp.", "").replace(",-", "").replace(".-", "");
            let capitals = cell.to_uppercase().replace("IDR", "");
            let is_debit = capitals.contains("DR") || capitals.contains("DB");
            assert_eq!(read < 0, is_debit || signed.contains(['-', '−', '(']), "{cell:?}");
        }
        assert!(!cell.contains(['E', '%']), "{cell:?}");
        true
    });
}

#[test]
fn amounts_as_banks_write_them() {
    for cell in
        ["-5000", "−5000", "(5000)", "5000-", "5,000.00 DB", "5000DR", "-Rp5000", "Rp (5000)"]
    {
        assert_eq!(rupiah(cell, None), Ok(-5_000), "{cell}");
    }
    for cell in ["+5000", "5,000.00 CR", "5000 IDR", "Rp5.000,-", "Rp 5,000.-", "0005000"] {
        assert_eq!(rupiah(cell, None), Ok(5_000), "{cell}");
    }
    assert_eq!((rupiah("-", None), rupiah("Rp -", None)), (Ok(0), Ok(0)));
    for cell in ["--5", "-(5)", "-5 CR", "$5", "5rb", "5%", "Rp", "DB", "9007199254740992"] {
        assert!(rupiah(cell, None).is_err(), "{cell}");
    }
    for (cell, cents) in
        [("10.5", 1_050), ("$1,234.56", 123_456), ("10,50", 1_050), ("10.5000", 1_050)]
    {
        assert_eq!(dollars(cell, Unit::Major), Ok(cents), "{cell}");
    }
    for cell in ["1.500", "1,234", "10.499999999", "0.005", "€5", "90071992547409.92"] {
        assert!(dollars(cell, Unit::Major).is_err(), "{cell}");
    }
}

#[test]
fn sheet_dates() {
    fuzz("sheet dates", 10_000, |rng| {
        let day = NaiveDate::from_ymd_opt(2000, 1, 1).unwrap() + Days::new(rng.u64(..40_000));
        let layouts =
            ["%F", "%Y/%m/%d", "%d/%m/%Y", "%-m/%-d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%B %-d, %Y"];
        let cell = day.format(rng.choice(layouts).unwrap()).to_string();
        match Moment::parse(&cell, None) {
            Ok(moment) => assert_eq!(moment, Moment::Day(day), "{cell}"),
            Err(why) => assert!(why.contains("the day or the month first"), "{why}"),
        }
        let cell = damaged_text(rng, &[format!("{cell} 17:00:00+07"), cell]);
        Moment::parse(&cell, None).and_then(|it| it.end(&chrono::Utc)).is_ok()
    });
}

#[test]
fn a_time_is_local_unless_it_has_an_offset() {
    let jakarta = FixedOffset::east_opt(7 * 3_600).unwrap();
    let end = |cell| Moment::parse(cell, None)?.end(&jakarta).map(|it| it.to_string());
    for cell in [
        "2027-12-31",
        "31 Desember 2027",
        "2028-01-01 00:00",
        "2028-01-01T00:00:00",
        "1/1/2028 12:00:00 AM",
        "2027-12-31 17:00:00+00",
        "2027-12-31 17:00 UTC",
        "2028-01-01 01:00 WITA",
        "2027-12-31T17:00:00Z",
    ] {
        assert_eq!(end(cell).as_deref(), Ok("2027-12-31T17:00:00.000Z"), "{cell}");
    }
    for cell in ["2027-02-30", "2027-12-31 25:00", "2027-12-31 17:00 EST", "31-Dec-27", "soon"] {
        assert!(end(cell).is_err(), "{cell}");
    }
}

#[test]
fn a_change_of_the_clocks_is_not_guessed_at() {
    let end = |cell, zone: Tz| Moment::parse(cell, None)?.end(&zone).map(|it| it.to_string());
    assert!(end("2027-10-31 02:30", Tz::Europe__Berlin).unwrap_err().contains("skip or repeat"));
    // The next day had no midnight.
    assert_eq!(end("2018-11-03", Tz::America__Sao_Paulo).unwrap(), "2018-11-04T03:00:00.000Z");
}

/// A user, an amount and a reference.
type Row = (String, i64, String);

/// `None` if the file or any row of it is refused, as an import then applies nothing.
fn read(file: &[u8], locale: Locale) -> Option<Vec<Row>> {
    let columns =
        vec![Column::required("user_id"), Column::amount("amount"), Column::required("reference")];
    let mut sheet = Sheet::open(file, columns).ok()?;
    let (mut rows, mut found) = (sheet.rows().ok()?, Vec::new());
    while let Some(row) = rows.next_row().ok()? {
        row.check_shape().ok()?;
        found.push((
            row.required::<UserId>("user_id").ok()?.to_string(),
            row.required_with("amount", |cell| rupiah(cell, Some(locale))).ok()?,
            row.required::<Label>("reference").ok()?.to_string(),
        ));
    }
    Some(found)
}

fn random_sheet(rng: &mut Rng, locale: Locale) -> (Vec<Row>, String) {
    let mut columns = [0, 1, 2, 3];
    rng.shuffle(&mut columns);
    let separator = rng.choice([",", ";", "\t", "|"]).unwrap();
    let (newline, quote_all) = (rng.choice(["\n", "\r\n"]).unwrap(), rng.bool());
    let line = |cells: [&str; 4]| {
        let quoted = |cell: &str| match quote_all || cell.contains(separator) || cell.contains('"')
        {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.into(),
        };
        columns.map(|column| quoted(cells[column])).join(separator) + newline
    };
    let header =
        [["user_id", "amount", "reference", "note"], ["User ID", "Amount", "REFERENCE", "Nama"]];
    let mut file = rng.choice(["", "\u{feff}", "Top-ups for May\n\n"]).unwrap().to_owned();
    file += &line(rng.choice(header).unwrap());
    let mut rows = Vec::new();
    for number in 0..rng.u8(1..5) {
        let user = rng.choice(["ana", "007", "O\"Neil", "a,b;c", "Zoë 😀", "=1+1"]).unwrap();
        let ((amount, cell), reference) = (shown(rng, locale), format!("INV-{number}"));
        file += &line([user, &cell, &reference, rng.choice(["", "paid, late", "12"]).unwrap()]);
        rows.push((user.into(), amount, reference));
    }
    (rows, file)
}

#[test]
fn sheets() {
    fuzz("sheets", 1_500, |rng| {
        let locale = rng.choice([Locale::Id, Locale::En]).unwrap();
        let (rows, file) = random_sheet(rng, locale);
        let utf16 = || {
            format!("\u{feff}{}", file.trim_start_matches('\u{feff}'))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        };
        let saved: Vec<_> = if rng.u8(..4) == 0 { utf16() } else { file.clone().into_bytes() };
        assert_eq!(read(&saved, locale).as_ref(), Some(&rows), "{file:?}");

        // However it is damaged, a file that passes has lost none of the rows that are still whole.
        let broken = damaged(rng, &[&file]);
        let Some(found) = read(&broken, locale) else { return false };
        let broken = String::from_utf8_lossy(&broken);
        // What stands above the header is a title, whatever it looks like.
        let from_header = || broken.lines().skip_while(|it| !it.to_lowercase().contains("amount"));
        let is_whole = |line: &str| from_header().any(|it| it == line);
        let lines = rows.iter().rev().zip(file.lines().rev());
        let whole: Vec<_> = lines.filter(|(_, line)| is_whole(line)).map(|(row, _)| row).collect();
        assert!(found.len() >= whole.len(), "{broken:?} lost a row");
        // A damaged header may name other columns, and so rightly give other values.
        if is_whole(file.lines().nth_back(rows.len()).unwrap()) {
            assert!(whole.iter().all(|row| found.contains(row)), "{broken:?} gave {found:?}");
        }
        true
    });
}

#[test]
fn a_stray_quote_neither_hides_nor_changes_the_row_below_it() {
    for rest in ["\n\"\n\"ana\",5,a", ",\"note\nana,5,a,b", ",\"note\n\"ana\",5,a,b"] {
        let file = format!("user_id,amount,reference{rest}\n");
        assert_eq!(read(file.as_bytes(), Locale::En), None, "{file}");
    }
    let file = "reference,note,user_id,amount\na,\"late,ana,5\nb,,\"budi,jr\",7\n";
    assert_eq!(read(file.as_bytes(), Locale::En), None);
}
