//! Extends the journal's hash chain. The hashing is done here, so the writer only stores the result.

use super::Step;
use crate::engine::Engine;

pub fn run_once(engine: &Engine) -> Step {
    let horizon = engine.store().horizon()?;
    let Some(draft) = engine.store().read(|db| db.draft_seal(horizon))? else { return Ok(false) };
    let more = draft.is_full();
    engine.chore(move |db| db.add_seal(&draft)).wait()?;
    Ok(more)
}
