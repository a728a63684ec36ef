use std::io::{self, Write};

use super::Database;
use crate::{
    engine::{
        Problem,
        keys::{self, NewKey},
    },
    ledger::{Currency, DailyLimit, Label, Limit, OverlapSeconds, Timestamp, UserId},
    store::{self, ApiKey, Db, Scope},
};

/// Create, list, rotate and revoke secret keys
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sekali keys create --scope write --name shop-backend
  sekali keys create --scope till --user-id stall-1 --name 'Noodle stall'
  sekali keys create --scope support --daily-limit IDR=500000 --name 'Front desk'
  sekali keys list
  sekali keys rotate key_3f9a1c0b7d2e --overlap 10m
  sekali keys revoke key_3f9a1c0b7d2e")]
pub struct Args {
    #[command(flatten)]
    database: Database,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a key, and print its secret alone. It cannot be shown again
    Create(Create),
    /// List every key, without its secret
    List,
    /// Give a key a new secret, and print that alone. Its id, idempotency keys and user tokens stay
    Rotate {
        id: String,
        /// How long the old secret goes on working; 0s for one that has leaked
        #[arg(long, default_value = "1h", value_parser = overlap)]
        overlap: OverlapSeconds,
    },
    /// End a key and its user tokens. Running servers stop taking them within a second
    Revoke { id: String },
}

#[derive(clap::Args)]
struct Create {
    /// read, write (which also moves money), admin (which also configures), till or support
    #[arg(long, env = "SEKALI_SCOPE")]
    scope: Scope,
    /// A note of what the key is for
    #[arg(long, env = "SEKALI_NAME")]
    name: Option<Label>,
    /// For a till: the wallet that it takes payments for
    #[arg(long)]
    user_id: Option<UserId>,
    /// For support: what it may top up and refund in a day, in a currency's smallest unit. Repeat it for each currency
    #[arg(long, value_name = "CURRENCY=AMOUNT", value_parser = daily_limit)]
    daily_limit: Vec<(Currency, Limit)>,
    /// The RFC 3339 time at which it stops working
    #[arg(long, value_name = "TIME")]
    expires_at: Option<Timestamp>,
}

fn daily_limit(text: &str) -> Result<(Currency, Limit), String> {
    let (currency, amount) = text.split_once('=').ok_or("must be such as IDR=500000")?;
    Ok((currency.parse()?, amount.parse()?))
}

fn overlap(text: &str) -> Result<OverlapSeconds, String> {
    let span = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    OverlapSeconds::new(span.as_secs().try_into().unwrap_or(i64::MAX))
        .map_err(|_| "must be at most 30 days".into())
}

pub fn run(Args { database, action }: Args) -> anyhow::Result<()> {
    let mut out = io::stdout();
    match action {
        Action::Create(Create { scope, name, user_id, daily_limit, expires_at }) => {
            let daily_limit =
                (!daily_limit.is_empty()).then(|| DailyLimit(daily_limit.into_iter().collect()));
            let new = NewKey { scope, name, user_id, daily_limit, expires_at };
            let issued = change(&database, move |db| keys::create(db, &new))?;
            eprintln!("Created {} with the {scope} scope.", issued.key.id);
            writeln!(out, "{}", issued.secret)?;
        }
        Action::List => list(&database)?,
        Action::Rotate { id, overlap } => {
            let issued = change(&database, move |db| keys::rotate(db, &id, overlap))?;
            let deadline = issued.old_secret_expires_at.unwrap_or_default();
            eprintln!("Rotated {}. Its old secret works until {deadline}.", issued.key.id);
            writeln!(out, "{}", issued.secret)?;
        }
        Action::Revoke { id } => {
            let wanted = id.clone();
            change(&database, move |db| keys::revoke(db, &wanted))?;
            writeln!(out, "Revoked {id}.")?;
        }
    }
    Ok(())
}

fn change<T: Send + 'static>(
    database: &Database,
    work: impl FnMut(&mut Db) -> store::Result<Result<T, Problem>> + Send + 'static,
) -> anyhow::Result<T> {
    database.with_engine(|engine| Ok(engine.chore(work).wait()??))
}

fn list(database: &Database) -> anyhow::Result<()> {
    let store = database.open_to_read()?;
    let mut out = io::stdout();
    writeln!(
        out,
        "{:<18}{:<9}{:<9}{:<26}{:<26}NAME",
        "ID", "SCOPE", "STATE", "CREATED", "LAST USED"
    )?;
    for key in store.read(|db| db.api_keys())? {
        let state = match key.revoked_at {
            Some(_) => "revoked",
            None if key.is_active(store.now()) => "active",
            None => "expired",
        };
        let last_used = key.last_used_at.map_or("not recorded".into(), |time| time.to_string());
        let (id, scope, created) = (&key.id, key.scope.as_str(), key.created_at);
        writeln!(
            out,
            "{id:<18}{scope:<9}{state:<9}{created:<26}{last_used:<26}{}",
            describe(&key)
        )?;
    }
    Ok(())
}

/// A key's name, and whatever confines it.
fn describe(key: &ApiKey) -> String {
    let mut parts = Vec::from_iter(key.name.as_ref().map(Label::to_string));
    parts.extend(key.user_id.as_ref().map(|user_id| format!("(pays {user_id})")));
    for (currency, limit) in &key.daily_limit.0 {
        parts.push(format!("(daily limit {currency}={})", limit.get()));
    }
    parts.extend(key.expires_at.map(|time| format!("(until {time})")));
    parts.join(" ")
}
