//! Progress bars.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const TICK: Duration = Duration::from_millis(500);

/// A bar on standard error, if that is a terminal, which is cleared when it is dropped.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    /// A bar for `total` of some `unit`, of which `done` were done in an earlier run.
    pub fn new(unit: &str, done: u64, total: u64) -> Self {
        let template = format!("{{pos}}/{{len}} {unit}s {{wide_bar}} {{msg}}  {{eta}} left");
        let bar = ProgressBar::new(total).with_style(style(&template)).with_position(done);
        bar.reset_eta();
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        Self(bar)
    }

    pub fn show(&self, done: u64, message: String) {
        self.0.set_position(done);
        self.0.set_message(message);
    }

    /// Changes the total, for work whose size is found only as it goes on.
    pub fn resize(&self, total: u64) {
        self.0.set_length(total);
    }

    /// Changes the total to what is done and `count` more.
    pub fn set_remaining(&self, count: u64) {
        self.resize(self.0.position() + count);
    }

    /// Counts one more as done.
    pub fn step(&self) {
        self.0.inc(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

pub(crate) fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}
