use std::io::Write;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::builder::PossibleValuesParser;
use serde_json::json;

use crate::lab::{Case, Lab, SCENARIOS, Scenario, Settings, text};

/// Race each locking level for real, on a scratch database
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// The scenario to run in full; without one, a short tour of them all
    #[arg(value_parser = PossibleValuesParser::new(SCENARIOS.map(|scenario| scenario.name)))]
    scenario: Option<String>,
    /// Run only this level of the scenario
    #[arg(long, env = "SEKALI_LAB_LEVEL", requires = "scenario")]
    level: Option<String>,
    /// The isolation mode to run that level in
    #[arg(long, env = "SEKALI_LAB_MODE", requires = "level")]
    mode: Option<String>,
    /// Run only that level's duel, with these first moves, as in ABBA
    #[arg(long, env = "SEKALI_LAB_ORDER", requires = "level")]
    order: Option<String>,
    /// Also run each duel in every order that its racers can move in
    #[arg(long, env = "SEKALI_LAB_EVERY_ORDER", conflicts_with = "order", value_parser = clap::builder::BoolishValueParser::new())]
    every_order: bool,
    /// Requests in a crowd; up to 50 run at once
    #[arg(long, env = "SEKALI_LAB_BUYERS", default_value_t = Settings::DEFAULT.buyers)]
    buyers: i64,
    /// Units in stock, or distinct payments or carts [default: 10]
    #[arg(long, env = "SEKALI_LAB_STOCK", global = true)]
    stock: Option<i64>,
    /// How long a request works between reading and writing
    #[arg(long, env = "SEKALI_LAB_THINK", default_value = "20ms", value_parser = humantime::parse_duration, global = true)]
    think: Duration,
    /// Repeat every race, and count how often it breaks
    #[arg(long, env = "SEKALI_LAB_RUNS", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// Print the results as JSON
    #[arg(long, env = "SEKALI_LAB_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
    /// Race in a scratch schema on this PostgreSQL server
    #[arg(
        long,
        env = "SEKALI_LAB_POSTGRES",
        value_name = "URL",
        hide_env_values = true,
        global = true
    )]
    postgres: Option<String>,
    /// Take the named locks in this Redis server
    #[arg(
        long,
        env = "SEKALI_LAB_REDIS",
        value_name = "URL",
        hide_env_values = true,
        global = true
    )]
    redis: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Serve the interactive page, and a purchase route for each level
    Serve {
        /// A loopback address
        #[arg(long, env = "SEKALI_LAB_LISTEN", default_value = "127.0.0.1:8090")]
        listen: SocketAddr,
    },
}

pub fn run(args: Args) -> anyhow::Result<()> {
    ensure!(
        args.think.subsec_nanos().is_multiple_of(1_000_000),
        "--think must be whole milliseconds"
    );
    let settings = Settings {
        buyers: args.buyers,
        stock: args.stock.unwrap_or(Settings::DEFAULT.stock),
        think_ms: args.think.as_millis().try_into().unwrap_or(i64::MAX),
    };
    let lab = Lab::new(args.postgres.as_deref(), args.redis.as_deref())?;
    if let Some(Command::Serve { listen }) = args.command {
        ensure!(
            listen.ip().is_loopback(),
            "the lab has no authentication, so it listens only on loopback"
        );
        let listener = std::net::TcpListener::bind(listen)
            .with_context(|| format!("cannot listen on {listen}"))?;
        let shop = crate::lab::Shop::open(lab.clone(), settings.stock, settings.think_ms)?;
        println!("The lab is at http://{}", listener.local_addr()?);
        return Ok(crate::http::lab::serve(listener, lab, shop, settings)?);
    }
    let groups = match (&args.scenario, &args.level) {
        (Some(scenario), Some(level)) if args.mode.is_none() && args.order.is_none() => {
            vec![lab.cases_of_level(scenario, level)?]
        }
        (Some(scenario), Some(level)) => {
            vec![vec![lab.case(scenario, level, args.mode.as_deref())?]]
        }
        (Some(scenario), None) => vec![lab.cases(Scenario::named(scenario)?)],
        (None, _) => SCENARIOS.map(|scenario| lab.cases(scenario)).into(),
    };
    let result = match &args.order {
        Some(order) => print_duel(&lab, groups[0][0], order, args.json),
        None => print_races(&lab, groups, settings.check()?, &args),
    };
    match result {
        Err(error) if reader_left(&error) => Ok(()),
        other => other,
    }
}

/// A reader such as `head` may leave early.
fn reader_left(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<std::io::Error>();
    cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
}

fn print_duel(lab: &Lab, case: Case, order: &str, json: bool) -> anyhow::Result<()> {
    let duel = lab.duel(case, order)?;
    let mut out = std::io::stdout();
    if json {
        writeln!(out, "{}", serde_json::to_string_pretty(&duel)?)?;
    } else {
        write!(out, "{}", text::duel(case, &duel))?;
    }
    Ok(())
}

fn print_races(
    lab: &Lab,
    groups: Vec<Vec<Case>>,
    settings: Settings,
    args: &Args,
) -> anyhow::Result<()> {
    let tour = args.scenario.is_none();
    // The tour has one stock for six scenarios, so there each table states the one that it used.
    if !tour && args.stock.is_some() {
        groups[0][0].scenario.check(settings)?;
    }
    let mut out = std::io::stdout();
    let (database, locks) = (lab.database(), lab.lock_table());
    if !args.json {
        writeln!(
            out,
            "Real races on a scratch {database} database, with named locks in {locks}.\n\
             A duel forces two racers into the dangerous order. A crowd lets many go freely,\n\
             with {} ms of thinking between the read and the write.\n",
            settings.think_ms
        )?;
    }
    let mut results = Vec::new();
    for cases in groups {
        let mut rows = Vec::new();
        for case in cases {
            let mut row = lab.run(case, case.scenario.fit(settings), args.runs)?;
            if args.every_order {
                row.every_order = Some(lab.every_order(case)?);
            }
            rows.push(row);
        }
        if !args.json {
            writeln!(out, "{}", text::scenario(&rows, tour))?;
        }
        results.extend(rows);
    }
    if args.json {
        let report = json!({ "database": database, "locks": locks, "settings": settings, "results": results });
        writeln!(out, "{report:#}")?;
    } else if tour {
        writeln!(
            out,
            "Next: `sekali lab flash-sale` draws every level's duel and explains the table, and\n\
             `--every-order` tries all orders. With `sekali lab serve` you make each move yourself."
        )?;
    }
    let surprises: Vec<_> =
        results.iter().filter(|row| row.contradicts_lesson()).map(|row| row.level).collect();
    ensure!(
        surprises.is_empty(),
        "these levels did not behave as their lessons say: {}",
        surprises.join(", ")
    );
    Ok(())
}
