//! Compiles each permutation of a project's shaders once, in whatever language it is written.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, ensure};

use super::files::{Files, Language, built_in_paths};
use super::memo::Memo;
use super::parsed::ParsedModule;
use super::permutation::{EntryPoint, Origin, Permutation};
use super::program::Program;
use super::{compose, dependencies, glsl, hlsl, portable, syntax, text};

/// The functions of a material, each with the types that it takes and returns.
const MATERIAL_FUNCTIONS: [(&str, &str, &str); 2] = [
    ("surface", "Point", "Surface"),
    ("displace", "Vertex", "Vertex"),
];

/// A project's shaders and the built-in ones. Shared between threads.
/// Each file is read once, so seeing a later edit takes a new library.
pub struct ShaderLibrary {
    pub(super) files: Files,
    cache: PathBuf,
    compiler: OnceLock<Option<hlsl::Compiler>>,
    programs: Memo<String, Program>,
}

impl ShaderLibrary {
    /// `cache` is a folder for external compilers' output.
    pub fn new(project: &Path, cache: &Path) -> Self {
        Self {
            files: Files::new(project),
            cache: cache.into(),
            compiler: OnceLock::new(),
            programs: Memo::default(),
        }
    }

    /// This library with `text` in place of a WGSL `file`, named as in [`Program::sources`].
    pub fn with_edit(&self, file: &Path, text: &str) -> Self {
        Self {
            files: self.files.with_edit(file, text),
            cache: self.cache.clone(),
            compiler: OnceLock::new(),
            programs: Memo::default(),
        }
    }

    /// A hash of the built-in shaders, with the project's overrides.
    pub fn digest(&self) -> String {
        self.files.digest()
    }

    /// Equal permutations compile once.
    pub fn compile(&self, permutation: &Permutation) -> Result<Arc<Program>> {
        self.program(format!("{permutation:?}"), permutation, || {
            compose::compose(&self.files, permutation)
        })
        .map_err(|error| self.wrong_signature(permutation, &error).unwrap_or(error))
    }

    fn program(
        &self,
        key: String,
        permutation: &Permutation,
        parse: impl FnOnce() -> Result<ParsedModule>,
    ) -> Result<Arc<Program>> {
        self.programs.get(key, || {
            // naga panics on some malformed input, SPIR-V above all.
            catch_unwind(AssertUnwindSafe(|| {
                Program::new(parse()?)?.with_constants(&permutation.constants)
            }))
            .unwrap_or_else(|_| {
                let path = self.files.path_of(&permutation.root);
                Err(anyhow!(
                    "{}: the shader compiler gave up on this file",
                    path.display()
                ))
            })
        })
    }

    /// naga blames the built-in caller of a material's function, and not the function.
    fn wrong_signature(
        &self,
        permutation: &Permutation,
        error: &anyhow::Error,
    ) -> Option<anyhow::Error> {
        let module = self
            .files
            .module(&self.files.path_of(permutation.material.as_ref()?))
            .ok()?;
        let source = &module.source;
        let wrong = |&&(name, takes, returns): &&(&str, &str, &str)| {
            syntax::function(&module.syntax, name).is_some_and(|function| {
                let types = function
                    .parameters
                    .iter()
                    .map(|it| &it.ty)
                    .chain(&function.return_type);
                !types.map(|ty| ty.ident.to_string()).eq([takes, returns])
            })
        };
        let (name, takes, returns) = MATERIAL_FUNCTIONS.iter().find(wrong)?;
        let declaration = format!("fn {name}");
        let span = text::words(&source.text, 0..source.text.len(), &declaration).next()?;
        let message = format!(
            "expected `{declaration}({}: {takes}) -> {returns}`",
            takes.to_lowercase()
        );
        (!error.to_string().contains(&*source.path.to_string_lossy()))
            .then(|| source.error(span, message))
    }

    /// A program with one entry point. Equal requests compile once.
    pub fn compile_entry(&self, request: &EntryPoint) -> Result<Arc<Program>> {
        self.program(format!("{request:?}"), &request.permutation, || {
            let mut parsed = self.parse(request)?;
            parsed.keep_entry(request)?;
            portable::bind_immediates(&mut parsed.module, request.stage);
            Ok(parsed)
        })
    }

    fn parse(&self, request: &EntryPoint) -> Result<ParsedModule> {
        let files = &self.files;
        let path = files.path_of(&request.permutation.root);
        match Language::of(&path)? {
            Language::Wgsl => compose::compose(files, &request.permutation),
            Language::Glsl => glsl::parse(files, files.read(&path)?, request),
            Language::Spirv => ParsedModule::binary(files, &path),
            Language::Hlsl => {
                let compiler = self.compiler.get_or_init(hlsl::Compiler::find).as_ref();
                hlsl::compile(files, files.read(&path)?, request, compiler, &self.cache)
            }
        }
    }

    /// Where the project would override the built-in shaders, and all that the overrides import.
    pub fn built_in_dependencies(&self) -> Vec<PathBuf> {
        dependencies::closure(&self.files, built_in_paths(), Language::Wgsl, &[])
    }

    /// A material's shader and all that it imports.
    pub fn material_dependencies(&self, file: &Path) -> Vec<PathBuf> {
        let root = self.files.path_of(&Origin::File(file.into()));
        dependencies::closure(&self.files, vec![root], Language::Wgsl, &[])
    }

    /// A pass's shader and all that it imports or includes.
    pub fn pass_dependencies(&self, file: &Path, include_folders: &[PathBuf]) -> Vec<PathBuf> {
        let root = self.files.path_of(&Origin::File(file.into()));
        match Language::of(&root) {
            Ok(language) => {
                dependencies::closure(&self.files, vec![root], language, include_folders)
            }
            Err(_) => vec![self.files.project.join(root)],
        }
    }

    /// Whether HLSL was asked for, and no compiler was found.
    pub fn lacks_compiler(&self) -> bool {
        matches!(self.compiler.get(), Some(None))
    }

    /// Fails unless `file` exists, or is where the project would override a built-in shader.
    pub fn find(&self, file: &Path) -> Result<()> {
        let path = self.files.path_of(&Origin::File(file.into()));
        ensure!(self.files.exists(&path), "cannot find {}", file.display());
        Ok(())
    }

    /// Whether the module at `origin` declares a function of this name.
    pub fn declares(&self, origin: &Origin, function: &str) -> Result<bool> {
        let module = self.files.module(&self.files.path_of(origin))?;
        Ok(syntax::function(&module.syntax, function).is_some())
    }
}
