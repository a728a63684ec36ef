//! Results drawn for a terminal, in plain text of a fixed width.

use super::duel::Duel;
use super::report::Row;
use super::scenario::Case;
use super::score::{Crowd, Grade};
use super::timeline::{Event, Kind};

const WIDTH: usize = 100;
const MARGIN: &str = "  ";
/// A map longer than this is left to the page.
const LARGEST_MAP: usize = 10 * (WIDTH - MARGIN.len());

/// One scenario. The `brief` form draws only the duel that shows the problem best.
pub fn scenario(rows: &[Row], brief: bool) -> String {
    let Some(first) = rows.first() else { return String::new() };
    let scenario = first.case.scenario;
    let mut page = Page::default();
    page.line(format!("{:═<WIDTH$}", format!("══ {} ", scenario.name)));
    page.gap();
    page.labelled("", 0, scenario.story);
    if first.mode.is_some() && rows.len() > 1 {
        page.matrix(rows);
    } else if brief {
        // Of the broken levels, the last looks the most convincing.
        let row = rows.iter().rfind(|row| !row.expected_safe).unwrap_or(first);
        page.duel(row.case, &row.duel);
    } else {
        for row in rows {
            page.duel(row.case, &row.duel);
            page.map(row);
            page.lesson(row.case);
        }
    }
    page.every_order(rows);
    page.crowds(rows, brief);
    page.finish()
}

pub fn duel(case: Case, duel: &Duel) -> String {
    let mut page = Page::default();
    page.duel(case, duel);
    page.finish()
}

#[derive(Default)]
struct Page(Vec<String>);

impl Page {
    fn duel(&mut self, case: Case, duel: &Duel) {
        let lesson = case.lesson();
        self.gap();
        self.line(format!("── {} · {}", case.name(), lesson.title));
        self.gap();
        if let Some(rule) = &lesson.rule {
            self.labelled("Rule", 10, rule);
        }
        if let Some(mode) = case.mode {
            self.labelled("Mode", 10, mode.about);
        }
        self.gap();
        self.timeline(case.racers(), &duel.events);
        self.gap();
        self.labelled("", 0, &format!("{}: {}", word(duel.verdict.safe), duel.verdict.summary));
        self.labelled("", 0, &duel.explanation.why);
        self.labelled("", 0, &duel.explanation.what_happened);
    }

    fn timeline(&mut self, racers: &[&str], events: &[Event]) {
        let width = (WIDTH + 1) / racers.len() - 3;
        let across = |cells: Vec<String>| format!("{MARGIN}{}", cells.join(" │ "));
        self.line(across(racers.iter().map(|racer| format!("{racer:width$}")).collect()));
        self.line(format!("{MARGIN}{}", vec!["─".repeat(width); racers.len()].join("─┼─")));
        for event in events {
            for (index, part) in wrap(&step(event), width - 2).iter().enumerate() {
                let part = if index == 0 { part.clone() } else { format!("  {part}") };
                let cell = |racer: &&str| {
                    let text = if *racer == event.racer { part.as_str() } else { "" };
                    format!("{text:width$}")
                };
                self.line(across(racers.iter().map(cell).collect()));
            }
        }
    }

    fn lesson(&mut self, case: Case) {
        let lesson = case.lesson();
        let (prevents, fails) = match case.mode {
            Some(_) => ("Cure", "Happens"),
            None => ("Prevents", "Fails"),
        };
        self.gap();
        self.labelled(prevents, 10, &lesson.prevents);
        self.labelled("Costs", 10, &lesson.costs);
        self.labelled(fails, 10, &lesson.fails);
        self.gap();
        self.labelled("", 0, &lesson.debrief);
    }

    fn map(&mut self, row: &Row) {
        let Some(every) = &row.every_order else { return };
        self.gap();
        let count = format!("{} orders, of which {} break", every.orders, every.broken);
        if every.orders > LARGEST_MAP {
            self.labelled("", 0, &format!("{count}. `sekali lab serve` draws them all."));
            return;
        }
        self.labelled("", 0, &format!("{count} (✗):"));
        for line in every.map.chunks(WIDTH - MARGIN.len()) {
            let marks = line.iter().map(|tried| if tried.safe { '·' } else { '✗' });
            self.line(MARGIN.chars().chain(marks).collect());
        }
    }

    fn every_order(&mut self, rows: &[Row]) {
        let mut cells = vec![strings(["every order", "orders", "break", "replay one that breaks"])];
        let mut bounds = Vec::new();
        for row in rows {
            let Some(every) = &row.every_order else { return };
            let name = match row.mode {
                Some(mode) => format!("{} in {mode}", row.level),
                None => row.level.into(),
            };
            let replay = every.example.as_ref().map(|order| format!("--order {order}"));
            let (orders, broken) = (every.orders.to_string(), every.broken.to_string());
            cells.push(vec![name, orders, broken, replay.unwrap_or_default()]);
            if let Some(bound) = &every.bound {
                bounds.push((row.level, bound));
            }
        }
        self.table(&cells, 1..3);
        for (level, bound) in bounds {
            self.labelled(level, 18, bound);
        }
    }

