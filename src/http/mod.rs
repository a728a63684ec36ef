//! Everything that speaks HTTP.

pub mod lab;
