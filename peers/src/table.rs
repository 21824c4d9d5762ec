use std::time::Duration;

/// A Markdown table of our times beside a peer's, printed as its rows come.
pub struct Table(());

impl Table {
    pub fn start() -> Self {
        Self::line(["Work", "Peer", "Its time", "Ours", "Ratio", "Target"]);
        Self::line(["---", "---", "---:", "---:", "---:", "---"]);
        Self(())
    }

    /// `target` is how many times faster than the peer we mean to be.
    pub fn row(&self, work: &str, peer: &str, [ours, theirs]: [Duration; 2], target: f64) {
        let ratio = theirs.div_duration_f64(ours);
        let time = |time: Duration| format!("{:.1} ms", time.as_secs_f64() * 1e3);
        let target = format!("{target}×{}", if ratio < target { " missed" } else { "" });
        Self::line([
            work,
            peer,
            &time(theirs),
            &time(ours),
            &format!("{ratio:.1}×"),
            &target,
        ]);
    }

    fn line([work, peer, theirs, ours, ratio, target]: [&str; 6]) {
        println!(
            "| {work:44} | {peer:16} | {theirs:>10} | {ours:>10} | {ratio:>6} | {target:10} |"
        );
    }
}
