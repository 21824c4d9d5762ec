//! A program's interface as text, for snapshots.

use std::fmt::Write;

use naga::TypeInner;
use naga::common::wgsl::TypeContext;

use super::program::Program;

impl Program {
    pub fn reflection(&self) -> String {
        let (module, mut text) = (&self.module, String::new());
        for entry in &module.entry_points {
            writeln!(text, "  {:?} {}", entry.stage, entry.name).unwrap();
            for (way, varyings) in [
                ("in", self.inputs(entry.stage)),
                ("out", self.outputs(entry.stage)),
            ] {
                for varying in varyings {
                    writeln!(text, "    {way} {}", self.describe(&varying)).unwrap();
                }
            }
        }
        for binding in &self.bindings {
            let table = if binding.count.is_some() {
                "table of "
            } else {
                ""
            };
            let (name, ty) = (&binding.name, self.type_of(binding));
            writeln!(
                text,
                "  {}.{} {name}: {table}{ty} {:?}",
                binding.group, binding.binding, binding.stages
            )
            .unwrap();
            if let TypeInner::Struct { members, .. } =
                &module.types[module.global_variables[binding.variable].ty].inner
            {
                for member in members {
                    let (name, ty) = (
                        member.name.as_deref().unwrap_or_default(),
                        module.to_ctx().type_to_string(member.ty),
                    );
                    writeln!(text, "    +{} {name}: {ty}", member.offset).unwrap();
                }
            }
        }
        text
    }
}
