use fastrand::Rng;
use sekali::engine::import::{
    Sheet,
    amount::{self, Locale},
};

use crate::{damaged, damaged_text, fuzz, values::digits};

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
    let [idr, usd] = ["IDR", "USD"].map(|code| code.parse().unwrap());
    fuzz("sheet amounts", 30_000, |rng| {
        let locale = rng.choice([Locale::Id, Locale::En]).unwrap();
        let (meant, cell) = shown(rng, locale);
        assert_eq!(
            amount::parse(&cell, idr, 0, Some(locale)).map(|it| it.get()),
            Ok(meant),
            "{cell}"
        );
        if let Ok(guessed) = amount::parse(&cell, idr, 0, None) {
            assert_eq!(guessed.get(), meant, "{cell}");
        }

        let cell = damaged_text(rng, &[cell]);
        if let Ok(cents) = amount::parse(&cell, usd, 2, None) {
            assert_eq!(digits(&cell, 10), Some(cents.get().into()), "{cell:?}");
        }
        // Only zeros after a final separator may be dropped, and never a sign.
        let Ok(read) = amount::parse(&cell, idr, 0, None) else { return false };
        let all_digits = |text: &str| digits(&text.replace(|c: char| !c.is_ascii_digit(), ""), 10);
        let without_fraction =
            cell.rsplit_once(['.', ',']).filter(|it| all_digits(it.1).is_none_or(|it| it == 0));
        let readings = [all_digits(&cell), without_fraction.and_then(|it| all_digits(it.0))];
        assert!(readings.contains(&Some(read.get().into())), "{cell:?} was read as {read:?}");
        assert!(!cell.replace(",-", "").contains(['-', '(', 'E', '%']), "{cell:?}");
        true
    });
}

/// A user, an amount and a reference.
type Row = (String, i64, String);

/// `None` if the file or any row of it is refused, as an import then applies nothing.
fn read(file: &[u8], locale: Locale) -> Option<Vec<Row>> {
    let sheet = Sheet::open(file, Some(locale), "IDR".parse().unwrap(), Vec::new()).ok()?;
    let rows: Vec<_> = sheet.rows().ok()?.map(|row| row.ok()?.topup.ok()).collect();
    let plain = |it: sekali::ledger::operations::Topup| {
        (it.user_id.to_string(), it.amount.get(), it.reference.unwrap().to_string())
    };
    rows.into_iter().map(|row| row.map(plain)).collect()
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
