use std::net::IpAddr;

use compact_str::CompactString;
use serde::Serialize;

use super::{Actor, KeyName, Mandate, UserId};

/// Who asked for an operation. Every movement and event that it makes records this.
#[derive(Clone, Debug, Serialize)]
pub struct Author {
    /// A secret key's id, or the name of a gateway or of a part of sekali.
    pub key_id: CompactString,
    pub actor: Option<Actor>,
    pub idempotency_key: Option<KeyName>,
    /// Only anomalies record it.
    #[serde(skip)]
    pub address: Option<IpAddr>,
    #[serde(skip)]
    pub mandate: Mandate,
}

impl Author {
    /// A part of sekali itself, such as a worker or a command.
    pub fn system(name: &str) -> Self {
        Self {
            key_id: name.into(),
            actor: None,
            idempotency_key: None,
            address: None,
            mandate: Mandate::Full,
        }
    }
}

impl UserId {
    /// Whether this user asked in person, as with a user token.
    pub fn is_actor(&self, actor: Option<&Actor>) -> bool {
        actor.is_some_and(|actor| actor.as_str() == self.as_str())
    }
}
