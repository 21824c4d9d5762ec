//! Finds adapters and puts them in order of preference.

use wgpu::{Backends, DeviceType, InstanceDescriptor, InstanceFlags};

use super::Capability;
use crate::frame::{FIRST_FORMAT, Provenance};

#[derive(Clone)]
pub struct Candidate(pub wgpu::Adapter);

#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Part of an adapter's name or driver, in any case. Left out, `WGPU_ADAPTER_NAME` gives it.
    pub name: Option<String>,
    /// Capabilities to leave off, as if the adapter lacked them.
    pub without: Vec<Capability>,
    /// Capabilities that the chosen adapter must have.
    pub require: Vec<Capability>,
    /// Keep labels, for a graphics debugger.
    pub debug: bool,
}

/// What a frame from this adapter says of its making.
pub fn provenance(info: &wgpu::AdapterInfo) -> Provenance {
    let backend = match info.backend {
        wgpu::Backend::Gl => "OpenGL".into(),
        other => format!("{other:?}"),
    };
    Provenance {
        format: FIRST_FORMAT,
        // Mesa gives one name to its Vulkan and OpenGL rasterisers.
        adapter: format!("{} on {backend}", info.name),
        driver: format!("{} {}", info.driver, info.driver_info)
            .trim()
            .into(),
        ..Provenance::default()
    }
}

impl Candidate {
    pub fn name(&self) -> String {
        provenance(&self.0.get_info()).adapter
    }

    pub fn driver(&self) -> String {
        provenance(&self.0.get_info()).driver
    }

    fn answers_to(&self, text: &str) -> bool {
        let mut names = format!("{} {}", self.name(), self.driver()).to_lowercase();
        // The name that everyone knows it by appears nowhere in what it reports.
        if names.starts_with("llvmpipe") && self.0.get_info().backend == wgpu::Backend::Vulkan {
            names += " lavapipe";
        }
        names.contains(&text.to_lowercase())
    }
}

impl Choice {
    fn wanted(&self) -> Option<String> {
        self.name
            .clone()
            .or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok())
    }

    /// Those that the choice allows, best first.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate> {
        self.installed().filter(|candidate| self.allows(candidate))
    }

    pub fn allows(&self, candidate: &Candidate) -> bool {
        self.wanted()
            .is_none_or(|wanted| candidate.answers_to(&wanted))
    }

    /// Every adapter on the backends that `WGPU_BACKEND` allows, best first. OpenGL is slow to
    /// start, so that happens only if the iterator gets so far.
    pub fn installed(&self) -> impl Iterator<Item = Candidate> {
        let flags = if self.debug {
            InstanceFlags::DEBUG
        } else {
            InstanceFlags::empty()
        };
        [Backends::PRIMARY, Backends::SECONDARY]
            .into_iter()
            .flat_map(move |tier| {
                let mut descriptor = InstanceDescriptor::new_without_display_handle_from_env();
                descriptor.backends &= tier;
                descriptor.flags = flags.with_env();
                let instance = wgpu::Instance::new(descriptor);
                let mut adapters = pollster::block_on(instance.enumerate_adapters(tier));
                adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
                    DeviceType::DiscreteGpu => 0,
                    DeviceType::IntegratedGpu => 1,
                    DeviceType::VirtualGpu | DeviceType::Other => 2,
                    DeviceType::Cpu => 3,
                });
                adapters.into_iter().map(Candidate)
            })
    }

    pub fn why_none(&self) -> String {
        let installed: Vec<_> = self.installed().map(|candidate| candidate.name()).collect();
        match self.wanted() {
            Some(wanted) if !installed.is_empty() => {
                format!(
                    "no graphics adapter matches `{wanted}`; there is: {}",
                    installed.join("; ")
                )
            }
            _ => "no graphics adapter found. Without a GPU, install a software Vulkan driver; on \
                  Debian or Ubuntu: apt-get install mesa-vulkan-drivers libvulkan1"
                .into(),
        }
    }
}
