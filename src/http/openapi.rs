//! Builds the OpenAPI document from the route table, adding what all routes of a kind share.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

use super::{Access, Route, reply::PROBLEM_JSON, router::Idempotency, routes};
use crate::{engine::Problem, ledger::*, store::EventPattern};

const ABOUT: &str = "A wallet and top-up server that moves money exactly once. Amounts are whole numbers of a \
    currency's smallest unit. Send each operation with a new `Idempotency-Key`, and each retry of it with the same one.";

/// Fields of an operation that a route takes from its path, and a batch from the body.
const PATH_FIELDS: [&str; 2] = ["hold_id", "product_id"];

pub static DOCUMENT: LazyLock<String> = LazyLock::new(|| document().to_string());

fn document() -> Value {
    let routes = routes::table();
    let mut schemas: Map<_, _> = routes
        .iter()
        .flat_map(|route| &route.schemas)
        .map(|(name, it)| (name.clone(), json!(it)))
        .collect();
    // Those that only parameters and errors refer to.
    let more = [
        ("Problem", Problem::schema()),
        ("Kind", Kind::schema()),
        ("EventPattern", EventPattern::schema()),
    ];
    schemas.extend(more.map(|(name, schema)| (name.into(), json!(schema))));
    schemas.insert("BatchOperation".into(), batch_operation(&schemas));

    let mut paths = json!({});
    for route in routes.iter().filter(|route| route.description.is_some()) {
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
    let writes = route.method != "GET";
    let mut errors = vec![(503, "Retry after `Retry-After`, with the same key.")];
    match route.access {
        Access::Open => operation["security"] = json!([]),
        Access::Key(scope) | Access::KeyOrUser(scope) => {
            let or_token =
                if route.access == Access::Key(scope) { "" } else { ", or a user token" };
            let about = operation["description"].as_str().unwrap_or_default();
            operation["description"] =
                json!(format!("{about}\n\nNeeds a key with the `{scope}` scope{or_token}.").trim());
            operation["security"] = json!([{"bearer": []}]);
            errors.push((400, "`invalid_request`: `field` and `detail` name the cause."));
            errors.push((401, "`unauthorized`"));
            errors.push((403, "`forbidden`"));
        }
    }
    if route.path.contains('{') || route.idempotency != Idempotency::Ignored {
        errors.push((404, "Something that the request names does not exist."));
    }
    if writes {
        errors.extend([(408, "`request_timeout`"), (413, "`body_too_large`")]);
        errors.push((409, "A conflict of state, which `code` names."));
    }
    if route.idempotency != Idempotency::Ignored {
        errors.extend([(402, "`insufficient_funds`"), (422, "`idempotency_key_reused`")]);
        describe_idempotency(&mut operation, route.idempotency == Idempotency::Required);
    }
    for (status, description) in errors {
        let response = &mut operation["responses"][status.to_string()];
        if response.is_null() {
            *response = json!({"description": description});
        }
    }
    let failures = operation["responses"]
        .as_object_mut()
        .into_iter()
        .flatten()
        .filter(|(status, _)| status.as_str() >= "400");
    for (_, response) in failures.filter(|(_, response)| response.get("content").is_none()) {
        response["content"][PROBLEM_JSON]["schema"] =
            json!({"$ref": "#/components/schemas/Problem"});
    }
    if let Some(body) = operation
        .pointer_mut("/requestBody/content/application~1json/schema")
        .filter(|_| route.path.contains("{id}"))
    {
        drop_path_fields(body, schemas);
    }
    operation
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
        "schema": {"type": "string", "minLength": 1, "maxLength": 255},
    }));
    operation["parameters"] = parameters.into();
}

fn drop_path_fields(body: &mut Value, schemas: &Map<String, Value>) {
    let Some(named) = body["$ref"].as_str().and_then(|path| schemas.get(path.rsplit('/').next()?))
    else {
        return;
    };
    *body = named.clone();
    if let Some(properties) = body["properties"].as_object_mut() {
        properties.retain(|name, _| !PATH_FIELDS.contains(&name.as_str()));
    }
    if let Some(Value::Array(required)) = body.get_mut("required") {
        required.retain(|name| !PATH_FIELDS.iter().any(|field| name == field));
    }
}

/// Each operation's own schema, with a type and a key.
fn batch_operation(schemas: &Map<String, Value>) -> Value {
    let variant = |(kind, schema): &(&str, &str)| {
        let mut schema = schemas[*schema].clone();
        schema["title"] = json!(kind);
        schema["properties"]["type"] = json!({"const": kind});
        schema["properties"]["idempotency_key"] = json!(KeyName::schema());
        schema["required"]
            .as_array_mut()
            .into_iter()
            .for_each(|it| it.extend([json!("type"), json!("idempotency_key")]));
        schema.as_object_mut().and_then(|it| it.remove("examples"));
        schema
    };
    json!({"oneOf": routes::batch::TYPES.iter().map(variant).collect::<Vec<_>>()})
}
