//! A mutant, and what became of it. This is the JSON that users read.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::text_file::TextFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Constant,
    Operator,
    Term,
    Call,
    Statement,
    Condition,
    Swizzle,
}

pub struct Mutant {
    pub source: Arc<TextFile>,
    /// The function that it is in, if any.
    pub function: Option<String>,
    pub kind: Kind,
    pub span: Range<usize>,
    pub replacement: String,
}

/// From the least noticed to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Unseen,
    Tolerated,
    Caught,
    Invalid,
}

/// What some cases made of a mutant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MutantResult {
    pub outcome: Outcome,
    /// The outcome under the `portable` tolerance, where that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub portable: Option<Outcome>,
    /// The case that caught it, or one that it changed.
    pub case: Option<String>,
    pub message: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    pub file: String,
    /// From 1, as is `column`, which counts characters.
    pub line: usize,
    pub column: usize,
    pub function: Option<String>,
    pub kind: Kind,
    pub original: String,
    pub replacement: String,
    /// The whole of the line where the edit starts.
    pub code: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    #[serde(flatten)]
    pub edit: Edit,
    #[serde(flatten)]
    pub result: MutantResult,
}

/// With forward slashes on every platform.
pub fn name_of(file: &Path) -> String {
    file.to_string_lossy().replace('\\', "/")
}

impl Mutant {
    /// The whole file, edited.
    pub fn text(&self) -> String {
        let mut text = self.source.text.clone();
        // The spaces keep `a-b` from becoming `a--b`, or a comment.
        text.replace_range(self.span.clone(), &format!(" {} ", self.replacement));
        text
    }

    pub fn edit(&self) -> Edit {
        let text = &self.source.text;
        let before = &text[..self.span.start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Edit {
            file: name_of(&self.source.path),
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            function: self.function.clone(),
            kind: self.kind,
            original: text[self.span.clone()].into(),
            replacement: self.replacement.clone(),
            code: text[line_start..].lines().next().unwrap_or_default().into(),
        }
    }
}

impl Outcome {
    pub fn survives(self) -> bool {
        self < Self::Caught
    }
}

impl MutantResult {
    /// Whether a further case could still change it.
    pub fn is_open(&self) -> bool {
        self.outcome.survives() || self.portable.is_some_and(Outcome::survives)
    }

    /// Adds what another case saw.
    pub fn merge(&mut self, other: Self) {
        let portable = self.portable.max(other.portable);
        if other.outcome > self.outcome {
            *self = other;
        }
        self.portable = portable;
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let one_line = |code: &str| Vec::from_iter(code.split_whitespace()).join(" ");
        let (original, replacement) = (one_line(&self.original), one_line(&self.replacement));
        write!(formatter, "{}:{}:{}: ", self.file, self.line, self.column)?;
        match replacement.is_empty() {
            true => write!(formatter, "drop `{original}`"),
            false => write!(formatter, "`{original}` -> `{replacement}`"),
        }
    }
}
