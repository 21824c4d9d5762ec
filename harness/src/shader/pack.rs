//! Lays a scene's values out as a shader declares them.

use std::collections::BTreeMap;

use anyhow::Result;
use naga::{ArraySize, Handle, Module, Scalar, ScalarKind, Span, Type, TypeInner};

use super::program::{Binding, Program};
use crate::phrase::count;
use crate::scene::{Value, Values};

/// The most bytes that every adapter binds as one uniform.
const MAX_UNIFORM_BYTES: u32 = 64 << 10;

impl Program {
    /// Sets the values of its `override` declarations, which become part of its key.
    pub(super) fn with_constants(mut self, given: &Values) -> Result<Self> {
        self.constants = constants(&self, given)?;
        self.key = blake3::hash(format!("{} {:?}", self.key, self.constants).as_bytes());
        Ok(self)
    }

    /// The bytes of a uniform, with each member (or a bare uniform itself) looked up by name.
    /// A missing value, or one of the wrong length or type, is an error at the declaration.
    pub fn pack<'a>(
        &self,
        uniform: &Binding,
        lookup: impl Fn(&str) -> Option<&'a Value>,
    ) -> Result<Vec<u8>> {
        let module = &self.module;
        let ty = module.global_variables[uniform.variable].ty;
        let size = module.types[ty].inner.size(module.to_ctx());
        if size > MAX_UNIFORM_BYTES {
            let message = format!(
                "`{}` has {size} bytes; a uniform may have {MAX_UNIFORM_BYTES}",
                uniform.name
            );
            return Err(self.error_at(uniform, message));
        }
        let mut bytes = vec![0; size.next_multiple_of(16) as usize];
        let declared = module.global_variables.get_span(uniform.variable);
        for field in fields(module, &uniform.name, declared, ty, 0) {
            let name = field.name;
            let fail = |message| self.locator.error(field.declared, Some(name), message);
            let slots = slots(module, field.ty, field.offset);
            let wanted = count(slots.len(), "number");
            let Value(values) = lookup(name).ok_or_else(|| {
                fail(format!(
                    "the scene gives no value for `{name}`; expected a parameter of {wanted}"
                ))
            })?;
            if values.len() != slots.len() {
                let given = count(values.len(), "number");
                return Err(fail(format!(
                    "`{name}` holds {wanted}, but is given {given}"
                )));
            }
            for (&value, (offset, scalar)) in values.iter().zip(slots) {
                let encoded = encode(name, value, scalar).map_err(fail)?;
                let width = usize::from(scalar.width);
                bytes[offset as usize..][..width].copy_from_slice(&encoded.to_le_bytes()[..width]);
            }
        }
        Ok(bytes)
    }
}

/// The values of the program's `override` declarations.
fn constants(program: &Program, values: &Values) -> Result<BTreeMap<String, f64>> {
    let module = &program.module;
    let mut constants = BTreeMap::new();
    for (handle, constant) in module.overrides.iter() {
        let (Some(name), Some(scalar)) = (&constant.name, module.types[constant.ty].inner.scalar())
        else {
            continue;
        };
        let fail = |message| {
            program
                .locator
                .error(module.overrides.get_span(handle), Some(name), message)
        };
        match values.get(name).map(|value| &value.0[..]) {
            Some(&[value]) => {
                encode(name, value, scalar).map_err(fail)?;
                constants.insert(name.clone(), value);
            }
            Some(values) => {
                let given = count(values.len(), "number");
                return Err(fail(format!(
                    "`{name}` holds 1 number, but is given {given}"
                )));
            }
            None if constant.init.is_none() => {
                return Err(fail(format!(
                    "`{name}` has no default, and the scene's `constants` give it no value"
                )));
            }
            None => {}
        }
    }
    Ok(constants)
}

/// A part of a uniform that takes one value.
struct Field<'a> {
    name: &'a str,
    /// The struct or variable that declares it.
    declared: Span,
    ty: Handle<Type>,
    offset: u32,
}

fn fields<'a>(
    module: &'a Module,
    name: &'a str,
    declared: Span,
    ty: Handle<Type>,
    offset: u32,
) -> Vec<Field<'a>> {
    let TypeInner::Struct { members, .. } = &module.types[ty].inner else {
        return vec![Field {
            name,
            declared,
            ty,
            offset,
        }];
    };
    let declared = module.types.get_span(ty);
    members
        .iter()
        .flat_map(|member| {
            let name = member.name.as_deref().unwrap_or(name);
            fields(module, name, declared, member.ty, offset + member.offset)
        })
        .collect()
}

/// The offset and type of each number in a value of type `ty`.
fn slots(module: &Module, ty: Handle<Type>, offset: u32) -> Vec<(u32, Scalar)> {
    let vector = |offset, length: u32, scalar: Scalar| {
        (0..length).map(move |index| (offset + index * u32::from(scalar.width), scalar))
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => vec![(offset, scalar)],
        TypeInner::Vector { size, scalar } => vector(offset, size as u32, scalar).collect(),
        TypeInner::Matrix {
            columns,
            rows,
            scalar,
        } => {
            let stride = (rows as u32).next_power_of_two() * u32::from(scalar.width);
            (0..columns as u32)
                .flat_map(|column| vector(offset + column * stride, rows as u32, scalar))
                .collect()
        }
        TypeInner::Array {
            base,
            size: ArraySize::Constant(length),
            stride,
        } => (0..length.get())
            .flat_map(|index| slots(module, base, offset + index * stride))
            .collect(),
        TypeInner::Struct { ref members, .. } => (members.iter())
            .flat_map(|member| slots(module, member.ty, offset + member.offset))
            .collect(),
        _ => Vec::new(),
    }
}

/// The bits of `value`, unless its type cannot hold it.
fn encode(name: &str, value: f64, scalar: Scalar) -> Result<u64, String> {
    let bits = 8 * i32::from(scalar.width);
    let whole = |low: f64, end: f64| value.fract() == 0.0 && (low..end).contains(&value);
    let sign = 2f64.powi(bits - 1);
    let (fits, encoded, expected) = match (scalar.kind, bits) {
        (ScalarKind::Bool, _) => (whole(0.0, 2.0), value as u64, "true or false".into()),
        (ScalarKind::Sint, _) => (
            whole(-sign, sign),
            value as i64 as u64,
            format!("a whole number that fits i{bits}"),
        ),
        (ScalarKind::Uint, _) => (
            whole(0.0, 2.0 * sign),
            value as u64,
            format!("a whole number that fits u{bits}"),
        ),
        (_, 16) => {
            let half = half::f16::from_f64(value);
            (
                half.is_finite() == value.is_finite(),
                half.to_bits().into(),
                "a number that fits f16".into(),
            )
        }
        (_, 32) => {
            let single = value as f32;
            (
                single.is_finite() == value.is_finite(),
                single.to_bits().into(),
                "a number that fits f32".into(),
            )
        }
        _ => return Ok(value.to_bits()),
    };
    let expected: String = expected;
    fits.then_some(encoded)
        .ok_or_else(|| format!("`{name}` is given {value}; expected {expected}"))
}
