//! Keeps the totals that reports read. The sums are done here, so the writer only stores the result.

use super::Step;
use crate::engine::Engine;

#[derive(Default)]
pub struct Totaller {
    /// The horizon when there was last nothing to do.
    idle_at: Option<i64>,
}

impl Totaller {
    /// Catches up with the whole journal after a start. From then on it waits for whole stretches, since
    /// a report sums less than that in a moment, and short ones would only make more totals to read.
    pub fn run_once(&mut self, engine: &Engine) -> Step {
        let horizon = engine.store().horizon()?;
        if self.idle_at == Some(horizon) {
            return Ok(false);
        }
        let takes_any = self.idle_at.is_none();
        let draft = engine.store().read(|db| {
            if takes_any || db.has_stretch_to_total()? {
                db.draft_totals(horizon)
            } else {
                Ok(None)
            }
        })?;
        let more = draft.as_ref().is_some_and(|draft| draft.is_full());
        if let Some(draft) = draft {
            engine.chore(move |db| db.add_totals(&draft)).wait()?;
        }
        if !more {
            self.idle_at = Some(horizon);
        }
        Ok(more)
    }
}
