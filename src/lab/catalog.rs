//! What the lab can run, and what each run should show.

use std::collections::BTreeMap;

use serde::Serialize;

use super::isolation::Mode;
use super::racer::{Outcome, Racer};
use super::session::Session;
use super::{Error, Lab, Result, Settings};
use super::{deadlock, double_submit, double_topup, expired_lease, flash_sale, isolation};

pub static SCENARIOS: [&Scenario; 6] = [
    &flash_sale::SCENARIO,
    &double_topup::SCENARIO,
    &double_submit::SCENARIO,
    &deadlock::SCENARIO,
    &expired_lease::SCENARIO,
    &isolation::SCENARIO,
];

pub type Figures = BTreeMap<String, i64>;
pub(super) type Judge = fn(&mut Session, &Settings) -> Result<Verdict>;
/// Takes one job, or returns `None` if there is none.
pub(super) type Worker = fn(&mut Racer) -> Result<Option<Outcome>>;

#[derive(Serialize)]
pub struct Scenario {
    pub name: &'static str,
    pub title: &'static str,
    pub story: &'static str,
    /// What `buyers` and `stock` count in this scenario's crowd.
    pub buyers_are: &'static str,
    pub stock_is: Option<&'static str>,
    /// What [`Verdict::count`] counts.
    pub counts: &'static str,
    /// `{stock}` stands for the setting of that name.
    pub schema: &'static str,
    /// Code that the levels share.
    pub helpers: &'static [Source],
    /// The committed state to show beside each step of a duel.
    #[serde(skip)]
    pub(super) watch: &'static str,
    #[serde(skip)]
    pub(super) levels: &'static [Level],
    /// Every level is run in each of these, if there are any. The argument is "on PostgreSQL".
    #[serde(skip)]
    pub(super) modes: fn(bool) -> &'static [Mode],
}

#[derive(Clone, Copy, Serialize)]
pub struct Source {
    pub file: &'static str,
    pub text: &'static str,
}

pub(super) struct Level {
    pub name: &'static str,
    pub safe: bool,
    pub source: Source,
    pub run: fn(&mut Racer) -> Result<Outcome>,
    pub judge: Judge,
    pub extra_schema: &'static str,
    pub worker: Option<Worker>,
    pub has_crowd: bool,
}

macro_rules! source {
    ($module:ident) => {
        $crate::lab::catalog::Source {
            file: concat!(stringify!($module), ".rs"),
            text: include_str!(concat!(stringify!($module), ".rs")),
        }
    };
}

macro_rules! level {
    ($name:literal, $module:ident, $judge:expr, safe: $safe:literal) => {
        $crate::lab::catalog::Level {
            name: $name,
            safe: $safe,
            source: $crate::lab::catalog::source!($module),
            run: $module::run,
            judge: $judge,
            extra_schema: "",
            worker: None,
            has_crowd: true,
        }
    };
}

pub(super) use {level, source};

/// The header of a level's file: five paragraphs, in this order.
#[derive(Serialize)]
pub struct Lesson {
    pub title: String,
    pub prevents: String,
    pub costs: String,
    pub fails: String,
    pub debrief: String,
}

/// What the database says once a race is over.
#[derive(Debug, Clone, Serialize)]
pub struct Verdict {
    pub safe: bool,
    pub summary: String,
    /// How often the effect happened, and how often it should have at most.
    pub count: i64,
    pub limit: i64,
    #[serde(flatten)]
    pub figures: Figures,
}

/// One level, in one isolation mode if its scenario has modes.
#[derive(Clone, Copy)]
pub struct Case {
    pub scenario: &'static Scenario,
    pub(super) level: &'static Level,
    pub mode: Option<&'static Mode>,
}

impl Case {
    pub fn name(&self) -> &'static str {
        self.level.name
    }

    pub fn source(&self) -> Source {
        self.level.source
    }

    pub fn has_crowd(&self) -> bool {
        self.level.has_crowd
    }

    /// What the lesson claims. No verdict is ever taken from this.
    pub fn expected_safe(&self) -> bool {
        self.mode.map_or(self.level.safe, |mode| !mode.allows.contains(&self.level.name))
    }

    pub fn lesson(&self) -> Lesson {
        let header: Vec<_> =
            self.level.source.text.lines().map_while(|line| line.strip_prefix("//!")).collect();
        let mut paragraphs = header.split(|line| line.is_empty()).map(|lines| lines.concat());
        let mut next = |label| {
            paragraphs.next().unwrap_or_default().trim().trim_start_matches(label).to_owned()
        };
        Lesson {
            title: next(""),
            prevents: next("Prevents: "),
            costs: next("Costs: "),
            fails: next("Fails: "),
            debrief: next(""),
        }
    }
}

impl Scenario {
    pub fn named(name: &str) -> Result<&'static Self> {
        find("scenario", name, SCENARIOS, |scenario| scenario.name)
    }
}

impl Lab {
    pub fn cases(&self, scenario: &'static Scenario) -> Vec<Case> {
        let modes: Vec<_> = match (scenario.modes)(self.postgres.is_some()) {
            [] => vec![None],
            modes => modes.iter().map(Some).collect(),
        };
        let in_mode =
            |mode| scenario.levels.iter().map(move |level| Case { scenario, level, mode });
        modes.into_iter().flat_map(in_mode).collect()
    }

    pub fn case(&self, scenario: &str, level: &str, mode: Option<&str>) -> Result<Case> {
        let scenario = Scenario::named(scenario)?;
        let level = find("level", level, scenario.levels, |level| level.name)?;
        let mode = match ((scenario.modes)(self.postgres.is_some()), mode) {
            ([], None) => None,
            ([], Some(_)) => return Err(Error::Invalid(format!("{} has no modes", scenario.name))),
            (modes, name) => Some(find("mode", name.unwrap_or_default(), modes, |mode| mode.name)?),
        };
        Ok(Case { scenario, level, mode })
    }
}

pub(super) fn find<T: Copy>(
    kind: &str,
    wanted: &str,
    among: impl IntoIterator<Item = T> + Copy,
    name: fn(T) -> &'static str,
) -> Result<T> {
    among.into_iter().find(|item| name(*item) == wanted).ok_or_else(|| {
        let names: Vec<_> = among.into_iter().map(name).collect();
        Error::Invalid(format!("there is no {kind} {wanted:?}; choose from {}", names.join(", ")))
    })
}
