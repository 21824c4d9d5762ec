//! Joins the run of whatever runs the tests.

use std::collections::BTreeMap;
use std::env;
use std::ffi::c_int;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, Once};

use anyhow::Result;
use framecheck_run::report::console;
use framecheck_run::{Location, SharedRun};

/// By output folder.
static RUNS: Mutex<BTreeMap<PathBuf, Arc<SharedRun>>> = Mutex::new(BTreeMap::new());

#[expect(unsafe_code, reason = "libtest has no hook for the end of its tests")]
unsafe extern "C" {
    safe fn atexit(callback: extern "C" fn()) -> c_int;
}

/// Calls `work` with the project's run, which is published when the process ends.
pub fn in_run<T>(location: Location, work: impl FnOnce(&SharedRun) -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| _ = atexit(publish_all));
    let run = match runs().entry(location.out.clone()) {
        std::collections::btree_map::Entry::Occupied(run) => run.get().clone(),
        std::collections::btree_map::Entry::Vacant(entry) => {
            let runner = env::var("NEXTEST_RUN_ID").ok().or_else(cargo);
            entry
                .insert(SharedRun::new(location, runner.as_deref())?.into())
                .clone()
        }
    };
    let outcome = work(&run);
    // There `process::exit`, which libtest calls on a failure, runs no hook.
    if cfg!(windows) {
        run.publish()?;
    }
    outcome
}

fn runs() -> MutexGuard<'static, BTreeMap<PathBuf, Arc<SharedRun>>> {
    RUNS.lock().expect("nothing panics under this lock")
}

extern "C" fn publish_all() {
    for error in runs().values().filter_map(|run| run.publish().err()) {
        console::warn(&format!("framecheck: {error:#}"));
    }
}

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
