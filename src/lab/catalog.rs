//! The list of scenarios, and finding one of their cases by name.

use super::scenario::{Case, Scenario};
use super::{Error, Lab, Result};
use super::{deadlock, double_submit, double_topup, expired_lease, flash_sale, isolation};

pub static SCENARIOS: [&Scenario; 6] = [
    &flash_sale::SCENARIO,
    &double_topup::SCENARIO,
    &double_submit::SCENARIO,
    &deadlock::SCENARIO,
    &expired_lease::SCENARIO,
    &isolation::SCENARIO,
];

impl Scenario {
    pub fn named(name: &str) -> Result<&'static Self> {
        find("scenario", name, &SCENARIOS, |scenario| scenario.name).copied()
    }
}

impl Lab {
    /// Every level of the scenario, in each of its modes.
    pub fn cases(&self, scenario: &'static Scenario) -> Vec<Case> {
        let modes = (scenario.modes)(self.postgres.is_some());
        let levels_in =
            |mode| scenario.levels.iter().map(move |level| Case { scenario, level, mode });
        if modes.is_empty() {
            return levels_in(None).collect();
        }
        modes.iter().flat_map(|mode| levels_in(Some(mode))).collect()
    }

    pub fn case(&self, scenario: &str, level: &str, mode: Option<&str>) -> Result<Case> {
        let scenario = Scenario::named(scenario)?;
        let level = find("level", level, scenario.levels, |level| level.name)?;
        let modes = (scenario.modes)(self.postgres.is_some());
        if modes.is_empty() {
            if mode.is_some() {
                return Err(Error::Invalid(format!("{} has no modes", scenario.name)));
            }
            return Ok(Case { scenario, level, mode: None });
        }
        let mode = find("mode", mode.unwrap_or_default(), modes, |mode| mode.name)?;
        Ok(Case { scenario, level, mode: Some(mode) })
    }

    /// One level, in each of its scenario's modes.
    pub fn cases_of_level(&self, scenario: &str, level: &str) -> Result<Vec<Case>> {
        let scenario = Scenario::named(scenario)?;
        let level = find("level", level, scenario.levels, |level| level.name)?;
        let mut cases = self.cases(scenario);
        cases.retain(|case| case.level.name == level.name);
        Ok(cases)
    }
}

/// The error names what there is to choose from.
pub(super) fn find<'a, T>(
    kind: &str,
    wanted: &str,
    among: &'a [T],
    name_of: fn(&T) -> &'static str,
) -> Result<&'a T> {
    if let Some(found) = among.iter().find(|item| name_of(item) == wanted) {
        return Ok(found);
    }
    let names = among.iter().map(name_of).collect::<Vec<_>>().join(", ");
    Err(Error::Invalid(format!("there is no {kind} {wanted:?}; choose from {names}")))
}
