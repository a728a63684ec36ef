//! The lesson that stands at the head of each level's file.

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Lesson {
    pub title: String,
    /// What must hold, where the scenario's story does not say.
    pub rule: Option<String>,
    pub prevents: String,
    pub costs: String,
    pub fails: String,
    /// When to use it. An anomaly is not a technique, and has none.
    pub advice: Option<String>,
    /// Completes "It broke because …", and is true of every order that breaks.
    #[serde(skip)]
    pub breaks: String,
    /// What keeps the number of orders finite.
    pub bound: Option<String>,
    /// Is true whatever the order. What one duel did is told from its timeline.
    pub debrief: String,
}

impl Lesson {
    /// The header is a title, then paragraphs that begin with a label, then the debrief.
    pub(super) fn from_header(source: &str) -> Self {
        let header: Vec<_> = source.lines().map_while(|line| line.strip_prefix("//!")).collect();
        let mut lesson = Self::default();
        for lines in header.split(|line| line.is_empty()) {
            let paragraph = lines.concat().trim().to_owned();
            match paragraph.split_once(": ") {
                _ if lesson.title.is_empty() => lesson.title = paragraph,
                Some(("Prevents", text)) => lesson.prevents = text.into(),
                Some(("Costs", text)) => lesson.costs = text.into(),
                Some(("Fails", text)) => lesson.fails = text.into(),
                Some(("Rule", text)) => lesson.rule = Some(text.into()),
                Some(("Advice", text)) => lesson.advice = Some(text.into()),
                Some(("Breaks because", text)) => lesson.breaks = text.into(),
                Some(("Bound", text)) => lesson.bound = Some(text.into()),
                _ => lesson.debrief = paragraph,
            }
        }
        lesson
    }
}
