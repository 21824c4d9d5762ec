use std::time::Duration;

/// What our time is held to, beside another.
#[derive(Clone, Copy)]
pub enum Target {
    /// At least this many times as fast.
    Faster(f64),
    /// At most this many times as long.
    Within(f64),
    /// Only measured.
    None,
}

/// A Markdown table, printed as its rows come.
pub struct Table(());

impl Table {
    pub fn start() -> Self {
        println!("\n| Work | Time | Beside | Time | Ratio | Target |\n|---|--:|---|--:|---|---|");
        Self(())
    }

    pub fn row(&self, work: &str, beside: &str, [ours, theirs]: [Duration; 2], target: Target) {
        let ratio = ours.div_duration_f64(theirs);
        let (shown, target, met) = match target {
            Target::Faster(least) => (
                format!("{:.1}× as fast", 1.0 / ratio),
                format!("{least}×"),
                ratio * least <= 1.0,
            ),
            Target::Within(most) => (
                format!("{ratio:.2}× as long"),
                format!("{most}×"),
                ratio <= most,
            ),
            Target::None => (format!("{ratio:.2}× as long"), String::new(), true),
        };
        let missed = if met { "" } else { ", **missed**" };
        let [ours, theirs] = [ours, theirs].map(|time| match time.as_secs_f64() {
            seconds @ 0.1.. => format!("{seconds:.2} s"),
            seconds => format!("{:.1} ms", seconds * 1e3),
        });
        println!("| {work} | {ours} | {beside} | {theirs} | {shown} | {target}{missed} |");
    }
}
