//! What the renderer offers a shader, by name.

use std::collections::BTreeMap;

use crate::scene::{Value, Values};

#[derive(Clone)]
pub enum Resource {
    Texture(wgpu::TextureView),
    Table(Vec<wgpu::TextureView>),
    Sampler(wgpu::Sampler),
    Buffer(wgpu::Buffer),
}

#[derive(Clone, Default)]
pub struct Inputs {
    /// Values for the members of uniforms.
    pub values: Values,
    pub resources: BTreeMap<String, Resource>,
}

impl Inputs {
    pub fn value<T: Into<f64>>(
        mut self,
        name: &str,
        components: impl IntoIterator<Item = T>,
    ) -> Self {
        self.values.insert(
            name.into(),
            Value(components.into_iter().map(Into::into).collect()),
        );
        self
    }

    pub fn resource(mut self, name: &str, resource: Resource) -> Self {
        self.resources.insert(name.into(), resource);
        self
    }

    pub fn texture(self, name: &str, view: &wgpu::TextureView) -> Self {
        self.resource(name, Resource::Texture(view.clone()))
    }

    pub fn sampler(self, name: &str, sampler: &wgpu::Sampler) -> Self {
        self.resource(name, Resource::Sampler(sampler.clone()))
    }
}
