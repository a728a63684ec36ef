//! Spreadsheets, and imports from them.

mod cells;
mod doubts;
mod import;
mod layout;
