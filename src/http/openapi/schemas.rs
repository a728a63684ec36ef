//! The document's named schemas, in shapes from which generators make exact types.

use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

use super::{errors, events, names::type_name};
use crate::{
    engine::sheet::Locale,
    http::{Route, offered::OFFERED},
    ledger::{HoldLink, KeyName, Kind},
    store::EventPattern,
};

pub type Schemas = Map<String, Value>;

const PREFIX: &str = "#/components/schemas/";

/// Fields of an operation that a route takes from its path, and a batch from the body.
const PATH_FIELDS: [&str; 3] = ["hold_id", "product_id", "notification_id"];

/// What an operation in a batch can be answered. A generated client takes the first that fits.
const BATCH_ANSWERS: [&str; 5] =
    ["PaymentReceipt", "HoldReceipt", "StockReceipt", "NotificationView", "Problem"];
/// What else an idempotency key can have been answered.
const OTHER_ANSWERS: [&str; 5] =
    ["QueuedReceipt", "WalletView", "Product", "IntentView", "KeyReceipt"];

pub fn of(routes: &[Route]) -> Schemas {
    let mut schemas = declared(routes);
    add_batch_operations(&mut schemas);
    drop_path_fields(&mut schemas, routes);
    name_rows_of_pages(&mut schemas);
    name_kinds(&mut schemas);
    describe_stored_answers(&mut schemas);
    errors::add_schemas(&mut schemas, routes);
    events::add_schemas(&mut schemas);
    make_answers_exact(&mut schemas);
    schemas.values_mut().for_each(|schema| walk(schema, &mut put_default_in_words));
    schemas
}

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("{PREFIX}{name}")})
}

/// The name of the schema that this one refers to.
pub fn referred(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(PREFIX)
}

/// A choice between named schemas, each with the values of `type` that select it.
pub fn chosen_by_type(variants: &[(String, Vec<String>)]) -> Value {
    let mut mapping = Map::new();
    for (name, types) in variants {
        mapping.extend(types.iter().map(|it| (it.clone(), json!(format!("{PREFIX}{name}")))));
    }
    let choices: Vec<_> = variants.iter().map(|(name, _)| reference(name)).collect();
    json!({"oneOf": choices, "discriminator": {"propertyName": "type", "mapping": mapping}})
}

pub fn required_of(schema: &mut Value) -> &mut Vec<Value> {
    if schema["required"].is_null() {
        schema["required"] = json!([]);
    }
    schema["required"].as_array_mut().expect("`required` is a list")
}

/// Calls `visit` on a value and on all that it holds, innermost first.
pub fn walk(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|inner| walk(inner, visit)),
        Value::Array(items) => items.iter_mut().for_each(|inner| walk(inner, visit)),
        _ => {}
    }
    visit(value);
}

/// Generators read an object that names no field as one that has none, such as empty metadata.
pub fn allow_any_field(schema: &mut Value) {
    let is_bare = |name| schema.get(name).is_none();
    if schema["type"] == "object" && is_bare("properties") && is_bare("additionalProperties") {
        schema["additionalProperties"] = json!(true);
    }
}

fn declared(routes: &[Route]) -> Schemas {
    let mut schemas = Map::new();
    for (name, schema) in routes.iter().flat_map(|route| &route.schemas) {
        let earlier = schemas.insert(name.clone(), json!(schema));
        debug_assert!(earlier.is_none_or(|it| it == schemas[name]), "two types are named {name}");
    }
    // Those that only parameters refer to.
    let more = [
        ("HoldLink", HoldLink::schema()),
        ("Kind", Kind::schema()),
        ("Locale", Locale::schema()),
        ("EventPattern", EventPattern::schema()),
    ];
    schemas.extend(more.map(|(name, schema)| (name.into(), json!(schema))));
    schemas
}

/// Each operation's own schema, with a type and a key.
fn add_batch_operations(schemas: &mut Schemas) {
    let mut variants = Vec::new();
    for offered in OFFERED.iter() {
        let mut schema = schemas[&offered.schema].clone();
        schema["properties"]["type"] = json!({"type": "string", "enum": [offered.name]});
        schema["properties"]["idempotency_key"] = json!(KeyName::schema());
        required_of(&mut schema).extend([json!("type"), json!("idempotency_key")]);
        if let Some(fields) = schema.as_object_mut() {
            fields.remove("examples");
        }
        let name = format!("Batch{}", type_name(offered.name));
        schemas.insert(name.clone(), schema);
        variants.push((name, vec![offered.name.to_string()]));
    }
    schemas.insert("BatchOperation".into(), chosen_by_type(&variants));
}

