//! The data of each type of event. It is stored as JSON, so no Rust type describes it.

use serde_json::{Value, json};

use super::{
    names::type_name,
    schemas::{Schemas, chosen_by_type, reference, required_of},
};
use crate::ledger::event_types;

/// Fields that an event stored in format 1 does not have.
const SINCE_FORMAT_2: [&str; 4] = ["blocked", "closed", "limits", "commission_bps"];

/// Makes `EventView` a choice by `type`, between one schema for each topic or anomaly.
pub fn add_schemas(schemas: &mut Schemas) {
    let mut variants: Vec<(String, Vec<String>)> = Vec::new();
    for kind in event_types() {
        let (topic, action) = kind.split_once('.').expect("a type is `topic.action`");
        let family = if topic == "anomaly" { format!("{action}_anomaly") } else { topic.into() };
        let name = format!("{}Event", type_name(&family));
        match variants.iter_mut().find(|(known, _)| *known == name) {
            Some((_, types)) => types.push(kind),
            None => {
                // A movement's event is the movement itself.
                if topic != "transaction" {
                    let data = data_of(topic, action, schemas);
                    schemas.insert(format!("{name}Data"), data);
                }
                variants.push((name, vec![kind]));
            }
        }
    }
    for (name, types) in &variants {
        let mut event = schemas["EventView"].clone();
        event["properties"]["type"] = json!({"type": "string", "enum": types});
        event["properties"]["data"] = match name.as_str() {
            "TransactionEvent" => reference("TransactionView"),
            _ => reference(&format!("{name}Data")),
        };
        schemas.insert(name.clone(), event);
    }
    schemas.insert("EventView".into(), chosen_by_type(&variants));
}

fn data_of(topic: &str, action: &str, schemas: &Schemas) -> Value {
    let mut data = match topic {
        "job" => schemas["JobView"].clone(),
        "tier" => schemas["Tier"].clone(),
        "intent" => schemas["IntentView"].clone(),
        "notification" => schemas["NotificationView"].clone(),
        "operation" => object(json!({})),
        "order" => object(json!({
            "order_id": reference("OrderId"),
            "transaction_id": reference("TransactionId"),
            "user_id": reference("UserId"),
            "cart_id": or_null(reference("CartId")),
            "currency": reference("Currency"),
            "amount": integer(),
            "items": list(reference("OrderLine")),
        })),
        "hold" => object(json!({
            "hold_id": reference("HoldId"),
            "user_id": reference("UserId"),
            "currency": reference("Currency"),
            "amount": integer(),
            "reference": or_null(reference("Label")),
        })),
        "wallet" => wallet(schemas),
        "anomaly" => anomaly(action, schemas),
        _ => panic!("the data of `{topic}` events needs a schema in {}", file!()),
    };
    data["properties"]["key_id"] = text();
    data["properties"]["actor"] = or_null(reference("Actor"));
    data["properties"]["idempotency_key"] = or_null(reference("KeyName"));
    data
}

fn wallet(schemas: &Schemas) -> Value {
    let mut data = schemas["WalletView"].clone();
    required_of(&mut data).retain(|name| !SINCE_FORMAT_2.iter().any(|new| name == new));
    for (field, id) in [("intent_id", "IntentId"), ("transaction_id", "TransactionId")] {
        data["properties"][field] = reference(id);
        data["properties"][field]["description"] = json!("What caused a `wallet.indebted`.");
    }
    data
}

fn anomaly(action: &str, schemas: &Schemas) -> Value {
    let time = || reference("Timestamp");
    let mut data = match action {
        "constraint" => object(json!({"operation": text(), "cause": text()})),
        "stock_drop" => object(
            json!({"product_id": reference("ProductId"), "before": integer(), "after": integer()}),
        ),
        "audit_failed" => object(json!({"faults": list(text())})),
        "backup_failed" => object(json!({"cause": text()})),
        "clock_behind" => {
            with_lapses(json!({"clock": time(), "ledger": time(), "seconds": integer()}))
        }
        "clock_leapt" => with_lapses(json!({"from": time(), "to": time()})),
        "gateway_mismatch" => schemas["NotificationView"].clone(),
        "webhook_disabled" => object(json!({"webhook_id": reference("WebhookId")})),
        _ => panic!("the data of `anomaly.{action}` needs a schema in {}", file!()),
    };
    data["properties"]["address"] = or_null(text());
    data
}

/// An object that always has these fields.
fn object(properties: Value) -> Value {
    let names: Vec<_> = properties.as_object().into_iter().flat_map(|it| it.keys()).collect();
    json!({"type": "object", "required": names, "properties": properties})
}

fn list(item: Value) -> Value {
    json!({"type": "array", "items": item})
}

fn or_null(schema: Value) -> Value {
    json!({"oneOf": [schema, {"type": "null"}]})
}

fn integer() -> Value {
    json!({"type": "integer", "format": "int64"})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn with_lapses(mut properties: Value) -> Value {
    properties["expired_holds"] = integer();
    properties["expired_credits"] = integer();
    properties["hold_ids"] = list(reference("HoldId"));
    properties["transaction_ids"] = list(reference("TransactionId"));
    object(properties)
}
