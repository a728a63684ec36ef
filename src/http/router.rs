//! Mounts the route table. A route cannot be added without saying who may call it, and no handler
//! runs before that has been checked.

use std::{rc::Rc, sync::Arc, time::Instant};

use actix_web::{
    HttpRequest, HttpResponse,
    body::{BodySize, BoxBody, MessageBody},
    http::{ConnectionType, Method, header},
    web,
};
use tokio::sync::OwnedSemaphorePermit;

use super::{
    App,
    call::{Call, connection_of},
    limits::SMALL_ANSWER_BYTES,
    memory::Outgoing,
    policy::Access,
    reply::{self, Reply},
    route::Route,
    storage::Deposit,
    users::User,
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

/// An answer, with the memory that it holds until it has been sent.
struct Budgeted {
    response: HttpResponse,
    memory: Vec<OwnedSemaphorePermit>,
}

impl From<HttpResponse> for Budgeted {
    fn from(response: HttpResponse) -> Self {
        Self { response, memory: Vec::new() }
    }
}

/// The routes of one path.
struct Endpoint {
    app: web::Data<App>,
    routes: Vec<Route>,
}

impl Endpoint {
    async fn answer(
        self: Rc<Self>,
        request: HttpRequest,
        payload: web::Payload,
    ) -> HttpResponse<Outgoing> {
        let started = Instant::now();
        let serving = connection_of(&request).begin_request();
        let Budgeted { mut response, memory } = match self.dispatch(&request, payload).await {
            Ok(budgeted) => budgeted,
            Err(problem) => turn_away(&problem).into(),
        };
        if !serving.took_body() {
            let is_chunked = request.headers().contains_key(header::TRANSFER_ENCODING);
            if is_chunked || request.headers().contains_key(header::CONTENT_LENGTH) {
                serving.leave_body();
            }
            // actix would read on to the end of the chunks, however far that is.
            if is_chunked {
                response.head_mut().set_connection_type(ConnectionType::Close);
            }
        }
        let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
        let class = ["1xx", "2xx", "3xx", "4xx", "5xx"][usize::from(status / 100).clamp(1, 5) - 1];
        METRICS.requests.get_or_create(&[("status", class)]).inc();
        METRICS.request_seconds.observe(seconds);
        tracing::debug!(method = %request.method(), route = request.match_pattern(), status, seconds, "request");
        response.map_body(|_, body| Outgoing::new(body, memory, serving))
    }

    async fn dispatch(
        &self,
        request: &HttpRequest,
        payload: web::Payload,
    ) -> Result<Budgeted, Problem> {
        let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        let Some(route) = self.routes.iter().find(|route| route.method == method) else {
            return self.no_route().map(Budgeted::from);
        };
        let caller = self.admit(request, route).await?;
        let visit = match &caller.role {
            Role::Anonymous => None,
            Role::User(user_id) => Some(self.app.users.admit(user_id)?),
            _ => {
                connection_of(request).serve_key();
                None
            }
        };
        let user = visit.as_ref().map(|visit| &visit.user);
        route.check_parameters(request.query_string())?;
        let deposit = match user {
            Some(user) if method != Method::GET => Some(Deposit::take(user, request)?),
            _ => None,
        };

        let (app, idempotency) = (self.app.clone(), route.idempotency);
        let call =
            Call::new(app, request.clone(), payload, caller.clone(), user.cloned(), idempotency);
        let mut response = (route.handler)(call).await.unwrap_or_else(|it| turn_away(&it));
        if let Some(deposit) = deposit {
            response = deposit.give_back(response);
        }
        self.budget(response, &caller.role, user)
    }

    /// A large answer stays in memory for as long as its caller takes to read it.
    fn budget(
        &self,
        response: HttpResponse,
        role: &Role,
        user: Option<&Arc<User>>,
    ) -> Result<Budgeted, Problem> {
        if !matches!(response.body().size(), BodySize::Sized(size) if size > SMALL_ANSWER_BYTES as u64)
        {
            return Ok(response.into());
        }
        let (head, body) = response.into_parts();
        let bytes = match body.try_into_bytes() {
            Ok(bytes) => bytes,
            Err(stream) => return Ok(head.set_body(stream).into()),
        };
        let mut memory = vec![self.app.memory.of(role).answers.take(bytes.len())?];
        if let Some(user) = user {
            memory.push(user.answers.take(bytes.len())?);
        }
        Ok(Budgeted { response: head.set_body(BoxBody::new(bytes)), memory })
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
        Ok(reply::with_header(turn_away(&problem), header::ALLOW, allowed))
    }

    async fn admit(&self, request: &HttpRequest, route: &Route) -> Result<Arc<Caller>, Problem> {
        let access = route.access;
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
            Role::Key(scope) if scope.includes(needed) || route.also.contains(&scope) => Ok(caller),
            Role::User(_) if access == Access::KeyOrUser(needed) => Ok(caller),
            _ => {
                Err(Problem::forbidden(format!("This needs a secret key with the {needed} scope.")))
            }
        }
    }
}

/// Answers with a problem that is not the ledger's own answer, which the writer would have counted.
fn turn_away(problem: &Problem) -> HttpResponse {
    // A look-up that finds nothing has been served, and a failed batch is counted by its refusal.
    if problem.status != 404 && problem.code != "batch_failed" {
        METRICS.rejections.get_or_create(&[("code", problem.code)]).inc();
    }
    reply::problem(problem)
}

fn bearer(request: &HttpRequest) -> Option<&str> {
    let (scheme, secret) =
        request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}
