//! The contracts at the edges of a stage: with the mesh, with the next stage, and with its targets.

use anyhow::Result;
use naga::common::wgsl::TypeContext;
use naga::{
    Expression, Handle, Interpolation, Scalar, ScalarKind, ShaderStage, Span, Type, TypeInner,
};

use super::locate::Locator;
use super::program::Program;

/// What a mesh offers at each location: its name, its HLSL semantic, and the lengths it can take.
const MESH: [(&str, &str, &[u32]); 4] = [
    ("position", "POSITION", &[3, 4]),
    ("normal", "NORMAL", &[3]),
    ("uv", "TEXCOORD", &[2]),
    ("color", "COLOR", &[4, 3]),
];

/// The location of a vertex input with this semantic. One that no mesh has is moved clear of them.
pub fn mesh_location(semantic: &str, declared: u32) -> u32 {
    let found = MESH.iter().position(|(_, known, _)| *known == semantic);
    found.map_or(declared.saturating_add(MESH.len() as u32), |location| {
        location as u32
    })
}

/// An input or output that has a location.
pub struct Varying<'a> {
    pub location: u32,
    /// The path to the varying: an argument's index if it is an input, then a member's if it is in a struct.
    pub(super) path: Vec<u32>,
    name: Option<&'a str>,
    output: bool,
    /// The struct or parameter that declares it.
    declared: Span,
    semantic: Option<&'a str>,
    ty: Handle<Type>,
    scalar: Scalar,
    length: u32,
    interpolation: Option<Interpolation>,
    sampling: naga::Sampling,
}

impl Program {
    fn entry(&self, stage: ShaderStage) -> Option<&naga::EntryPoint> {
        self.module
            .entry_points
            .iter()
            .find(|entry| entry.stage == stage)
    }

    pub fn has_stage(&self, stage: ShaderStage) -> bool {
        self.entry(stage).is_some()
    }

