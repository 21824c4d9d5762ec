//! The optional features that a scene can require.

use std::fmt;
use std::str::FromStr;

use wgpu::Features;
use wgpu::naga::valid::Capabilities as Shader;

use crate::phrase::unknown;

/// A name, the device's features behind it, and what it lets a shader do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capability(&'static str, Features, Shader);

impl Capability {
    pub const SUBGROUPS: Self = Self("subgroups", Features::SUBGROUP, Shader::SUBGROUP);
    pub const BINDING_ARRAYS: Self = Self(
        "binding-arrays",
        Features::TEXTURE_BINDING_ARRAY
            .union(Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING),
        Shader::TEXTURE_AND_SAMPLER_BINDING_ARRAY,
    );
    pub const TIMESTAMPS: Self = Self("timestamps", Features::TIMESTAMP_QUERY, Shader::empty());

    #[rustfmt::skip]
    pub fn all() -> impl Iterator<Item = Self> {
        [
            Self::SUBGROUPS,
            Self::BINDING_ARRAYS,
            Self::TIMESTAMPS,
            Self("f16", Features::SHADER_F16, Shader::SHADER_FLOAT16),
            Self("f64", Features::SHADER_F64, Shader::FLOAT64),
            Self("int64", Features::SHADER_INT64, Shader::SHADER_INT64),
            Self("float32-filtering", Features::FLOAT32_FILTERABLE, Shader::empty()),
            Self("texture-atomics", Features::TEXTURE_ATOMIC, Shader::TEXTURE_ATOMIC),
            Self("primitive-index", Features::PRIMITIVE_INDEX, Shader::PRIMITIVE_INDEX),
            Self("barycentrics", Features::SHADER_BARYCENTRICS, Shader::SHADER_BARYCENTRICS),
            Self("clip-distances", Features::CLIP_DISTANCES, Shader::CLIP_DISTANCES),
        ]
        .into_iter()
    }

    pub fn features(self) -> Features {
        self.1
    }

    /// What naga's validator allows only with this capability.
    #[cfg(feature = "scenes")]
    pub(crate) fn shader_capabilities(self) -> Shader {
        self.2
    }
}

impl FromStr for Capability {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let plain = name.to_lowercase().replace(['_', ' '], "-");
        let found = Self::all().find(|capability| capability.0 == plain);
        found.ok_or_else(|| unknown("capability", name, Self::all().map(|known| known.0)))
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0)
    }
}
