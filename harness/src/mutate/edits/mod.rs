//! Walks a WGSL module for the places where it can be made wrong.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use wgsl_parse::syntax::*;

use super::mutant::{Kind, Mutant};
use super::operators;
use crate::shader::declarations;
use crate::text_file::TextFile;

/// In the order of the text. Types and attributes, which are the module's contract, stay as they are.
pub fn mutants(source: &Arc<TextFile>) -> Result<Vec<Mutant>> {
    let unit = wgsl_parse::parse_str(&source.text)
        .map_err(|error| source.error(error.span.range(), error.error))?;
    let mut walk = Walk {
        source,
        function: None,
        found: Vec::new(),
    };
    for declaration in declarations(&unit.global_declarations) {
        match declaration.node() {
            GlobalDeclaration::Function(function) => {
                walk.function = Some(function.ident.to_string());
                walk.block(&function.body);
                walk.function = None;
            }
            GlobalDeclaration::Declaration(it) => walk.expressions(&it.initializer),
            _ => {}
        }
    }
    walk.found.sort_by_key(|mutant| mutant.span.start);
    Ok(walk.found)
}

struct Walk<'a> {
    source: &'a Arc<TextFile>,
    function: Option<String>,
    found: Vec<Mutant>,
}

impl<'a> Walk<'a> {
    fn block(&mut self, block: &CompoundStatement) {
        block.statements.iter().for_each(|it| self.statement(it));
    }

    fn statement(&mut self, statement: &StatementNode) {
        let span = statement.span().range();
        match statement.node() {
            Statement::Compound(block) => self.block(block),
            Statement::Declaration(it) => self.expressions(&it.initializer),
            Statement::Return(it) => self.expressions(&it.expression),
            Statement::Assignment(it) => {
                self.drop_statement(span);
                let between = it.lhs.span().end..it.rhs.span().start;
                self.swap(between, &it.operator.to_string());
                self.expressions([&it.lhs, &it.rhs]);
            }
            Statement::Increment(it) => self.swap(it.expression.span().end..span.end, "++"),
            Statement::Decrement(it) => self.swap(it.expression.span().end..span.end, "--"),
            Statement::FunctionCall(it) => {
                self.drop_statement(span);
                self.expressions(&it.call.arguments);
            }
            Statement::Break(_) | Statement::Continue(_) | Statement::Discard(_) => {
                self.drop_statement(span);
            }
            Statement::If(it) => {
                self.condition(&it.if_clause.expression);
                self.block(&it.if_clause.body);
                for clause in &it.else_if_clauses {
                    self.condition(&clause.expression);
                    self.block(&clause.body);
                }
                it.else_clause.iter().for_each(|it| self.block(&it.body));
            }
            Statement::Switch(it) => {
                self.expressions([&it.expression]);
                it.clauses.iter().for_each(|it| self.block(&it.body));
            }
            Statement::Loop(it) => {
                self.block(&it.body);
                if let Some(continuing) = &it.continuing {
                    self.block(&continuing.body);
                    let exit = continuing.break_if.iter();
                    exit.for_each(|it| self.condition(&it.expression));
                }
            }
            Statement::For(it) => {
                let header = it.initializer.iter().chain(&it.update);
                header.for_each(|it| self.statement(it));
                it.condition.iter().for_each(|it| self.condition(it));
                self.block(&it.body);
            }
            Statement::While(it) => {
                self.condition(&it.condition);
                self.block(&it.body);
            }
            Statement::Void | Statement::ConstAssert(_) => {}
        }
    }

    fn drop_statement(&mut self, span: Range<usize>) {
        self.add(Kind::Statement, span, "");
    }

    fn condition(&mut self, condition: &ExpressionNode) {
        let mut inner = condition.node();
        while let Expression::Parenthesized(it) = inner {
            inner = it.expression.node();
        }
        // Swapping a comparison or dropping a `!` inverts these already.
        let inverted = match inner {
            Expression::Binary(it) => is_comparison(it.operator),
            other => other.is_unary() || other.is_literal(),
        };
        if !inverted {
            let span = condition.span().range();
            let negation = format!("!({})", self.text(span.clone()));
            self.add(Kind::Condition, span, &negation);
        }
        self.expressions([condition]);
    }

