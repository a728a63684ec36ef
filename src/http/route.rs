//! One row of the route table.

use actix_web::http::Method;
use futures_util::future::LocalBoxFuture;
use utoipa::openapi::{
    RefOr, Schema,
    path::{HttpMethod, Operation, ParameterIn},
};

use super::{
    call::Call,
    policy::{Access, Idempotency},
    reply::Reply,
};
use crate::{engine::Problem, store::Scope};

pub(super) type Handler = fn(Call) -> LocalBoxFuture<'static, Reply>;

pub struct Route {
    pub method: Method,
    pub path: String,
    pub access: Access,
    /// Narrow scopes that it also admits. Their mandate, or the handler, confines them.
    pub also: &'static [Scope],
    pub(super) idempotency: Idempotency,
    pub(super) handler: Handler,
    /// Pages and their files have no description.
    pub(super) description: Option<Operation>,
    pub(super) schemas: Vec<(String, RefOr<Schema>)>,
    /// The codes of its own errors, beyond those that all routes of its kind share.
    pub(super) refusals: Vec<&'static str>,
}

/// Makes a route from a handler and its `#[utoipa::path]`.
macro_rules! route {
    ($handler:ident, $description:ident, $access:expr) => {
        $crate::http::Route::described::<$description>($access, |call| Box::pin($handler(call)))
    };
}

pub(super) use route;

impl Route {
    pub(super) fn described<P>(access: Access, handler: Handler) -> Self
    where
        P: utoipa::Path + utoipa::__dev::SchemaReferences + utoipa::__dev::Tags<'static>,
    {
        let method = match P::methods()[0] {
            HttpMethod::Post => Method::POST,
            HttpMethod::Put => Method::PUT,
            HttpMethod::Patch => Method::PATCH,
            HttpMethod::Delete => Method::DELETE,
            _ => Method::GET,
        };
        let mut description = P::operation();
        description.tags = Some(P::tags().into_iter().map(String::from).collect());
        let mut route = Self {
            method,
            access,
            description: Some(description),
            ..Self::page(&P::path(), handler)
        };
        P::schemas(&mut route.schemas);
        route
    }

    /// A static page or file, open to all.
    pub(super) fn page(path: &str, handler: Handler) -> Self {
        let (access, idempotency) = (Access::Open, Idempotency::Ignored);
        Self {
            method: Method::GET,
            path: path.into(),
            access,
            also: &[],
            idempotency,
            handler,
            description: None,
            schemas: Vec::new(),
            refusals: Vec::new(),
        }
    }

    pub(super) fn keyed(self, idempotency: Idempotency) -> Self {
        Self { idempotency, ..self }
    }

    pub(super) fn also(self, also: &'static [Scope]) -> Self {
        Self { also, ..self }
    }

    pub(super) fn refuses(mut self, codes: &[&'static str]) -> Self {
        self.refusals.extend(codes);
        self
    }

    /// A mistyped parameter would otherwise be ignored, and the wrong wallet read or paid.
    pub(super) fn check_parameters(&self, query: &str) -> Result<(), Problem> {
        if query.is_empty() || self.access == Access::Open {
            return Ok(());
        }
        let declared = self.description.iter().flat_map(|it| it.parameters.iter().flatten());
        let known = declared.filter_map(|parameter| match parameter {
            RefOr::T(parameter) if parameter.parameter_in == ParameterIn::Query => {
                Some(parameter.name.as_str())
            }
            _ => None,
        });
        match url::form_urlencoded::parse(query.as_bytes())
            .find(|(name, _)| !known.clone().any(|it| it == name))
        {
            None => Ok(()),
            Some((name, _)) => {
                let known: Vec<_> = known.collect();
                let takes = if known.is_empty() { "none".into() } else { known.join(", ") };
                Err(Problem::invalid(
                    &name,
                    format!("unknown query parameter; this route takes {takes}"),
                ))
            }
        }
    }
}
