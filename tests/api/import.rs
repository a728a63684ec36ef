mod doubts;
mod moving_in;
mod opening_balances;
mod spreadsheets;

use serde_json::json;

use crate::{harness::*, services::eventually};

fn import(server: &Server, contents: impl AsRef<[u8]>, options: &[&str]) -> Run {
    std::fs::write(server.database.file("in.csv"), contents).unwrap();
    server.database.run(&[&["import", "in.csv"], options].concat())
}

const OPEN: &[&str] = &["--open-wallets"];
const HEADER: &str = "user_id,amount,reference\n";
const CLEAN: &str = "user_id,amount,reference\nayu,1500000,r1\né 7,250,r2\n";

#[test]
fn a_file_is_paid_once_however_it_was_saved() {
    let server = Server::start();
    assert!(
        import(&server, CLEAN, &["--dry-run", "--open-wallets"])
            .ok()
            .contains("IDR: total 1500250, rows 2")
    );
    assert!(server.list("/wallets").is_empty());
    assert!(import(&server, CLEAN, OPEN).ok().contains("2 new, 0 already"));

    let utf16: Vec<u8> = format!("\u{feff}{}", CLEAN.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        CLEAN.as_bytes(),
        &utf16,
        "\u{feff}sep=;\r\nTop-ups, January;;\r\n;;\r\nReference;User ID;AMOUNT;Currency\r\nr1; ayu ;Rp1.500.000,00;idr\r\n;;;\r\nr2;é 7;250,-;\r\n".as_bytes(),
        "user_id,name,amount,reference,\n\"ayu\",\"Ayu, S.\",\"1,500,000.00\",r1,\n\né 7,,IDR 250,r2".as_bytes(),
    ] {
        assert!(import(&server, saved, &[]).ok().contains("0 new, 2 already"));
    }
    assert_eq!(server.balance("ayu"), 1_500_000);
    let second = &server.list("/transactions?reference=r2")[0];
    assert_eq!((text(&second["user_id"]), text(&second["source"])), ("é 7", "import"));
    server.assert_sound();
}

#[test]
fn every_bad_row_is_named_and_none_is_applied() {
    let server = Server::start();
    import(&server, CLEAN, OPEN).ok();
    server.send("PUT", "/wallets/cold", &[], r#"{"frozen":true}"#).expect(201);
    let rows = [
        ("good,5,g1,", ""),
        ("a,10.000,b1,", "thousands or decimals"),
        ("a,10.50,b2,", "fraction"),
        ("a,10.00,b3,USD", "write 100 for 1.00"),
        ("a,1E+06,b4,", "scientific"),
        ("6.28123E+11,5,b5,", "scientific"),
        ("a,-5,b6,", "not a positive amount"),
        ("a,0,b7,", "not a positive amount"),
        ("a,5,,", "reference: is empty"),
        ("a,10,000,b8,IDR", "more cells"),
        ("a,5,b9,NOPE", "declare it"),
        ("good,6,g1,", "line 2 has it too"),
        ("ayu,7,r1,", "imported before"),
        ("#N/A,5,b11,", "formula's error"),
        ("a,1500.000,b12,", "thousands or decimals"),
        ("cold,5,b10,", "frozen"),
    ];
    let file = rows
        .iter()
        .fold("user_id,amount,reference,currency\n".to_owned(), |file, (row, _)| file + row + "\n");
    for file in [file.replace('\n', "\r\n"), file] {
        let run = import(&server, file, &["--unit", "minor"]).fails_with("15 rows are bad");
        for (index, (_, cause)) in rows.iter().enumerate().skip(1) {
            let named = |line: &str| {
                line.starts_with(&format!("line {}:", index + 2)) && line.contains(cause)
            };
            assert!(run.stderr.lines().any(named), "{cause}: {}", run.stderr);
        }
    }
    import(&server, b"user_id,amount,reference\nJos\xe9,5,x\n", &[]).fails_with("CSV UTF-8");
    import(&server, "user_id,amount,reference,note\na,5,x,\"open\nb,5,y,z\n", &[])
        .fails_with("not closed");
    import(&server, "user_id,amount,reference,note,team\na,5,x,\"open\nb,5,y\n", &[])
        .fails_with("line 2: has a quote");
    import(
        &server,
        "user_id,amount,reference,note\na,5,x,\"Jl. Mawar\nRT 1, RW 2, Bandung, Jabar\"\n",
        &["--dry-run", "--open-wallets", "--ignore-column", "note"],
    )
    .ok();
    import(&server, "user_id,amount\na,5\n", &[]).fails_with("no reference column");
    assert_eq!(server.list("/transactions").len(), 2);
}

#[test]
fn a_stated_locale_settles_a_separator() {
    let server = Server::start();
    let file = "user_id;amount;reference\na;10.000;x\n";
    import(&server, file.replace('.', ","), &["--locale", "en", "--open-wallets"]).ok();
    assert!(import(&server, file, &["--locale", "id"]).ok().contains("1 already"));
    assert_eq!(server.balance("a"), 10_000);
}

#[test]
fn a_ceiling_is_checked_against_the_whole_file_and_an_interrupted_run_is_finished() {
    let server = Server::start();
    let file = (0..30_000)
        .fold("user_id,amount,reference\n".to_owned(), |file, row| file + &format!("u,1,r{row}\n"));
    server.send("PUT", "/wallets/u", &[], r#"{"max_balance":29999}"#).expect(201);
    import(&server, &file, &[]).fails_with("maximum balance");
    assert_eq!(server.patch("/wallets/u", json!({"max_balance": 30_000})).ok()["balance"], 0);

    let mut first = server.database.command().args(["import", "in.csv"]).spawn().unwrap();
    eventually("some rows are in", || server.balance("u") > 0);
    first.kill().unwrap();
    first.wait().unwrap();
    import(&server, &file, &[]).ok();
    assert_eq!(server.balance("u"), 30_000);
    server.assert_sound();
}
