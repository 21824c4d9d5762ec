//! The lines that a unified diff touches.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::text_file::TextFile;

pub struct Diff(Vec<Change>);

/// A line of a file as the diff leaves it.
struct Change {
    file: PathBuf,
    line: usize,
    /// `None` where lines were only removed, just before this one.
    text: Option<String>,
}

impl Diff {
    pub fn parse(text: &str) -> Result<Self> {
        let mut changes = Vec::new();
        let mut file = None;
        let mut lines = text.lines();
        while let Some(header) = lines.next() {
            if let Some(name) = header.strip_prefix("+++ ") {
                file = Some(path_of(name));
            } else if let Some(file) = file.as_ref().filter(|_| header.starts_with("@@ ")) {
                let hunk = ranges(header).with_context(|| format!("bad hunk header `{header}`"))?;
                read_hunk(file, hunk, &mut lines, &mut changes);
            }
        }
        // A diff of renames or binary files has headers alone.
        let is_diff = file.is_some() || text.trim().is_empty() || text.starts_with("diff ");
        ensure!(
            is_diff,
            "expected a unified diff, as `git diff --no-color` writes"
        );
        Ok(Self(changes))
    }

    /// The lines of `source` that were added, or are next to a removal. The diff may have been made
    /// in any folder at or above `root`.
    pub fn touched(&self, root: &Path, source: &TextFile) -> Result<BTreeSet<usize>> {
        let whole = root.join(&source.path);
        let is_here = |change: &&Change| {
            let unprefixed = PathBuf::from_iter(change.file.iter().skip(1));
            let has_root = |it: &Path| it.ends_with(&source.path) && whole.ends_with(it);
            has_root(&change.file) || has_root(&unprefixed)
        };
        let lines: Vec<_> = source.text.lines().collect();
        let mut touched = BTreeSet::new();
        for Change { line, text, .. } in self.0.iter().filter(is_here) {
            touched.insert(*line);
            match text {
                Some(text) => ensure!(
                    lines.get(line.wrapping_sub(1)) == Some(&text.trim_start_matches('\u{feff}')),
                    "the diff is out of date: line {line} of {} is not `{text}`",
                    source.path.display()
                ),
                None => drop(touched.insert(line.saturating_sub(1))),
            }
        }
        Ok(touched)
    }
}

/// The number of old lines, the first new line, and the number of new lines.
fn ranges(header: &str) -> Option<[usize; 3]> {
    let mut ranges = header.split(' ').skip(1).map(|range| {
        let range = range.get(1..)?;
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        Some([start.parse::<u32>().ok()? as usize, count.parse().ok()?])
    });
    let ([_, old], [start, new]) = (ranges.next()??, ranges.next()??);
    // An empty range is named by the line before it.
    Some([old, start + usize::from(new == 0), new])
}

fn read_hunk<'a>(
    file: &Path,
    [mut old, mut line, mut new]: [usize; 3],
    lines: &mut impl Iterator<Item = &'a str>,
    changes: &mut Vec<Change>,
) {
    while (old > 0 || new > 0)
        && let Some(next) = lines.next()
    {
        let (removed, added) = (next.starts_with('-'), next.strip_prefix('+'));
        if next.starts_with('\\') {
            continue;
        }
        if removed || added.is_some() {
            // Lines that were replaced say nothing about their neighbours.
            changes.pop_if(|last| last.file == file && last.line == line && last.text.is_none());
            let (file, text) = (file.into(), added.map(String::from));
            changes.push(Change { file, line, text });
        }
        old = old.saturating_sub(usize::from(added.is_none()));
        new = new.saturating_sub(usize::from(!removed));
        line += usize::from(!removed);
    }
}

/// A time stamp may follow a tab. Git quotes a name that is not ASCII, with its bytes in octal.
fn path_of(name: &str) -> PathBuf {
    let name = name.split('\t').next().unwrap_or(name);
    let Some(quoted) = name.strip_prefix('"').and_then(|it| it.strip_suffix('"')) else {
        return name.into();
    };
    let mut parts = quoted.split('\\');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let byte = part.get(..3).and_then(|it| u8::from_str_radix(it, 8).ok());
        bytes.extend(byte);
        bytes.extend(&part.as_bytes()[if byte.is_some() { 3 } else { 0 }..]);
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn touched(diff: &str) -> Result<Vec<usize>> {
        let source = TextFile {
            path: "shaders/é.wgsl".into(),
            text: "one\ntwo\n++ three\nfour\n".into(),
        };
        let lines = Diff::parse(diff)?.touched("/repo/game".as_ref(), &source)?;
        Ok(lines.into_iter().collect())
    }

    #[rstest]
    #[case::replaced("+++ b/shaders/é.wgsl\n@@ -1,3 +1,3 @@\n one\n-2\n+two\n ++ three\n", &[2])]
    #[case::removed("+++ b/shaders/é.wgsl\n@@ -3 +2,0 @@\n-gone\n", &[2, 3])]
    #[case::like_a_header("+++ b/shaders/é.wgsl\n@@ -2,0 +3,2 @@\n+++ three\n+four\n", &[3, 4])]
    #[case::from_above("+++ b/game/shaders/é.wgsl\n@@ -0,0 +1 @@\n+one\n", &[1])]
    #[case::no_prefix("+++ shaders/é.wgsl\t2027-01-01\r\n@@ -0,0 +1 @@\r\n+one\r\n", &[1])]
    #[case::quoted("+++ \"b/shaders/\\303\\251.wgsl\"\n@@ -0,0 +1 @@\n+one\n", &[1])]
    #[case::other_project("+++ b/tool/shaders/é.wgsl\n@@ -0,0 +1 @@\n+uno\n", &[])]
    #[case::empty("", &[])]
    fn lines(#[case] diff: &str, #[case] expected: &[usize]) {
        assert_eq!(touched(diff).unwrap(), expected);
    }

    #[rstest]
    #[case("+++ b/shaders/é.wgsl\n@@ -0,0 +1 @@\n+uno\n", "out of date")]
    #[case("+++ b/shaders/é.wgsl\n@@ nonsense @@\n", "bad hunk header")]
    #[case("fn main() {}", "expected a unified diff")]
    fn refusals(#[case] diff: &str, #[case] expected: &str) {
        assert!(touched(diff).unwrap_err().to_string().contains(expected));
    }
}
