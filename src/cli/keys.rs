use std::io::{self, Write};

use anyhow::ensure;

use super::Database;
use crate::{engine::credentials::new_key, ledger::Label, store::Scope};

/// Create, list and revoke secret keys
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sekali keys create --scope write --name shop-backend
  sekali keys list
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
    Create {
        /// read, write (which also moves money) or admin (which also configures)
        #[arg(long, env = "SEKALI_SCOPE")]
        scope: Scope,
        /// A note of what the key is for
        #[arg(long, env = "SEKALI_NAME")]
        name: Option<Label>,
    },
    /// List every key, without its secret
    List,
    /// End a key and its user tokens. Running servers stop taking them within a second
    Revoke { id: String },
}

pub fn run(Args { database, action }: Args) -> anyhow::Result<()> {
    let mut out = io::stdout();
    match action {
        Action::Create { scope, name } => database.with_engine(|engine| {
            let (key, secret) = new_key(scope, name, engine.store().now());
            let id = engine.chore(move |db| db.add_key(&key).map(|()| key.id.clone())).wait()?;
            eprintln!("Created {id} with the {scope} scope.");
            Ok(writeln!(out, "{secret}")?)
        }),
        Action::List => {
            let keys = database.open()?.read(|db| db.api_keys())?;
            writeln!(out, "{:<18}{:<7}{:<9}{:<26}NAME", "ID", "SCOPE", "STATE", "CREATED")?;
            keys.into_iter().try_for_each(|key| {
                let state = if key.revoked_at.is_some() { "revoked" } else { "active" };
                let name = key.name.as_ref().map_or("", Label::as_str);
                Ok(writeln!(
                    out,
                    "{:<18}{:<7}{state:<9}{:<26}{name}",
                    key.id,
                    key.scope.as_str(),
                    key.created_at
                )?)
            })
        }
        Action::Revoke { id } => database.with_engine(|engine| {
            let wanted = id.clone();
            // The id is not repeated, in case a secret was pasted in its place.
            ensure!(
                engine.chore(move |db| db.revoke_key(&wanted)).wait()?,
                "no key has that id; `sekali keys list` shows them"
            );
            Ok(writeln!(out, "Revoked {id}.")?)
        }),
    }
}
