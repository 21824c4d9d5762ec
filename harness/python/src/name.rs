//! A pytest test to the id of its golden.

use std::path::Path;

use anyhow::Result;
use framecheck_run::golden::{self, LIBRARY_FOLDER};

/// In bytes. A file's name may have 255, and a failure's pictures add to it.
const LONGEST_PART: usize = 120;

/// `file` is relative to the project. `parts` are the test's classes, its function and the id of its
/// parameters. `name` is the check's own, where it has one.
pub fn id(file: &Path, parts: &[String], name: Option<&str>) -> Result<String> {
    name.map(golden::check_id).transpose()?;
    let module = file.strip_prefix(LIBRARY_FOLDER).unwrap_or(file);
    let module = module.with_extension("");
    let module = module.iter().map(|part| escape(&part.to_string_lossy()));
    let path = module.chain(parts.iter().map(|part| escape(part)));
    let path = Vec::from_iter(path.chain(name.map(String::from)));
    Ok(format!("{LIBRARY_FOLDER}/{}", path.join("/")))
}

/// Any text as one part of a path, with percent-encoding. No two texts give the same part.
fn escape(text: &str) -> String {
    let mut part = String::new();
    for (at, letter) in text.char_indices() {
        match letter.is_control() || r"%/\".contains(letter) || (at == 0 && letter == '.') {
            true => part += &format!("%{:02X}", letter as u32),
            false => part.push(letter),
        }
    }
    let part = golden::portable(&part);
    match part.len() {
        0 => "%".into(),
        1..=LONGEST_PART => part,
        _ => {
            let start = &part[..part.floor_char_boundary(LONGEST_PART)];
            format!("{start}-{}", &golden::hash(text.as_bytes())[..12])
        }
    }
}
