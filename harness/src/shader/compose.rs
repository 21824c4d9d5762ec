//! Links WGSL modules into one, through wesl.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use wesl::syntax::*;
use wesl::{CondCompError, Diagnostic, Error, Feature, ImportError, ResolveError};
use wgsl_parse::SyntaxNode;

use super::Permutation;
use super::draft::Draft;
use super::files::{Files, Module};
use super::locate::{self, Linked, Locator};
use crate::source::unknown;

/// The package of every file's own module path, whose components lead from `shaders/` to the file.
/// It is no identifier, so no import can name it.
const PACKAGE: &str = "<files>";

/// Keeps the root's entry points and what they use.
pub fn compose(files: &Files, permutation: &Permutation) -> Result<Draft> {
    let root = files.path_of(&permutation.root);
    let linker = Linker {
        files,
        permutation,
        loaded: RefCell::new(vec![files.module(&root)?]),
    };
    let flags = permutation.flags.iter();
    let options = wesl::CompileOptions {
        // naga checks all that wesl would, and says where.
        validate: false,
        mangle_root: true,

        features: wesl::Features {
            default: Feature::Error,
            flags: flags.map(|(name, &on)| (name.clone(), on.into())).collect(),
        },
        ..Default::default()
    };
    let unit = wesl::compile(&linker.module_path(&root), &linker, &linker, &options)
        .map_err(|error| linker.explain(error.into()))?
        .syntax;

    let mut modules = linker.loaded.into_inner();
    modules[1..].sort_by(|a, b| a.source.path.cmp(&b.source.path));
    let linked = Linked::new(unit, &modules);
    let parsed = naga::front::wgsl::parse_str(&linked.code);
    let code = blake3::hash(linked.code.as_bytes());
    let sources = modules.iter().map(|module| module.source.clone()).collect();
    let module = parsed.map_err(|error| {
        let span = linked.culprit(error.labels().map(|(span, _)| span));
        let labels = error.labels().map(|(_, label)| label);
        let details = labels.chain(error.notes());
        let mut lines = vec![error.message()];
        lines.extend(details.filter(|line| !error.message().contains(line)));
        (span, lines.join("; "))
    });
    let locator = Locator::Linked(linked);
    let module = module.map_err(|(span, message)| locator.error(span, None, message))?;
    Ok(Draft::new(files, module, code, sources, locator))
}

struct Linker<'a> {
    files: &'a Files,
    permutation: &'a Permutation,
    /// The root first.
    loaded: RefCell<Vec<Arc<Module>>>,
}

/// wesl prefixes a package with the one that imports it.
fn package(path: &ModulePath) -> Option<&str> {
    match &path.origin {
        PathOrigin::Package(name) => name.rsplit('/').next(),
        _ => None,
    }
}

