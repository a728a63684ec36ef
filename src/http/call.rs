//! One admitted request, with the steps that its handler is made of.

use std::{
    fs::File,
    io::{Seek, Write},
    net::IpAddr,
    rc::Rc,
    str::FromStr,
    sync::Arc,
    time::Duration,
};

use actix_web::{
    HttpRequest,
    http::header::{self, HeaderName},
    web,
};
use bytes::{Bytes, BytesMut};
use futures_util::{FutureExt, StreamExt};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::sync::OwnedSemaphorePermit;
use utoipa::IntoParams;

use super::{
    App,
    connections::Connection,
    parse,
    policy::Idempotency,
    reply::{self, Reply},
    users::User,
};
use crate::{
    engine::{
        Answer, Problem, Request, Submission,
        credentials::{Caller, Role},
    },
    ledger::{
        Actor, Author, Fields, Gist, KeyName, Operation, PageSize, RowNumber, UserId,
        operations::Precondition,
    },
    limits::{BATCH_BODY_BYTES, BODY_BYTES, BODY_TIMEOUT, FILE_TIMEOUT, SMALL_BODY_BYTES},
    store::{self, Db, Key, Paging},
};

const KEY_HEADERS: [HeaderName; 2] =
    [HeaderName::from_static("idempotency-key"), HeaderName::from_static("x-idempotency-key")];

const ACTOR_HEADER: HeaderName = HeaderName::from_static("sekali-actor");

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// 50 if left out.
    #[param(value_type = Option<i64>, minimum = 1, maximum = 1000)]
    #[serde(default)]
    limit: PageSize,
    cursor: Option<RowNumber>,
}

