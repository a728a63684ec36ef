//! Deletes remembered refusals and user tokens that have expired. Both are ignored from their expiry on.

use super::Step;
use crate::engine::Engine;

pub fn run_once(engine: &Engine) -> Step {
    let more_refusals = engine.forget_refusals().wait()?;
    let more_tokens = engine.chore(|db| db.forget_user_tokens()).wait()?;
    Ok(more_refusals || more_tokens)
}
