use std::{io, net::TcpListener, time::Duration};

use actix_web::{HttpServer, web};

use super::{App, route_table, router};

/// Longer than a proxy's or a client's own idle limit tends to be, so that they close first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// The standard library asks for 128, and a crowd beyond that waits a second to try again.
const ACCEPT_BACKLOG: i32 = 4_096;
const DRAIN_SECONDS: u64 = 15;

/// Serves until SIGTERM or SIGINT, or until the writer breaks, then lets running requests finish.
/// `ready` is called once signals are being listened for.
pub fn serve(listener: TcpListener, app: App, ready: impl FnOnce()) -> io::Result<()> {
    socket2::SockRef::from(&listener).listen(ACCEPT_BACKLOG)?;
    // actix never gives up on a client that has stopped reading. Connections inherit this.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&listener).set_tcp_user_timeout(Some(KEEP_ALIVE))?;
    // At the usual 1,024, idle connections would leave no descriptor for anyone else, or for SQLite.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "could not raise the limit on open files");
    }
    let engine = app.engine.clone();
    let app = web::Data::new(app);
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(8);
    actix_web::rt::System::new().block_on(async {
        let asked_to_stop = stop_signal()?;
        let server = HttpServer::new(move || {
            actix_web::App::new().configure(|config| router::mount(config, &app, route_table()))
        })
        .workers(workers)
        .worker_max_blocking_threads(4)
        .keep_alive(KEEP_ALIVE)
        .tcp_nodelay(true)
        .shutdown_timeout(DRAIN_SECONDS)
        .shutdown_signal(async move {
            tokio::select! {
                () = asked_to_stop => tracing::info!("draining"),
                reason = engine.broken() => tracing::error!(reason, "stopping"),
            }
        })
        .listen(listener)?
        .run();
        ready();
        server.await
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
