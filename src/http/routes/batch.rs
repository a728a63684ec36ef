use std::{
    fmt::{self, Write as _},
    time::Duration,
};

use compact_str::CompactString;
use serde::{Deserialize, Serialize, de};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::{
    engine::{
        Answer, Mode, Outcome, Problem, Request, Submission,
        credentials::{Caller, Role},
    },
    http::{
        call::Call,
        offered::OFFERED,
        parse,
        policy::{Access::Key, Idempotency::Optional},
        reply::{self, Reply},
        route::{Route, route},
    },
    ledger::{Currency, Fields, KeyName, Operation, operations::NameBatch},
    limits::{BATCH_BODY_BYTES, BATCH_OPERATIONS},
    store::{
        self,
        Scope::{Admin, Support, Till, Write},
    },
};

const MEMORY_WAIT: Duration = Duration::from_secs(5);
/// A body this large is parsed off the thread that serves other requests.
const LARGE_BODY_BYTES: usize = 512 * 1024;

pub fn routes() -> Vec<Route> {
    vec![
        route!(batch, __path_batch, Key(Write))
            .also(&[Till, Support])
            .keyed(Optional)
            .refuses(&["idempotency_key_required", "batch_failed"]),
    ]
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

/// Stands in for the schema that the OpenAPI document assembles from the offered operations.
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
    /// How many of the results are not successes.
    failed: usize,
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
///
/// An `Idempotency-Key` header names the batch as a whole: another batch under that key is refused.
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
    let caller = call.caller.clone();
    let parse = move || Parsed::from_json(&body, &caller, currency);
    let parsed = if large { call.app.engine.unblock(move |_| Ok(parse())).await? } else { parse() };
    let Parsed { mode, mut requests, malformed } = parsed?;

    // A batch of one may repeat its operation's key in the header.
    let is_taken = |name: &store::Key| {
        requests.iter().any(|it| it.key.as_ref().is_some_and(|(key, _)| key == name))
    };
    let name = match call.key()? {
        Some(name) if is_taken(&name) && requests.len() == 1 => None,
        Some(name) if is_taken(&name) => {
            let reason = "names the whole batch, so it must differ from its operations' keys";
            return Err(Problem::invalid("Idempotency-Key", reason));
        }
        name => name,
    };
    let is_named = name.is_some();
    if is_named {
        let naming = NameBatch { digest: digest_of_keys(&requests) };
        requests.insert(0, Request::new(naming.into(), name, currency));
    }
    let desk = call.desk(call.author()?);
    let held_payments = desk.prepare_batch(&mut requests);
    let submission = Submission {
        mode,
        is_named,
        memory: Some(memory),
        ..Submission::new(requests, call.author()?)
    };
    let Outcome { mut answers, applied, .. } = call.app.engine.submit(submission).await?;

    if is_named {
        let naming = answers.remove(0);
        if !naming.is_success() {
            return Ok(reply::answer(naming));
        }
    }
    if !applied {
        return Err(failure(answers));
    }
    desk.look_again(held_payments).await?;
    Ok(reply::body(200, reply::JSON, results(in_order(answers, malformed))))
}

/// Each key stands for its operation, which it checks by itself.
fn digest_of_keys(requests: &[Request]) -> [u8; 32] {
    let mut digest = Sha256::new();
    for (key, _) in requests.iter().filter_map(|request| request.key.as_ref()) {
        digest.update(key.name.as_str());
        digest.update([0]);
    }
    digest.finalize().into()
}

struct Parsed {
    mode: Mode,
    requests: Vec<Request>,
    /// The operations of an independent batch that could not be read, by their place in it.
    malformed: Vec<(usize, Answer)>,
}

impl Parsed {
    fn from_json(body: &[u8], caller: &Caller, currency: Currency) -> Result<Self, Problem> {
        let Batch { atomic, operations } = parse::json(body, Fields::default())?;
        let (mut requests, mut malformed) = (Vec::with_capacity(operations.len()), Vec::new());
        for (index, json) in operations.into_iter().enumerate() {
            match request(json.get().as_bytes(), caller, currency) {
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

fn request(json: &[u8], caller: &Caller, currency: Currency) -> Result<Request, Problem> {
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
    let key =
        store::Key { owner: caller.namespace(), name: head.idempotency_key.ok_or_else(missing)? };
    let Some(offered) = OFFERED.iter().find(|offered| offered.name == head.kind) else {
        let names: Vec<_> = OFFERED.iter().map(|offered| offered.name).collect();
        return Err(Problem::invalid("type", format!("must be one of {}", names.join(", "))));
    };
    let fields = Fields { skipped: &["type", "idempotency_key"], ..Fields::default() };
    let mut operation = (offered.parse)(json, fields)?;
    caller.mandate.admit(&mut operation)?;
    if matches!(operation, Operation::Apply(_)) && caller.role != Role::Key(Admin) {
        return Err(Problem::forbidden("Only an admin key may apply a held payment."));
    }
    Ok(Request::new(operation, Some(key), currency))
}

/// Puts the answers to malformed operations back in their places among the others.
fn in_order(answers: Vec<Answer>, malformed: Vec<(usize, Answer)>) -> Vec<Answer> {
    if malformed.is_empty() {
        return answers;
    }
    let mut all = Vec::with_capacity(answers.len() + malformed.len());
    let mut answers = answers.into_iter();
    for (index, answer) in malformed {
        all.extend(answers.by_ref().take(index - all.len()));
        all.push(answer);
    }
    all.extend(answers);
    all
}

fn results(answers: Vec<Answer>) -> String {
    let failed = answers.iter().filter(|answer| !answer.is_success()).count();
    let length: usize = answers.iter().map(|answer| answer.body.len() + 48).sum();
    let mut json = String::with_capacity(length + 32);
    json += &format!(r#"{{"failed":{failed},"results":["#);
    for (index, Answer { status, body, replayed, .. }) in answers.iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        write!(json, r#"{comma}{{"status_code":{status},"replayed":{replayed},"body":{body}}}"#)
            .expect("memory takes any text");
    }
    json + "]}"
}

/// The answers of an atomic batch that was undone end at its refusal.
fn failure(answers: Vec<Answer>) -> Problem {
    let Some((index, refusal)) = answers.iter().enumerate().next_back() else {
        return Problem::internal();
    };
    let detail =
        format!("Nothing changed, because operation {index} was refused: {}", refusal.detail());
    let cause = serde_json::from_str::<&RawValue>(&refusal.body).ok();
    Problem::new(409, "batch_failed", detail).with("index", index).with("cause", cause)
}
