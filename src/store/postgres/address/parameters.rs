//! The URL's parameters, which are libpq's. Each is honoured, or refused by name.

use std::{collections::BTreeMap, str::FromStr};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::invalid;
use crate::store::Result;

enum Rule {
    /// The driver reads it, and refuses a name that it does not know.
    ForDriver,
    AnyValue,
    OneOf(&'static [&'static str]),
    /// With the reason.
    Refused(&'static str),
}

fn rule(name: &str) -> Rule {
    match name {
        "host" | "hostaddr" | "port" | "fallback_application_name" => Rule::AnyValue,
        "sslrootcert" | "sslcert" | "sslkey" => Rule::AnyValue,
        "sslmode" => {
            Rule::OneOf(&["verify-full", "verify-ca", "require", "prefer", "allow", "disable"])
        }
        "sslsni" => Rule::OneOf(&["0", "1"]),
        "sslcertmode" => Rule::OneOf(&["allow", "disable"]),
        "ssl_min_protocol_version" => Rule::OneOf(&["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"]),
        "ssl_max_protocol_version" => Rule::OneOf(&["TLSv1.2", "TLSv1.3"]),

        // These values allow what sekali does anyway.
        "target_session_attrs" => Rule::OneOf(&["primary", "read-write", "any", "prefer-standby"]),
        "gssencmode" => Rule::OneOf(&["disable", "prefer"]),
        "client_encoding" => Rule::OneOf(&["UTF8", "utf8", "UTF-8", "utf-8", "auto"]),
        "replication" => Rule::OneOf(&["false", "off", "no", "0"]),
        "min_protocol_version" => Rule::OneOf(&["3.0"]),
        "max_protocol_version" | "sslcompression" => Rule::AnyValue,
        // These matter only once a server has asked for GSSAPI, and then the login fails.
        "krbsrvname" | "gsslib" | "gssdelegation" => Rule::AnyValue,

        "passfile" => Rule::Refused("set SEKALI_DB_PASSWORD instead"),
        "service" => Rule::Refused("write the service's settings in the URL"),
        "sslpassword" => Rule::Refused("give sslkey a key that is not encrypted"),
        "sslcrl" | "sslcrldir" => Rule::Refused("sekali reads no revocation lists"),
        "require_auth" => Rule::Refused("channel_binding=require insists on SCRAM over TLS"),
        "requirepeer" => Rule::Refused("sekali does not check who owns a socket"),
        "requiressl" => Rule::Refused("use sslmode"),
        _ => Rule::ForDriver,
    }
}

pub struct Parameters(BTreeMap<String, String>);

impl Parameters {
    /// As in libpq, the last of a name counts, and an empty value is the same as none.
    pub fn parse(query: &str) -> Result<Self> {
        let mut values = BTreeMap::new();
        for parameter in query.split('&').filter(|it| !it.is_empty()) {
            // It is not quoted, because it may be the end of a password.
            let Some((name, value)) = parameter.split_once('=') else {
                return Err(invalid("a parameter has no =. Write & in a value as %26"));
            };
            let (name, value) = match (name, value) {
                // libpq takes this from JDBC's URLs.
                ("ssl", "true") => ("sslmode", "require"),
                ("keepalives_count", count) => ("keepalives_retries", count),
                other => other,
            };
            let value = percent_decode_str(value).decode_utf8().map_err(invalid)?;
            values.insert(name.to_owned(), value.into_owned());
        }
        values.retain(|_, value| !value.is_empty());

        for (name, value) in &values {
            match rule(name) {
                Rule::OneOf(allowed) if !allowed.contains(&value.as_str()) => {
                    let allowed = allowed.join(", ");
                    let why = format!("sekali cannot honour {name}={value}. It takes: {allowed}");
                    return Err(invalid(why));
                }
                Rule::Refused(why) => {
                    return Err(invalid(format!("sekali cannot honour {name}: {why}")));
                }
                _ => {}
            }
        }
        Ok(Self(values))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// A value with commas between its items.
    pub fn list<T: FromStr>(&self, name: &str) -> Result<Vec<T>> {
        let Some(items) = self.get(name) else { return Ok(Vec::new()) };
        let parse = |item: &str| item.parse().map_err(|_| invalid(format!("{name} is not valid")));
        items.split(',').map(parse).collect()
    }

    /// The query string that is left for the driver.
    pub fn for_driver(&self) -> String {
        let mut pairs = Vec::new();
        for (name, value) in &self.0 {
            if matches!(rule(name), Rule::ForDriver) {
                pairs.push(format!("{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC)));
            }
        }
        pairs.join("&")
    }
}
