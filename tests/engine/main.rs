//! The engine in process, under a load that takes seconds. The quick tests are in `tests/rules`.

mod key_runs;
mod late_rows;
