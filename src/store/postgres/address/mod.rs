//! Reads a `postgres://` URL into one address for each of its hosts, and decides how each is secured.

mod parameters;
mod tls;

use std::{net::IpAddr, time::Duration};

use tokio_postgres::{
    Config,
    config::{Host, SslMode, TargetSessionAttrs},
};
use tokio_postgres_rustls::MakeRustlsConnect;

use self::parameters::Parameters;
use super::errors::describe;
use crate::store::{Error, Result, is_postgres};

const DEFAULT_PORT: u16 = 5432;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A peer that has vanished from the network is given up after this long.
const TCP_TIMEOUT: Duration = Duration::from_secs(15);

pub struct Address {
    /// The host and port, which unlike the URL may be logged.
    pub name: String,
    pub config: Config,
    pub tls: MakeRustlsConnect,
}

impl Address {
    pub fn patience(&self) -> Duration {
        self.config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT)
    }
}

fn invalid(why: impl std::fmt::Display) -> Error {
    Error::Unusable(format!("the PostgreSQL URL cannot be used: {why}"))
}

pub fn parse(url: &str) -> Result<Vec<Address>> {
    let Some((_, rest)) = url.split_once("://").filter(|_| is_postgres(url)) else {
        return Err(invalid("it must look like postgres://USER@HOST/DATABASE"));
    };
    let (login, rest) = rest.split_at(rest.rfind('@').map_or(0, |at| at + 1));
    // Otherwise a part of the password could be taken for a host, and be named in an error.
    if login.strip_suffix('@').is_some_and(|login| login.contains(['@', '/', '?'])) {
        return Err(invalid(
            "write @, / and ? in its values as %40, %2F and %3F, or set SEKALI_DB_PASSWORD",
        ));
    }
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (hosts, database) = place.split_once('/').unwrap_or((place, ""));

    let parameters = Parameters::parse(query)?;

    let mut common = driver_config(&format!("{login}/{database}?{}", parameters.for_driver()))?;
    apply_defaults(&mut common, &parameters);
    let mut addresses = Vec::new();
    for place in places(hosts, &parameters)? {
        addresses.push(place.address(common.clone(), &parameters)?);
    }
    Ok(addresses)
}

fn driver_config(url_after_scheme: &str) -> Result<Config> {
    format!("postgres://{url_after_scheme}").parse().map_err(|error| invalid(describe(&error)))
}

fn apply_defaults(config: &mut Config, parameters: &Parameters) {
    let password = ["SEKALI_DB_PASSWORD", "PGPASSWORD"].iter().find_map(std::env::var_os);
    if let Some(password) = password
        && config.get_password().is_none()
    {
        config.password(password.as_encoded_bytes());
    }
    if config.get_application_name().is_none() {
        config.application_name(parameters.get("fallback_application_name").unwrap_or("sekali"));
    }
    let given = config.clone();
    config
        .connect_timeout(given.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT))
        .tcp_user_timeout(given.get_tcp_user_timeout().copied().unwrap_or(TCP_TIMEOUT))
        .keepalives_idle(given.get_keepalives_idle().min(TCP_TIMEOUT / 3))
        .keepalives_interval(given.get_keepalives_interval().unwrap_or(TCP_TIMEOUT / 3))
        // A standby may lag, so not even reads go to one.
        .target_session_attrs(TargetSessionAttrs::ReadWrite);
}

/// Where one server is.
struct Place {
    /// A name, an IP address or a socket's folder.
    host: String,
    /// Saves looking the name up.
    ip: Option<IpAddr>,
    port: u16,
}

/// As in libpq, the parameters `host` and `port` replace what stands before the path.
fn places(hosts_before_path: &str, parameters: &Parameters) -> Result<Vec<Place>> {
    let before_path = driver_config(hosts_before_path)?;
    let ips: Vec<IpAddr> = parameters.list("hostaddr")?;
    let mut hosts: Vec<String> = parameters.list("host")?;
    if hosts.is_empty() {
        hosts = before_path.get_hosts().iter().map(host_text).collect();
    }
    if hosts.is_empty() {
        hosts = ips.iter().map(IpAddr::to_string).collect();
    }
    if hosts.is_empty() || hosts.iter().any(String::is_empty) {
        return Err(invalid("it names no host"));
    }
    let mut ports: Vec<u16> = parameters.list("port")?;
    if ports.is_empty() {
        ports = before_path.get_ports().to_vec();
    }
    for (name, count) in [("port", ports.len()), ("hostaddr", ips.len())] {
        if count > 1 && count != hosts.len() {
            return Err(invalid(format!("give one {name}, or one for each host")));
        }
    }
    let mut places = Vec::new();
    for (index, host) in hosts.into_iter().enumerate() {
        let ip = ips.get(index).or(ips.first()).copied();
        let port = ports.get(index).or(ports.first()).copied().unwrap_or(DEFAULT_PORT);
        places.push(Place { host, ip, port });
    }
    Ok(places)
}

