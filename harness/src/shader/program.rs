//! A validated module, and what reflection says about it.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Display;
use std::sync::Arc;

use anyhow::Result;
use naga::common::wgsl::{TryToWgsl, TypeContext};
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{
    AddressSpace, ArraySize, GlobalVariable, Handle, Span, StorageAccess, TypeInner, WithSpan,
};

use super::locate::{Locator, unmangle};
use super::parsed::ParsedModule;
use super::spirv::Semantics;
use super::text::words;
use crate::text_file::TextFile;

/// The length of a binding array that declares none.
pub const TABLE_LENGTH: u32 = 64;

pub struct Program {
    /// A hash that is equal for programs that give the GPU the same code and constants.
    pub key: blake3::Hash,
    /// The validated module.
    pub module: naga::Module,
    /// The values of its `override`s, for wgpu's `PipelineCompilationOptions`.
    pub constants: BTreeMap<String, f64>,
    /// The bindings that an entry point uses, by group and then by binding.
    pub bindings: Vec<Binding>,
    /// Its sources and their imports, built-in ones too, with paths from the project. The root is first.
    pub sources: Vec<Arc<TextFile>>,
    pub(super) info: ModuleInfo,
    pub(super) locator: Locator,
    pub(super) semantics: Semantics,
}

#[derive(Clone, Debug)]
pub struct Binding {
    /// The name as its author wrote it.
    pub name: String,
    pub group: u32,
    pub binding: u32,
    pub stages: Vec<naga::ShaderStage>,
    pub kind: BindingKind,
    /// For a binding array: its length.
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
    pub(super) fn new(parsed: ParsedModule) -> Result<Self> {
        let ParsedModule {
            mut module,
            locator,
            ..
        } = parsed;
        restore_names(&mut module);
        let info = Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .map_err(|error| invalid(&module, &locator, &error, "invalid shader"))?;
        let mut program = Self {
            key: parsed.code,
            module,
            constants: BTreeMap::new(),
            bindings: Vec::new(),
            sources: parsed.sources,
            info,
            locator,
            semantics: parsed.semantics,
        };
        program.bindings = program.reflect()?;
        Ok(program)
    }

    /// An error that points at the binding's declaration in its author's file.
    pub fn error_at(&self, binding: &Binding, message: impl Display) -> anyhow::Error {
        let span = self.module.global_variables.get_span(binding.variable);
        self.locator.error(span, Some(&binding.name), message)
    }

    /// The type of a binding, or of each element of a binding array, as WGSL writes it.
    pub fn type_of(&self, binding: &Binding) -> String {
        let ty = self.module.global_variables[binding.variable].ty;
        let element = match self.module.types[ty].inner {
            TypeInner::BindingArray { base, .. } => base,
            _ => ty,
        };
        unmangle(&self.module.to_ctx().type_to_string(element))
    }

    /// The bytes in a buffer. If it ends in an array of no stated length, that takes `elements`.
    pub fn size_of(&self, binding: &Binding, elements: Option<u32>) -> Option<u64> {
        let types = &self.module.types;
        let whole = &types[self.module.global_variables[binding.variable].ty].inner;
        let last = match whole {
            TypeInner::Struct { members, .. } => &types[members.last()?.ty].inner,
            _ => whole,
        };
        let more = match *last {
            TypeInner::Array {
                size: ArraySize::Dynamic,
                stride,
                ..
            } => u64::from(elements? - 1) * u64::from(stride),
            _ => 0,
        };
        Some(u64::from(whole.size(self.module.to_ctx())) + more)
    }

    /// Whether `name` is written anywhere in its sources, even in code that was stripped.
    /// A binary may have lost any name.
    pub fn mentions(&self, name: &str) -> bool {
        let has = |text: &str| words(text, 0..text.len(), name).next().is_some();
        let mut bindings = self.bindings.iter();
        self.sources.is_empty()
            || self.sources.iter().any(|it| has(&it.text))
            || bindings.any(|it| it.name == name)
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
                TypeInner::BindingArray { base, .. } => (base, Some(TABLE_LENGTH)),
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
