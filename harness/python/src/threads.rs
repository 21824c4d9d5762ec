//! Runs work on all cores, while other Python threads go on.

use std::process;
use std::sync::Mutex;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The pool, and the process that made it. After a fork, as in `multiprocessing`, rayon's global
/// pool would wait for ever on threads that the child lacks.
static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);

pub fn without_gil<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    let pool = pool();
    py.detach(|| pool.install(work))
}

fn pool() -> &'static ThreadPool {
    let mut pool = POOL.lock().expect("threads can be started");
    pool.take_if(|(owner, _)| *owner != process::id());
    let start = || {
        let pool = ThreadPoolBuilder::new().build();
        let pool = pool.expect("threads can be started");
        (process::id(), &*Box::leak(Box::new(pool)))
    };
    pool.get_or_insert_with(start).1
}