fn host_text(host: &Host) -> String {
    match host {
        Host::Tcp(name) => name.clone(),
        #[cfg(unix)]
        Host::Unix(folder) => folder.display().to_string(),
    }
}

impl Place {
    fn is_local(&self) -> bool {
        let host_is_local = self.host == "localhost"
            || self.host.starts_with('/')
            || self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        host_is_local && self.ip.is_none_or(|ip| ip.is_loopback())
    }

    fn address(self, mut config: Config, parameters: &Parameters) -> Result<Address> {
        config.host(&self.host).port(self.port);
        if let Some(ip) = self.ip {
            config.hostaddr(ip);
        }
        let encrypted = match parameters.get("sslmode") {
            Some("disable") => false,
            Some("require" | "verify-ca" | "verify-full") => true,
            _ => {
                let names_a_file = parameters.get("sslrootcert").or(parameters.get("sslcert"));
                !self.is_local() || names_a_file.is_some()
            }
        };
        config.ssl_mode(if encrypted { SslMode::Require } else { SslMode::Disable });
        let tls = MakeRustlsConnect::new(tls::config(parameters, encrypted)?);
        Ok(Address { name: format!("{}:{}", self.host, self.port), config, tls })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_host_but_this_machine_needs_tls() {
        for (url, modes) in [
            ("postgres://u@localhost/d", &[SslMode::Disable][..]),
            ("postgres://u@%2Frun%2Fpostgresql/d", &[SslMode::Disable]),
            ("postgres://u@[::1]:5433,db.example/d", &[SslMode::Disable, SslMode::Require]),
            ("postgres://u@192.0.2.1/d?sslmode=prefer", &[SslMode::Require]),
            ("postgres://u@localhost/d?hostaddr=192.0.2.1", &[SslMode::Require]),
            ("postgres://u@localhost/d?host=db.example", &[SslMode::Require]),
            ("postgres://u@localhost/d?sslmode=verify-full", &[SslMode::Require]),
            ("postgres://u@db.example/d?sslmode=disable", &[SslMode::Disable]),
        ] {
            let found: Vec<_> =
                parse(url).unwrap().iter().map(|it| it.config.get_ssl_mode()).collect();
            assert_eq!(found, modes, "{url}");
        }
    }

    #[test]
    fn hosts_and_ports_may_be_parameters() {
        for (url, names) in [
            ("postgres://u@a:1,b/d", &["a:1", "b:5432"][..]),
            ("postgres://u@a,b/d?port=6432", &["a:6432", "b:6432"]),
            ("postgres:///d?host=a,b&port=1,2", &["a:1", "b:2"]),
            ("postgres://u@a:1/d?host=/run/postgresql", &["/run/postgresql:1"]),
            ("postgres:///d?hostaddr=127.0.0.1,::1", &["127.0.0.1:5432", "::1:5432"]),
        ] {
            let found: Vec<_> = parse(url).unwrap().into_iter().map(|it| it.name).collect();
            assert_eq!(found, names, "{url}");
        }
    }

    #[test]
    fn a_promise_that_cannot_be_kept_is_refused_by_name() {
        for parameter in [
            "gssencmode=require",
            "target_session_attrs=standby",
            "target_session_attrs=read-only",
            "require_auth=scram-sha-256",
            "requirepeer=postgres",
            "sslcrl=revoked.pem",
            "sslcertmode=require",
            "sslpassword=secret",
            "ssl_max_protocol_version=TLSv1.1",
            "client_encoding=LATIN1",
            "replication=database",
            "service=shop",
            "passfile=pgpass",
            "port=1,2",
            "pool_timeout=5",
        ] {
            let url = format!("postgres://u@localhost/d?{parameter}");
            let error = parse(&url).err().expect(parameter).to_string();
            let (name, _) = parameter.split_once('=').unwrap();
            assert!(error.contains(name) && !error.contains("secret"), "{error}");
        }
    }

    #[test]
    fn a_malformed_url_is_refused_without_its_password() {
        for url in [
            "postgres://u:pass@secret@localhost/d",
            "postgres://u:pass/secret@localhost/d",
            "postgres://localhost/d?password=pass@secret",
            "postgres://u:secret@localhost:port/d",
            "postgres://u:secret@/d",
            "postgres://u:secret@localhost/d?sslmode=off",
            "postgres://localhost/d?password=pass&secret",
            "mysql://u:secret@localhost/d",
        ] {
            let error = parse(url).err().expect(url).to_string();
            assert!(error.contains("URL cannot be used") && !error.contains("secret"), "{error}");
        }
    }
}
