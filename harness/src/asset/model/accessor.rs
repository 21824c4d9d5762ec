//! Reads an accessor's elements where they lie, so that primitives can share a large one.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::{self, Index, buffer};

use super::document::{Document, slice, valid};

pub struct Accessor<'a> {
    pub count: usize,
    format: Format,
    /// `None` is all zeros.
    dense: Option<Elements<'a>>,
    sparse: HashMap<usize, &'a [u8]>,
}

#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    width: usize,
    normalized: bool,
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Elements<'a> {
    fn at(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}

impl Format {
    fn decode(self, bytes: &[u8], index: usize) -> f64 {
        let at = &bytes[index * self.component.size()..];
        let (value, most): (f64, f64) = match self.component {
            ComponentType::I8 => (at[0].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => (at[0].into(), u8::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes([at[0], at[1]]).into(), i16::MAX.into()),
            ComponentType::U16 => (u16::from_le_bytes([at[0], at[1]]).into(), u16::MAX.into()),
            ComponentType::U32 => return u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            ComponentType::F32 => return f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
        };
        if self.normalized {
            (value / most).max(-1.0)
        } else {
            value
        }
    }
}

impl Accessor<'_> {
    fn component(&self, index: usize) -> impl Fn(usize) -> f64 {
        let bytes = self
            .sparse
            .get(&index)
            .copied()
            .or(self.dense.as_ref().map(|dense| dense.at(index)));
        move |component| match bytes {
            _ if component >= self.format.width => 1.0,
            Some(bytes) => self.format.decode(bytes, component),
            None => 0.0,
        }
    }

    /// Components that the accessor lacks, such as a colour's alpha, are 1.
    pub fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        std::array::from_fn(self.component(index)).map(|value| value as f32)
    }

    pub fn whole(&self, index: usize) -> u32 {
        self.component(index)(0) as u32
    }
}

impl Document {
    /// An accessor whose elements have one of `widths` components.
    pub fn accessor(
        &self,
        index: Index<json::Accessor>,
        widths: RangeInclusive<usize>,
    ) -> Result<Accessor<'_>> {
        let json = self.get(index)?;
        let read = || {
            let format = Format {
                component: valid(json.component_type, "componentType")?.0,
                width: valid(json.type_, "type")?.multiplicity(),
                normalized: json.normalized,
            };
            ensure!(
                widths.contains(&format.width),
                "it has {} components where {} are expected",
                format.width,
                widths.end()
            );
            let offset = json.byte_offset.map_or(0, |offset| offset.0);
            let dense = json
                .buffer_view
                .map(|view| self.elements(view, offset, json.count.0, format));
            let sparse = json
                .sparse
                .as_ref()
                .map(|sparse| self.sparse(sparse, json.count.0, format));
            Ok(Accessor {
                count: json.count.0.try_into()?,
                format,
                dense: dense.transpose()?,
                sparse: sparse.transpose()?.unwrap_or_default(),
            })
        };
        read().with_context(|| format!("accessor {index}"))
    }

    fn elements(
        &self,
        view: Index<buffer::View>,
        offset: u64,
        count: u64,
        format: Format,
    ) -> Result<Elements<'_>> {
        let size = format.width * format.component.size();
        let stride = self
            .get(view)?
            .byte_stride
            .map_or(size, |stride| stride.0.max(size));
        let length = count.checked_sub(1).map_or(0, |last| {
            last.saturating_mul(stride as u64)
                .saturating_add(size as u64)
        });
        let bytes = slice(self.view(view)?, offset, length);
        Ok(Elements {
            bytes: bytes.with_context(|| {
                format!("its {count} elements run past the end of buffer view {view}")
            })?,
            stride,
        })
    }

    fn sparse(&self, sparse: &Sparse, count: u64, format: Format) -> Result<HashMap<usize, &[u8]>> {
        let Sparse {
            indices, values, ..
        } = sparse;
        let index_format = Format {
            component: valid(indices.component_type, "componentType")?.0,
            width: 1,
            normalized: false,
        };
        let indices = self.elements(
            indices.buffer_view,
            indices.byte_offset.0,
            sparse.count.0,
            index_format,
        )?;
        let values = self.elements(
            values.buffer_view,
            values.byte_offset.0,
            sparse.count.0,
            format,
        )?;
        let entries = (0..sparse.count.0 as usize).map(|entry| {
            let index = index_format.decode(indices.at(entry), 0) as u64;
            ensure!(
                index < count,
                "sparse index {index} is out of range of its {count} elements"
            );
            Ok((index as usize, values.at(entry)))
        });
        entries.collect()
    }
}
