//! Rewrites what compilers emit into what every adapter accepts, without changing what it computes.

use std::ops::Range;

use naga::proc::{Alignment, Layouter};
use naga::{
    AddressSpace, ArraySize, Expression, ImageClass, StorageAccess, StorageFormat, TypeInner,
};

use super::text::words;

/// Makes push constants a uniform, in a slot above any that a person would choose.
pub fn bind_immediates(module: &mut naga::Module, stage: naga::ShaderStage) {
    for (_, global) in module.global_variables.iter_mut() {
        if global.space == AddressSpace::Immediate {
            global.space = AddressSpace::Uniform;
            global.binding = Some(naga::ResourceBinding {
                group: 0,
                binding: 900 + stage as u32,
            });
        }
    }
}

/// HLSL packs a `float3` straight after a scalar, and WebGPU does not.
/// Uniforms are filled by name, so their members are free to move.
pub fn align_uniforms(module: &mut naga::Module) {
    let mut layouts = Layouter::default();
    // Validation reports a type that has no layout.
    if layouts.update(module.to_ctx()).is_err() {
        return;
    }
    for (_, global) in module.global_variables.iter() {
        let mut ty = module.types[global.ty].clone();
        let (AddressSpace::Uniform, TypeInner::Struct { members, span }) =
            (global.space, &mut ty.inner)
        else {
            continue;
        };
        let mut end = 0;
        for member in members {
            let layout = layouts[member.ty];
            member.offset = layout.alignment.round_up(member.offset.max(end));
            end = member.offset + layout.size;
        }
        *span = Alignment::MIN_UNIFORM.round_up(end).max(*span);
        if module.types.get(&ty).is_none() {
            module.types.replace(global.ty, ty);
        }
    }
}

/// glslang gives `Texture2D table[]` a length, from the constant indices that it sees.
pub fn unbound_tables(module: &mut naga::Module, code: &str) {
    for (_, global) in module.global_variables.iter_mut() {
        let mut ty = module.types[global.ty].clone();
        let is_unbounded = |span: Range<usize>| {
            let index = code[span.end..].trim_start().strip_prefix('[');
            index.is_some_and(|index| index.trim_start().starts_with(']'))
        };
        if let (TypeInner::BindingArray { size, .. }, Some(name)) = (&mut ty.inner, &global.name)
            && words(code, 0..code.len(), name).any(is_unbounded)
        {
            *size = ArraySize::Dynamic;
            global.ty = module.types.insert(ty, module.types.get_span(global.ty));
        }
    }
}

/// `RWTexture2D<float4>` states neither a format nor that it is only written. Compilers assume
/// 32 bits, read and written, which few adapters offer.
pub fn narrow_storage_images(module: &mut naga::Module) {
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let functions = module.functions.iter().map(|(_, it)| it).chain(entries);
    let mut loaded = Vec::new();
    for function in functions {
        for (_, expression) in function.expressions.iter() {
            if let Expression::ImageLoad { image, .. } = *expression {
                loaded.push(function.originating_global(image));
            }
        }
    }
    for (handle, global) in module.global_variables.iter_mut() {
        let mut ty = module.types[global.ty].clone();
        if let TypeInner::Image {
            class: ImageClass::Storage { format, access },
            ..
        } = &mut ty.inner
            && *format == StorageFormat::Rgba32Float
            && loaded
                .iter()
                .all(|image| image.is_some_and(|image| image != handle))
        {
            (*format, *access) = (StorageFormat::Rgba16Float, StorageAccess::STORE);
            global.ty = module.types.insert(ty, module.types.get_span(global.ty));
        }
    }
}