    pub fn inputs(&self, stage: ShaderStage) -> Vec<Varying<'_>> {
        let Some(naga::EntryPoint { function, .. }) = self.entry(stage) else {
            return Vec::new();
        };
        let expressions = &function.expressions;
        (function.arguments.iter().zip(0..))
            .flat_map(|(it, index)| {
                let handle = expressions.fetch_if(|it| *it == Expression::FunctionArgument(index));
                let declared =
                    handle.map_or(Span::UNDEFINED, |handle| expressions.get_span(handle));
                self.varyings(
                    false,
                    &[index],
                    it.name.as_deref(),
                    it.ty,
                    it.binding.as_ref(),
                    declared,
                )
            })
            .collect()
    }

    pub fn outputs(&self, stage: ShaderStage) -> Vec<Varying<'_>> {
        let result = self.entry(stage).and_then(|it| it.function.result.as_ref());
        result.map_or(Vec::new(), |it| {
            self.varyings(true, &[], None, it.ty, it.binding.as_ref(), Span::UNDEFINED)
        })
    }

    fn varyings<'a>(
        &'a self,
        output: bool,
        path: &[u32],
        name: Option<&'a str>,
        ty: Handle<Type>,
        binding: Option<&naga::Binding>,
        declared: Span,
    ) -> Vec<Varying<'a>> {
        let inner = &self.module.types[ty].inner;
        if let TypeInner::Struct { members, .. } = inner {
            let declared = self.module.types.get_span(ty);
            return (members.iter().zip(0..))
                .flat_map(|(it, index)| {
                    let path = [path, &[index]].concat();
                    self.varyings(
                        output,
                        &path,
                        it.name.as_deref(),
                        it.ty,
                        it.binding.as_ref(),
                        declared,
                    )
                })
                .collect();
        }
        let (
            Some(&naga::Binding::Location {
                location,
                interpolation,
                sampling,
                ..
            }),
            Some((size, scalar)),
        ) = (binding, inner.vector_size_and_scalar())
        else {
            return Vec::new();
        };
        let semantic = self.semantics.get(&(output, location)).map(String::as_str);
        vec![Varying {
            location,
            path: path.into(),
            // HLSL compilers write `input.uv`, or make a name up.
            name: name
                .and_then(|name| name.rsplit('.').next())
                .filter(|name| !name.starts_with('@')),
            output,
            declared,
            semantic,
            ty,
            scalar,
            length: size.map_or(1, |size| size as u32),
            interpolation,
            sampling: sampling.unwrap_or(naga::Sampling::Center),
        }]
    }

    pub(super) fn describe(&self, varying: &Varying) -> String {
        let ty = self.module.to_ctx().type_to_string(varying.ty);
        let name = varying
            .name
            .map(|name| format!("{name}: "))
            .unwrap_or_default();
        let semantic = varying
            .semantic
            .map(|it| format!(" ({it})"))
            .unwrap_or_default();
        format!("`{name}{ty}`{semantic} at location {}", varying.location)
    }

    fn fault(&self, stage: ShaderStage, varying: &Varying, what: &str) -> anyhow::Error {
        let message = format!("{} {what}", self.describe(varying));
        let entry = self.entry(stage).map_or("", |entry| &entry.name);
        let name = varying.name.unwrap_or(entry);
        if let Locator::Compiled(text, _) = &self.locator {
            let (source, span) =
                text.locate(text.in_signature(entry, name, varying.output), Some(entry));
            return source.error(span, message);
        }
        self.locator.error(varying.declared, Some(name), message)
    }

    pub fn check_mesh_inputs(&self) -> Result<()> {
        for input in &self.inputs(ShaderStage::Vertex) {
            let what = match MESH.get(input.location as usize) {
                None => {
                    let offered = (0..).zip(MESH).map(|(location, (name, semantic, _))| {
                        format!("{name} ({location}, {semantic})")
                    });
                    format!(
                        "is not in the mesh, which has {}",
                        Vec::from_iter(offered).join(", ")
                    )
                }
                Some((_, _, lengths))
                    if input.scalar == Scalar::F32 && lengths.contains(&input.length) =>
                {
                    continue;
                }
                Some((name, _, lengths)) => {
                    format!("is the mesh's {name}; expected `vec{}<f32>`", lengths[0])
                }
            };
            return Err(self.fault(ShaderStage::Vertex, input, &what));
        }
        Ok(())
    }

    pub fn check_no_mesh_inputs(&self) -> Result<()> {
        let what =
            "needs a mesh; expected `draw = \"objects\"` in the pass, or only the vertex index";
        let inputs = self.inputs(ShaderStage::Vertex);
        inputs.first().map_or(Ok(()), |input| {
            Err(self.fault(ShaderStage::Vertex, input, what))
        })
    }

    pub fn check_no_depth_output(&self) -> Result<()> {
        let Some(entry) = self.entry(ShaderStage::Fragment) else {
            return Ok(());
        };
        let is_depth = |binding: &Option<_>| {
            *binding == Some(naga::Binding::BuiltIn(naga::BuiltIn::FragDepth))
        };
        let writes_depth =
            entry
                .function
                .result
                .iter()
                .any(|result| match &self.module.types[result.ty].inner {
                    TypeInner::Struct { members, .. } => {
                        members.iter().any(|it| is_depth(&it.binding))
                    }
                    _ => is_depth(&result.binding),
                });
        if writes_depth {
            return Err(self.error_in(
                entry,
                "this writes depth, which only a pass with `draw = \"objects\"` has",
            ));
        }
        Ok(())
    }

    /// Checks this program's fragment inputs against the outputs of `vertex`.
    pub fn check_follows(&self, vertex: &Program) -> Result<()> {
        let outputs = vertex.outputs(ShaderStage::Vertex);
        for input in &self.inputs(ShaderStage::Fragment) {
            let Some(output) = outputs.iter().find(|it| it.location == input.location) else {
                let written: Vec<_> = outputs.iter().map(|it| vertex.describe(it)).collect();
                let written = if written.is_empty() {
                    "only the position".into()
                } else {
                    written.join(", ")
                };
                let what = format!("is not written by the vertex stage, which writes {written}");
                return Err(self.fault(ShaderStage::Fragment, input, &what));
            };
            let flat = input.interpolation == Some(Interpolation::Flat);
            let advice = if input
                .semantic
                .zip(output.semantic)
                .is_some_and(|(a, b)| a != b)
            {
                "expected the same semantics in the same order".into()
            } else if (input.scalar, input.length) != (output.scalar, output.length) {
                "expected the same type".into()
            } else if input.interpolation != output.interpolation
                || (!flat && input.sampling != output.sampling)
            {
                let how = output.interpolation.unwrap_or(Interpolation::Perspective);
                format!(
                    "expected the same interpolation, {how:?} at the {:?}",
                    output.sampling
                )
                .to_lowercase()
            } else {
                continue;
            };
            let what = format!(
                "meets the vertex stage's {}; {advice}",
                vertex.describe(output)
            );
            return Err(self.fault(ShaderStage::Fragment, input, &what));
        }
        Ok(())
    }

    /// Checks the fragment outputs against RGBA float targets of these names, in order.
    pub fn check_targets(&self, targets: &[&str]) -> Result<()> {
        let outputs = self.outputs(ShaderStage::Fragment);
        for output in &outputs {
            let what = match targets.get(output.location as usize) {
                None => format!("has no target; the `outputs` of the pass are {targets:?}"),
                Some(_) if output.scalar.kind == ScalarKind::Float && output.length == 4 => {
                    continue;
                }
                Some(target) => format!("goes to `{target}`; expected `vec4<f32>`"),
            };
            return Err(self.fault(ShaderStage::Fragment, output, &what));
        }
        let written = |location| outputs.iter().any(|output| output.location == location);
        match ((0..).zip(targets).find(|it| !written(it.0)), self.entry(ShaderStage::Fragment)) {
            (Some((location, target)), Some(entry)) => {
                Err(self.error_in(entry, format!("nothing is written to `{target}`; expected a `vec4<f32>` at location {location}")))
            }
            _ => Ok(()),
        }
    }
}
