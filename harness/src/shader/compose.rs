//! Links WGSL modules into one, through wesl.

use std::borrow::Cow;
use std::cell::RefCell;
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use wesl::syntax::{ModulePath, PathOrigin, TranslationUnit};
use wesl::{CondCompError, Diagnostic, Error, Feature, ImportError, ResolveError};

use super::Permutation;
use super::draft::Draft;
use super::files::{Files, Module};
use super::locate::{self, Linked, Locator};
use super::syntax::{PACKAGE, Published, alias, exports, indices, published, unshared};
use super::text::{mention, words};
use crate::phrase::unknown;

const MAX_PUBLISHERS: usize = 64;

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

    /// wesl would follow a ring of `@publish` for ever.
    fn check_published(&self, module: &Module) -> Result<()> {
        let follow = |(from, link): &(PathBuf, Published)| {
            let file = self.file(&self.module_path(from).join_path(&link.module))?;
            let links = published(&self.files.module(&file).ok()?.syntax);
            Some((file, links.into_iter().find(|it| it.name == link.item)?))
        };
        for link in published(&module.syntax) {
            let (source, name) = (&module.source, link.name.clone());
            if successors(Some((source.path.clone(), link)), follow)
                .nth(MAX_PUBLISHERS)
                .is_some()
            {
                let span = words(&source.text, 0..source.text.len(), &name).next();
                return Err(source.error(
                    span.unwrap_or(0..0),
                    format!("modules publish `{name}` in a ring, and none declares it"),
                ));
            }
        }
        Ok(())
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
        let found = loaded.iter().rev().find_map(|importer| {
            let span = mention(&importer.source.text, module, item.map(String::as_str))?;
            Some((importer, span))
        });
        let (importer, span) = found.unwrap_or((&loaded[0], 0..0));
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
            return Ok(indices(&self.permutation.channels));
        }
        let missing = |why: String| ResolveError::ModuleNotFound(path.clone(), why);
        let file = self.file(path).ok_or_else(|| {
            missing("an import starts with `framecheck::`, `package::` or `super::`".into())
        })?;
        if !self.files.exists(&file) && package(path) != Some("material") {
            return Err(missing(format!("cannot find {}", file.display())));
        }
        let module = (self.files.module(&file))
            .and_then(|module| self.check_published(&module).map(|()| module))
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
