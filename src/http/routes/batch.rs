use std::{fmt, io::Write as _, time::Duration};

use compact_str::CompactString;
use serde::{Serialize, de};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::*;
use crate::{
    engine::{Answer, Mode, Outcome, Request, Submission},
    http::parse,
    limits::{BATCH_BODY_BYTES, BATCH_OPERATIONS},
};

const MEMORY_WAIT: Duration = Duration::from_secs(5);
/// A body this large is parsed off the thread that serves other requests.
const LARGE_BODY_BYTES: usize = 512 * 1024;

pub fn routes() -> Vec<Route> {
    vec![route!(batch, __path_batch, Key(Write))]
}

macro_rules! batch_types {
    ($($name:literal => $type:ident as $schema:literal,)+) => {
        /// Each type's name, and its schema's.
        pub const TYPES: &[(&str, &str)] = &[$(($name, $schema)),+];

        fn parse_as(kind: &str, json: &[u8]) -> Result<Operation, Problem> {
            let fields = Fields { skipped: &["type", "idempotency_key"], ..Fields::default() };
            match kind {
                $($name => parse::json::<$type>(json, fields).map(Operation::from),)+
                _ => Err(Problem::invalid("type", format!("must be one of {}", [$($name),+].join(", ")))),
            }
        }
    };
}

batch_types! {
    "topup" => Topup as "Topup",
    "charge" => Charge as "Debit",
    "withdraw" => Withdraw as "Debit",
    "transfer" => Transfer as "Transfer",
    "refund" => Refund as "Refund",
    "hold" => PlaceHold as "PlaceHold",
    "capture" => Capture as "Capture",
    "release" => Release as "Release",
    "purchase" => Purchase as "Purchase",
    "checkout" => Checkout as "Checkout",
    "stock" => AdjustStock as "AdjustStock",
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"atomic": true, "operations": [
    {"type": "topup", "idempotency_key": "gift-1", "user_id": "user-42", "amount": 10_000},
    {"type": "charge", "idempotency_key": "gift-1-fee", "user_id": "user-42", "amount": 500},
]})))]
struct Batch<'a> {
    /// All or nothing.
    #[serde(default)]
    atomic: bool,
    #[serde(borrow, deserialize_with = "bounded")]
    #[schema(value_type = Vec<BatchOperation>, min_items = 1, max_items = 10_000)]
    operations: Vec<&'a RawValue>,
}

/// Stands in for the schema that the OpenAPI document assembles from [`TYPES`].
#[derive(ToSchema)]
struct BatchOperation;

/// Stops reading at the limit, where `Vec` would first collect whatever was sent.
fn bounded<'de, D: de::Deserializer<'de>>(input: D) -> Result<Vec<&'de RawValue>, D::Error> {
    struct Operations;

    impl<'de> de::Visitor<'de> for Operations {
        type Value = Vec<&'de RawValue>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            write!(out, "a list of 1 to {BATCH_OPERATIONS} operations")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let items =
                std::iter::from_fn(|| list.next_element().transpose()).take(BATCH_OPERATIONS + 1);
            let items: Vec<_> = items.collect::<Result<_, _>>()?;
            let fits = (1..=BATCH_OPERATIONS).contains(&items.len());
            fits.then_some(items).ok_or_else(|| {
                de::Error::custom(format!("must list 1 to {BATCH_OPERATIONS} operations"))
            })
        }
    }
    input.deserialize_seq(Operations)
}

/// Describes the answer, which is put together from stored bytes.
#[derive(Serialize, ToSchema)]
struct BatchResults {
    results: Vec<BatchResult>,
}

#[derive(Serialize, ToSchema)]
struct BatchResult {
    status_code: u16,
    /// Whether the key had been answered before.
    replayed: bool,
    /// What the operation's own route would have answered.
    #[schema(value_type = Object)]
    body: serde_json::Value,
}

/// Run up to 10,000 operations in order
///
/// Each has its own idempotency key, shared with the single routes. A failed atomic batch is a 409
/// `batch_failed` that changes nothing; its `index` and `cause` say which operation was refused and why.
#[utoipa::path(post, path = "/batch", tag = "money", request_body = Batch,
    responses((status = 200, description = "One result for each operation", body = BatchResults)))]
