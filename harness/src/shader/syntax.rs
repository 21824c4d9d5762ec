//! Reads and makes wesl's syntax trees.

use std::collections::BTreeSet;
use std::{mem, slice};

use wesl::pass::{ImportedItem, Imports, Visit, flatten_imports, imported_item_path};
use wesl::syntax::*;
use wgsl_parse::SyntaxNode;

/// A module with a constant for the index of each name.
pub fn indices(names: &[String]) -> TranslationUnit {
    let constants = names.iter().zip(0u32..).map(|(name, index)| {
        GlobalDeclaration::Declaration(Declaration {
            attributes: Vec::new(),
            visibility: Visibility::Public,
            kind: DeclarationKind::Const,
            ident: Ident::new(name.clone()),
            ty: None,
            initializer: Some(Expression::from(index).into()),
        })
        .into()
    });
    TranslationUnit {
        global_declarations: constants.collect(),
        ..Default::default()
    }
}

/// A module's declarations, those inside `@if(..) { .. }` blocks included.
pub fn declarations(nodes: &[GlobalDeclarationNode]) -> Vec<&GlobalDeclarationNode> {
    (nodes.iter())
        .flat_map(|node| match node.node() {
            GlobalDeclaration::Compound(block) => declarations(&block.body),
            _ => vec![node],
        })
        .collect()
}

pub fn function<'a>(unit: &'a TranslationUnit, name: &str) -> Option<&'a Function> {
    let mut declared = declarations(&unit.global_declarations).into_iter();
    declared.find_map(|declaration| match declaration.node() {
        GlobalDeclaration::Function(function) if *function.ident.name() == name => Some(function),
        _ => None,
    })
}

/// The items of a module's `public import`s, with the names that it gives them.
pub fn reexports(
    unit: &TranslationUnit,
    path: &ModulePath,
) -> impl Iterator<Item = (String, ImportedItem)> + use<> {
    (flatten_imports(&unit.imports, path).into_iter())
        .filter(|(_, item)| item.visibility == Visibility::Public)
        .map(|(name, item)| (name.to_string(), item))
}

/// The names that a module declares or re-exports, under any flags.
pub fn exports(unit: &TranslationUnit, path: &ModulePath) -> BTreeSet<String> {
    (declarations(&unit.global_declarations).into_iter())
        .filter_map(|declaration| Some(declaration.ident()?.to_string()))
        .chain(reexports(unit, path).map(|(name, _)| name))
        .collect()
}

/// The modules that a module names in imports and in inline paths, under any flags.
pub fn imported_modules(unit: &TranslationUnit, path: &ModulePath) -> Vec<ModulePath> {
    // Each statement stands alone, since two conditional imports may give one name to two modules.
    let statements: Vec<_> = (unit.imports.iter())
        .map(|statement| flatten_imports(slice::from_ref(statement), path))
        .chain([Imports::new()])
        .collect();
    let items = statements.iter().flat_map(Imports::values);
    let mut modules: Vec<_> = items.map(|item| item.path.clone()).collect();
    Visit::<TypeExpression>::visit_rec(unit, &mut |name| {
        let inline = statements.iter().filter(|_| name.path.is_some());
        modules
            .extend(inline.filter_map(|imports| Some(imported_item_path(name, path, imports)?.0)));
    });
    modules
}

/// Doubles the braces of each `@if(..) { .. }` statement. wesl removes one pair, which would let the
/// block's variables clash with or shadow those around it.
pub fn keep_block_scopes(unit: &mut TranslationUnit) {
    fn in_statement(statement: &mut StatementNode) {
        Visit::<StatementNode>::visit_mut(statement.node_mut()).for_each(in_statement);
        let span = statement.span();
        if let Statement::Compound(block) = statement.node_mut()
            && block.attributes.iter().any(|it| it.is_condcomp())
        {
            let inner = Statement::Compound(CompoundStatement {
                attributes: Vec::new(),
                statements: mem::take(&mut block.statements),
            });
            block.statements.push(Spanned::new(inner, span));
        }
    }
    fn in_declaration(declaration: &mut GlobalDeclarationNode) {
        match declaration.node_mut() {
            GlobalDeclaration::Function(it) => it.body.statements.iter_mut().for_each(in_statement),
            GlobalDeclaration::Compound(it) => it.body.iter_mut().for_each(in_declaration),
            _ => {}
        }
    }
    unit.global_declarations.iter_mut().for_each(in_declaration);
}

/// Readies the declarations of a cloned tree for linking. Each gets an identifier of its own, because
/// wesl renames them in place and clones share them. Each is public unless it is marked `private`,
/// because a project and the built-in modules import from one another.
pub fn prepare_declarations(unit: &mut TranslationUnit) {
    for declaration in &mut unit.global_declarations {
        let (ident, visibility) = match declaration.node_mut() {
            GlobalDeclaration::Declaration(it) => (&mut it.ident, &mut it.visibility),
            GlobalDeclaration::TypeAlias(it) => (&mut it.ident, &mut it.visibility),
            GlobalDeclaration::Struct(it) => (&mut it.ident, &mut it.visibility),
            GlobalDeclaration::Function(it) => (&mut it.ident, &mut it.visibility),
            _ => continue,
        };
        *ident = Ident::new(ident.to_string());
        if *visibility == Visibility::Package {
            *visibility = Visibility::Public;
        }
    }
}
