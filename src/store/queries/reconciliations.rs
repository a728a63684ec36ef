//! Each file that has been compared with the ledger, and what it showed.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Difference, DifferenceKind, DifferenceStatus, Finding, Issuer, Page, Paging,
    differences::{DifferenceRow, IS_OPEN, Settlement},
};
use crate::{
    ledger::{
        Currency, DifferenceId, Label, Notification, NotificationId, ReconciliationId, Source,
        TimeRange, Timestamp, TransactionId,
    },
    store::{
        Db, Result,
        columns::column,
        ids,
        sql::{Conditions, Lookup, params, record},
    },
};

/// A credit strays only into the days next to its own.
const RUNS_WITH_STRAYS: i64 = 100;

#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
pub struct RunSummary {
    pub gateway: Issuer,
    pub source: Option<Source>,
    pub name: Option<Label>,
    /// Which of the gateway's reports the file is.
    #[schema(example = "xendit_balance")]
    pub layout: String,
    pub key_id: String,
    /// The time that the file covers. `null` if it has no dates.
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    pub rows: u64,
    /// Payments on which both sides agree.
    pub matched: u64,
    pub matched_refunds: u64,
    /// Rows that are pending or failed, or are payouts and the like.
    pub skipped: u64,
    /// Credits that the file lacks, and that may belong to the file before or after it.
    pub undecided: u64,
    /// What the gateway kept, by currency.
    #[schema(value_type = BTreeMap<String, i64>)]
    pub fees: BTreeMap<Currency, i64>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RunView {
    /// `null` in a dry run.
    pub reconciliation_id: Option<ReconciliationId>,
    /// When the file was last run.
    pub ran_at: Timestamp,
    #[serde(flatten)]
    pub summary: RunSummary,
    /// How many of its differences are open, and how many settled.
    pub open: i64,
    pub settled: i64,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Reconciliation {
    #[serde(flatten)]
    pub run: RunView,
    pub differences: Vec<Difference>,
}

pub struct NewRun {
    pub digest: [u8; 32],
    pub summary: RunSummary,
    pub found: Vec<(Finding, Option<NotificationId>)>,
    /// Open differences that are settled unless they are found again, each with the position in `found`
    /// of any finding that replaces it.
    pub cleared: BTreeMap<DifferenceId, Option<usize>>,
    pub strays: Vec<TransactionId>,
}

struct Strays(Vec<TransactionId>);

struct RunRow {
    id: ReconciliationId,
    digest: [u8; 32],
    gateway: Issuer,
    ran_at: Timestamp,
    summary: RunSummary,
    strays: Strays,
}

/// A difference as one run's file shows it.
pub(super) struct Sighting {
    pub reconciliation_id: ReconciliationId,
    pub difference_id: DifferenceId,
    pub finding: Finding,
}

column!(
    RunSummary,
    Text,
    |this| serde_json::to_string(this).expect("a summary is plain data").into(),
    |text| serde_json::from_str(&text).ok()
);
column!(
    Strays,
    Text,
    |this| serde_json::to_string(&this.0).expect("ids are plain data").into(),
    |text| serde_json::from_str(&text).ok().map(Self)
);
record!(RunRow, "reconciliations", key: [id], fixed: [digest, gateway], changing: [ran_at, summary, strays]);
record!(Sighting, "difference_sightings", key: [reconciliation_id, difference_id], fixed: [finding], changing: []);

/// A run's differences as they are to be stored. Those above `last_id` are new.
struct Merged {
    rows: Vec<DifferenceRow>,
    last_id: i64,
}

impl Db<'_> {
    /// Run it as a chore, as those take turns. A file that was run before keeps its run, and a known difference its row.
    pub fn record_reconciliation(&mut self, run: &NewRun) -> Result<Reconciliation> {
        let known: Option<ReconciliationId> =
            self.one("SELECT id FROM reconciliations WHERE digest = ?1", params![run.digest])?;
        let id = known
            .unwrap_or(ReconciliationId(ids::short_jump(self.last_id_of("reconciliations")?)?));
        let row = RunRow {
            id,
            digest: run.digest,
            gateway: run.summary.gateway,
            ran_at: self.now,
            summary: run.summary.clone(),
            strays: Strays(run.strays.clone()),
        };
        match known {
            Some(_) => self.update([&row])?,
            None => self.insert([&row])?,
        }

        let Merged { mut rows, last_id } = self.merge(id, run)?;
        self.update(rows.iter().filter(|it| it.id.0 <= last_id))?;
        self.insert(rows.iter().filter(|it| it.id.0 > last_id))?;
        self.add_sightings(id, &rows)?;

        self.settle_cleared(run, &rows)?;

        // One of its payments may have been credited since the file was read.
        let held = rows.iter().filter_map(|it| it.notification_id.as_ref());
        let held: Vec<Notification> = self.look_up(Lookup::by(&["id"], held).locked())?;
        let shortfalls = self.open_shortfalls(&held)?;
        if !shortfalls.is_empty() {
            let ids: Vec<_> = rows.iter().map(|it| it.id).chain(shortfalls).collect();
            rows = self.look_up(Lookup::by(&["id"], &ids))?;
            rows.sort_by_key(|it| it.finding.place());
        }
        self.outcome(Some(id), run, rows)
    }

    fn settle_cleared(&mut self, run: &NewRun, rows: &[DifferenceRow]) -> Result<()> {
        let found: HashSet<_> = rows.iter().map(|it| it.id).collect();
        let open: HashSet<_> =
            rows.iter().filter(|it| it.settled_as.is_none()).map(|it| it.digest).collect();
        let gone = run.cleared.keys().filter(|id| !found.contains(id));
        let mut cleared: Vec<DifferenceRow> =
            self.look_up(Lookup::by(&["id"], gone).filter(IS_OPEN))?;
        for row in &mut cleared {
            let successor = run.cleared[&row.id].map(|at| run.found[at].0.digest(row.gateway));
            row.settled_as = match successor {
                None => Some(Settlement::Matched),
                // A note on one difference must not hide another.
                Some(digest) => open.contains(&digest).then_some(Settlement::Replaced),
            };
            row.settled_at = row.settled_as.and(Some(self.now));
        }
        self.update(&cleared)
    }

    /// What [`Self::record_reconciliation`] would answer.
    pub fn preview_reconciliation(&mut self, run: &NewRun) -> Result<Reconciliation> {
        let Merged { rows, last_id } = self.merge(ReconciliationId(0), run)?;
        let mut outcome = self.outcome(None, run, rows)?;
        for difference in &mut outcome.differences {
            difference.reconciliation_id = None;
            difference.difference_id = difference.difference_id.filter(|id| id.0 <= last_id);
        }
        Ok(outcome)
    }

    pub(super) fn last_id_of(&mut self, table: &str) -> Result<i64> {
        Ok(self.one(&format!("SELECT id FROM {table} ORDER BY id DESC LIMIT 1"), &[])?.unwrap_or(0))
    }

    fn merge(&mut self, reconciliation_id: ReconciliationId, run: &NewRun) -> Result<Merged> {
        let gateway = run.summary.gateway;
        let digests: Vec<_> =
            run.found.iter().map(|(finding, _)| finding.digest(gateway)).collect();
        let known: Vec<DifferenceRow> = self.look_up(Lookup::by(&["digest"], &digests))?;
        let mut known: HashMap<_, _> = known.into_iter().map(|it| (it.digest, it)).collect();
        let last_id = self.last_id_of("differences")?;

        let mut next_id = ids::short_jump(last_id)?;
        let (mut rows, mut taken) = (Vec::new(), HashSet::default());
        for ((finding, notification_id), digest) in run.found.iter().zip(digests) {
            if !taken.insert(digest) {
                continue;
            }
            let mut row = known.remove(&digest).unwrap_or_else(|| {
                next_id += 1;
                DifferenceRow::open(
                    DifferenceId(next_id),
                    gateway,
                    reconciliation_id,
                    finding.clone(),
                    self.now,
                )
            });
            (row.reconciliation_id, row.finding) = (reconciliation_id, finding.clone());
            row.notification_id = notification_id.or(row.notification_id);
            // What another file has shown is not missing. Any other disagreement is back.
            if matches!(row.settled_as, Some(Settlement::Matched | Settlement::Replaced))
                && finding.kind != DifferenceKind::MissingInFile
            {
                (row.settled_as, row.settled_at) = (None, None);
            }
            rows.push(row);
        }
        Ok(Merged { rows, last_id })
    }

    fn sightings(&mut self, id: ReconciliationId) -> Result<Vec<Sighting>> {
        self.select("WHERE reconciliation_id = ?1", params![id])
    }

    fn add_sightings(
        &mut self,
        reconciliation_id: ReconciliationId,
        rows: &[DifferenceRow],
    ) -> Result<()> {
        let known: HashSet<_> =
            self.sightings(reconciliation_id)?.iter().map(|it| it.difference_id).collect();
        let new = rows.iter().filter(|it| !known.contains(&it.id));
        let sighting = |it: &DifferenceRow| Sighting {
            reconciliation_id,
            difference_id: it.id,
            finding: it.finding.clone(),
        };
        self.insert(&new.map(sighting).collect::<Vec<_>>())
    }

    fn outcome(
        &mut self,
        id: Option<ReconciliationId>,
        run: &NewRun,
        rows: Vec<DifferenceRow>,
    ) -> Result<Reconciliation> {
        let found = rows.len() as i64;
        let mut differences = self.difference_views(rows)?;
        differences.retain(|it| it.status == DifferenceStatus::Open);
        let open = differences.len() as i64;
        let run = RunView {
            reconciliation_id: id,
            ran_at: self.now,
            summary: run.summary.clone(),
            open,
            settled: found - open,
        };
        Ok(Reconciliation { run, differences })
    }

    /// With every difference that it has found, open or settled.
    pub fn reconciliation(&mut self, id: ReconciliationId) -> Result<Option<Reconciliation>> {
        let Some(row) = self.select("WHERE id = ?1", params![id])?.pop() else { return Ok(None) };
        let mut findings: HashMap<_, _> =
            self.sightings(id)?.into_iter().map(|it| (it.difference_id, it.finding)).collect();
        let mut rows: Vec<DifferenceRow> = self.look_up(Lookup::by(&["id"], findings.keys()))?;
        for row in &mut rows {
            if let Some(finding) = findings.remove(&row.id) {
                (row.reconciliation_id, row.finding) = (id, finding);
            }
        }
        Ok(Some(Reconciliation {
            run: self.run_view(row)?,
            differences: self.difference_views(rows)?,
        }))
    }

    /// Newest first.
    pub fn reconciliations(&mut self, range: TimeRange, paging: Paging) -> Result<Page<RunView>> {
        let conditions = Conditions::default()
            .during("ran_at", &range)
            .and("id < ?", paging.cursor.as_ref())
            .first(paging.rows(), "id DESC");
        let rows: Vec<RunRow> = self.select(conditions.clause(), &conditions.params)?;
        let views = rows.into_iter().map(|row| self.run_view(row)).collect::<Result<_>>()?;
        Ok(Page::cut(views, paging, |it| it.reconciliation_id.map_or(0, |id| id.0)))
    }

    fn run_view(&mut self, row: RunRow) -> Result<RunView> {
        let sql = format!(
            "SELECT count(*), count(CASE WHEN {IS_OPEN} THEN 1 END) FROM differences
             WHERE id IN (SELECT difference_id FROM difference_sightings s WHERE s.reconciliation_id = ?1)"
        );
        let (found, open): (i64, i64) = self.one(&sql, params![row.id])?.unwrap_or_default();
        Ok(RunView {
            reconciliation_id: Some(row.id),
            ran_at: row.ran_at,
            summary: row.summary,
            open,
            settled: found - open,
        })
    }

    /// The credits that recent files had, though they were made outside those files' days.
    pub fn strays(&mut self, gateway: Issuer) -> Result<HashSet<TransactionId>> {
        let sql = "SELECT strays FROM reconciliations WHERE gateway = ?1 ORDER BY id DESC LIMIT ?2";
        let lists: Vec<Strays> = self.all(sql, params![gateway, RUNS_WITH_STRAYS])?;
        Ok(lists.into_iter().flat_map(|it| it.0).collect())
    }
}
