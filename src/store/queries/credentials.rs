use compact_str::CompactString;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    ledger::{DailyLimit, Label, Timestamp, UserId, named_enum},
    store::{
        Db, Result,
        columns::text_columns,
        sql::{Lookup, params, record},
    },
};

/// The SHA-256 of a secret.
pub type Digest = [u8; 32];

named_enum!(Scope { Read = "read", Write = "write", Admin = "admin", Till = "till", Support = "support" });
text_columns!(Scope);

impl Scope {
    /// Whether it may do all that another may. A route admits tills and support keys beyond that by name.
    pub fn includes(self, other: Self) -> bool {
        match self {
            Self::Admin => true,
            Self::Write => matches!(other, Self::Write | Self::Read),
            Self::Read | Self::Support => other == Self::Read,
            Self::Till => false,
        }
    }
}

/// Serialized, it is what an admin sees.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ApiKey {
    #[serde(rename = "key_id")]
    pub id: String,
    /// That of its first secret. User tokens name their key by it.
    #[serde(skip)]
    pub digest: Digest,
    pub scope: Scope,
    pub name: Option<Label>,
    /// A till's wallet.
    pub user_id: Option<UserId>,
    pub daily_limit: DailyLimit,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub revoked_at: Option<Timestamp>,
    /// To within a minute.
    pub last_used_at: Option<Timestamp>,
}

record!(ApiKey, "api_keys", key: [id], fixed: [
    digest, scope, name, user_id, daily_limit, created_at, expires_at
], changing: [revoked_at, last_used_at]);

impl ApiKey {
    pub fn is_active(&self, now: Timestamp) -> bool {
        self.revoked_at.is_none() && self.expires_at.is_none_or(|expiry| expiry > now)
    }
}

#[derive(Clone, Debug)]
pub struct UserToken {
    pub digest: Digest,
    pub user_id: UserId,
    pub issuer: Digest,
    pub expires_at: Timestamp,
}

record!(UserToken, "user_tokens", key: [digest], fixed: [user_id, issuer, expires_at], changing: []);

impl Db<'_> {
    pub fn api_keys(&mut self) -> Result<Vec<ApiKey>> {
        self.select("ORDER BY created_at, id", &[])
    }

    pub fn api_key(&mut self, id: &str) -> Result<Option<ApiKey>> {
        Ok(self.select("WHERE id = ?1", params![id.to_owned()])?.pop())
    }

    /// The key that a secret opens now.
    pub fn key_with_secret(&mut self, secret: &Digest) -> Result<Option<ApiKey>> {
        let clause = "WHERE id = (SELECT key_id FROM key_secrets s
                      WHERE s.digest = ?1 AND (s.expires_at IS NULL OR s.expires_at > ?2))";
        let now = self.now;
        Ok(self
            .select::<ApiKey>(clause, params![*secret, now])?
            .pop()
            .filter(|key| key.is_active(now)))
    }

    /// The key that made a user token, unless it has ended.
    pub fn issuer(&mut self, token: &UserToken) -> Result<Option<ApiKey>> {
        let key: Option<ApiKey> = self.select("WHERE digest = ?1", params![token.issuer])?.pop();
        Ok(key.filter(|key| key.is_active(self.now)))
    }

    pub fn add_key(&mut self, key: &ApiKey) -> Result<()> {
        self.insert([key])?;
        self.add_secret(&key.id, &key.digest)
    }

    fn add_secret(&mut self, id: &str, secret: &Digest) -> Result<()> {
        let sql = "INSERT INTO key_secrets (digest, key_id) VALUES (?1, ?2)";
        self.sql.execute(sql, params![*secret, id.to_owned()])?;
        Ok(())
    }

    /// Gives a key a new secret. None of its earlier ones works after `deadline`.
    pub fn rotate_key(&mut self, id: &str, secret: &Digest, deadline: Timestamp) -> Result<()> {
        // One that has ended is deleted, so that no clock can bring it back.
        let sql = "UPDATE key_secrets SET expires_at = ?2 WHERE key_id = ?1 AND (expires_at IS NULL OR expires_at > ?2)";
        self.sql.execute(sql, params![id.to_owned(), deadline])?;
        let sql = "DELETE FROM key_secrets WHERE key_id = ?1 AND expires_at <= ?2";
        self.sql.execute(sql, params![id.to_owned(), self.now])?;
        self.add_secret(id, secret)
    }

    pub fn note_key_used(&mut self, id: &str) -> Result<()> {
        let sql = "UPDATE api_keys SET last_used_at = ?2 WHERE id = ?1";
        self.sql.execute(sql, params![id.to_owned(), self.now])?;
        Ok(())
    }

    /// Makes batches of the same support key take turns, so that each sees what the last has moved.
    pub(in crate::store) fn lock_keys(&mut self, ids: &[CompactString]) -> Result<()> {
        self.look_up::<ApiKey>(Lookup::by(&["id"], ids).locked())?;
        Ok(())
    }

    /// Returns whether there is such a key.
    pub fn revoke_key(&mut self, id: &str) -> Result<bool> {
        let sql = "UPDATE api_keys SET revoked_at = coalesce(revoked_at, ?2) WHERE id = ?1";
        Ok(self.sql.execute(sql, params![id.to_owned(), self.now])? > 0)
    }

    pub fn user_token(&mut self, digest: &Digest) -> Result<Option<UserToken>> {
        Ok(self.select("WHERE digest = ?1", params![*digest])?.pop())
    }

    pub fn add_user_token(&mut self, token: &UserToken) -> Result<()> {
        self.mark_ledger_time()?;
        self.insert([token])
    }

    /// Deletes some expired tokens, and returns whether there were any.
    pub fn forget_user_tokens(&mut self) -> Result<bool> {
        let sql = "DELETE FROM user_tokens WHERE digest IN (SELECT digest FROM user_tokens WHERE expires_at <= ?1 LIMIT 1000)";
        let now = self.ledger_time()?.now;
        Ok(self.sql.execute(sql, params![now])? > 0)
    }
}
