//! The ledger's offered operations, as the routes, `/batch` and the API's description need them.

use std::sync::LazyLock;

use actix_web::http::Method;
use serde_json::json;
use utoipa::{PartialSchema, ToSchema};

use super::{
    parse,
    policy::{Access, Idempotency},
    route::Route,
};
use crate::{
    engine::Problem,
    ledger::{
        Fields, Operation, PaymentReceipt,
        operations::{Catalog, Offered, list_offered},
    },
    store::Scope,
};

pub static OFFERED: LazyLock<Vec<OfferedType>> = LazyLock::new(|| {
    let mut list = List(Vec::new());
    list_offered(&mut list);
    list.0
});

pub struct OfferedType {
    pub name: &'static str,
    /// The name of its body's schema.
    pub schema: String,
    pub parse: fn(&[u8], Fields) -> Result<Operation, Problem>,
    /// `POST /{name}`, for an operation that needs no route written for it.
    pub route: Option<fn(&str) -> Route>,
}

struct List(Vec<OfferedType>);

impl Catalog for List {
    fn money<T: Offered>(&mut self, name: &'static str) {
        self.0.push(OfferedType { route: Some(money_route::<T>), ..OfferedType::of::<T>(name) });
    }

    fn batched<T: Offered>(&mut self, name: &'static str) {
        self.0.push(OfferedType::of::<T>(name));
    }
}

impl OfferedType {
    fn of<T: Offered>(name: &'static str) -> Self {
        let parse = |json: &[u8], fields: Fields| parse::json::<T>(json, fields).map(T::into);
        Self { name, schema: T::name().into(), parse, route: None }
    }
}

fn money_route<T: Offered>(name: &str) -> Route {
    let json_of = |schema: &str| json!({"application/json": {"schema": {"$ref": format!("#/components/schemas/{schema}")}}});
    let description = json!({
        "operationId": name,
        "tags": ["money"],
        "summary": T::SUMMARY,
        "requestBody": {"content": json_of(&T::name())},
        "responses": {"200": {"description": "Done", "content": json_of(&PaymentReceipt::name())}},
    });
    let mut schemas = vec![
        (T::name().into(), T::schema()),
        (PaymentReceipt::name().into(), PaymentReceipt::schema()),
    ];
    T::schemas(&mut schemas);
    PaymentReceipt::schemas(&mut schemas);
    let route = Route {
        method: Method::POST,
        access: Access::Key(Scope::Write),
        description: Some(
            serde_json::from_value(description).expect("the description is well formed"),
        ),
        schemas,
        ..Route::page(&format!("/{name}"), |call| Box::pin(call.perform::<T>(None)))
    };
    let also: &[Scope] = match name {
        "charge" => &[Scope::Till],
        "topup" => &[Scope::Support],
        "refund" => &[Scope::Till, Scope::Support],
        _ => &[],
    };
    route.also(also).keyed(Idempotency::Required).refuses(T::REFUSALS)
}
