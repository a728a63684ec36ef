//! What a route asks of its callers.

use crate::store::Scope;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Open,
    /// A secret key with at least this scope.
    Key(Scope),
    /// The same, or a user token, which the handler confines to its own user.
    KeyOrUser(Scope),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Idempotency {
    Ignored,
    Optional,
    Required,
}
