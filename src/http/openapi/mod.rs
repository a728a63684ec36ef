//! Builds the OpenAPI document from the route table, adding what all routes of a kind share.

mod errors;

use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

use super::{
    Access, Route,
    offered::{OFFERED, OfferedType},
    policy::Idempotency,
    reply::PROBLEM_JSON,
};
use crate::{
    engine::{Problem, sheet::Locale},
    ledger::{HoldLink, KeyName, Kind, LINE_PATTERN},
    limits::ID_CHARS,
    store::EventPattern,
};

const ABOUT: &str = "A wallet and top-up server that moves money exactly once. Amounts are whole numbers of a \
    currency's smallest unit. Send each operation with a new `Idempotency-Key`, and each retry of it with the same one. \
    Errors follow RFC 9457: act on `code`, and show `detail` to a person. Retry a 503 after its `Retry-After`.";

/// Fields of an operation that a route takes from its path, and a batch from the body.
const PATH_FIELDS: [&str; 2] = ["hold_id", "product_id"];

pub fn document(routes: &[Route]) -> Value {
    let mut schemas = Map::new();
    for (name, schema) in routes.iter().flat_map(|route| &route.schemas) {
        let earlier = schemas.insert(name.clone(), json!(schema));
        debug_assert!(earlier.is_none_or(|it| it == schemas[name]), "two types are named {name}");
    }
    // Those that only parameters and errors refer to.
    let more = [
        ("Problem", Problem::schema()),
        ("HoldLink", HoldLink::schema()),
        ("Kind", Kind::schema()),
        ("Locale", Locale::schema()),
        ("EventPattern", EventPattern::schema()),
    ];
    schemas.extend(more.map(|(name, schema)| (name.into(), json!(schema))));
    schemas.insert("BatchOperation".into(), batch_operation(&schemas));

    let mut paths = json!({});
    for route in routes {
        paths[&route.path][route.method.as_str().to_lowercase()] = operation(route, &schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "sekali", "version": env!("CARGO_PKG_VERSION"), "description": ABOUT},
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
    })
}

fn operation(route: &Route, schemas: &Map<String, Value>) -> Value {
    let mut operation = json!(route.description);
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
        describe_body(body, route, schemas);
    }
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
        content["schema"] = json!({"$ref": "#/components/schemas/Problem"});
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
        "example": "pay-1001",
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

fn describe_body(body: &mut Value, route: &Route, schemas: &Map<String, Value>) {
    let Some(schema) = body.pointer_mut("/content/application~1json/schema") else { return };
    let named = schema["$ref"].as_str().and_then(|path| schemas.get(path.rsplit('/').next()?));
    let Some(mut named) = named.cloned() else { return };
    if route.path.contains("{id}") {
        if let Some(Value::Object(properties)) = named.get_mut("properties") {
            properties.retain(|name, _| !PATH_FIELDS.contains(&name.as_str()));
        }
        if let Some(Value::Array(required)) = named.get_mut("required") {
            required.retain(|name| !PATH_FIELDS.iter().any(|field| name == field));
        }
        *schema = named.clone();
    }
    // No body is read as an empty object.
    body["required"] = json!(named["required"].as_array().is_some_and(|fields| !fields.is_empty()));
}

/// Each operation's own schema, with a type and a key.
fn batch_operation(schemas: &Map<String, Value>) -> Value {
    let variant = |offered: &OfferedType| {
        let kind = offered.name;
        let mut schema = schemas[&offered.schema].clone();
        schema["title"] = json!(kind);
        schema["properties"]["type"] = json!({"const": kind});
        schema["properties"]["idempotency_key"] = json!(KeyName::schema());
        if let Some(required) = schema["required"].as_array_mut() {
            required.extend([json!("type"), json!("idempotency_key")]);
        }
        if let Some(fields) = schema.as_object_mut() {
            fields.remove("examples");
        }
        schema
    };
    json!({"oneOf": OFFERED.iter().map(variant).collect::<Vec<_>>()})
}
