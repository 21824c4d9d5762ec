//! Inlines `#include` in GLSL and HLSL. A compiler then reads one text, so that a hash of that text
//! covers all that it read, and each of its lines leads back to an author's file.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::files::Files;
use super::text::{blank_comments, words};
use crate::text_file::TextFile;

const MAX_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 64;

pub struct Expanded {
    /// The whole text, with comments blanked.
    pub code: String,
    /// The files that were inlined, the root first.
    pub sources: Vec<Arc<TextFile>>,
    /// The origin of each line of `code`.
    lines: Vec<Line>,
}

struct Line {
    start: usize,
    /// An index into `sources`, and the line's bytes there. None for a line that we wrote.
    written: Option<(usize, Range<usize>)>,
}

impl Expanded {
    /// `folders` are searched after the including file's own.
    pub fn new(
        files: &Files,
        root: TextFile,
        folders: &[PathBuf],
        before: &str,
        after: &str,
    ) -> Result<Self> {
        let mut expander = Expander {
            files,
            folders,
            known: HashMap::from([(root.path.clone(), 0)]),
            open: Vec::new(),
            out: Self {
                code: String::new(),
                sources: vec![Arc::new(root)],
                lines: Vec::new(),
            },
        };
        expander.out.push(before, None);
        expander.inline(0)?;
        expander.out.push(after, None);
        Ok(expander.out)
    }

    fn push(&mut self, text: &str, written: Option<(usize, Range<usize>)>) {
        for line in text.split_inclusive('\n') {
            let (start, written) = (self.code.len(), written.clone());
            self.lines.push(Line { start, written });
            writeln!(self.code, "{}", line.trim_end_matches('\n')).unwrap();
        }
    }

    /// The code of a line, counted from 1, without its indentation.
    pub fn line(&self, number: usize) -> Option<Range<usize>> {
        let start = self.lines.get(number.checked_sub(1)?)?.start;
        let line = self.code[start..].lines().next()?;
        let start = start + line.len() - line.trim_start().len();
        Some(start..start + line.trim().len())
    }

    /// Where the author wrote `name` within `span`, or else `span`, or else `name` first.
    pub fn locate(
        &self,
        span: Option<Range<usize>>,
        name: Option<&str>,
    ) -> (&TextFile, Range<usize>) {
        let find = |within| words(&self.code, within, name?).find(|it| self.written(it).is_some());
        let span = span.filter(|span| self.code.get(span.clone()).is_some());
        let span = (span.clone().and_then(find))
            .or(span)
            .or_else(|| find(0..self.code.len()));
        span.and_then(|span| self.written(&span))
            .unwrap_or((&self.sources[0], 0..0))
    }

    /// Where an HLSL function declares a parameter, or a member of a struct that it takes or returns.
    pub fn in_signature(&self, function: &str, name: &str, output: bool) -> Option<Range<usize>> {
        let code = &self.code;
        let up_to = |start: usize, end| Some(start..start + code[start..].find(end)?);
        let at = words(code, 0..code.len(), function).next()?;
        let parameters = up_to(at.end, '{')?;
        let result = code[..at.start]
            .split_whitespace()
            .next_back()
            .filter(|_| output);
        let types = code[parameters.clone()].split(|c: char| !c.is_alphanumeric() && c != '_');
        let structs = result.into_iter().chain(types).filter_map(|ty| {
            let declared = words(code, 0..at.start, ty)
                .find(|it| code[..it.start].trim_end().ends_with("struct"))?;
            up_to(declared.end, '}')
        });
        structs
            .chain([parameters])
            .find_map(|within| words(code, within, name).next())
    }

    fn written(&self, span: &Range<usize>) -> Option<(&TextFile, Range<usize>)> {
        let index = self.lines.partition_point(|line| line.start <= span.start);
        let line = &self.lines[index.checked_sub(1)?];
        let (source, bytes) = line.written.as_ref()?;
        let offset = |at: usize| (bytes.start + at - line.start).min(bytes.end);
        let text = &self.sources[*source].text;
        let offset = |at| text.floor_char_boundary(offset(at));
        Some((&self.sources[*source], offset(span.start)..offset(span.end)))
    }
}

