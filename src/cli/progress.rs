use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on a terminal, and a line every few seconds in a log.
pub fn progress(task: &'static str, all_bytes: u64) -> anyhow::Result<impl FnMut(u64)> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new(all_bytes).with_style(style).with_message(task);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    let mut last_line = Instant::now();
    Ok(move |bytes| {
        if bytes < bar.position() + 65_536 {
            return;
        }
        bar.set_position(bytes);
        if bar.is_hidden() && last_line.elapsed() > Duration::from_secs(2) {
            last_line = Instant::now();
            eprintln!("{task} {}%", bytes * 100 / all_bytes);
        }
    })
}
