//! Mounts the route table. A route cannot be added without saying who may call it, and no handler
//! runs before that has been checked.

use std::{rc::Rc, sync::Arc, time::Instant};

use actix_web::{
    HttpRequest, HttpResponse,
    http::{Method, header},
    web,
};
use futures_util::future::LocalBoxFuture;
use utoipa::openapi::{
    RefOr, Schema,
    path::{HttpMethod, Operation, ParameterIn},
};

use super::{
    App,
    call::Call,
    reply::{self, Reply},
    routes,
};
use crate::{
    engine::{
        Problem,
        credentials::{Caller, Role},
    },
    metrics::METRICS,
    store::Scope,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Open,
    /// A secret key with at least this scope.
    Key(Scope),
    /// The same, or a user token, which the handler confines to its own user.
    KeyOrUser(Scope),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Idempotency {
    Ignored,
    Optional,
    Required,
}

pub(super) type Handler = fn(Call) -> LocalBoxFuture<'static, Reply>;

pub struct Route {
    pub method: Method,
    pub path: String,
    pub access: Access,
    pub(super) idempotency: Idempotency,
    pub(super) handler: Handler,
    /// Pages and their files have no description.
    pub(super) description: Option<Operation>,
    pub(super) schemas: Vec<(String, RefOr<Schema>)>,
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
        P: utoipa::Path + utoipa::__dev::SchemaReferences,
    {
        let method = match P::methods()[0] {
            HttpMethod::Post => Method::POST,
            HttpMethod::Put => Method::PUT,
            HttpMethod::Patch => Method::PATCH,
            HttpMethod::Delete => Method::DELETE,
            _ => Method::GET,
        };
        let mut route = Self {
            method,
            access,
            description: Some(P::operation()),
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
            idempotency,
            handler,
            description: None,
            schemas: Vec::new(),
        }
    }

    pub(super) fn keyed(self, idempotency: Idempotency) -> Self {
        Self { idempotency, ..self }
    }

    /// A mistyped parameter would otherwise be ignored, and the wrong wallet read or paid.
    fn check_parameters(&self, query: &str) -> Result<(), Problem> {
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

pub fn mount(config: &mut web::ServiceConfig, app: &web::Data<App>) {
    let mut by_path: Vec<Vec<Route>> = Vec::new();
    for route in routes::table() {
        match by_path.iter_mut().find(|routes| routes[0].path == route.path) {
            Some(routes) => routes.push(route),
            None => by_path.push(vec![route]),
        }
    }
    let endpoint = |routes: Vec<Route>| {
        let endpoint = Rc::new(Endpoint { app: app.clone(), routes });
        web::to(move |request, payload| Endpoint::answer(endpoint.clone(), request, payload))
    };
    for routes in by_path {
        config.service(web::resource(routes[0].path.clone()).route(endpoint(routes)));
    }
    config.default_service(endpoint(Vec::new()));
}

/// The routes of one path.
struct Endpoint {
    app: web::Data<App>,
    routes: Vec<Route>,
}

impl Endpoint {
    async fn answer(self: Rc<Self>, request: HttpRequest, payload: web::Payload) -> HttpResponse {
        let started = Instant::now();
        let response =
            self.dispatch(request.clone(), payload).await.unwrap_or_else(|it| reply::problem(&it));
        let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
        let class = ["1xx", "2xx", "3xx", "4xx", "5xx"][usize::from(status / 100).clamp(1, 5) - 1];
        METRICS.requests.get_or_create(&[("status", class)]).inc();
        METRICS.request_seconds.observe(seconds);
        tracing::debug!(method = %request.method(), route = request.match_pattern(), status, seconds, "request");
        response
    }

    async fn dispatch(&self, request: HttpRequest, payload: web::Payload) -> Reply {
        let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        let Some(route) = self.routes.iter().find(|route| route.method == method) else {
            return self.no_route();
        };
        let caller = self.admit(&request, route.access).await?;
        route.check_parameters(request.query_string())?;
        (route.handler)(Call::new(self.app.clone(), request, payload, caller, route.idempotency))
            .await
    }

    fn no_route(&self) -> Reply {
        if self.routes.is_empty() {
            return Err(Problem::new(
                404,
                "not_found",
                "There is no such route. /docs lists them all.",
            ));
        }
        let allowed =
            self.routes.iter().map(|route| route.method.as_str()).collect::<Vec<_>>().join(", ");
        let problem =
            Problem::new(405, "method_not_allowed", format!("This path takes {allowed}."));
        Ok(reply::with_header(reply::problem(&problem), header::ALLOW, allowed))
    }

    async fn admit(&self, request: &HttpRequest, access: Access) -> Result<Arc<Caller>, Problem> {
        let (Access::Key(needed) | Access::KeyOrUser(needed)) = access else {
            return Ok(Caller::anonymous().into());
        };
        let unauthorized = |detail| Problem::new(401, "unauthorized", detail);
        let secret = bearer(request)
            .ok_or_else(|| unauthorized("Send a key or a token as `Authorization: Bearer …`."))?;
        let caller = self.app.credentials.identify(secret).await?;
        let caller = caller
            .ok_or_else(|| unauthorized("This key or token is unknown, revoked or expired."))?;
        match caller.role {
            Role::Key(scope) if scope >= needed => Ok(caller),
            Role::User(_) if access == Access::KeyOrUser(needed) => Ok(caller),
            _ => {
                Err(Problem::forbidden(format!("This needs a secret key with the {needed} scope.")))
            }
        }
    }
}

fn bearer(request: &HttpRequest) -> Option<&str> {
    let (scheme, secret) =
        request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}
