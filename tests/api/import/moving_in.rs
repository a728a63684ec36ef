//! Follows docs/moving-in.md, with the guide's own SQL and commands.

use std::process::Command;

use crate::{docs::blocks, harness::*, services::output_of};

const GUIDE: &str = "docs/moving-in.md";

/// Runs SQL in the database's own client, and returns the rows as CSV.
fn query(database: &Database, sql: &str) -> String {
    let mut client = Command::new(if database.is_postgres() { "psql" } else { "sqlite3" });
    if database.is_postgres() {
        client.args(["--csv", "--tuples-only", "--quiet", &database.location, "-c"]);
    } else {
        client.args(["-csv", &database.location]);
    }
    let rows = output_of(client.arg(format!("\n{sql}")));
    rows.replace('"', "").lines().collect::<Vec<_>>().join("\n")
}

fn move_in_from(app: Database) {
    let [kinds, map, view, problems, old_totals, new_totals] = &blocks(GUIDE, "sql")[..] else {
        panic!("the guide has other SQL")
    };
    let [exports, imports] = &blocks(GUIDE, "sh")[..] else {
        panic!("the guide has other commands")
    };
    let server = Server::on(&Database::sqlite(), &[]);
    let export = || {
        let (client, name) = match app.is_postgres() {
            true => ("psql", " app "),
            false => ("sqlite3", " database.sqlite "),
        };
        let line = exports.lines().find(|line| line.starts_with(client)).unwrap();
        let line = line.replace(name, &format!(" '{}' ", app.location));
        output_of(Command::new("sh").args(["-ec", &line]).current_dir(server.database.file("")));
    };
    let commands: Vec<Vec<_>> = imports.lines().map(|it| it.split(' ').skip(1).collect()).collect();

    query(&app, include_str!("laravel_wallet.sql"));
    assert_eq!(query(&app, kinds).lines().count(), 4);
    query(&app, map);
    query(&app, view);
    assert_eq!(
        query(&app, problems),
        "deleted with money,6\nstale balance,7\nunconfirmed,1\nunmapped or a fraction,8"
    );
    export();
    server.database.run(&commands[1]).fails_with("balance: is empty");

    query(
        &app,
        "UPDATE wallets SET balance = 600000 WHERE id = 7;
         INSERT INTO transactions (id, wallet_id, type, amount, confirmed) VALUES (11, 8, 'deposit', 50, TRUE);
         UPDATE wallets SET balance = 100100 WHERE id = 8",
    );
    export();
    for command in commands.iter().chain(&commands) {
        server.database.run(command).ok();
    }

    let wallets = ["user-7", "savings-7", "user-7?currency=USD", "team-7", "user-8", "user-10"];
    assert_eq!(wallets.map(|it| server.balance(it)), [110_000, 250_000, 1_050, -20_000, 0, 6_000]);
    assert_eq!(query(&app, old_totals), "IDR,6,347001\nUSD,1,1050");
    assert_eq!(query(&server.database, new_totals), query(&app, old_totals));
}

#[test]
#[ignore = "needs sqlite3"]
fn an_app_on_sqlite_moves_in_and_the_totals_agree() {
    move_in_from(Database::sqlite());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_app_on_postgres_moves_in_and_the_totals_agree() {
    move_in_from(Database::postgres());
}
