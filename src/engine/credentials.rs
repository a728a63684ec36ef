//! Secret keys and user tokens: finding out whose one is, and making tokens.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use compact_str::{CompactString, format_compact};
use dashmap::DashMap;
use sha2::{Digest as _, Sha256};

use super::{Engine, Lane, Problem};
use crate::{
    ledger::{Mandate, Timestamp, TokenSeconds, UserId},
    limits::{CACHED_CREDENTIALS, CREDENTIAL_RECHECK, TOKEN_SECONDS},
    store::{self, ApiKey, Db, Digest, Scope, UserToken},
};

const TOKEN_PREFIX: &str = "ut_";
const USE_NOTED_EVERY_MS: i64 = 60_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Key(Scope),
    User(UserId),
    Anonymous,
}

#[derive(Clone, Debug)]
pub struct Caller {
    pub role: Role,
    /// For a user token, the key that made it.
    pub key_id: CompactString,
    pub mandate: Mandate,
    key_digest: Digest,
    /// Whether the key's `last_used_at` was out of date when it was read.
    is_use_unnoted: bool,
    /// By the system's clock.
    expires_at: Option<Timestamp>,
}

/// See [`Caller::namespace`].
pub fn namespace_of(scope: Scope, key_id: &str) -> CompactString {
    match scope {
        Scope::Till => format_compact!("till:{key_id}"),
        Scope::Support => format_compact!("support:{key_id}"),
        Scope::Read | Scope::Write | Scope::Admin => CompactString::default(),
    }
}

impl Caller {
    pub fn anonymous() -> Self {
        Self {
            role: Role::Anonymous,
            key_id: "anonymous".into(),
            mandate: Mandate::Full,
            key_digest: Digest::default(),
            is_use_unnoted: false,
            expires_at: None,
        }
    }

    pub fn user_id(&self) -> Option<&UserId> {
        if let Role::User(user_id) = &self.role { Some(user_id) } else { None }
    }

    /// The only user whose wallet it may read, if it is confined to one.
    pub fn own_wallet(&self) -> Option<&UserId> {
        match &self.mandate {
            Mandate::Till(user_id) => Some(user_id),
            _ => self.user_id(),
        }
    }

    /// Whose idempotency keys these are. Secret keys share theirs, so that replacing one in mid-retry
    /// cannot pay twice. A till has its own, since two tills count their receipts alike. So has a
    /// support key, or its top-up could take a key that the app needs, and pass for the app's payment.
    pub fn namespace(&self) -> CompactString {
        match &self.role {
            Role::User(user_id) => format_compact!("user:{user_id}"),
            Role::Key(scope) => namespace_of(*scope, &self.key_id),
            Role::Anonymous => CompactString::default(),
        }
    }

    fn of_key(key: ApiKey, now: Timestamp) -> store::Result<Self> {
        let mandate = match (key.scope, key.user_id) {
            (Scope::Till, Some(user_id)) => Mandate::Till(user_id),
            (Scope::Till, None) => {
                return Err(store::Error::Rejected(format!("{} is a till with no wallet", key.id)));
            }
            (Scope::Support, _) => Mandate::Support(key.daily_limit.into()),
            (Scope::Read | Scope::Write | Scope::Admin, _) => Mandate::Full,
        };
        Ok(Self {
            role: Role::Key(key.scope),
            key_id: key.id.into(),
            mandate,
            key_digest: key.digest,
            is_use_unnoted: key
                .last_used_at
                .is_none_or(|at| (now.0 - at.0).abs() >= USE_NOTED_EVERY_MS),
            expires_at: key.expires_at,
        })
    }
}

/// Secrets are long and random, so a fast hash is enough and can be looked up directly.
pub(super) fn digest(secret: &str) -> Digest {
    Sha256::digest(secret).into()
}

pub fn random_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

pub fn random_hex<const BYTES: usize>() -> String {
    hex::encode(random_bytes::<BYTES>())
}

pub struct Credentials {
    engine: Engine,
    /// The admin key from the environment. It is never stored, so unsetting it revokes it.
    supplied: Option<Arc<Caller>>,
    /// Recent verdicts, each with when the database was asked. Only valid secrets get in.
    recent: DashMap<Digest, (Arc<Caller>, Instant), foldhash::fast::RandomState>,
}

