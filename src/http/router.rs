//! Mounts the route table. A route cannot be added without saying who may call it, and no handler
//! runs before that has been checked.

use std::{rc::Rc, sync::Arc, time::Instant};

use actix_web::{
    HttpRequest, HttpResponse,
    http::{Method, header},
    web,
};

use super::{
    App,
    call::Call,
    policy::Access,
    reply::{self, Reply},
    route::Route,
};
use crate::{
    engine::{
        Problem,
        credentials::{Caller, Role},
    },
    metrics::METRICS,
};

pub fn mount(config: &mut web::ServiceConfig, app: &web::Data<App>, table: Vec<Route>) {
    let mut by_path: Vec<Vec<Route>> = Vec::new();
    for route in table {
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