fn drop_path_fields(schemas: &mut Schemas, routes: &[Route]) {
    for route in routes.iter().filter(|route| route.path.contains("{id}")) {
        let operation = json!(route.description);
        let body = &operation["requestBody"]["content"]["application/json"]["schema"];
        let Some(name) = referred(body) else { continue };
        if let Some(properties) = schemas[name]["properties"].as_object_mut() {
            properties.retain(|name, _| !PATH_FIELDS.contains(&name.as_str()));
        }
        required_of(&mut schemas[name]).retain(|name| !PATH_FIELDS.iter().any(|it| name == it));
    }
}

/// utoipa writes a copy of the row's schema into each page, which would become a second type.
fn name_rows_of_pages(schemas: &mut Schemas) {
    let rows: Vec<String> =
        schemas.keys().filter_map(|name| name.strip_prefix("Page_")).map(String::from).collect();
    for row in rows {
        let items = &mut schemas[&format!("Page_{row}")]["properties"]["data"]["items"];
        let copy = std::mem::replace(items, reference(&row));
        schemas.entry(row).or_insert(copy);
    }
}

/// Names each variant of an enum that is tagged by `kind`. Generators fail on some that have no name.
fn name_kinds(schemas: &mut Schemas) {
    let mut named = Map::new();
    for (name, schema) in schemas.iter_mut() {
        for variant in schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten() {
            let tagged = variant.pointer("/allOf/1").unwrap_or(variant);
            let Some(kind) = tagged["properties"]["kind"]["enum"][0].as_str() else { continue };
            let name = format!("{name}{}", type_name(kind));
            let schema = std::mem::replace(variant, reference(&name));
            named.insert(name, schema);
        }
    }
    schemas.append(&mut named);
}

/// openapi-typescript would make a caller send each field that has a default.
fn put_default_in_words(schema: &mut Value) {
    if schema["type"].is_string()
        && let Some(default) = schema.as_object_mut().and_then(|it| it.remove("default"))
    {
        let about = schema["description"].as_str().unwrap_or_default();
        schema["description"] = json!(format!("{about} It is `{default}` unless given.").trim());
    }
}

/// These bodies are stored bytes, so their Rust types say nothing of them.
fn describe_stored_answers(schemas: &mut Schemas) {
    let all_answers = [&BATCH_ANSWERS[..], &OTHER_ANSWERS].concat();
    for (holder, answers) in [("BatchResult", &BATCH_ANSWERS[..]), ("OperationView", &all_answers)]
    {
        let choices: Vec<_> = answers.iter().map(|name| reference(name)).collect();
        let body = &mut schemas[holder]["properties"]["body"];
        *body = json!({"description": body["description"], "anyOf": choices});
    }
}

/// A request may send an id as a number, or an amount as digits. An answer has only the usual form.
fn make_answers_exact(schemas: &mut Schemas) {
    // This one type goes both ways, so answers get a copy of it.
    let (limit, limit_view) = ("PeriodLimit", "PeriodLimitView");
    let copy = json!({
        "type": "object",
        "properties": schemas[limit]["properties"],
        "required": schemas[limit]["required"],
    });
    schemas.insert(limit_view.into(), copy);

    let as_sent = schemas.clone();
    for answer in schemas.values_mut().filter(|schema| !is_request(schema)) {
        walk(answer, &mut |schema| {
            if referred(schema) == Some(limit) {
                *schema = reference(limit_view);
            }
            keep_usual_form(schema, &as_sent);
        });
    }
}

/// A value with two forms lists the usual one first.
fn keep_usual_form(schema: &mut Value, schemas: &Schemas) {
    let Some(value) = referred(schema).map(|name| &schemas[name]) else { return };
    let Some(usual) = value.pointer("/anyOf/0") else { return };
    let about = schema.get("description").unwrap_or(&value["description"]).clone();
    *schema = usual.clone();
    schema["description"] = about;
}

/// Every request refuses unknown fields, and no answer does.
fn is_request(schema: &Value) -> bool {
    schema["additionalProperties"] == false
}