impl Credentials {
    pub fn new(engine: Engine, supplied_key: Option<&str>) -> Self {
        let admin = |secret| Caller {
            role: Role::Key(Scope::Admin),
            key_id: "key_env".into(),
            key_digest: digest(secret),
            ..Caller::anonymous()
        };
        Self { engine, supplied: supplied_key.map(admin).map(Arc::new), recent: DashMap::default() }
    }

    pub async fn identify(&self, secret: &str) -> Result<Option<Arc<Caller>>, Problem> {
        let digest = digest(secret);
        if let Some(supplied) = self.supplied.as_ref().filter(|it| it.key_digest == digest) {
            return Ok(Some(supplied.clone()));
        }
        let caller = match self.recent(&digest) {
            Some(caller) => Some(caller),
            None => self.look_up(digest, secret.starts_with(TOKEN_PREFIX)).await?,
        };
        Ok(caller.filter(|caller| {
            caller.expires_at.is_none_or(|expiry| expiry > self.engine.store().now())
        }))
    }

    fn recent(&self, digest: &Digest) -> Option<Arc<Caller>> {
        let fresh = self.recent.get(digest).filter(|it| it.1.elapsed() < CREDENTIAL_RECHECK)?;
        Some(fresh.0.clone())
    }

    async fn look_up(
        &self,
        digest: Digest,
        is_token: bool,
    ) -> Result<Option<Arc<Caller>>, Problem> {
        let place = self.engine.enter(if is_token { Lane::Tokens } else { Lane::Keys }).await;
        // A busy key's requests all miss at once, and the first of them answers for the rest.
        if let Some(caller) = self.recent(&digest) {
            return Ok(Some(caller));
        }
        let (asked, supplied) = (Instant::now(), self.supplied.clone());
        let query = move |db: &mut Db| {
            if is_token { token_holder(db, &digest, supplied) } else { key_holder(db, &digest) }
        };
        let Some(caller) = self.engine.read_in(place, query).await?.map(Arc::new) else {
            return Ok(None);
        };
        if caller.is_use_unnoted {
            let id = caller.key_id.clone();
            // Nobody waits for this.
            drop(self.engine.chore(move |db| db.note_key_used(&id)));
        }
        if self.recent.len() >= CACHED_CREDENTIALS {
            self.recent.clear();
        }
        self.recent.insert(digest, (caller.clone(), asked));
        Ok(Some(caller))
    }

    /// Returns a new user token and its expiry.
    pub async fn issue_token(
        &self,
        issuer: &Caller,
        user_id: UserId,
        life: TokenSeconds,
    ) -> Result<(String, Timestamp), Problem> {
        let secret = format!("{TOKEN_PREFIX}{}", random_hex::<24>());
        let (digest, issuer) = (digest(&secret), issuer.key_digest);
        let stored = self.engine.chore(move |db| {
            let expires_at = db.ledger_time()?.now + Duration::from_secs(life.get().unsigned_abs());
            db.add_user_token(&UserToken { digest, user_id: user_id.clone(), issuer, expires_at })?;
            Ok(expires_at)
        });
        Ok((secret, stored.await?))
    }
}

fn key_holder(db: &mut Db, digest: &Digest) -> store::Result<Option<Caller>> {
    db.key_with_secret(digest)?.map(|key| Caller::of_key(key, db.now)).transpose()
}

fn token_holder(
    db: &mut Db,
    digest: &Digest,
    supplied: Option<Arc<Caller>>,
) -> store::Result<Option<Caller>> {
    let Some(token) = db.user_token(digest)? else { return Ok(None) };
    let time = db.ledger_time()?;
    // Only a clock that was far ahead can have given a token longer than any may have.
    if token.expires_at.0 - time.now.0 > (TOKEN_SECONDS + 60) * 1000 {
        return Ok(None);
    }
    let issuer = match supplied.filter(|supplied| supplied.key_digest == token.issuer) {
        Some(supplied) => Some(Arc::unwrap_or_clone(supplied)),
        None => db.issuer(&token)?.map(|key| Caller::of_key(key, db.now)).transpose()?,
    };
    Ok(issuer.map(|issuer| Caller {
        role: Role::User(token.user_id),
        expires_at: Some(Timestamp(token.expires_at.0 - time.lead_ms)),
        is_use_unnoted: false,
        ..issuer
    }))
}
