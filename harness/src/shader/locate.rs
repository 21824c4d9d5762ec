//! Leads from a place in the code that naga saw back to its author's file and line.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::anyhow;
use wesl::syntax::*;
use wgsl_parse::SyntaxNode;

use super::expand::Expanded;
use super::files::Module;
use super::syntax::declarations;
use super::text::words;
use crate::text_file::TextFile;

const MARK: &str = "_linked_";
const TAG_LENGTH: usize = 8;

fn tag(file: &Path) -> String {
    blake3::hash(file.as_os_str().as_encoded_bytes()).to_hex()[..TAG_LENGTH].into()
}

/// A name for an item of `file` that no other module has.
pub fn mangle(file: &Path, item: &str) -> String {
    format!("{item}{MARK}{}", tag(file))
}

/// `text` with the author's names in place of mangled ones.
pub fn unmangle(text: &str) -> String {
    let mut parts = text.split(MARK);
    let first = parts.next().unwrap_or_default().to_string();
    parts.fold(first, |plain, part| {
        match part.split_at_checked(TAG_LENGTH) {
            Some((tag, rest)) if tag.bytes().all(|byte| byte.is_ascii_hexdigit()) => plain + rest,
            _ => plain + MARK + part,
        }
    })
}

pub enum Locator {
    Linked(Linked),
    Expanded(Expanded),
    /// Spans are bytes of SPIR-V, for which there is a table of lines.
    Compiled(Expanded, Vec<(usize, usize)>),
    /// There is no source.
    Binary(PathBuf),
}

impl Locator {
    /// An error at `span`, or at `name` where that is written inside it.
    pub fn error(
        &self,
        span: naga::Span,
        name: Option<&str>,
        message: impl Display,
    ) -> anyhow::Error {
        let (source, span) = match self {
            Self::Linked(linked) => {
                let (source, span) = linked.locate(span.to_range());
                let within = if span.is_empty() {
                    0..source.text.len()
                } else {
                    span.clone()
                };
                let is_function = |it: &Range<usize>| source.text[..it.start].ends_with("fn ");
                let found = name
                    .into_iter()
                    .flat_map(|name| words(&source.text, within.clone(), name));
                let named = found.min_by_key(|it| !is_function(it));
                (source, named.unwrap_or(span))
            }
            Self::Expanded(text) => text.locate(span.to_range(), name),
            Self::Compiled(text, lines) => {
                let start = span.to_range().unwrap_or_default().start;
                let line = lines.iter().rfind(|(offset, _)| *offset <= start);
                text.locate(line.and_then(|(_, line)| text.line(*line)), name)
            }
            Self::Binary(path) => return anyhow!("{}: {message}", path.display()),
        };
        // A whole function would bury the message.
        let line = source.text[span.clone()].lines().next().unwrap_or_default();
        source.error(
            span.start..span.start + line.len(),
            unmangle(&message.to_string()),
        )
    }
}

/// The text of linked modules, and where each declaration came from.
pub struct Linked {
    pub code: String,
    root: Arc<TextFile>,
    declarations: Vec<(Range<usize>, Arc<TextFile>, GlobalDeclarationNode)>,
}

impl Linked {
    /// `modules` has the root first.
    pub fn new(unit: TranslationUnit, modules: &[Arc<Module>]) -> Self {
        let tags: HashMap<_, _> = modules
            .iter()
            .map(|it| (tag(&it.source.path), it))
            .collect();
        let author = |node: &GlobalDeclarationNode| match node.ident() {
            Some(name) => tags.get(name.name().rsplit(MARK).next()?).copied(),
            None => modules.iter().find(|module| {
                let mut written = declarations(&module.syntax.global_declarations).into_iter();
                written.any(|it| it.is_const_assert() && it.span() == node.span())
            }),
        };
        let mut nodes: Vec<_> = (unit.global_declarations.into_iter())
            .map(|node| (author(&node), print(&node), node))
            .collect();
        // wesl's order varies from run to run, and the key of a program must not.
        nodes.sort_by(|a, b| a.1.cmp(&b.1));

        let directives = unit.global_directives.iter().map(|it| format!("{it}\n"));
        let mut code: String = directives.collect::<BTreeSet<_>>().into_iter().collect();
        let mut declarations = Vec::new();
        for (module, text, node) in nodes {
            let range = code.len()..code.len() + text.len();
            declarations.extend(module.map(|module| (range, module.source.clone(), node)));
            code += &text;
            code.push('\n');
        }
        Self {
            code,
            root: modules[0].source.clone(),
            declarations,
        }
    }