struct Expander<'a> {
    files: &'a Files,
    folders: &'a [PathBuf],
    known: HashMap<PathBuf, usize>,
    /// The sources being inlined, outermost first.
    open: Vec<usize>,
    out: Expanded,
}

impl Expander<'_> {
    fn inline(&mut self, index: usize) -> Result<()> {
        let source = self.out.sources[index].clone();
        let text = blank_comments(&source.text);
        let is_once = |line| directive(line) == Some(("pragma", "once"));
        let once = text.lines().any(is_once);
        if once {
            let guard = format!("FRAMECHECK_ONCE_{index}");
            self.out
                .push(&format!("#ifndef {guard}\n#define {guard}"), None);
        }
        self.open.push(index);
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let bytes = start..start + line.trim_end_matches('\n').len();
            start += line.len();
            if self.out.code.len() > MAX_BYTES || self.open.len() > MAX_DEPTH {
                let limits = format!("{} MiB or {MAX_DEPTH} levels", MAX_BYTES >> 20);
                return Err(source.error(bytes, format!("includes expand to more than {limits}")));
            }
            let written = Some((index, bytes));
            match directive(line) {
                Some(("include", target)) => match self.find(&source.path, target) {
                    Ok(path) => self.include(path)?,
                    // Only the compiler knows whether a condition skips this line.
                    Err(why) => self.out.push(&format!("#error {why}"), written),
                },
                Some(("extension", name)) if name.contains("_include") => {}
                Some(("line", _) | ("pragma", "once")) => {}
                _ => self.out.push(line, written),
            }
        }
        self.open.pop();
        if once {
            self.out.push("#endif", None);
        }
        Ok(())
    }

    fn include(&mut self, path: PathBuf) -> Result<()> {
        let index = *self
            .known
            .entry(path.clone())
            .or_insert(self.out.sources.len());
        if index == self.out.sources.len() {
            self.out.sources.push(Arc::new(self.files.read(&path)?));
        }
        // A file can include itself only behind a guard.
        if self.open.contains(&index) {
            return Ok(());
        }
        self.inline(index)
    }

    fn find(&self, from: &Path, target: &str) -> Result<PathBuf, &'static str> {
        let candidates = candidates(self.files, from, target, self.folders);
        (candidates
            .ok_or("expected a file name in quotes")?
            .into_iter())
        .find(|path| self.files.exists(path))
        .ok_or("no such file beside this one or in the include folders of the pass")
    }
}

/// For each `#include` in `file`, whatever the conditions around it, the paths that are tried.
pub fn searches(files: &Files, file: &Path, folders: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let text = files.read(file).map(|source| source.text);
    (blank_comments(&text.unwrap_or_default()).lines())
        .filter_map(|line| match directive(line)? {
            ("include", target) => candidates(files, file, target, folders),
            _ => None,
        })
        .collect()
}

/// The paths that `#include target` may stand for, in order. `None` if `target` is not quoted.
fn candidates(
    files: &Files,
    from: &Path,
    target: &str,
    folders: &[PathBuf],
) -> Option<Vec<PathBuf>> {
    let name = target.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?;
    let name = name.replace('\\', "/");
    let folders = folders.iter().map(PathBuf::as_path);
    let folders = from.parent().into_iter().chain(folders);
    Some(
        folders
            .map(|folder| files.name(&folder.join(&name)))
            .collect(),
    )
}

/// The keyword of a preprocessor line, and the rest of it.
fn directive(line: &str) -> Option<(&str, &str)> {
    let line = line.trim().strip_prefix('#')?.trim_start();
    let rest = line.trim_start_matches(char::is_alphabetic);
    Some((&line[..line.len() - rest.len()], rest.trim_start()))
}
