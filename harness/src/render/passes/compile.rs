//! Compiles a scene's passes, and checks every contract that they have. Needs no device.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use naga::ShaderStage;

use super::bindings::{BindingResolver, BindingSource, COLOR};
use crate::asset::{Draw, World};
use crate::render::view_values::view_values;
use crate::scene::{At, Entry, Pass, Scene, Value, Values, View, under};
use crate::shader::{
    Binding, BindingKind, EntryPoint, Origin, Permutation, Program, ShaderLibrary, check_indices,
};

/// Draws and dispatches in one case, each of which has its own uniforms.
const MAX_DRAWS: usize = 100_000;

pub struct CompiledPasses {
    pub passes: Vec<CompiledPass>,
    /// The size of each storage buffer, in bytes.
    pub buffers: BTreeMap<String, u64>,
}

#[derive(Clone)]
pub struct CompiledPass {
    pub label: String,
    /// Its programs, in the order of their stages.
    pub programs: Vec<Arc<Program>>,
    pub kind: PassKind,
    pub outputs: Vec<String>,
    pub size: [u32; 2],
    /// What each binding stands for, by its name in the shader.
    pub sources: BTreeMap<String, BindingSource>,
    /// The view's values, which an object's values override.
    shared: Values,
    /// The pass's parameters, which override all other values.
    params: Values,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PassKind {
    Screen,
    Objects,
    Compute([u32; 3]),
}

impl CompiledPasses {
    pub fn new(library: &ShaderLibrary, scene: &Scene, world: &World, view: &View) -> Result<Self> {
        let camera = world.camera(scene, view)?;
        let shared = view_values(scene, world, view, &camera)
            .value("view", camera.view.to_cols_array())
            .value("projection", camera.projection.to_cols_array());
        let mut resolver = BindingResolver::new(scene, world);
        let (mut passes, mut draws) = (Vec::new(), 0);
        for pass in &scene.passes {
            let mut compiled = CompiledPass::new(library, scene, view, pass, &mut resolver)?;
            compiled.shared = shared.clone().value("resolution", compiled.size).values;
            compiled.check(world, scene.frames)?;
            let each = if compiled.kind == PassKind::Objects {
                world.instances.len()
            } else {
                1
            };
            draws += each * scene.frames as usize;
            if draws > MAX_DRAWS {
                let message =
                    format!("over all frames, the passes exceed the limit of {MAX_DRAWS} draws");
                return Err(scene.error(pass.span(), message));
            }
            passes.push(compiled);
            if pass.srgb {
                passes.push(CompiledPass::decode(library, scene.size)?);
            }
        }
        Ok(Self {
            passes,
            buffers: resolver.buffers,
        })
    }

    pub fn programs(self) -> impl Iterator<Item = Arc<Program>> {
        self.passes.into_iter().flat_map(|pass| pass.programs)
    }
}

impl CompiledPass {
    fn new(
        library: &ShaderLibrary,
        scene: &Scene,
        view: &View,
        pass: &At<Pass>,
        resolver: &mut BindingResolver,
    ) -> Result<Self> {
        let fail = |why: &str| scene.error(pass.span(), why);
        let compile = |entry: &Option<At<Entry>>, stage| {
            let compile = |entry| compile(library, scene, view, pass, entry, stage);
            entry.as_ref().map(compile).transpose()
        };
        let size = pass
            .size
            .map_or(scene.size, |size| size.0.map(|side| side.0));
        let mut programs = Vec::new();
        let kind = if let Some(program) = compile(&pass.compute, ShaderStage::Compute)? {
            let [width, height, _] = program.workgroup_size()?.map(|side| side.max(1));
            let covering = [size[0].div_ceil(width), size[1].div_ceil(height), 1];
            programs.push(program);
            PassKind::Compute(
                pass.workgroups
                    .map_or(covering, |counts| counts.0.map(|count| count.0)),
            )
        } else {
            programs.push(
                compile(&pass.vertex, ShaderStage::Vertex)?.map_or_else(|| screen(library), Ok)?,
            );
            programs.extend(compile(&pass.fragment, ShaderStage::Fragment)?);
            if pass.draws_objects() {
                PassKind::Objects
            } else {
                PassKind::Screen
            }
        };
        check_names(scene, pass, &programs)?;

        let (sources, outputs) = resolver.resolve(pass, &programs)?;
        let writes_color = outputs.iter().any(|name| name == COLOR);
        if writes_color && size != scene.size {
            return Err(fail(
                "`color` has the scene's size; expected other `outputs`, or no `size`",
            ));
        } else if pass.srgb && !writes_color {
            return Err(fail("`srgb` applies only to a pass that writes `color`"));
        }
        let entries = pass.fragment.iter().chain(&pass.compute);
        let file = entries
            .filter_map(|entry| entry.0.file.rsplit(['/', '\\']).next())
            .collect();
        Ok(Self {
            label: pass.name.clone().unwrap_or(file),
            programs,
            kind,
            outputs,
            size,
            sources,
            shared: Values::new(),
            params: under(&pass.params, &view.params),
        })
    }

