//! Links WGSL modules into one, through wesl.

use std::borrow::Cow;
use std::iter::successors;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use wesl::error::{CondCompError, Diagnostic, ResolveError, UsageError};
use wesl::pass::{self, CompilerDriver, ImportedItem, UsedItems};
use wesl::syntax::{ModulePath, PathOrigin, TranslationUnit};
use wesl::{Error, Feature, Features, Resolver};

use super::files::{Files, Module};
use super::locate::{self, Linked, Locator};
use super::module_path::{self, package};
use super::parsed::ParsedModule;
use super::permutation::Permutation;
use super::syntax::{self, exports, reexports};
use super::text::{mention, words};
use crate::phrase::unknown;

const MAX_REEXPORTS: usize = 64;

/// Keeps the root's entry points and what they use.
pub fn compose(files: &Files, permutation: &Permutation) -> Result<ParsedModule> {
    let root = files.path_of(&permutation.root);
    let flags = permutation.flags.iter();
    let mut linker = Linker {
        files,
        permutation,
        root: module_path::canonical(files, &root),
        features: Features {
            default: Feature::Error,
            flags: flags.map(|(name, &on)| (name.clone(), on.into())).collect(),
        },
        loaded: vec![files.module(&root)?],
    };
    let linked = linker.compile();
    let unit = linked.map_err(|error| linker.explain(error.into()))?.syntax;

    let mut modules = linker.loaded;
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
    Ok(ParsedModule::new(module, code, sources, locator))
}

struct Linker<'a> {
    files: &'a Files,
    permutation: &'a Permutation,
    root: ModulePath,
    features: Features,
    /// The modules read so far, the root first.
    loaded: Vec<Arc<Module>>,
}

fn is_channels(path: &ModulePath) -> bool {
    package(path) == Some("channels") && path.components.is_empty()
}

impl Linker<'_> {
    fn material_file(&self) -> Option<PathBuf> {
        Some(self.files.path_of(self.permutation.material.as_ref()?))
    }

    /// The file that holds a module, or else the last one that was tried.
    fn file(&self, path: &ModulePath) -> Option<PathBuf> {
        if package(path) == Some("material") && path.components.is_empty() {
            return self.material_file();
        }
        let candidates = module_path::candidates(self.files, path);
        let found = candidates.iter().find(|file| self.files.exists(file));
        found.or(candidates.last()).cloned()
    }

    fn module(&self, path: &ModulePath) -> Option<Arc<Module>> {
        self.files.module(&self.file(path)?).ok()
    }

    /// wesl would follow a cycle of `public import`s for ever.
    fn check_reexports(&self, module: &Module, path: &ModulePath) -> Result<()> {
        let follow = |item: &ImportedItem| {
            let path = Resolver::canonical_path(self, &item.path);
            let mut next = reexports(&self.module(&path)?.syntax, &path);
            Some(next.find(|(name, _)| *name == *item.ident.name())?.1)
        };
        let endless = reexports(&module.syntax, path).filter_map(|(name, item)| {
            successors(Some(item), follow)
                .nth(MAX_REEXPORTS)
                .map(|_| name)
        });
        let Some(name) = endless.min() else {
            return Ok(());
        };
        let source = &module.source;
        let span = words(&source.text, 0..source.text.len(), &name).next();
        Err(source.error(
            span.unwrap_or(0..0),
            format!("modules re-export `{name}` in a cycle, and none declares it"),
        ))
    }

    /// Points wesl's error at the file and line that caused it.
    fn explain(&self, error: Diagnostic<Error>) -> anyhow::Error {
        let (path, item, message) = match &*error.error {
            Error::Custom(located) => return anyhow!("{located}"),
            Error::ResolveError(ResolveError::ModuleNotFound(path, why)) => {
                (path, None, why.clone())
            }
            Error::UsageError(UsageError::NotFound(path, item)) => {
                let message = match self.module(path) {
                    Some(module)
                        if item == "surface" && self.file(path) == self.material_file() =>
                    {
                        let message = "a material shader must declare `fn surface`";
                        return module.source.error(0..0, message);
                    }
                    Some(module) => {
                        let names = exports(&module.syntax, path);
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
                (path, Some(item.clone()), message)
            }
            Error::UsageError(UsageError::Visibility {
                decl: (path, item), ..
            }) => {
                let file = self.file(path).unwrap_or_default();
                let message = format!(
                    "`{item}` is private to {}; expected a declaration without `private`, or a `public import`",
                    file.display()
                );
                (path, Some(item.to_string()), message)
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
                let latest = &self.loaded[self.loaded.len() - 1];
                return latest.source.error(span.range(), message);
            }
        };
        let module = path.last().or(package(path)).unwrap_or_default();
        let module = module.split_once('.').map_or(module, |(stem, _)| stem);
        let found = self.loaded.iter().rev().find_map(|importer| {
            let span = mention(&importer.source.text, module, item.as_deref())?;
            Some((importer, span))
        });
        let fallback = self.module(path).unwrap_or_else(|| self.loaded[0].clone());
        let (importer, span) = found.unwrap_or((&fallback, 0..0));
        importer.source.error(span, message)
    }
}

/// Leaves out wesl's validation: naga checks all that it would, and says where.
impl CompilerDriver for Linker<'_> {
    fn main_path(&self) -> &ModulePath {
        &self.root
    }

    fn canonical_path(&self, path: &ModulePath) -> ModulePath {
        Resolver::canonical_path(self, path)
    }

    fn load_module(&mut self, path: &ModulePath) -> Result<TranslationUnit, Error> {
        if is_channels(path) {
            return Ok(syntax::indices(&self.permutation.channels));
        }
        let missing = |why: String| ResolveError::ModuleNotFound(path.clone(), why);
        let file = self.file(path).ok_or_else(|| {
            missing("an import starts with `framecheck::`, `package::` or `super::`".into())
        })?;
        if !self.files.exists(&file) && Some(&file) != self.material_file().as_ref() {
            return Err(missing(format!("cannot find {}", file.display())).into());
        }
        let module = (self.files.module(&file))
            .and_then(|module| self.check_reexports(&module, path).map(|()| module))
            .map_err(|error| Error::Custom(format!("{error:#}")))?;
        let mut unit = module.syntax.clone();
        if *path != self.root {
            self.loaded.push(module);
        }
        syntax::keep_block_scopes(&mut unit);
        pass::condcomp(&mut unit, &self.features)?;
        syntax::prepare_declarations(&mut unit);
        pass::retarget_idents(&mut unit);
        Ok(unit)
    }

    fn link(
        &self,
        modules: &mut Vec<pass::Module>,
        used: &UsedItems,
    ) -> Result<TranslationUnit, Error> {
        pass::retarget_modules(modules, used, self);
        for module in modules.iter_mut() {
            pass::mangle(&mut module.syntax, &module.path, self);
        }
        Ok(pass::link(modules, Some(used)))
    }
}

impl Resolver for Linker<'_> {
    /// Never called, since `load_module` takes the parsed modules from `Files`.
    fn resolve_source<'a>(&'a self, _: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        Err(ResolveError::FilesystemNotSupported)
    }

    /// A file that is reached by two paths is linked once.
    fn canonical_path(&self, path: &ModulePath) -> ModulePath {
        match self.file(path) {
            Some(file) => module_path::canonical(self.files, &file),
            None if is_channels(path) => {
                ModulePath::new(PathOrigin::Package("channels".into()), Vec::new())
            }
            None => path.clone(),
        }
    }
}

impl wesl::Mangler for Linker<'_> {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        locate::mangle(&self.file(path).unwrap_or_default(), item)
    }
}
