//! Reads a `postgres://` URL into one address for each of its hosts, and decides how each is secured.

use std::{net::IpAddr, time::Duration};

use percent_encoding::percent_decode_str;
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio_postgres::{
    Config,
    config::{Host, SslMode, TargetSessionAttrs},
};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::errors::describe;
use crate::store::{Error, Result, is_postgres};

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

/// The parameters that the driver leaves to its caller.
#[derive(Default)]
struct Security {
    mode: Option<String>,
    roots: Option<String>,
    certificate: Option<String>,
    key: Option<String>,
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

    let (mut security, mut others) = (Security::default(), Vec::new());
    for parameter in query.split('&').filter(|it| !it.is_empty()) {
        let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
        let value = Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
        match name {
            "sslmode" => security.mode = value,
            "sslrootcert" => security.roots = value,
            "sslcert" => security.certificate = value,
            "sslkey" => security.key = value,
            _ => others.push(parameter),
        }
    }
    let address = |host: &str| {
        let url = format!("postgres://{login}{host}/{database}?{}", others.join("&"));
        address(url.parse().map_err(|error| invalid(describe(&error)))?, &security)
    };
    hosts.split(',').map(address).collect()
}

fn address(mut config: Config, security: &Security) -> Result<Address> {
    let host = match (config.get_hosts(), config.get_hostaddrs()) {
        ([Host::Tcp(name), ..], _) => name.clone(),
        #[cfg(unix)]
        ([Host::Unix(folder), ..], _) => folder.display().to_string(),
        ([], [address, ..]) => address.to_string(),
        ([], []) => return Err(invalid("it names no host")),
    };
    let name = format!("{host}:{}", config.get_ports().first().unwrap_or(&5432));

    let password = ["SEKALI_DB_PASSWORD", "PGPASSWORD"].iter().find_map(std::env::var_os);
    if let Some(password) = password.filter(|_| config.get_password().is_none()) {
        config.password(password.as_encoded_bytes());
    }
    if config.get_application_name().is_none() {
        config.application_name("sekali");
    }
    let given = config.clone();
    config
        .connect_timeout(given.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT))
        .tcp_user_timeout(given.get_tcp_user_timeout().copied().unwrap_or(TCP_TIMEOUT))
        .keepalives_idle(given.get_keepalives_idle().min(TCP_TIMEOUT / 3))
        .keepalives_interval(given.get_keepalives_interval().unwrap_or(TCP_TIMEOUT / 3))
        // A standby may lag, so not even reads go to one.
        .target_session_attrs(TargetSessionAttrs::ReadWrite);

    let encrypted = match security.mode.as_deref() {
        Some("disable") => false,
        Some("require" | "verify-ca" | "verify-full") => true,
        None | Some("allow" | "prefer") => {
            !is_local(&config) || security.roots.is_some() || security.certificate.is_some()
        }
        Some(_) => return Err(invalid("sslmode must be verify-full or disable")),
    };
    config.ssl_mode(if encrypted { SslMode::Require } else { SslMode::Disable });
    let roots = if encrypted { roots(security)? } else { RootCertStore::empty() };
    Ok(Address { name, config, tls: MakeRustlsConnect::new(tls(roots, security)?) })
}

fn is_local(config: &Config) -> bool {
    let is_local = |host: &Host| match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    };
    config.get_hosts().iter().all(is_local)
        && config.get_hostaddrs().iter().all(IpAddr::is_loopback)
}

fn certificates(path: &str) -> Result<Vec<CertificateDer<'static>>> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(invalid(format!("{path} holds no certificate"))),
        found => found.map_err(|error| invalid(format!("{path}: {error}"))),
    }
}

fn roots(security: &Security) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(match security.roots.as_deref() {
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(path) => certificates(path)?,
    });
    Ok(roots)
}

fn tls(roots: RootCertStore, security: &Security) -> Result<ClientConfig> {
    let builder = ClientConfig::builder_with_provider(crate::tls_provider().into())
        .with_safe_default_protocol_versions()
        .map_err(invalid)?
        .with_root_certificates(roots);
    let mut tls = match (&security.certificate, &security.key) {
        (None, None) => builder.with_no_client_auth(),
        (Some(certificate), Some(key)) => {
            let key = PrivateKeyDer::from_pem_file(key)
                .map_err(|error| invalid(format!("{key}: {error}")))?;
            builder.with_client_auth_cert(certificates(certificate)?, key).map_err(invalid)?
        }
        _ => return Err(invalid("sslcert and sslkey go together")),
    };
    tls.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok(tls)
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
    fn a_malformed_url_is_refused_without_its_password() {
        for url in [
            "postgres://u:pass@secret@localhost/d",
            "postgres://u:pass/secret@localhost/d",
            "postgres://localhost/d?password=pass@secret",
            "postgres://u:secret@localhost:port/d",
            "postgres://u:secret@/d",
            "postgres://u:secret@localhost/d?sslmode=off",
            "mysql://u:secret@localhost/d",
        ] {
            let error = parse(url).err().expect(url).to_string();
            assert!(error.contains("URL cannot be used") && !error.contains("secret"), "{error}");
        }
    }
}
