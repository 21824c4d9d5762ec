//! The goldens whose frames a source no longer writes.
//!
//! `prune` runs no command, so each run of one leaves it a list. An entry holds only while its
//! golden stays the file that it was.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use framecheck_run::golden::{Store, file_key};
use framecheck_run::{Project, SourceConfig, disk};

/// The hash of each golden, by id.
type List = BTreeMap<String, Option<String>>;

pub fn record(project: &Project, source: &SourceConfig, ids: &[&str]) -> Result<()> {
    let store = Store::of(&project.root);
    let list = List::from_iter(ids.iter().map(|&id| (id.into(), store.hash_of(id))));
    match list.is_empty() {
        true => disk::remove(&path(project, source)),
        false => disk::write(&path(project, source), serde_json::to_vec(&list)?),
    }
}

/// As `file_key` spells them.
pub fn recorded(project: &Project, source: &SourceConfig) -> HashSet<String> {
    let bytes = fs::read(path(project, source)).unwrap_or_default();
    let (list, store): (List, _) = (
        serde_json::from_slice(&bytes).unwrap_or_default(),
        Store::of(&project.root),
    );
    let unchanged = list
        .into_iter()
        .filter(|(id, hash)| store.hash_of(id) == *hash);
    unchanged.map(|(id, _)| file_key(&id)).collect()
}

fn path(project: &Project, source: &SourceConfig) -> PathBuf {
    project.cache().join(format!("gone/{}.json", source.name))
}
