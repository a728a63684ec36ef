//! A tokio runtime that can be dropped anywhere.

use std::ops::Deref;

use tokio::runtime::Runtime;

pub struct BackgroundRuntime(Option<Runtime>);

impl From<Runtime> for BackgroundRuntime {
    fn from(runtime: Runtime) -> Self {
        Self(Some(runtime))
    }
}

impl Deref for BackgroundRuntime {
    type Target = Runtime;

    fn deref(&self) -> &Runtime {
        self.0.as_ref().expect("the runtime is there until the drop")
    }
}

impl Drop for BackgroundRuntime {
    /// A plain drop would wait for stuck work, such as a name look-up, and would panic in async code.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
