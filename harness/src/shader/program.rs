//! A validated module, and what reflection says about it.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use naga::common::wgsl::TryToWgsl;
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{
    AddressSpace, ArraySize, GlobalVariable, Handle, Span, StorageAccess, TypeInner, WithSpan,
};

use super::files::Files;
use super::locate::{Locator, unmangle};
use super::spirv::{Semantics, Spirv};
use super::{Stage, pack};
use crate::scene::Values;
use crate::source::{Source, unknown};

/// What the front end of any language makes.
pub struct Draft {
    module: naga::Module,
    /// A hash of what naga parsed.
    code: blake3::Hash,
    sources: Vec<Arc<Source>>,
    files: Vec<PathBuf>,
    locator: Locator,
    pub semantics: Semantics,
}

impl Draft {
    pub fn new(
        files: &Files,
        module: naga::Module,
        code: blake3::Hash,
        sources: Vec<Arc<Source>>,
        locator: Locator,
    ) -> Self {
        Self {
            files: sources
                .iter()
                .filter_map(|it| files.on_disk(&it.path))
                .collect(),
            module,
            code,
            sources,
            locator,
            semantics: Semantics::new(),
        }
    }

    pub fn binary(files: &Files, path: &Path) -> Result<Self> {
        let located = |why: &str| anyhow!("{}: {why}", path.display());
        let spirv = Spirv::read(&files.read_binary(path)?).map_err(located)?;
        let module = spirv.parse().map_err(|why| located(&why))?;
        Ok(Self {
            module,
            code: spirv.hash(),
            sources: Vec::new(),
            files: files.on_disk(path).into_iter().collect(),
            locator: Locator::Binary(path.into()),
            semantics: spirv.semantics,
        })
    }

    /// Drops every entry point but the one that `stage` asks for.
    pub fn keep_entry(&mut self, stage: &Stage) -> Result<()> {
        let entries = &mut self.module.entry_points;
        entries.retain(|entry| entry.stage == stage.stage);
        let names: Vec<_> = entries.iter().map(|entry| unmangle(&entry.name)).collect();
        entries.retain(|entry| {
            stage
                .entry
                .as_ref()
                .is_none_or(|name| *name == unmangle(&entry.name))
        });
        let kind = format!("{} entry point", stage_name(stage.stage));
        let message = match (&entries[..], &stage.entry) {
            ([entry], _) => {
                self.code = blake3::hash(format!("{} {kind} {}", self.code, entry.name).as_bytes());
                return Ok(());
            }
            (_, Some(name)) => unknown(&kind, name, names.iter().map(String::as_str)),
            ([], None) => format!("expected a {kind}"),
            (_, None) => format!("choose a {kind} with `entry`: {}", names.join(", ")),
        };
        Err(self.locator.error(Span::UNDEFINED, None, message))
    }
}

pub fn stage_name(stage: naga::ShaderStage) -> String {
    format!("{stage:?}").to_lowercase()
}

pub struct Program {
    /// Equal for programs that give the GPU the same code and constants.
    pub key: blake3::Hash,
    /// Validated.
    pub module: naga::Module,
    /// For wgpu's `PipelineCompilationOptions`.
    pub constants: BTreeMap<String, f64>,
    /// Those that an entry point uses, by group and then by binding.
    pub bindings: Vec<Binding>,
    /// Its sources and their imports, where they are on disk.
    pub files: Vec<PathBuf>,
    /// Its sources and their imports, built-in ones too, with paths from the project. The root is first.
    pub sources: Vec<Arc<Source>>,
    pub(super) info: ModuleInfo,
    pub(super) locator: Locator,
    pub(super) semantics: Semantics,
}

#[derive(Clone, Debug)]
pub struct Binding {
    /// As its author wrote it.
    pub name: String,
    pub group: u32,
    pub binding: u32,
    pub stages: Vec<naga::ShaderStage>,
    pub kind: BindingKind,
    /// For a binding array: its declared length, or 0 where it has none.
    pub count: Option<u32>,
    pub(super) variable: Handle<GlobalVariable>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BindingKind {
    Uniform,
    Storage {
        writable: bool,
    },
    Texture {
        dimension: naga::ImageDimension,
        class: naga::ImageClass,
    },
    Sampler {
        comparison: bool,
    },
}

impl Program {
    pub(super) fn new(draft: Draft, constants: &Values) -> Result<Self> {
        let Draft {
            mut module,
            locator,
            ..
        } = draft;
        restore_names(&mut module);
        let info = Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .map_err(|error| invalid(&module, &locator, &error, "invalid shader"))?;
        let mut program = Self {
            key: draft.code,
            module,
            constants: BTreeMap::new(),
            bindings: Vec::new(),
            files: draft.files,
            sources: draft.sources,
            info,
            locator,
            semantics: draft.semantics,
        };
        program.bindings = program.reflect()?;
        program.constants = pack::constants(&program, constants)?;
        program.key = blake3::hash(format!("{} {:?}", draft.code, program.constants).as_bytes());
        Ok(program)
    }