    fn decode(library: &ShaderLibrary, size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            label: "decode sRGB".into(),
            programs: vec![
                screen(library)?,
                library.compile(&Origin::BuiltIn("decode").into())?,
            ],
            kind: PassKind::Screen,
            outputs: vec![COLOR.into()],
            size,
            sources: [(COLOR.into(), BindingSource::Image(COLOR.into()))].into(),
            shared: Values::new(),
            params: Values::new(),
        })
    }

    /// What uniforms can hold in one frame, and for one instance of a draw if it draws objects.
    pub fn values(&self, world: &World, frame: u32, object: Option<(&Draw, usize)>) -> Values {
        let mut values = self.shared.clone();
        let numbers = |numbers: &[f32]| Value(numbers.iter().copied().map(f64::from).collect());
        if let Some((draw, index)) = object {
            let instance = &world.instances[index];
            values.extend(world.materials[draw.material].params.clone());
            values.extend([
                (
                    "model".into(),
                    numbers(&glam::Mat4::from(instance.transform).to_cols_array()),
                ),
                ("tint".into(), numbers(&instance.tint.to_array())),
                ("material_index".into(), Value(vec![draw.material as f64])),
            ]);
        }
        values.insert("frame".into(), Value(vec![frame.into()]));
        values.extend(self.params.clone());
        values
    }

    fn check(&self, world: &World, frames: u32) -> Result<()> {
        if let [vertex, fragment] = &self.programs[..] {
            match self.kind {
                PassKind::Objects => vertex.check_mesh_inputs()?,
                _ => vertex
                    .check_no_mesh_inputs()
                    .and(fragment.check_no_depth_output())?,
            }
            fragment.check_follows(vertex)?;
            fragment.check_targets(&Vec::from_iter(self.outputs.iter().map(String::as_str)))?;
        }
        if self.kind != PassKind::Objects {
            return self.check_values(&self.values(world, frames - 1, None));
        }
        let mut draws = world.draws.iter().filter(|draw| !draw.instances.is_empty());
        draws.try_for_each(|draw| {
            self.check_values(&self.values(world, frames - 1, Some((draw, draw.instances.start))))
        })
    }

    fn check_values(&self, values: &Values) -> Result<()> {
        let lookup = |name: &str| values.get(name);
        let programs: Vec<_> = self.programs.iter().map(|program| &**program).collect();
        let mut slots = BTreeMap::new();
        for program in &programs {
            for binding in &program.bindings {
                let packed =
                    (binding.kind == BindingKind::Uniform).then(|| program.pack(binding, lookup));
                let holds = (binding.kind, binding.count, packed.transpose()?);
                let (group, slot) = (binding.group, binding.binding);
                match slots.insert((group, slot), (&binding.name, holds.clone())) {
                    Some((name, held))
                        if held != holds || (*name != binding.name && held.2.is_none()) =>
                    {
                        let message = format!(
                            "the vertex stage has another `{name}` at group {group}, binding {slot}; expected the same declaration, or another binding"
                        );
                        return Err(program.error_at(binding, message));
                    }
                    _ => {}
                }
            }
        }
        let length = |table: &Binding| match self.sources.get(&table.name)? {
            BindingSource::Table(textures) => Some(textures.len()),
            _ => None,
        };
        check_indices(&programs, &length, &lookup)
    }
}

fn screen(library: &ShaderLibrary) -> Result<Arc<Program>> {
    library.compile(&Origin::BuiltIn("screen").into())
}

fn compile(
    library: &ShaderLibrary,
    scene: &Scene,
    view: &View,
    pass: &Pass,
    entry: &At<Entry>,
    stage: ShaderStage,
) -> Result<Arc<Program>> {
    let path = scene.resolve(entry.span(), &entry.0.file);
    (library.find(&path)).map_err(|why| scene.error(entry.span(), why))?;
    let permutation = Permutation {
        flags: under(&pass.flags, &view.flags),
        constants: under(&pass.constants, &view.constants),
        ..Origin::File(path).into()
    };
    library.compile_entry(&EntryPoint {
        permutation,
        stage,
        entry: entry.0.entry.clone(),
        defines: pass
            .defines
            .iter()
            .map(|(name, text)| (name.clone(), text.0.clone()))
            .collect(),
        includes: scene.include_folders(pass),
    })
}

/// A misspelt name would otherwise leave a default in force.
fn check_names(scene: &Scene, pass: &Pass, programs: &[Arc<Program>]) -> Result<()> {
    let values = pass
        .params
        .iter()
        .chain(&pass.constants)
        .map(|(name, it)| (name, it.span()));
    let mut names = values
        .chain(pass.flags.iter().map(|(name, it)| (name, it.span())))
        .chain(pass.inputs.iter().map(|(name, it)| (name, it.span())));
    match names.find(|(name, _)| !programs.iter().any(|program| program.mentions(name))) {
        Some((name, span)) => {
            Err(scene.error(span, format!("the shaders of this pass have no `{name}`")))
        }
        None => Ok(()),
    }
}