    /// naga labels a value's definition before its faulty use, which is further down that function.
    pub fn culprit(&self, mut labels: impl Iterator<Item = naga::Span>) -> naga::Span {
        let start = |span: &naga::Span| span.to_range().map(|range| range.start);
        let owner = |span: &naga::Span| {
            let start = start(span)?;
            self.declarations
                .iter()
                .position(|it| it.0.contains(&start))
        };
        let first = labels.next().unwrap_or_default();
        let near = labels.filter(|span| owner(span) == owner(&first));
        near.chain([first]).max_by_key(start).unwrap_or(first)
    }

    /// Parses the printed declaration again: its tree has the shape of the author's, node for node.
    fn locate(&self, span: Option<Range<usize>>) -> (&TextFile, Range<usize>) {
        let Some(span) = span else {
            return (&self.root, 0..0);
        };
        let culprit = unmangle(&self.code[span.clone()]);
        let mut declarations = self.declarations.iter();
        let Some((range, source, written)) = declarations.find(|it| it.0.contains(&span.start))
        else {
            let text = &self.root.text;
            let directive = words(text, 0..text.len(), &culprit).next();
            return (&self.root, directive.unwrap_or(0..0));
        };
        let span = span.start - range.start..span.end - range.start;
        let printed = wgsl_parse::parse_str(&self.code[range.clone()]).unwrap_or_default();
        let printed = printed.global_declarations.iter().flat_map(spans);
        let innermost = (printed.zip(spans(written)))
            .filter(|(printed, _)| printed.start <= span.start && span.end <= printed.end)
            .min_by_key(|(printed, _)| printed.end - printed.start)
            .map_or(written.span(), |(_, written)| written);
        let exact = words(&source.text, innermost.range(), &culprit).next();
        (source, exact.unwrap_or(innermost.range()))
    }
}

/// wesl prints `- -x` as `--x`, which only a decrement may be.
fn print(declaration: &GlobalDeclarationNode) -> String {
    let text = declaration.to_string();
    let mut spaced = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        spaced.push(character);
        if text[at..]
            .strip_prefix("--")
            .is_some_and(|rest| !rest.starts_with([';', ')']))
        {
            spaced.push(' ');
        }
    }
    spaced
}

/// The spans of a declaration and of the members, statements and expressions in it.
fn spans(declaration: &GlobalDeclarationNode) -> Vec<Span> {
    let mut spans = Spans(vec![declaration.span()]);
    match declaration.node() {
        GlobalDeclaration::Declaration(it) => spans.expressions(&it.initializer),
        GlobalDeclaration::Struct(it) => spans.0.extend(it.members.iter().map(Spanned::span)),
        GlobalDeclaration::Function(it) => spans.statements(&it.body.statements),
        _ => {}
    }
    spans.0
}

struct Spans(Vec<Span>);

impl Spans {
    fn statements(&mut self, statements: &[StatementNode]) {
        for statement in statements.iter().filter(|it| !it.is_void()) {
            self.0.push(statement.span());
            match statement.node() {
                Statement::Compound(it) => self.statements(&it.statements),
                Statement::Assignment(it) => self.expressions([&it.lhs, &it.rhs]),
                Statement::If(it) => {
                    self.expressions([&it.if_clause.expression]);
                    self.statements(&it.if_clause.body.statements);
                    for clause in &it.else_if_clauses {
                        self.expressions([&clause.expression]);
                        self.statements(&clause.body.statements);
                    }
                    if let Some(clause) = &it.else_clause {
                        self.statements(&clause.body.statements);
                    }
                }
                Statement::Switch(it) => {
                    for clause in &it.clauses {
                        self.statements(&clause.body.statements);
                    }
                }
                Statement::Loop(it) => {
                    self.statements(&it.body.statements);
                    if let Some(continuing) = &it.continuing {
                        self.statements(&continuing.body.statements);
                    }
                }
                Statement::For(it) => self.statements(&it.body.statements),
                Statement::While(it) => self.statements(&it.body.statements),
                Statement::Return(it) => self.expressions(&it.expression),
                Statement::FunctionCall(it) => self.expressions(&it.call.arguments),
                Statement::Declaration(it) => self.expressions(&it.initializer),
                _ => {}
            }
        }
    }

    fn expressions<'a>(&mut self, expressions: impl IntoIterator<Item = &'a ExpressionNode>) {
        for expression in expressions {
            self.0.push(expression.span());
            match expression.node() {
                Expression::Parenthesized(it) => self.expressions([&it.expression]),
                Expression::NamedComponent(it) => self.expressions([&it.base]),
                Expression::Indexing(it) => self.expressions([&it.base, &it.index]),
                Expression::Unary(it) => self.expressions([&it.operand]),
                Expression::Binary(it) => self.expressions([&it.left, &it.right]),
                Expression::FunctionCall(it) => self.expressions(&it.arguments),
                Expression::Literal(_) | Expression::TypeOrIdentifier(_) => {}
            }
        }
    }
}
