//! The runs on disk, together. Eight of a size are merged into one, so that both the number of runs and
//! the number of times that an entry is written grow only with the logarithm of the number of keys.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{
    filter::Filter,
    hash::KeyHash,
    run::{ENTRIES_PER_PAGE, Entry, Page, Run},
};
use crate::store::{Db, Result};

const RUNS_PER_MERGE: usize = 8;
/// Enough for 44 million keys. Past that the largest runs have none, and cost a page for each look-up.
const FILTER_BYTES: usize = 64 * 1024 * 1024;

#[derive(Default)]
pub struct Runs {
    /// The smallest first.
    runs: Vec<Run>,
    /// By `first_page`. A page that has been written only loses entries, so these outlast a reload.
    filters: HashMap<i64, Filter>,
}

impl Runs {
    /// Call it after any transaction that may have changed the runs, whether or not it committed.
    pub fn reload(&mut self, db: &mut Db) -> Result<()> {
        self.runs = db.select("ORDER BY pages, first_page", &[])?;
        let mut known = std::mem::take(&mut self.filters);
        let mut bytes = 0;
        for run in &self.runs {
            let pages = run.pages as usize;
            bytes += Filter::bytes_for(pages);
            if bytes <= FILTER_BYTES {
                let filter = known.remove(&run.first_page).unwrap_or_else(|| Filter::new(pages));
                self.filters.insert(run.first_page, filter);
            }
        }
        Ok(())
    }

    /// The ids under each of these hashes that has any. One that is being merged may come twice.
    pub fn find(&mut self, db: &mut Db, hashes: &[KeyHash]) -> Result<HashMap<KeyHash, Vec<i64>>> {
        let mut found = HashMap::<KeyHash, Vec<i64>>::default();
        for run in &self.runs {
            let filter = self.filters.get_mut(&run.first_page);
            each_page_for(db, run, filter, hashes, |hash, page| {
                for entry in page.entries().filter(|entry| entry.hash == hash) {
                    found.entry(hash).or_default().push(entry.id);
                }
            })?;
        }
        Ok(found)
    }

    pub fn remove(&mut self, db: &mut Db, unwanted: Entry) -> Result<()> {
        for run in &mut self.runs {
            let filter = self.filters.get_mut(&run.first_page);
            let mut holder = None;
            each_page_for(db, run, filter, &[unwanted.hash], |_, page| {
                if page.entries().any(|entry| entry == unwanted) {
                    holder = Some(page);
                }
            })?;
            if let Some(page) = holder {
                run.remove(db, page, unwanted)?;
            }
        }
        Ok(())
    }

    pub fn add(&mut self, db: &mut Db, entries: &[Entry]) -> Result<()> {
        let mut run = Run::begin(db, entries.len() as i64)?;
        run.write_pages(db, run.pages, entries)
    }

    pub fn has_merging_to_do(&self) -> bool {
        self.runs.iter().any(|run| !run.is_finished()) || self.full_tier().is_some()
    }

    /// Begins a merge that is due, or else writes up to `pages` more of the smallest that is under way.
    pub fn merge_some(&mut self, db: &mut Db, pages: i64) -> Result<()> {
        if let Some(sources) = self.full_tier() {
            return begin_merge(db, sources);
        }
        let Some(merged) = self.runs.iter().find(|run| !run.is_finished()) else { return Ok(()) };
        let sources = self.runs.iter().filter(|run| run.merging_into == Some(merged.first_page));
        continue_merge(db, merged.clone(), sources.cloned().collect(), pages)
    }

    /// Enough runs of about one size that are in no merge.
    fn full_tier(&self) -> Option<Vec<Run>> {
        let mut tiers = BTreeMap::<_, Vec<Run>>::new();
        for run in self.runs.iter().filter(|run| run.is_finished() && run.merging_into.is_none()) {
            let full_pages = run.keys / ENTRIES_PER_PAGE;
            tiers
                .entry(full_pages.checked_ilog(RUNS_PER_MERGE as i64))
                .or_default()
                .push(run.clone());
        }
        tiers.into_values().find(|tier| tier.len() >= RUNS_PER_MERGE)
    }
}

/// Reads the page of each hash that the run may have.
fn each_page_for(
    db: &mut Db,
    run: &Run,
    mut filter: Option<&mut Filter>,
    hashes: &[KeyHash],
    mut visit: impl FnMut(KeyHash, Page),
) -> Result<()> {
    // Asked in a loop of their own, the filter's cache misses overlap.
    let mut possible = hashes.to_vec();
    if let Some(filter) = &filter {
        possible.retain(|hash| !filter.rules_out(*hash));
    }
    // A batch may repeat one key thousands of times, and each would find its entry again.
    possible.sort_unstable_by_key(|hash| hash.0);
    possible.dedup();
    for hash in possible {
        let number = run.page_of(hash);
        if !run.stored_pages().contains(&number) {
            continue;
        }
        let page = run.read_page(db, number)?;
        if let Some(filter) = &mut filter {
            filter.learn(number as usize, &page);
        }
        visit(hash, page);
    }
    Ok(())
}

fn begin_merge(db: &mut Db, mut sources: Vec<Run>) -> Result<()> {
    let merged = Run::begin(db, sources.iter().map(|run| run.keys).sum())?;
    for source in &mut sources {
        source.merging_into = Some(merged.first_page);
    }
    db.update(&sources)
}

fn continue_merge(db: &mut Db, mut merged: Run, sources: Vec<Run>, pages: i64) -> Result<()> {
    let next = merged.pages_written..merged.pages.min(merged.pages_written + pages);
    let spots = merged.spots_of(&next);
    let mut entries = Vec::new();
    for mut source in sources {
        for number in source.page_at(spots.start)..=source.page_at(spots.end - 1) {
            let page = source.read_page(db, number)?;
            entries.extend(page.entries().filter(|entry| spots.contains(&entry.hash.spot())));
        }
        source.drop_pages_before(db, source.page_at(spots.end))?;
    }
    merged.write_pages(db, next.end - next.start, &entries)
}
