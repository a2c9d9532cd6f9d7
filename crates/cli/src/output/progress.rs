//! The progress bar of a long batch, and writing past it.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::work::Progress;

/// A batch that is over within this time never shows a bar.
const PATIENCE: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// Standard output, with a bar on standard error if that is a terminal.
pub struct Terminal {
    bar: Option<ProgressBar>,
    next_refresh: Instant,
}

impl Terminal {
    pub fn new() -> Self {
        Self { bar: None, next_refresh: Instant::now() + PATIENCE }
    }

    /// Moves the bar on. Returns whether it is time to show the rows so far.
    pub fn advance(&mut self, Progress { done, total }: Progress) -> bool {
        if done == total {
            self.bar = None;
        }
        if done == total || Instant::now() < self.next_refresh || !io::stderr().is_terminal() {
            return false;
        }
        self.next_refresh = Instant::now() + REFRESH;
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:24} {pos}/{len} files, {eta} left");
            let bar = ProgressBar::new(total as u64).with_finish(ProgressFinish::AndClear);
            bar.with_style(style.expect("the template is sound")).with_position(done as u64)
        });
        bar.set_position(done as u64);
        true
    }

    /// Hides the bar while `print` runs.
    pub fn above_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.above_bar(|| io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