    fn expressions<'b>(&mut self, nodes: impl IntoIterator<Item = &'b ExpressionNode>) {
        for node in nodes {
            self.expression(node, node.span().range());
        }
    }

    /// `span` is passed down because the parser's span for `a` in `a.b` or `a[b]` takes in `b`.
    fn expression(&mut self, expression: &Expression, span: Range<usize>) {
        match expression {
            Expression::Literal(it) => self.add(Kind::Constant, span, &operators::constant(it)),
            Expression::Parenthesized(it) => self.expressions([&it.expression]),
            Expression::NamedComponent(it) => {
                let name = it.component.to_string();
                let start = span.end - name.len();
                if let Some(other) = operators::swizzle(&name) {
                    self.add(Kind::Swizzle, start..span.end, &other);
                }
                self.expression(&it.base, self.up_to('.', span.start..start));
            }
            Expression::Indexing(it) => {
                self.expression(&it.base, self.up_to('[', span.start..it.index.span().start));
                self.expressions([&it.index]);
            }
            Expression::Unary(it) => {
                use UnaryOperator::{AddressOf, Indirection};
                if !matches!(it.operator, AddressOf | Indirection) {
                    self.add(Kind::Operator, span, self.text(it.operand.span().range()));
                }
                self.expressions([&it.operand]);
            }
            Expression::Binary(it) => {
                use BinaryOperator::{Addition, Division, Multiplication, Subtraction};
                let (left, right) = (it.left.span(), it.right.span());
                let operator = it.operator.to_string();
                self.swap(left.end..right.start, &operator);
                if matches!(
                    it.operator,
                    Addition | Subtraction | Multiplication | Division
                ) && let Some(at) = self.find(left.end..right.start, &operator)
                {
                    self.add(Kind::Term, at.start..right.end, "");
                }
                self.expressions([&it.left, &it.right]);
            }
            Expression::FunctionCall(it) => self.call(it, span),
            Expression::TypeOrIdentifier(_) => {}
        }
    }

    fn call(&mut self, call: &FunctionCall, span: Range<usize>) {
        let name = call.ty.ident.to_string();
        self.swap(span.clone(), &name);
        if let Some(first) = call.arguments.first()
            && operators::can_drop(&name)
        {
            let argument = self.text(first.span().range());
            match first.is_binary() {
                true => self.add(Kind::Call, span, &format!("({argument})")),
                false => self.add(Kind::Call, span, argument),
            }
        }
        match &call.arguments[..] {
            [no, yes, condition] if name == "select" => {
                self.expressions([no, yes]);
                self.condition(condition);
            }
            arguments => self.expressions(arguments),
        }
    }

    /// Replaces `word`, which is `within` these bytes, if it has an opposite.
    fn swap(&mut self, within: Range<usize>, word: &str) {
        if let Some(opposite) = operators::opposite(word)
            && let Some(span) = self.find(within, word)
        {
            self.add(Kind::Operator, span, opposite);
        }
    }

    /// The first `word` that is not in a comment.
    fn find(&self, within: Range<usize>, word: &str) -> Option<Range<usize>> {
        let mut rest = self.text(within.clone());
        loop {
            rest = match rest.trim_start() {
                line if line.starts_with("//") => line.split_once('\n')?.1,
                block if block.starts_with("/*") => block.split_once("*/")?.1,
                code if code.starts_with(word) => {
                    let start = within.end - code.len();
                    return Some(start..start + word.len());
                }
                _ => return None,
            }
        }
    }

    fn up_to(&self, last: char, span: Range<usize>) -> Range<usize> {
        let text = self.text(span.clone());
        let base = text.rsplit_once(last).map_or(text, |(base, _)| base);
        span.start..span.start + base.trim_end().len()
    }

    fn text(&self, span: Range<usize>) -> &'a str {
        self.source.text.get(span).unwrap_or_default()
    }

    fn add(&mut self, kind: Kind, span: Range<usize>, replacement: &str) {
        // The parser starts a span at the end of the token before, where an optional part is absent.
        let text = self.text(span.clone());
        let start = span.end - text.trim_start().len();
        if !text.trim().is_empty() {
            self.found.push(Mutant {
                source: self.source.clone(),
                function: self.function.clone(),
                kind,
                span: start..start + text.trim().len(),
                replacement: replacement.into(),
            });
        }
    }
}

fn is_comparison(operator: BinaryOperator) -> bool {
    ["==", "!=", "<", "<=", ">", ">="].contains(&&*operator.to_string())
}

#[cfg(test)]
mod tests;
