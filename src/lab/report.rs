//! The duel and the crowd of one level, repeated as often as asked.

use serde::Serialize;

use super::{Case, Crowd, Duel, EveryOrder, Lab, Result, Settings, Verdict};

#[derive(Serialize)]
pub struct Row {
    #[serde(skip)]
    pub case: Case,
    #[serde(skip)]
    pub settings: Settings,
    pub scenario: &'static str,
    pub level: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<&'static str>,
    pub expected_safe: bool,
    /// The last crowd's, or the last duel's for a level that has no crowd.
    #[serde(flatten)]
    pub verdict: Verdict,
    #[serde(flatten)]
    pub crowd: Option<Crowd>,
    pub runs: u32,
    pub duels_broken: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crowds_broken: Option<u32>,
    pub duel: Duel,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every_order: Option<EveryOrder>,
}

impl Row {
    /// An unsafe level may survive a crowd by luck. Nothing else may differ from the lesson.
    pub fn contradicts_lesson(&self) -> bool {
        if let Some(every_order) = &self.every_order
            && self.expected_safe != (every_order.broken == 0)
        {
            return true;
        }
        if self.expected_safe {
            self.duels_broken + self.crowds_broken.unwrap_or(0) > 0
        } else {
            self.duels_broken < self.runs
        }
    }
}

impl Lab {
    pub fn run(&self, case: Case, settings: Settings, runs: u32) -> Result<Row> {
        let mut row = self.run_once(case, settings)?;
        while row.runs < runs {
            let earlier = row;
            row = self.run_once(case, settings)?;
            row.runs += earlier.runs;
            row.duels_broken += earlier.duels_broken;
            if let Some(broken) = &mut row.crowds_broken {
                *broken += earlier.crowds_broken.unwrap_or(0);
            }
        }
        Ok(row)
    }

    fn run_once(&self, case: Case, settings: Settings) -> Result<Row> {
        let duel = self.duel(case, "")?;
        let mut row = Row {
            case,
            settings,
            scenario: case.scenario.name,
            level: case.name(),
            mode: case.mode.map(|mode| mode.name),
            expected_safe: case.expected_safe(),
            verdict: duel.verdict.clone(),
            crowd: None,
            runs: 1,
            duels_broken: u32::from(!duel.verdict.safe),
            crowds_broken: None,
            duel,
            every_order: None,
        };
        if case.has_crowd() {
            let (verdict, crowd) = self.crowd(case, settings)?;
            row.crowds_broken = Some(u32::from(!verdict.safe));
            row.verdict = verdict;
            row.crowd = Some(crowd);
        }
        Ok(row)
    }
}