    /// An error that points at the binding's declaration in its author's file.
    pub fn error_at(&self, binding: &Binding, message: impl Display) -> anyhow::Error {
        let span = self.module.global_variables.get_span(binding.variable);
        self.locator.error(span, Some(&binding.name), message)
    }

    /// An error that points at an entry point.

    pub(super) fn error_in(
        &self,
        entry: &naga::EntryPoint,
        message: impl Display,
    ) -> anyhow::Error {
        self.locator
            .error(Span::UNDEFINED, Some(&entry.name), message)
    }

    fn reflect(&self) -> Result<Vec<Binding>> {
        let types = &self.module.types;
        let mut bindings = Vec::new();
        for (variable, global) in self.module.global_variables.iter() {
            let stages: Vec<_> = (self.module.entry_points.iter().enumerate())
                .filter(|(index, _)| !self.info.get_entry_point(*index)[variable].is_empty())
                .map(|(_, entry)| entry.stage)
                .collect();
            let Some(slot) = global.binding.as_ref().filter(|_| !stages.is_empty()) else {
                continue;
            };
            let (element, count) = match types[global.ty].inner {
                TypeInner::BindingArray {
                    base,
                    size: ArraySize::Constant(size),
                } => (base, Some(size.get())),
                TypeInner::BindingArray { base, .. } => (base, Some(0)),
                _ => (global.ty, None),
            };
            let name = name_of(&self.module, variable);
            let kind = match (global.space, &types[element].inner) {
                (AddressSpace::Uniform, _) => BindingKind::Uniform,
                (AddressSpace::Storage { access }, _) => BindingKind::Storage {
                    writable: access.contains(StorageAccess::STORE),
                },
                (
                    _,
                    &TypeInner::Image {
                        dim,
                        arrayed: _,
                        class,
                    },
                ) => BindingKind::Texture {
                    dimension: dim,
                    class,
                },
                (_, &TypeInner::Sampler { comparison }) => BindingKind::Sampler { comparison },
                _ => {
                    let span = self.module.global_variables.get_span(variable);
                    let message = "expected a buffer, a texture or a sampler";
                    return Err(self.locator.error(span, name.as_deref(), message));
                }
            };
            bindings.push(Binding {
                name: name.unwrap_or_default(),
                group: slot.group,
                binding: slot.binding,
                stages,
                kind,
                count,
                variable,
            });
        }
        bindings.sort_by_key(|binding| (binding.group, binding.binding));
        Ok(bindings)
    }
}

/// A GLSL block or an HLSL cbuffer may have a name only as a type.
pub(super) fn name_of(module: &naga::Module, variable: Handle<GlobalVariable>) -> Option<String> {
    let global = &module.global_variables[variable];
    let names = [&global.name, &module.types[global.ty].name]
        .into_iter()
        .flatten();
    names
        .map(|name| unmangle(name))
        .find(|name| !name.is_empty())
}

pub(super) fn invalid(
    module: &naga::Module,
    locator: &Locator,
    error: &WithSpan<ValidationError>,
    context: &str,
) -> anyhow::Error {
    let innermost = error.spans().map(|(span, _)| *span).last();
    let name = match error.as_inner() {
        ValidationError::GlobalVariable { handle, .. } => name_of(module, *handle),
        ValidationError::Type { handle, name, .. } if name.is_empty() => {
            let scalar = module.types[*handle].inner.scalar();
            scalar.map(|scalar| scalar.to_wgsl_for_diagnostics())
        }
        ValidationError::Type { name, .. } => Some(unmangle(name)),
        ValidationError::EntryPoint { name, .. } if innermost.is_none() => Some(name.clone()),
        _ => None,
    };
    let message = format!("{context}: {}", causes(error.as_inner()));
    locator.error(innermost.unwrap_or_default(), name.as_deref(), message)
}

/// naga goes by handles, so two modules' items may have one name again.
fn restore_names(module: &mut naga::Module) {
    for (_, constant) in module.overrides.iter_mut() {
        constant.name = constant.name.as_deref().map(unmangle);
        // wgpu would otherwise look its value up by number.
        if constant.name.is_some() {
            constant.id = None;
        }
    }
    for entry in &mut module.entry_points {
        entry.name = unmangle(&entry.name);
    }
}

/// An error and those beneath it, on one line.
pub(super) fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain
        .map(|error| error.to_string())
        .collect::<Vec<_>>()
        .join(": ")
}
