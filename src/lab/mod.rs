//! Races each locking level on a scratch database.
