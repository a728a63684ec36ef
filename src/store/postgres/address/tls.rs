//! Which servers are trusted, and how sekali proves itself to them.

use std::sync::Arc;

use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme, SupportedProtocolVersion,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
    version::{TLS12, TLS13},
};

use super::{invalid, parameters::Parameters};
use crate::store::Result;

/// The driver needs one even for a host that is not `encrypted`.
pub fn config(parameters: &Parameters, encrypted: bool) -> Result<ClientConfig> {
    let own_authorities = parameters.get("sslrootcert").filter(|path| *path != "system");
    let mut roots = RootCertStore::empty();
    if encrypted {
        roots.add_parsable_certificates(match own_authorities {
            Some(path) => certificates(path)?,
            None => rustls_native_certs::load_native_certs().certs,
        });
    }

    let provider = crate::tls_provider();
    let algorithms = provider.signature_verification_algorithms;
    let builder = ClientConfig::builder_with_provider(provider.into())
        .with_protocol_versions(&versions(parameters)?)
        .map_err(invalid)?;
    // The system's authorities sign for anybody, so with them only the name proves anything.
    let builder = if parameters.get("sslmode") == Some("verify-ca") && own_authorities.is_some() {
        let verifier = Arc::new(AuthorityOnly { roots, algorithms });
        builder.dangerous().with_custom_certificate_verifier(verifier)
    } else {
        builder.with_root_certificates(roots)
    };

    let mut config = match (parameters.get("sslcert"), parameters.get("sslkey")) {
        _ if parameters.get("sslcertmode") == Some("disable") => builder.with_no_client_auth(),
        (None, None) => builder.with_no_client_auth(),
        (Some(certificate), Some(key)) => {
            let key = PrivateKeyDer::from_pem_file(key)
                .map_err(|error| invalid(format!("{key}: {error}")))?;
            builder.with_client_auth_cert(certificates(certificate)?, key).map_err(invalid)?
        }
        _ => return Err(invalid("sslcert and sslkey go together")),
    };
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    config.enable_sni = parameters.get("sslsni") != Some("0");
    Ok(config)
}

fn versions(parameters: &Parameters) -> Result<Vec<&'static SupportedProtocolVersion>> {
    match (parameters.get("ssl_min_protocol_version"), parameters.get("ssl_max_protocol_version")) {
        (Some("TLSv1.3"), Some("TLSv1.2")) => {
            Err(invalid("ssl_min_protocol_version is above ssl_max_protocol_version"))
        }
        (Some("TLSv1.3"), _) => Ok(vec![&TLS13]),
        (_, Some("TLSv1.2")) => Ok(vec![&TLS12]),
        _ => Ok(vec![&TLS13, &TLS12]),
    }
}

fn certificates(path: &str) -> Result<Vec<CertificateDer<'static>>> {
    let unreadable = |error| invalid(format!("{path}: {error}"));
    let file = CertificateDer::pem_file_iter(path).map_err(unreadable)?;
    let found = file.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
    if found.is_empty() {
        return Err(invalid(format!("{path} holds no certificate")));
    }
    Ok(found)
}

/// Checks all that is usual but the host's name, which a managed database's certificate often lacks.
#[derive(Debug)]
struct AuthorityOnly {
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for AuthorityOnly {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        _name: &ServerName,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        verify_server_cert_signed_by_trust_anchor(
            &ParsedCertificate::try_from(certificate)?,
            &self.roots,
            intermediates,
            now,
            self.algorithms.all,
        )?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
