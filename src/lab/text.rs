//! Results drawn for a terminal, in plain text of a fixed width.

use super::{Event, Kind, Row, Verdict};

const WIDTH: usize = 100;
const LANE: usize = 47;

/// One scenario. The `brief` form draws only the duel that shows the problem best.
pub fn scenario(rows: &[Row], brief: bool) -> String {
    let Some(first) = rows.first() else { return String::new() };
    let scenario = first.case.scenario;
    let mut lines = vec![format!("{:═<WIDTH$}", format!("══ {} ", scenario.name)), String::new()];
    lines.extend(wrap(scenario.story, WIDTH));
    if first.mode.is_some() && rows.len() > 1 {
        lines.extend(matrix(rows));
    } else if brief {
        // Of the broken levels, the last looks the most convincing.
        lines.extend(duel(rows.iter().rfind(|row| !row.expected_safe).unwrap_or(first)));
    } else {
        for row in rows {
            lines.extend(duel(row));
            let lesson = row.case.lesson();
            for (label, text) in
                [("Prevents", lesson.prevents), ("Costs", lesson.costs), ("Fails", lesson.fails)]
            {
                lines.extend(labelled(label, 10, &text));
            }
        }
    }
    lines.extend(crowds(rows));
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A duel in two lanes, and its verdict.
pub fn timeline(events: &[Event], verdict: &Verdict) -> Vec<String> {
    let mut lines =
        vec![format!("  {:LANE$} │ B", "A"), format!("  {0:─<LANE$}─┼─{0:─<LANE$}", "")];
    for event in events {
        let text = match event.kind {
            Kind::Answer => format!("◀ {}", event.action),
            _ if event.result.is_empty() => event.action.clone(),
            Kind::Step => format!("{} → {}", event.action, event.result),
            Kind::Wait => format!("{} … {}", event.action, event.result),
            Kind::Error => format!("{} ✗ {}", event.action, event.result),
        };
        for (index, part) in wrap(&text, if event.racer.len() == 1 { LANE - 2 } else { WIDTH - 12 })
            .iter()
            .enumerate()
        {
            let part = if index == 0 { part.clone() } else { format!("  {part}") };
            lines.push(match event.racer {
                "A" => format!("  {part:LANE$} │"),
                "B" => format!("  {:LANE$} │ {part}", ""),
                other => format!("  {other}: {part}"),
            });
        }
    }
    lines.extend([String::new(), format!("  {}: {}", word(verdict.safe), verdict.summary)]);
    lines
}

fn duel(row: &Row) -> Vec<String> {
    let lesson = row.case.lesson();
    let mut lines =
        vec![String::new(), format!("── {} · {}", row.level, lesson.title), String::new()];
    lines.extend(timeline(&row.duel.events, &row.duel.verdict));
    lines.push(String::new());
    lines.extend(labelled("", 0, &lesson.debrief));
    lines.push(String::new());
    lines
}

fn crowds(rows: &[Row]) -> Vec<String> {
    let mut cells: Vec<Vec<String>> = Vec::new();
    for (row, crowd) in rows.iter().filter_map(|row| Some((row, row.crowd.as_ref()?))) {
        let Verdict { count, limit, figures, .. } = &row.verdict;
        let mut columns = vec![
            row.mode.map_or(("level", row.level.into()), |mode| (row.level, mode.into())),
            ("duel", score(row.duels_broken, row.runs)),
            ("crowd", score(row.crowds_broken.unwrap_or(0), row.runs)),
            (row.case.scenario.counts, format!("{count} of {limit}")),
        ];
        columns.extend(figures.get("stock_left").map(|left| ("left", left.to_string())));
        columns.extend([
            ("refused", crowd.refused.to_string()),
            ("gave up", crowd.gave_up.to_string()),
            ("retries", crowd.retries.to_string()),
            ("req/s", format!("{:.0}", crowd.per_second)),
            ("p50 ms", format!("{:.1}", crowd.p50_ms)),
            ("p99 ms", format!("{:.1}", crowd.p99_ms)),
        ]);
        if cells.is_empty() {
            cells.push(columns.iter().map(|(heading, _)| heading.to_string()).collect());
        }
        cells.push(columns.into_iter().map(|(_, cell)| cell).collect());
    }
    table(&cells, 3)
}

fn matrix(rows: &[Row]) -> Vec<String> {
    let by_mode: Vec<_> = rows.chunk_by(|one, next| one.mode == next.mode).collect();
    let line = |head: &str, rows: &[Row], cell: &dyn Fn(&Row) -> String| {
        std::iter::once(head.to_owned()).chain(rows.iter().map(cell)).collect::<Vec<_>>()
    };
    let mut cells = vec![line("mode", by_mode[0], &|row| row.level.into())];
    let mut legend = vec![String::new()];
    legend.extend(labelled(
        "held",
        18,
        "By making a racer wait, by aborting one, or free of both.",
    ));
    for (rows, mode) in by_mode.iter().filter_map(|rows| Some((rows, rows[0].case.mode?))) {
        cells.push(line(mode.name, rows, &|row| match (row.duels_broken, row.duel.friction) {
            (0, how) if row.runs == 1 => format!("held ({how})"),
            (broken, _) => score(broken, row.runs),
        }));
        legend.extend(labelled(mode.name, 18, mode.about));
    }
    [vec![String::new()], table(&cells, usize::MAX), legend, vec![String::new()]].concat()
}

fn word(safe: bool) -> &'static str {
    if safe { "held" } else { "BROKE" }
}

fn score(broken: u32, runs: u32) -> String {
    match (broken, runs) {
        (_, 1) => word(broken == 0).into(),
        (0, _) => format!("held {runs}/{runs}"),
        _ => format!("BROKE {broken}/{runs}"),
    }
}

fn table(rows: &[Vec<String>], first_number: usize) -> Vec<String> {
    let pad = |(column, cell): (usize, &String)| {
        let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        if column >= first_number {
            format!("  {cell:>width$}")
        } else {
            format!("  {cell:width$}")
        }
    };
    rows.iter().map(|row| row.iter().enumerate().map(pad).collect()).collect()
}

fn labelled(label: &str, indent: usize, text: &str) -> Vec<String> {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels
        .zip(wrap(text, WIDTH - indent - 2))
        .map(|(label, line)| format!("  {label:indent$}{line}"))
        .collect()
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
