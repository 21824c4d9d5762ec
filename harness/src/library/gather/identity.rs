//! Tells one test run from the next.

use std::env;
use std::sync::LazyLock;
use std::time::SystemTime;

/// The same for all the processes of one run. Where that cannot be known, each process is a run:
/// to lose another's results is better than to pass an older run's frames off as this one's.
pub static RUN: LazyLock<String> = LazyLock::new(|| {
    let run = env::var("NEXTEST_RUN_ID").ok().or_else(cargo);
    run.unwrap_or_else(|| PROCESS.clone())
});

/// With the time, because each fresh container hands out the same process ids.
pub static PROCESS: LazyLock<String> =
    LazyLock::new(|| format!("{} {:?}", std::process::id(), SystemTime::now()));

/// The nearest Cargo above this process, and when it started. A runner or rustdoc may lie between.
#[cfg(target_os = "linux")]
fn cargo() -> Option<String> {
    let mut process = std::os::unix::process::parent_id().to_string();
    loop {
        let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        // proc_pid_stat(5): id (name) state parent, and the start time as the 22nd field.
        let (name, fields) = stat.rsplit_once(") ")?;
        let fields = Vec::from_iter(fields.split(' '));
        if name.ends_with("(cargo") {
            return Some(format!("{process} {}", fields.get(19)?));
        }
        process = (*fields.get(1)?).into();
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
fn cargo() -> Option<String> {
    env::var_os("CARGO").map(|_| std::os::unix::process::parent_id().to_string())
}

#[cfg(not(unix))]
fn cargo() -> Option<String> {
    None
}
