use std::{sync::Arc, time::Duration};

use parking_lot::{Condvar, Mutex};

/// Wakes one sleeping worker early. A ring while it is awake is kept for its next sleep.
#[derive(Default)]
pub struct Signal {
    rung: Mutex<bool>,
    sleeper: Condvar,
}

impl Signal {
    /// One whose first sleep ends at once.
    pub fn rung() -> Arc<Self> {
        Arc::new(Self { rung: Mutex::new(true), sleeper: Condvar::new() })
    }

    pub fn ring(&self) {
        *self.rung.lock() = true;
        self.sleeper.notify_one();
    }

    pub fn sleep(&self, longest: Duration) {
        let mut rung = self.rung.lock();
        self.sleeper.wait_while_for(&mut rung, |rung| !*rung, longest);
        *rung = false;
    }
}
