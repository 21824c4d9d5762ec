//! Reads and makes wesl's syntax trees.

use std::collections::BTreeSet;

use wesl::syntax::*;
use wgsl_parse::SyntaxNode;

/// The package of every file's own module path, whose components lead from `shaders/` to the file.
/// It is no identifier, so no import can name it.
pub const PACKAGE: &str = "<files>";

/// A module with a constant for the index of each name.
pub fn indices(names: &[String]) -> TranslationUnit {
    let constants = names.iter().zip(0u32..).map(|(name, index)| {
        GlobalDeclaration::Declaration(Declaration {
            attributes: Vec::new(),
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

pub fn function<'a>(unit: &'a TranslationUnit, name: &str) -> Option<&'a Function> {
    unit.global_declarations
        .iter()
        .find_map(|declaration| match declaration.node() {
            GlobalDeclaration::Function(function) if *function.ident.name() == name => {
                Some(function)
            }
            _ => None,
        })
}

/// wesl renames declarations in place, and the clones of a syntax tree share their names.
pub fn unshared(unit: &TranslationUnit) -> TranslationUnit {
    let mut unit = unit.clone();
    for declaration in &mut unit.global_declarations {
        let ident = match declaration.node_mut() {
            GlobalDeclaration::Declaration(it) => &mut it.ident,
            GlobalDeclaration::TypeAlias(it) => &mut it.ident,
            GlobalDeclaration::Struct(it) => &mut it.ident,
            GlobalDeclaration::Function(it) => &mut it.ident,
            GlobalDeclaration::Void | GlobalDeclaration::ConstAssert(_) => continue,
        };
        *ident = Ident::new(ident.to_string());
    }
    unit
}

/// A name that a module imports and publishes.
pub struct Published {
    pub name: String,
    /// The item's module as it is written, and its name there.
    pub module: ModulePath,
    pub item: String,
}

pub fn published(unit: &TranslationUnit) -> Vec<Published> {
    fn flatten(module: &ModulePath, content: &ImportContent) -> Vec<Published> {
        match content {
            ImportContent::Item(item) => vec![Published {
                name: item.rename.as_ref().unwrap_or(&item.ident).to_string(),
                module: module.clone(),
                item: item.ident.to_string(),
            }],
            ImportContent::Collection(all) => (all.iter())
                .flat_map(|one| flatten(&module.clone().join(one.path.clone()), &one.content))
                .collect(),
        }
    }
    (unit.imports.iter())
        .filter(|import| import.contains_attribute(&Attribute::Publish))
        .flat_map(|import| {
            flatten(
                &import.path.clone().unwrap_or_else(ModulePath::new_root),
                &import.content,
            )
        })
        .collect()
}

pub fn exports(unit: &TranslationUnit) -> BTreeSet<String> {
    let declared = unit
        .global_declarations
        .iter()
        .filter_map(SyntaxNode::ident);
    let declared = declared.map(|name| name.to_string());
    declared
        .chain(published(unit).into_iter().map(|it| it.name))
        .collect()
}

/// A module that publishes all of `unit`, so that a file reached by two paths is linked once.
pub fn alias(unit: &TranslationUnit, own_path: ModulePath) -> TranslationUnit {
    let items = exports(unit).into_iter().map(|name| Import {
        path: [&[PACKAGE.into()], &own_path.components[..]].concat(),
        content: ImportContent::Item(ImportItem {
            ident: Ident::new(name),
            rename: None,
        }),
    });
    TranslationUnit {
        imports: vec![ImportStatement {
            attributes: vec![Attribute::Publish.into()],
            path: None,
            content: ImportContent::Collection(items.collect()),
        }],
        ..Default::default()
    }
}
