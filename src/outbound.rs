//! The HTTP client for all that sekali sends. It follows no redirect, uses no proxy, and connects
//! to no link-local address, where clouds keep their machines' credentials.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    str::FromStr,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use parking_lot::Mutex;
use ureq::{
    Agent, Error,
    config::Config,
    http::Uri,
    tls::{RootCerts, TlsConfig},
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};
use url::{Host, Url};

use crate::{
    ledger::{as_string, json_schema},
    limits::{URL_BYTES, WEBHOOK_CONNECTIONS, WEBHOOKS},
};

const NAMES_ARE_KEPT: Duration = Duration::from_secs(30);
const BUFFER_BYTES: usize = 64 * 1024;
/// Metadata services outside the link-local ranges: Alibaba Cloud's, and Amazon's on IPv6.
const OTHER_METADATA: [IpAddr; 2] = [
    IpAddr::V4(Ipv4Addr::new(100, 100, 100, 200)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254)),
];

pub fn agent(timeout: Duration) -> Agent {
    let connections = WEBHOOKS as usize * WEBHOOK_CONNECTIONS;
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None)
        .timeout_global(Some(timeout))
        .user_agent(concat!("sekali/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .input_buffer_size(BUFFER_BYTES)
        .output_buffer_size(BUFFER_BYTES)
        .max_idle_connections(connections)
        .max_idle_connections_per_host(connections);
    Agent::with_parts(
        config.build(),
        DefaultConnector::new(),
        Vetting::<DefaultResolver>::default(),
    )
}

/// Says what went wrong without the URL, which may hold a secret.
pub fn describe(error: &Error) -> String {
    let is_tls = |error: &io::Error| error.get_ref().is_some_and(|it| it.is::<rustls::Error>());
    match error {
        Error::Timeout(_) => "no answer in time".into(),
        Error::HostNotFound => "the host was not found".into(),
        Error::Io(error) if !is_tls(error) => error.to_string(),
        Error::Io(_) | Error::Rustls(_) | Error::Tls(_) => {
            "TLS failed; check the certificate".into()
        }
        Error::ConnectionFailed => "could not connect".into(),
        _ => "the answer is not valid HTTP".into(),
    }
}

fn is_forbidden(address: IpAddr) -> bool {
    match address {
        _ if OTHER_METADATA.contains(&address) => true,
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => match address.segments() {
            // An IPv4 address inside: compatible, mapped, or behind NAT64.
            [0, 0, 0, 0, 0, 0 | 0xffff, ..] | [0x64, 0xff9b, ..] => {
                is_forbidden(Ipv4Addr::from_bits(address.to_bits() as u32).into())
            }
            _ => address.is_unicast_link_local(),
        },
    }
}

/// Checks the very addresses that will be connected to, so a name cannot change in between.
/// It keeps them a while, because ureq resolves for each request, even on an open connection.
#[derive(Debug, Default)]
struct Vetting<R> {
    resolver: R,
    vetted: Mutex<HashMap<Uri, (ResolvedSocketAddrs, Instant)>>,
}

impl<R: Resolver> Resolver for Vetting<R> {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, Error> {
        let is_fresh = |since: &Instant| since.elapsed() < NAMES_ARE_KEPT;
        if let Some((addresses, _)) = self.vetted.lock().get(uri).filter(|it| is_fresh(&it.1)) {
            return Ok(addresses.clone());
        }
        let addresses = self.resolver.resolve(uri, config, timeout)?;
        if addresses.iter().any(|address| is_forbidden(address.ip())) {
            return Err(io::Error::other("the host resolves to a link-local address").into());
        }
        let mut vetted = self.vetted.lock();
        vetted.retain(|_, (_, since)| is_fresh(since));
        vetted.insert(uri.clone(), (addresses.clone(), Instant::now()));
        Ok(addresses)
    }
}

/// A URL that sekali may send to, as far as can be told without resolving it.
#[derive(Clone, Debug)]
pub struct Destination(pub Url);

impl FromStr for Destination {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut url = Url::parse(text).map_err(|why| format!("must be a full URL: {why}"))?;
        url.set_fragment(None);
        if url.as_str().len() > URL_BYTES {
            return Err(format!("must be at most {URL_BYTES} bytes"));
        }
        if !matches!(url.scheme(), "http" | "https") || url.as_str().parse::<Uri>().is_err() {
            return Err("must be a valid http or https URL".into());
        }
        let address = match url.host() {
            Some(Host::Ipv4(address)) => Some(address.into()),
            Some(Host::Ipv6(address)) => Some(address.into()),
            _ => None,
        };
        if address.is_some_and(is_forbidden) {
            return Err("must not be a link-local or cloud metadata address".into());
        }
        Ok(Self(url))
    }
}

impl std::fmt::Display for Destination {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

as_string!(Destination);
json_schema!(Destination, {
    "type": "string", "pattern": "^https?://", "maxLength": URL_BYTES,
    "examples": ["http://127.0.0.1:8000/sekali-events"],
});

/// These only parse and compare. Nothing here looks up a name or opens a socket.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn link_local_urls_are_refused_in_every_spelling() {
        let hosts = [
            "169.254.7.7",
            "0xA9FE0707",
            "2851997447",
            "0251.0376.7.7",
            "user@169.254.7.7:8080",
            "[fe80::1]",
            "[::ffff:169.254.7.7]",
            "[64:ff9b::a9fe:707]",
        ];
        for host in hosts {
            let refusal = format!("http://{host}/").parse::<Destination>().unwrap_err();
            assert!(refusal.contains("link-local"), "{host}: {refusal}");
        }
        assert!(OTHER_METADATA.into_iter().all(is_forbidden));
        for host in ["127.0.0.1:8000", "[::1]", "10.0.0.7", "169.255.0.1", "app.example"] {
            assert!(format!("https://{host}/").parse::<Destination>().is_ok(), "{host}");
        }
    }

    #[derive(Debug)]
    struct Answers(&'static [&'static str]);

    impl Resolver for Answers {
        fn resolve(
            &self,
            _: &Uri,
            _: &Config,
            _: NextTimeout,
        ) -> Result<ResolvedSocketAddrs, Error> {
            let mut addresses = self.empty();
            self.0.iter().for_each(|address| addresses.push(address.parse().unwrap()));
            Ok(addresses)
        }
    }

    #[test]
    fn a_name_is_refused_if_any_of_its_addresses_is_link_local() {
        let vet = |addresses| {
            let vetting = Vetting { resolver: Answers(addresses), vetted: Mutex::default() };
            let uri = Uri::from_static("http://app.example/");
            vetting.resolve(&uri, &Config::default(), NextTimeout::default())
        };
        assert_eq!(vet(&["10.0.0.7:80"]).unwrap().len(), 1);
        for addresses in [&["10.0.0.7:80", "169.254.7.7:80"][..], &["[fe80::1]:80"]] {
            assert!(describe(&vet(addresses).unwrap_err()).contains("link-local"));
        }
    }
}
