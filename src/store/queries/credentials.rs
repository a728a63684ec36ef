use crate::{
    ledger::{Label, Timestamp, UserId, named_enum},
    store::{
        Db, Result,
        columns::text_columns,
        sql::{params, record},
    },
};

/// The SHA-256 of a secret.
pub type Digest = [u8; 32];

named_enum!(
    /// Each scope includes those before it.
    Scope { Read = "read", Write = "write", Admin = "admin" }
);
text_columns!(Scope);

#[derive(Clone, Debug)]
pub struct ApiKey {
    pub id: String,
    pub digest: Digest,
    pub scope: Scope,
    pub name: Option<Label>,
    pub created_at: Timestamp,
    pub revoked_at: Option<Timestamp>,
}

record!(ApiKey, "api_keys", key: [id], fixed: [digest, scope, name, created_at], changing: [revoked_at]);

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

    pub fn active_key(&mut self, digest: &Digest) -> Result<Option<ApiKey>> {
        Ok(self.select("WHERE digest = ?1 AND revoked_at IS NULL", params![*digest])?.pop())
    }

    pub fn add_key(&mut self, key: &ApiKey) -> Result<()> {
        self.insert([key])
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
        self.insert([token])
    }

    /// Deletes some expired tokens, and returns whether there were any.
    pub fn forget_user_tokens(&mut self) -> Result<bool> {
        let sql = "DELETE FROM user_tokens WHERE digest IN (SELECT digest FROM user_tokens WHERE expires_at <= ?1 LIMIT 1000)";
        let now = self.ledger_time()?.now;
        Ok(self.sql.execute(sql, params![now])? > 0)
    }
}
