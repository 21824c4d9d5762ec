//! A cache of work that may fail.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow};

type Slot<V> = Arc<OnceLock<Result<Arc<V>, String>>>;

/// Does the work for each key once, failures too. Different keys proceed side by side.
pub struct Memo<K, V>(Mutex<HashMap<K, Slot<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub fn get(&self, key: K, work: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let slot = self.0.lock().unwrap().entry(key).or_default().clone();
        slot.get_or_init(|| work().map(Arc::new).map_err(|error| format!("{error:#}")))
            .clone()
            .map_err(|message| anyhow!(message))
    }
}
