mod guarded;
mod unguarded;

use std::time::Duration;

use super::flash_sale::{self, judge};
use super::scenario::{Scenario, level};

const TTL: Duration = Duration::from_millis(100);
const FREEZE: Duration = Duration::from_millis(300);
const WAIT: Duration = Duration::from_secs(3);

pub static SCENARIO: Scenario = Scenario {
    name: "expired-lease",
    title: "Expired lease",
    story: "A buyer takes the product's lock, then freezes for longer than its TTL: a garbage collection, a slow \
            disk, a paused virtual machine. It wakes up believing that it still holds the lock.",
    helpers: &[],
    levels: &[
        level!("unguarded", unguarded, judge, safe: false),
        level!("guarded", guarded, judge, safe: true),
    ],
    ..flash_sale::SCENARIO
};
