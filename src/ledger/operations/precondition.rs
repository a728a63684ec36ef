use serde::Serialize;

use super::rule::same_version;
use crate::ledger::{Refusal, Wallet};

/// What a caller believes of the thing that it changes. If that is not so, the thing is left as it is.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub enum Precondition {
    #[default]
    None,
    Absent,
    Exists,
    Version(i64),
}

impl Precondition {
    /// `version` is `None` if the thing does not exist.
    pub fn check(self, version: Option<i64>) -> Result<(), Refusal> {
        match (self, version) {
            (Self::None, _) | (Self::Absent, None) | (Self::Exists, Some(_)) => Ok(()),
            (Self::Absent, Some(version)) => Err(Refusal::VersionMismatch { version }),
            (Self::Exists | Self::Version(_), None) => Err(Refusal::NoVersionToMatch),
            (Self::Version(expected), Some(version)) => same_version(Some(expected), version),
        }
    }

    pub(super) fn check_wallet(self, wallet: Option<&Wallet>) -> Result<(), Refusal> {
        match (self, wallet) {
            (Self::Absent, Some(wallet)) => Err(Refusal::WalletExists { version: wallet.version }),
            _ => self.check(wallet.map(|it| it.version)),
        }
    }
}
