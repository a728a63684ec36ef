//! Locks with a time to live.
