use std::{io, net::TcpListener, time::Duration};

use actix_http::HttpService;
use actix_server::{GracefulShutdownSignal, Server};
use actix_service::{
    IntoServiceFactory, Service, ServiceFactory, ServiceFactoryExt, apply_fn_factory, map_config,
};
use actix_web::{dev::AppConfig, web};
use futures_util::future::{AbortHandle, Abortable};
use tokio::net::TcpStream;

use super::{
    App,
    connections::Connections,
    limits::{CONNECTIONS, SMALL_ANSWER_BYTES},
    route_table, router,
    socket::{Socket, turn_away},
};
use crate::engine::Problem;

/// Longer than a proxy's or a client's own idle limit tends to be, so that they close first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// The standard library asks for 128, and a crowd beyond that waits a second to try again.
const ACCEPT_BACKLOG: i32 = 4_096;
const DRAIN_SECONDS: u64 = 15;
/// How long a client has to finish sending a request that was refused, before its socket is closed.
const LINGER: Duration = Duration::from_secs(1);
/// File descriptors for the database, webhooks and gateways.
const OTHER_FILES: usize = 512;
/// Connections that a worker may accept while those that they displace are still closing.
const NEWCOMERS: usize = 16;
/// For blocking work that is not a read.
const BLOCKING_THREADS: usize = 4;

/// Serves until SIGTERM or SIGINT, or until the writer breaks, then lets running requests finish.
/// `ready` is called once signals are being listened for.
pub fn serve(listener: TcpListener, app: App, ready: impl FnOnce()) -> io::Result<()> {
    socket2::SockRef::from(&listener).listen(ACCEPT_BACKLOG)?;
    // actix never gives up on a client that has stopped reading. Connections inherit this.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&listener).set_tcp_user_timeout(Some(KEEP_ALIVE))?;
    // The kernel would otherwise keep megabytes for such a client.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&listener).set_tcp_notsent_lowat(32 * 1024)?;
    // At the usual 1,024, idle connections would leave no descriptor for anyone else, or for SQLite.
    let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or_else(|error| {
        tracing::warn!(%error, "could not raise the limit on open files");
        1_024
    });
    let files = usize::try_from(files).unwrap_or(usize::MAX);
    let connections = CONNECTIONS.min(files - OTHER_FILES.min(files / 2));
    let engine = app.engine.clone();
    let app = web::Data::new(app);
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(8);
    let places = connections / workers;
    actix_web::rt::System::new().block_on(async {
        let asked_to_stop = stop_signal()?;
        let builder = Server::build();
        let draining = builder.graceful_shutdown_signal();
        let server = builder
            .workers(workers)
            .worker_max_blocking_threads(BLOCKING_THREADS)
            .max_concurrent_connections(places + NEWCOMERS)
            .shutdown_timeout(DRAIN_SECONDS)
            .shutdown_signal(async move {
                tokio::select! {
                    () = asked_to_stop => tracing::info!("draining"),
                    reason = engine.broken() => tracing::error!(reason, "stopping"),
                }
            })
            .listen("sekali", listener, move || worker(&app, places, draining.clone()))?
            .run();
        ready();
        server.await
    })
}

/// Serves one thread's connections. actix's own `HttpServer` has no way to put a [`Socket`] in between.
fn worker(
    app: &web::Data<App>,
    places: usize,
    draining: GracefulShutdownSignal,
) -> impl ServiceFactory<
    TcpStream,
    Config = (),
    Response = (),
    Error = actix_http::error::DispatchError,
    InitError = (),
> + use<> {
    let routes = actix_web::App::new()
        .configure(|config| router::mount(config, app, route_table()))
        .into_factory()
        .map_err(|error| error.error_response());
    let http = HttpService::build()
        .keep_alive(KEEP_ALIVE)
        .client_disconnect_timeout(LINGER)
        .h1_write_buffer_size(SMALL_ANSWER_BYTES / 2)
        .graceful_shutdown_signal(move || {
            let draining = draining.clone();
            async move { draining.notified().await }
        })
        .on_connect_ext(|socket: &Socket, data| drop(data.insert(socket.connection.clone())))
        .h1(map_config(routes, |()| AppConfig::default()));

    let connections = Connections::new(places);
    apply_fn_factory(http, move |stream: TcpStream, http| {
        let (closer, closed) = AbortHandle::new_pair();
        let served = match connections.admit(closer) {
            Some(connection) => {
                let _ = stream.set_nodelay(true);
                let peer = stream.peer_addr().ok();
                Ok(Abortable::new(http.call((Socket::new(stream, connection), peer)), closed))
            }
            None => Err(turn_away(&stream, &Problem::overloaded())),
        };
        async move { served?.await.unwrap_or(Ok(())) }
    })
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
