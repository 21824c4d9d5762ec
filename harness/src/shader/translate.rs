//! Translates a program for each platform, as wgpu would there.

use std::borrow::Cow;

use anyhow::Result;
use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::program::Program;
use super::program::{causes, invalid};

/// The most invocations in one workgroup, on Direct3D and Metal.
const MAX_INVOCATIONS: u64 = 1024;

impl Program {
    /// Fails unless every entry point translates to SPIR-V, MSL and HLSL.
    pub fn check_translations(&self) -> Result<()> {
        let offered = [
            ("SPIR-V", spv::supported_capabilities()),
            ("MSL", msl::supported_capabilities()),
            ("HLSL", hlsl::supported_capabilities()),
        ];
        for (language, capabilities) in offered {
            self.check_capabilities(capabilities, &format!("does not translate to {language}"))?;
        }
        for entry in &self.module.entry_points {
            self.translate(entry)
                .map_err(|why| self.error_in(entry, format!("`{}` {why}", entry.name)))?;
        }
        Ok(())
    }

    /// Fails at the first use of anything that `capabilities` lack.
    pub fn check_capabilities(&self, capabilities: Capabilities, context: &str) -> Result<()> {
        let validated = Validator::new(ValidationFlags::all(), capabilities).validate(&self.module);
        let located = |error: Box<_>| invalid(&self.module, &self.locator, &error, context);
        validated.map(drop).map_err(located)
    }

    /// The workgroup size of a compute program, whose constants may set it.
    pub fn workgroup_size(&self) -> Result<[u32; 3]> {
        let entry = &self.module.entry_points[0];
        let (module, _) = self
            .specialised(entry)
            .map_err(|why| self.error_in(entry, why))?;
        let size = module.entry_points[0].workgroup_size;
        if size.iter().map(|&side| u64::from(side)).product::<u64>() > MAX_INVOCATIONS
            || size[2] > 64
        {
            return Err(self.error_in(entry, format!("a workgroup of {size:?} is too large; expected at most {MAX_INVOCATIONS} invocations, and 64 in z")));
        }
        Ok(size)
    }

    fn specialised(
        &self,
        entry: &naga::EntryPoint,
    ) -> Result<(Cow<'_, naga::Module>, Cow<'_, ModuleInfo>), String> {
        let constants = self.constants.clone().into_iter().collect();
        let chosen = Some((entry.stage, entry.name.as_str()));
        pipeline_constants::process_overrides(&self.module, &self.info, chosen, &constants)
            .map_err(|error| format!("cannot take these constants: {}", causes(&error)))
    }

    fn translate(&self, entry: &naga::EntryPoint) -> Result<(), String> {
        let failure = |language, error: &dyn std::error::Error| {
            format!("does not translate to {language}: {}", causes(error))
        };
        let (module, info) = self.specialised(entry)?;

        let options = spv::Options {
            lang_version: (1, 4),
            ..Default::default()
        };
        spv::write_vec(&module, &info, &options, None)
            .map_err(|error| failure("SPIR-V", &error))?;

        let tables = self.bindings.iter().filter_map(|it| {
            let (group, binding) = (it.group, it.binding);
            Some((naga::ResourceBinding { group, binding }, it.count?))
        });
        let options = msl::Options {
            lang_version: (3, 1),
            ..Default::default()
        };
        let pipeline = msl::PipelineOptions {
            binding_array_length_map: tables.clone().collect(),
            ..Default::default()
        };
        let (_, written) = msl::write_string(&module, &info, &options, &pipeline)
            .map_err(|error| failure("MSL", &error))?;
        for name in written.entry_point_names {
            name.map_err(|error| failure("MSL", &error))?;
        }

        let target = |slot: naga::ResourceBinding, length| hlsl::BindTarget {
            space: slot.group as u8,
            register: slot.binding,
            binding_array_size: Some(length),
            ..Default::default()
        };
        let options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V6_6,
            binding_map: tables
                .map(|(slot, length)| (slot, target(slot, length)))
                .collect(),
            ..Default::default()
        };
        let written = hlsl::Writer::new(String::new(), &options, &Default::default())
            .write(&module, &info, None)
            .map_err(|error| failure("HLSL", &error))?;
        for name in written.entry_point_names {
            name.map_err(|error| failure("HLSL", &error))?;
        }
        Ok(())
    }
}
