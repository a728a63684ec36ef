//! The rules of money. Nothing here does I/O or reads a clock.
//!
//! An operation runs its guards against a [`Book`] and changes it only after the last guard has
//! passed, so a refusal leaves the book as it was.

mod book;
mod event;
mod expiry;
mod inbox;
mod movement;
mod needs;
pub mod operations;
mod receipt;
mod refusal;
mod shop;
mod table;
mod values;
mod wallet;

pub use book::*;
pub use event::*;
pub use expiry::expire_due;
pub use inbox::*;
pub use movement::*;
pub use needs::Needs;
pub use operations::Operation;
pub use receipt::*;
pub use refusal::Refusal;
pub use shop::*;
pub use table::Table;
pub use values::*;
pub use wallet::*;
