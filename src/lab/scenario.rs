//! What a scenario is made of. The catalog lists the scenarios themselves.

use serde::Serialize;

use super::lesson::Lesson;
use super::mode::Mode;
use super::outcome::Outcome;
use super::racer::Racer;
use super::session::{Figures, Session};
use super::settings::Settings;
use super::timeline::{RACERS, WORKER};
use super::{Error, Result};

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
    /// The requests are copies of `stock` payments or carts, so they cannot be fewer.
    #[serde(skip)]
    pub(super) sends_copies: bool,
    /// What [`Verdict::count`] counts.
    pub counts: &'static str,
    /// The heading over the time that a crowd took to reach that count.
    pub time_to: &'static str,
    /// One statement a line. `{stock}` stands for the setting of that name.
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

impl Scenario {
    /// Refuses settings that this scenario's crowd cannot follow to the letter.
    pub fn check(&self, settings: Settings) -> Result<Settings> {
        let Settings { buyers, stock, .. } = settings.check()?;
        if self.fit(settings).stock != stock {
            let (requests, items) = (self.buyers_are, self.stock_is.unwrap_or_default());
            return Err(Error::Invalid(format!(
                "the stock counts {items} here, and must be from 1 to {buyers}, the number of {requests}"
            )));
        }
        Ok(settings)
    }

    /// Adapts a stock that was not chosen for this scenario.
    pub fn fit(&self, mut settings: Settings) -> Settings {
        if self.sends_copies {
            settings.stock = settings.stock.min(settings.buyers).max(1);
        }
        settings
    }
}

/// A level's technique, to take home. Both are written for PostgreSQL.
#[derive(Clone, Copy, Serialize)]
pub struct Snippets {
    pub sql: &'static str,
    pub laravel: &'static str,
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
    pub snippets: Snippets,
    pub run: fn(&mut Racer) -> Result<Outcome>,
    pub judge: Judge,
    pub extra_schema: &'static str,
    pub worker: Option<Worker>,
    pub has_crowd: bool,
}

macro_rules! source {
    ($module:ident) => {
        $crate::lab::scenario::Source {
            file: concat!(stringify!($module), ".rs"),
            text: include_str!(concat!(stringify!($module), ".rs")),
        }
    };
}

macro_rules! level {
    ($name:literal, $module:ident, $judge:expr, safe: $safe:literal) => {
        $crate::lab::scenario::Level {
            name: $name,
            safe: $safe,
            source: $crate::lab::scenario::source!($module),
            snippets: $crate::lab::scenario::Snippets {
                sql: include_str!(concat!("snippets/", stringify!($module), ".sql")),
                laravel: include_str!(concat!("snippets/", stringify!($module), ".php")),
            },
            run: $module::run,
            judge: $judge,
            extra_schema: "",
            worker: None,
            has_crowd: true,
        }
    };
}

pub(super) use {level, source};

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

    pub fn snippets(&self) -> Snippets {
        self.level.snippets
    }

    /// The script that makes this case's tables and first rows.
    pub fn schema(&self, stock: i64) -> String {
        let tables = self.scenario.schema.replace("{stock}", &stock.to_string());
        format!("{tables}\n{}", self.level.extra_schema)
    }

    /// Who takes part in the duel.
    pub fn racers(&self) -> &'static [&'static str] {
        if self.level.worker.is_some() { &RACERS } else { &RACERS[..WORKER] }
    }

    /// When to use this level, or this mode.
    pub fn advice(&self) -> String {
        match self.mode {
            Some(mode) => mode.advice.into(),
            None => self.lesson().advice.unwrap_or_default(),
        }
    }

    pub fn has_crowd(&self) -> bool {
        self.level.has_crowd
    }

    /// What the lesson claims. No verdict is ever taken from this.
    pub fn expected_safe(&self) -> bool {
        match self.mode {
            Some(mode) => !mode.allows.contains(&self.level.name),
            None => self.level.safe,
        }
    }

    pub fn lesson(&self) -> Lesson {
        Lesson::from_header(self.level.source.text)
    }
}