    fn crowds(&mut self, rows: &[Row], brief: bool) {
        let crowds: Vec<_> =
            rows.iter().filter_map(|row| Some((row, row.crowd.as_ref()?))).collect();
        let Some(&(first, _)) = crowds.first() else { return };
        let scenario = first.case.scenario;
        let mut headings = strings([if first.mode.is_some() { first.level } else { "level" }]);
        headings.push("duel".into());
        headings.extend(scenario.columns().map(|column| column.heading.to_owned()));
        let mut cells = vec![headings];
        cells.extend(crowds.iter().map(|(row, crowd)| crowd_cells(row, crowd)));

        self.gap();
        let mut size = format!("{}: {}", scenario.buyers_are, first.settings.buyers);
        if let Some(stock_is) = scenario.stock_is {
            size += &format!(", {stock_is}: {}", first.settings.stock);
        }
        self.labelled("", 0, &format!("Now a crowd ({size})"));
        self.table(&cells, 0..0);
        if brief {
            return;
        }
        for (row, crowd) in crowds {
            let reading = format!("{} {}", crowd.cost, crowd.advice);
            self.labelled(row.mode.unwrap_or(row.level), 18, &reading);
        }
        self.gap();
        for column in scenario.columns() {
            self.labelled(column.heading, 19, column.meaning);
        }
    }

    /// The modes against the anomalies, after the rule that each anomaly breaks.
    fn matrix(&mut self, rows: &[Row]) {
        let by_mode: Vec<_> = rows.chunk_by(|one, next| one.mode == next.mode).collect();
        let mut cells = vec![strings(["mode"])];
        self.gap();
        for row in by_mode[0] {
            self.labelled(row.level, 21, &row.case.lesson().rule.unwrap_or_default());
            cells[0].push(row.level.into());
        }
        for rows in &by_mode {
            let mut line = strings([rows[0].mode.unwrap_or_default()]);
            for row in *rows {
                line.push(if row.runs == 1 && row.duels_broken == 0 {
                    format!("held ({})", row.duel.friction)
                } else {
                    score("held", row.duels_broken, row.runs)
                });
            }
            cells.push(line);
        }
        self.table(&cells, 0..0);
        self.labelled("held", 18, "By making a racer wait, by aborting one, or free of both.");
        for mode in by_mode.iter().filter_map(|rows| rows[0].case.mode) {
            self.labelled(mode.name, 18, mode.about);
        }
    }

    /// The columns in `numbers` are aligned to the right.
    fn table(&mut self, rows: &[Vec<String>], numbers: std::ops::Range<usize>) {
        self.gap();
        for row in rows {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
                line += &if numbers.contains(&column) {
                    format!("{MARGIN}{cell:>width$}")
                } else {
                    format!("{MARGIN}{cell:width$}")
                };
            }
            self.line(line);
        }
        self.gap();
    }

    /// A paragraph that hangs `indent` columns to the right of its label.
    fn labelled(&mut self, mut label: &str, indent: usize, text: &str) {
        for line in wrap(text, WIDTH - indent - MARGIN.len()) {
            self.line(format!("{MARGIN}{label:indent$}{line}"));
            label = "";
        }
    }

    fn line(&mut self, line: String) {
        self.0.push(line.trim_end().to_owned());
    }

    /// One empty line, however often it is asked for.
    fn gap(&mut self) {
        if self.0.last().is_some_and(|line| !line.is_empty()) {
            self.0.push(String::new());
        }
    }

    fn finish(self) -> String {
        format!("{}\n", self.0.join("\n").trim_end())
    }
}

fn step(event: &Event) -> String {
    let Event { action, result, .. } = event;
    match event.kind {
        Kind::Answer => format!("◀ {action}"),
        _ if result.is_empty() => action.clone(),
        Kind::Step => format!("{action} → {result}"),
        Kind::Wait => format!("{action} … {result}"),
        Kind::Error => format!("{action} ✗ {result}"),
    }
}

fn crowd_cells(row: &Row, crowd: &Crowd) -> Vec<String> {
    let unbroken = match crowd.grade {
        Grade::Wasteful => "wasteful",
        Grade::Lucky => "lucky",
        Grade::Held | Grade::Broke => "held",
    };
    vec![
        row.mode.unwrap_or(row.level).into(),
        score("held", row.duels_broken, row.runs),
        score(unbroken, row.crowds_broken.unwrap_or(0), row.runs),
        format!("{} of {}", row.verdict.count, row.verdict.limit),
        crowd.done_ms.map_or("never".into(), |time| format!("{time:.0} ms")),
        format!("{} / {}", crowd.refused, crowd.gave_up),
        format!("{:.0} / {:.0} ms", crowd.outcome_p50_ms, crowd.outcome_p99_ms),
    ]
}

fn word(safe: bool) -> &'static str {
    if safe { "held" } else { "BROKE" }
}

fn score(unbroken: &str, broken: u32, runs: u32) -> String {
    match (broken, runs) {
        (0, 1) => unbroken.into(),
        (_, 1) => "BROKE".into(),
        (0, _) => format!("{unbroken} {runs}/{runs}"),
        _ => format!("BROKE {broken}/{runs}"),
    }
}

fn strings<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(str::to_owned).into()
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                line.extend([" ", word])
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
