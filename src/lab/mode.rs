//! How a transaction is begun, and how SQLite is set up for it.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Wal,
    Journal,
    SharedCache,
}

#[derive(Serialize)]
pub struct Mode {
    pub name: &'static str,
    pub about: &'static str,
    /// When to use it.
    #[serde(skip)]
    pub advice: &'static str,
    /// `None` runs each statement by itself.
    #[serde(skip)]
    pub begin: Option<&'static str>,
    /// Matters only to SQLite.
    #[serde(skip)]
    pub storage: Storage,
    /// The anomalies to expect.
    #[serde(skip)]
    pub allows: &'static [&'static str],
}