async fn batch(mut call: Call) -> Reply {
    // Short operations can have long answers, so a small body is charged for more than its size.
    let size = call.content_length().unwrap_or(BATCH_BODY_BYTES).min(BATCH_BODY_BYTES);
    let cost = size + (size * 64).min(1 << 20);
    let memory = tokio::time::timeout(
        MEMORY_WAIT,
        call.app.batch_memory.clone().acquire_many_owned(cost as u32),
    )
    .await;
    let memory = memory.ok().and_then(Result::ok).ok_or_else(Problem::overloaded)?;

    let body = call.bytes(BATCH_BODY_BYTES).await?;
    let (currency, large) = (call.app.engine.default_currency(), body.len() > LARGE_BODY_BYTES);
    let parse = move || Parsed::from_json(&body, currency);
    let parsed = if large { call.app.engine.unblock(move |_| Ok(parse())).await? } else { parse() };
    let Parsed { mode, requests, malformed } = parsed?;

    let submission =
        Submission { mode, memory: Some(memory), ..Submission::new(requests, call.actor()) };
    let outcome = call.app.engine.submit(submission).await?;
    if outcome.applied {
        Ok(reply::body(200, reply::JSON, results(outcome.answers, malformed)))
    } else {
        Err(failure(outcome))
    }
}

struct Parsed {
    mode: Mode,
    requests: Vec<Request>,
    /// The operations of an independent batch that could not be read, by their place in it.
    malformed: Vec<(usize, Answer)>,
}

impl Parsed {
    fn from_json(body: &[u8], currency: Currency) -> Result<Self, Problem> {
        let Batch { atomic, operations } = parse::json(body, Fields::default())?;
        let (mut requests, mut malformed) = (Vec::with_capacity(operations.len()), Vec::new());
        for (index, json) in operations.into_iter().enumerate() {
            match request(json.get().as_bytes(), currency) {
                Ok(request) => requests.push(request),
                Err(mut problem) if atomic => {
                    problem.detail = format!("operations[{index}].{}", problem.detail);
                    return Err(problem.with("index", index));
                }
                Err(problem) => malformed.push((index, problem.into())),
            }
        }
        Ok(Self {
            mode: if atomic { Mode::Atomic } else { Mode::Independent },
            requests,
            malformed,
        })
    }
}

fn request(json: &[u8], currency: Currency) -> Result<Request, Problem> {
    #[derive(Deserialize)]
    struct Head {
        #[serde(rename = "type")]
        kind: CompactString,
        idempotency_key: Option<KeyName>,
    }
    let head: Head = parse::json(json, Fields::default())?;
    let missing = || {
        Problem::new(
            400,
            "idempotency_key_required",
            "idempotency_key: each operation needs one of its own",
        )
    };
    let key = crate::store::Key {
        owner: CompactString::default(),
        name: head.idempotency_key.ok_or_else(missing)?,
    };
    Ok(Request::new(parse_as(&head.kind, json)?, Some(key), currency))
}

fn results(answers: Vec<Answer>, malformed: Vec<(usize, Answer)>) -> Vec<u8> {
    let mut json =
        Vec::with_capacity(answers.iter().map(|answer| answer.body.len() + 48).sum::<usize>() + 16);
    json.extend_from_slice(br#"{"results":["#);
    let (mut answers, mut malformed) = (answers.into_iter(), malformed.into_iter().peekable());
    let in_order = (0..).map_while(|index| {
        malformed.next_if(|it| it.0 == index).map(|it| it.1).or_else(|| answers.next())
    });
    for Answer { status, body, replayed, .. } in in_order {
        write!(json, r#"{{"status_code":{status},"replayed":{replayed},"body":{body}}},"#)
            .expect("memory takes any text");
    }
    json.pop();
    json.extend_from_slice(b"]}");
    json
}

fn failure(outcome: Outcome) -> Problem {
    let index = outcome.answers.len().saturating_sub(1);
    let cause: serde_json::Value = serde_json::from_str(&outcome.single().body).unwrap_or_default();
    let detail = format!(
        "Nothing changed, because operation {index} was refused: {}",
        cause["detail"].as_str().unwrap_or_default()
    );
    Problem::new(409, "batch_failed", detail).with("index", index).with("cause", cause)
}