pub fn content_length(request: &HttpRequest) -> Option<usize> {
    request.headers().get(header::CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

pub fn connection_of(request: &HttpRequest) -> &Rc<Connection> {
    request.conn_data().expect("the server gives each socket a connection")
}

fn too_large(limit: usize) -> Problem {
    let detail = format!("This route takes a body of at most {limit} bytes.");
    Problem::new(413, "body_too_large", detail)
}

fn unreadable(error: impl std::fmt::Display) -> Problem {
    Problem::invalid("body", format!("could not be read: {error}"))
}

async fn within<T>(
    time: Duration,
    read: impl Future<Output = Result<T, Problem>>,
) -> Result<T, Problem> {
    tokio::time::timeout(time, read).await.unwrap_or_else(|_| {
        let detail = format!("The body did not arrive within {time:?}.");
        Err(Problem::new(408, "request_timeout", detail))
    })
}

pub struct Call {
    pub app: web::Data<App>,
    pub request: HttpRequest,
    pub caller: Arc<Caller>,
    /// Whose allowances a user token draws on.
    user: Option<Arc<User>>,
    payload: web::Payload,
    /// Kept to the end, since what is parsed from a large body is as large.
    body_memory: Option<OwnedSemaphorePermit>,
    idempotency: Idempotency,
}

impl Call {
    pub fn new(
        app: web::Data<App>,
        request: HttpRequest,
        payload: web::Payload,
        caller: Arc<Caller>,
        user: Option<Arc<User>>,
        idempotency: Idempotency,
    ) -> Self {
        Self { app, request, caller, user, payload, body_memory: None, idempotency }
    }

    pub fn header(&self, name: impl header::AsHeaderName) -> Option<&str> {
        self.request.headers().get(name)?.to_str().ok()
    }

    /// The path's one parameter. Text that cannot be an id names nothing, so it is a 404.
    pub fn path<T: FromStr<Err: std::fmt::Display>>(&self) -> Result<T, Problem> {
        let not_found = |why: &dyn std::fmt::Display| {
            Problem::new(404, "not_found", format!("The id in the path {why}."))
        };
        // actix would turn bytes that are not UTF-8 into U+FFFD, and so take two ids for one.
        percent_encoding::percent_decode_str(self.request.path())
            .decode_utf8()
            .map_err(|_| not_found(&"is not UTF-8"))?;
        let text: String =
            self.request.match_info().load().map_err(|_| not_found(&"is unreadable"))?;
        text.parse().map_err(|why| not_found(&why))
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        parse::query(self.request.query_string())
    }

    pub fn paging(&self) -> Result<Paging, Problem> {
        let PageQuery { limit, cursor } = self.query()?;
        Ok(Paging { limit: limit.get() as usize, cursor })
    }

    pub fn content_length(&self) -> Option<usize> {
        content_length(&self.request)
    }

    /// The whole body. actix puts no timer on it, so this does.
    pub async fn bytes(&mut self, limit: usize) -> Result<Bytes, Problem> {
        let most = self.content_length().unwrap_or(limit);
        if most > limit {
            return Err(too_large(limit));
        }
        let read = async {
            let mut body = BytesMut::new();
            while let Some(chunk) = self.payload.next().await {
                let chunk = chunk.map_err(unreadable)?;
                if body.len() + chunk.len() > limit {
                    return Err(too_large(limit));
                }
                // Slow senders could otherwise fill the memory between them. A batch has paid already.
                let outgrows = (body.len()..body.len() + chunk.len()).contains(&SMALL_BODY_BYTES);
                if outgrows && limit < BATCH_BODY_BYTES {
                    self.body_memory =
                        Some(self.app.memory.of(&self.caller.role).uploads.take(most)?);
                }
                body.extend_from_slice(&chunk);
            }
            Ok(body.freeze())
        };
        connection_of(&self.request).take_body(within(BODY_TIMEOUT, read)).await
    }

    /// A body that is too large for memory, in a temporary file.
    pub async fn file(&mut self, limit: usize) -> Result<File, Problem> {
        if self.content_length().is_some_and(|length| length > limit) {
            return Err(too_large(limit));
        }
        let cannot_keep = |error| {
            tracing::error!(%error, "a body could not be kept in a temporary file");
            Problem::internal()
        };
        let read = async {
            let (mut file, mut length) = (tempfile::tempfile().map_err(cannot_keep)?, 0);
            while let Some(chunk) = within(BODY_TIMEOUT, self.payload.next().map(Ok)).await? {
                let chunk = chunk.map_err(unreadable)?;
                length += chunk.len();
                if length > limit {
                    return Err(too_large(limit));
                }
                file.write_all(&chunk).map_err(cannot_keep)?;
            }
            file.rewind().map_err(cannot_keep)?;
            Ok(file)
        };
        connection_of(&self.request).take_body(within(FILE_TIMEOUT, read)).await
    }

    pub async fn body<T: DeserializeOwned>(&mut self) -> Result<T, Problem> {
        self.body_with(None).await
    }

    /// Reads the body as if it held the field that the path gives. A user token's own id fills in `user_id`.
    pub async fn body_with<T: DeserializeOwned>(
        &mut self,
        given: Option<(&str, &str)>,
    ) -> Result<T, Problem> {
        let bytes = self.bytes(BODY_BYTES).await?;
        let fallback = self.caller.user_id().map(|user_id| ("user_id", user_id.as_str()));
        parse::json(&bytes, Fields { given, fallback, skipped: &[] })
    }

    /// Refuses a user token or a till that asks about someone else.
    pub fn confine(&self, user_id: &UserId) -> Result<(), Problem> {
        if self.may_see(user_id) {
            Ok(())
        } else if self.caller.user_id().is_some() {
            Err(Problem::forbidden("A user token acts only for its own user."))
        } else {
            Err(Problem::forbidden("A till's key reaches only its own wallet."))
        }
    }

    pub fn may_see(&self, user_id: &UserId) -> bool {
        self.caller.own_wallet().is_none_or(|own| own == user_id)
    }

    /// What `If-Match` or `If-None-Match` says of the thing that is about to be changed.
    pub fn precondition(&self) -> Result<Precondition, Problem> {
        let text_of = |name| {
            self.request.headers().get(name).map(|it| it.to_str().unwrap_or_default().trim())
        };
        match (text_of(header::IF_MATCH), text_of(header::IF_NONE_MATCH)) {
            (None, None) => Ok(Precondition::None),
            (Some("*"), None) => Ok(Precondition::Exists),
            // A proxy that compresses the answer weakens its tag. No version is 0, so any other text fails to match.
            (Some(tag), None) => Ok(Precondition::Version(
                tag.trim_start_matches("W/").trim_matches('"').parse().unwrap_or(0),
            )),
            (None, Some("*")) => Ok(Precondition::Absent),
            (_, Some(_)) => {
                Err(Problem::invalid("If-None-Match", "must be *, and be sent without If-Match"))
            }
        }
    }

    pub fn author(&self) -> Result<Author, Problem> {
        let peer = self.request.peer_addr().map(|peer| peer.ip());
        let address =
            if self.app.settings.behind_proxy { self.forwarded_for().or(peer) } else { peer };
        Ok(Author {
            key_id: self.caller.key_id.clone(),
            actor: self.actor()?,
            idempotency_key: None,
            address,
            mandate: self.caller.mandate.clone(),
        })
    }

    /// Only a secret key may say who is behind it. Behind a user token is its user.
    fn actor(&self) -> Result<Option<Actor>, Problem> {
        let invalid = |reason: &str| Problem::invalid("Sekali-Actor", reason);
        let name = match &self.caller.role {
            Role::Anonymous => "",
            Role::User(user_id) => user_id.as_str(),
            Role::Key(_) => {
                let mut values = self.request.headers().get_all(ACTOR_HEADER);
                let first = values.next();
                if values.any(|other| Some(other) != first) {
                    return Err(invalid("was sent twice, with different values"));
                }
                let bytes = first.map_or(&[][..], |value| value.as_bytes());
                str::from_utf8(bytes).map_err(|_| invalid("must be valid UTF-8"))?
            }
        };
        if name.is_empty() {
            return Ok(None);
        }
        name.parse().map(Some).map_err(|reason: String| invalid(&reason))
    }

    /// Only the last address is the proxy's own word. The caller can write those before it.
    fn forwarded_for(&self) -> Option<IpAddr> {
        let header = self.request.headers().get_all(header::X_FORWARDED_FOR).last()?;
        header.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
    }

    pub fn key(&self) -> Result<Option<Key>, Problem> {
        if self.idempotency == Idempotency::Ignored {
            return Ok(None);
        }
        let mut key = None;
        for value in KEY_HEADERS.iter().flat_map(|name| self.request.headers().get_all(name)) {
            let name = parse::idempotency_key(value.as_bytes())?;
            if key.as_ref().is_some_and(|first| *first != name) {
                return Err(Problem::invalid(
                    "Idempotency-Key",
                    "was sent twice, with different values",
                ));
            }
            key = Some(name);
        }
        if key.is_none() && self.idempotency == Idempotency::Required {
            let detail = "Send an Idempotency-Key header: a new one for each operation, and the same one for its retries.";
            return Err(Problem::new(400, "idempotency_key_required", detail));
        }
        Ok(key.map(|name| self.own_key(name)))
    }

    /// An idempotency key in the caller's namespace.
    pub fn own_key(&self, name: KeyName) -> Key {
        Key { owner: self.caller.namespace(), name }
    }

    /// What the caller's operation under a `key:` link has made. It is empty for a plain id.
    pub async fn made_by(&self, link: Option<&KeyName>) -> Result<Gist, Problem> {
        match link {
            Some(name) => self.app.engine.made_by(self.own_key(name.clone())).await,
            None => Ok(Gist::default()),
        }
    }

    pub fn submission(&self, operation: impl Into<Operation>) -> Result<Submission, Problem> {
        let mut operation = operation.into();
        self.caller.mandate.admit(&mut operation)?;
        let request = Request::new(operation, self.key()?, self.app.engine.default_currency());
        Ok(Submission::new(vec![request], self.author()?))
    }

    pub async fn execute(&self, operation: impl Into<Operation>) -> Result<Answer, Problem> {
        Ok(self.app.engine.submit(self.submission(operation)?).await?.single())
    }

    /// The whole of a route whose body is an operation.
    pub async fn perform<T: DeserializeOwned + Into<Operation>>(
        mut self,
        given: Option<(&str, &str)>,
    ) -> Reply {
        let operation: T = self.body_with(given).await?;
        self.execute(operation).await.map(reply::answer)
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> store::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        let turn = match &self.user {
            Some(user) => Some(self.app.users.turn_to_read(user).await?),
            None => None,
        };
        let query_in_turn = move |db: &mut Db| {
            let _turn = turn;
            query(db)
        };
        self.app.engine.read(query_in_turn).await
    }
}

/// Describes a header that [`Call::precondition`] reads.
#[derive(IntoParams)]
#[into_params(names("If-Match"), parameter_in = Header)]
pub struct IfMatch(
    /// The `version` or `ETag` of your last read. If it is out of date, nothing is changed.
    #[param(nullable = false, required = false)]
    #[allow(dead_code, reason = "it only describes the header")]
    Option<String>,
);

/// Describes a header that [`Call::precondition`] reads.
#[derive(IntoParams)]
#[into_params(names("If-None-Match"), parameter_in = Header)]
pub struct IfNoneMatch(
    /// `*` leaves one that exists as it is.
    #[param(nullable = false, required = false, pattern = r"^\*$")]
    #[allow(dead_code, reason = "it only describes the header")]
    Option<String>,
);
