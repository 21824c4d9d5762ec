//! Works through items on all cores as they arrive.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};

/// Calls `work` on all cores, and returns its results in order.
pub fn as_they_arrive<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    // These threads wait for the renderer, so they must not be the global ones that it uses.
    let pool = rayon::ThreadPoolBuilder::new()
        .build()
        .expect("threads can be started");
    let numbered = items
        .enumerate()
        .par_bridge()
        .map(|(index, item)| (index, work(item)));
    let mut results: Vec<_> = pool.install(|| numbered.collect());
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Shown only on a terminal. `label` is a template of indicatif's, and follows the count.
pub fn progress_bar(count: usize, label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {label}"));
    ProgressBar::new(count as u64)
        .with_style(style.expect("a valid template"))
        .with_finish(ProgressFinish::AndClear)
}