impl Linker<'_> {
    fn module_path(&self, file: &Path) -> ModulePath {
        let whole = self.files.project.join(file).with_extension("");
        let shaders = self.files.project.join("shaders");
        let components = whole.strip_prefix(shaders).unwrap_or(&whole).iter();
        ModulePath::new(
            PathOrigin::Package(PACKAGE.into()),
            components
                .map(|name| name.to_string_lossy().into())
                .collect(),
        )
    }

    fn file(&self, path: &ModulePath) -> Option<PathBuf> {
        let mut stem = PathBuf::from("shaders");
        match (&path.origin, package(path)) {
            (PathOrigin::Relative(levels), _) => stem.extend(vec![".."; *levels]),
            (_, Some(PACKAGE)) => {}
            (_, Some("framecheck")) => stem.push("framecheck"),
            (_, Some("material")) if path.components.is_empty() => {
                return Some(self.files.path_of(self.permutation.material.as_ref()?));
            }
            _ => return None,
        }
        stem.extend(&path.components);
        let file = |extension| self.files.name(&stem.with_added_extension(extension));
        let wesl = Some(file("wesl")).filter(|file| self.files.exists(file));
        Some(wesl.unwrap_or_else(|| file("wgsl")))
    }

    fn channels(&self) -> TranslationUnit {
        let names = self.permutation.channels.iter().zip(0u32..);
        let constants = names.map(|(name, index)| {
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

    fn explain(&self, error: Diagnostic<Error>) -> anyhow::Error {
        let module_at = |path| self.files.module(&self.file(path)?).ok();
        let (path, item, message) = match &*error.error {
            Error::Custom(located) => return anyhow!("{located}"),
            Error::ResolveError(ResolveError::ModuleNotFound(path, why)) => {
                (path, None, why.clone())
            }
            Error::ImportError(ImportError::MissingDecl(path, item)) => {
                let message = match module_at(path) {
                    Some(module) if package(path) == Some("material") => {
                        let message = format!("a material shader must declare `fn {item}`");
                        return module.source.error(0..0, message);
                    }
                    Some(module) => {
                        let names = exports(&module.syntax);
                        let file = module.source.path.display();
                        if names.contains(item) {
                            format!("with these flags, {file} does not declare `{item}`")
                        } else {
                            let names = names.iter().map(String::as_str);
                            format!("in {file}: {}", unknown("item", item, names))
                        }
                    }
                    None => {
                        let names = self.permutation.channels.iter().map(String::as_str);
                        unknown("channel", item, names)
                    }
                };
                (path, Some(item), message)
            }
            Error::ImportError(ImportError::Private(item, path)) => {
                let message = format!("that module imports `{item}`, but without `@publish`");
                (path, Some(item), message)
            }
            other => {
                let message = match other {
                    Error::CondCompError(CondCompError::UnexpectedFeatureFlag(flag)) => {
                        let flags = self.permutation.flags.keys().map(String::as_str);
                        unknown("flag", flag, flags)
                    }
                    _ => other.to_string(),
                };
                // Conditions are applied to each module as soon as it is loaded.
                let span = error.detail.span.unwrap_or_default();
                let loaded = self.loaded.borrow();
                return loaded[loaded.len() - 1].source.error(span.range(), message);
            }
        };
        let module = path.last().or(package(path)).unwrap_or_default();
        let loaded = self.loaded.borrow();
        let mention = loaded.iter().rev().find_map(|importer| {
            let span = locate::mention(&importer.source.text, module, item.map(String::as_str))?;
            Some((importer, span))
        });
        let (importer, span) = mention.unwrap_or((&loaded[0], 0..0));
        importer.source.error(span, message)
    }
}

impl wesl::Resolver for Linker<'_> {
    fn resolve_source<'a>(&'a self, _: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        // Only for wesl's own rendering of errors, which `explain` replaces.
        Ok("".into())
    }

    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        if package(path) == Some("channels") && path.components.is_empty() {
            return Ok(self.channels());
        }
        let missing = |why: String| ResolveError::ModuleNotFound(path.clone(), why);
        let file = self.file(path).ok_or_else(|| {
            missing("an import starts with `framecheck::`, `package::` or `super::`".into())
        })?;
        if !self.files.exists(&file) && package(path) != Some("material") {
            return Err(missing(format!("cannot find {}", file.display())));
        }
        let module = (self.files.module(&file))
            .map_err(|error| Diagnostic::from(Error::Custom(format!("{error:#}"))))?;
        let own_path = self.module_path(&file);
        if *path != own_path {
            return Ok(alias(&module.syntax, own_path));
        }
        let mut loaded = self.loaded.borrow_mut();
        if !Arc::ptr_eq(&loaded[0], &module) {
            loaded.push(module.clone());
        }
        Ok(unshared(&module.syntax))
    }
}

impl wesl::Mangler for Linker<'_> {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        locate::mangle(&self.file(path).unwrap_or_default(), item)
    }
}

/// wesl renames declarations in place, and the clones of a syntax tree share their names.
fn unshared(unit: &TranslationUnit) -> TranslationUnit {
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

fn exports(unit: &TranslationUnit) -> BTreeSet<String> {
    fn imported(content: &ImportContent) -> Vec<Ident> {
        match content {
            ImportContent::Item(item) => vec![item.rename.as_ref().unwrap_or(&item.ident).clone()],
            ImportContent::Collection(all) => {
                all.iter().flat_map(|one| imported(&one.content)).collect()
            }
        }
    }
    let declared = unit
        .global_declarations
        .iter()
        .filter_map(SyntaxNode::ident);
    let published = (unit.imports.iter())
        .filter(|import| import.contains_attribute(&Attribute::Publish))
        .flat_map(|import| imported(&import.content));
    declared
        .chain(published)
        .map(|name| name.to_string())
        .collect()
}

/// A module that publishes all of `unit`, so that a file reached by two paths is linked once.
fn alias(unit: &TranslationUnit, own_path: ModulePath) -> TranslationUnit {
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
