use std::io::{self, Write};

use hdrhistogram::Histogram;
use serde::Serialize;

use super::Scenario;

#[derive(Serialize)]
pub struct Measurement {
    scenario: Scenario,
    seconds: f64,
    requests: u64,
    operations: u64,
    per_second: u64,
    /// Requests answered 503.
    shed: u64,
    /// At a fixed rate, requests that fell due and were still waiting at the end.
    unsent: u64,
    p50_ms: f64,
    p90_ms: f64,
    p99_ms: f64,
    p999_ms: f64,
    max_ms: f64,
    histogram: Vec<Bucket>,
}

#[derive(Serialize)]
struct Bucket {
    up_to_ms: f64,
    requests: u64,
}

fn millis(micros: u64) -> f64 {
    micros as f64 / 1_000.0
}

impl Measurement {
    pub(super) fn new(
        scenario: Scenario,
        seconds: f64,
        operations: u64,
        shed: u64,
        unsent: u64,
        micros: &Histogram<u64>,
    ) -> Self {
        let at = |quantile| millis(micros.value_at_quantile(quantile));
        let buckets = micros.iter_log(125, 2.0).map(|it| Bucket {
            up_to_ms: millis(it.value_iterated_to() + 1),
            requests: it.count_since_last_iteration(),
        });
        Self {
            scenario,
            seconds,
            requests: micros.len(),
            operations,
            per_second: (operations as f64 / seconds) as u64,
            shed,
            unsent,
            p50_ms: at(0.5),
            p90_ms: at(0.9),
            p99_ms: at(0.99),
            p999_ms: at(0.999),
            max_ms: at(1.0),
            histogram: buckets.skip_while(|bucket| bucket.requests == 0).collect(),
        }
    }

    pub fn write_line(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { scenario, per_second, p50_ms, p99_ms, max_ms, .. } = self;
        write!(
            out,
            "{scenario:<19}{per_second:>8}/s   p50 {p50_ms:>7.2} ms   p99 {p99_ms:>7.2} ms   max {max_ms:>7.2} ms"
        )?;
        for (count, what) in
            [(self.shed, "answered 503"), (self.unsent, "still waiting at the end")]
        {
            if count > 0 {
                write!(out, "   {count} {what}")?;
            }
        }
        writeln!(out)
    }

    pub fn write_histogram(&self, out: &mut impl Write) -> io::Result<()> {
        let tallest = self.histogram.iter().map(|bucket| bucket.requests).max().unwrap_or(0).max(1);
        self.histogram.iter().try_for_each(|Bucket { up_to_ms, requests }| {
            writeln!(
                out,
                "  ≤ {up_to_ms:>9.3} ms {requests:>9} {}",
                "█".repeat((requests * 40).div_ceil(tallest) as usize)
            )
        })
    }
}
