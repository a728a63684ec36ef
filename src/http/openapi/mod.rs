//! Builds the OpenAPI document from the route table, adding what all routes of a kind share.

mod errors;
mod events;
mod names;
mod schemas;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use self::schemas::{Schemas, allow_any_field, reference, referred, walk};
use super::{Access, Route, policy::Idempotency, reply::PROBLEM_JSON};
use crate::{ledger::LINE_PATTERN, limits::ID_CHARS};

const ABOUT: &str = "A wallet and top-up server that moves money exactly once. Amounts are whole numbers of a \
    currency's smallest unit. Send each operation with a new `Idempotency-Key`, and each retry of it with the same one. \
    Errors follow RFC 9457: act on `code`, and show `detail` to a person. Retry a 503 after its `Retry-After`.";

#[derive(Serialize)]
struct Document {
    openapi: &'static str,
    info: Value,
    tags: Vec<Value>,
    /// In the route table's order, which puts the most used first.
    #[serde(serialize_with = "as_object")]
    paths: Vec<(String, Value)>,
    components: Value,
}

fn as_object<S: Serializer>(fields: &[(String, Value)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(fields.iter().map(|(name, value)| (name, value)))
}

/// The document, as JSON.
pub fn document(routes: &[Route]) -> String {
    let schemas = schemas::of(routes);
    let mut paths: Vec<(String, Value)> = Vec::new();
    for route in routes {
        let (method, operation) =
            (route.method.as_str().to_lowercase(), operation(route, &schemas));
        match paths.iter_mut().find(|(path, _)| *path == route.path) {
            Some((_, methods)) => methods[method] = operation,
            None => paths.push((route.path.clone(), json!({method: operation}))),
        }
    }
    let bearer = json!({"type": "http", "scheme": "bearer"});
    let mut components = json!({"schemas": schemas, "securitySchemes": {"bearer": bearer}});
    walk(&mut components, &mut allow_any_field);

    let document = Document {
        openapi: "3.1.0",
        info: json!({"title": "sekali", "version": env!("CARGO_PKG_VERSION"), "description": ABOUT}),
        tags: names::tags(),
        paths,
        components,
    };
    serde_json::to_string(&document).expect("the document is plain data")
}

fn operation(route: &Route, schemas: &Schemas) -> Value {
    let mut operation = json!(route.description);
    let handler = operation["operationId"].as_str().unwrap_or_default();
    operation["operationId"] = json!(names::operation_id(handler));
    describe_access(&mut operation, route);
    for parameter in
        operation.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten()
    {
        constrain_text(parameter);
    }
    if route.idempotency != Idempotency::Ignored {
        describe_idempotency(&mut operation, route.idempotency == Idempotency::Required);
    }
    if route.method != "GET" && route.access != Access::Open {
        describe_actor(&mut operation);
    }
    describe_errors(&mut operation, route);
    if let Some(body) = operation.get_mut("requestBody") {
        describe_body(body, schemas);
    }
    walk(&mut operation, &mut allow_any_field);
    operation
}

fn describe_access(operation: &mut Value, route: &Route) {
    let access = route.access;
    let (Access::Key(scope) | Access::KeyOrUser(scope)) = access else {
        return operation["security"] = json!([]);
    };
    let or_token = if access == Access::Key(scope) { "" } else { ", or a user token" };
    let or_narrow: String =
        route.also.iter().map(|scope| format!(", or a `{scope}` key")).collect();
    let about = operation["description"].as_str().unwrap_or_default();
    operation["description"] = json!(
        format!("{about}\n\nNeeds a key with the `{scope}` scope{or_narrow}{or_token}.").trim()
    );
    operation["security"] = json!([{"bearer": []}]);
}

/// A URL cannot tell `42` from `"42"`, so its ids and labels are declared as plain strings.
fn constrain_text(parameter: &mut Value) {
    let (in_path, schema) = (parameter["in"] == "path", &mut parameter["schema"]);
    if in_path && *schema == json!({"type": "string"}) {
        *schema = json!({"type": "string", "minLength": 1, "maxLength": ID_CHARS});
    }
    if schema.get("maxLength").is_some() {
        schema["pattern"] = json!(LINE_PATTERN);
    }
}

fn describe_errors(operation: &mut Value, route: &Route) {
    let problems = errors::of(route);
    for problem in &problems {
        let response = &mut operation["responses"][problem.status.to_string()];
        let codes = problems.iter().filter(|it| it.status == problem.status);
        let codes: Vec<_> = codes.map(|it| format!("`{}`", it.code)).collect();
        response["description"] = json!(codes.join(", "));
        let content = &mut response["content"][PROBLEM_JSON];
        content["schema"] = reference("Problem");
        content["examples"][problem.code] = json!({"value": problem});
        if problem.status == 503 || problem.extra.contains_key("retry_after") {
            response["headers"]["Retry-After"] =
                json!({"description": "Seconds to wait.", "schema": {"type": "integer"}});
        }
    }
}

fn describe_idempotency(operation: &mut Value, required: bool) {
    let replayed = json!({"description": "`true` if this repeats an earlier answer.", "schema": {"type": "string"}});
    for (_, response) in operation["responses"].as_object_mut().into_iter().flatten() {
        response["headers"]["Idempotent-Replayed"] = replayed.clone();
    }
    let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
    parameters.push(json!({
        "name": "Idempotency-Key", "in": "header", "required": required,
        "description": "A repeat with the same key gets the first answer, and has no second effect.",
        "schema": {"type": "string", "minLength": 1, "maxLength": 255, "pattern": LINE_PATTERN},
    }));
    operation["parameters"] = parameters.into();
}

fn describe_actor(operation: &mut Value) {
    let mut parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
    parameters.push(json!({
        "name": "Sekali-Actor", "in": "header", "required": false,
        "description": "Your own name for the person behind the request. A retry may name another.",
        "schema": {"type": "string", "maxLength": ID_CHARS, "pattern": LINE_PATTERN},
    }));
    operation["parameters"] = parameters.into();
}

fn describe_body(body: &mut Value, schemas: &Schemas) {
    // A file is sent as its bytes, whatever its encoding. Generators do not know `text/csv`.
    if let Some(file) = body["content"].get("text/csv") {
        let bytes = json!({"type": "string", "format": "binary"});
        let file = json!({"schema": bytes, "example": file["example"]});
        body["content"] = json!({"application/octet-stream": file});
    }
    // No body is read as an empty object.
    if let Some(name) = body.pointer("/content/application~1json/schema").and_then(referred) {
        let required = schemas[name]["required"].as_array();
        body["required"] = json!(required.is_some_and(|fields| !fields.is_empty()));
    }
}
