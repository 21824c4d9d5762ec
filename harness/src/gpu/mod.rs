//! Adapter choice, capabilities and readback.

mod adapter;
mod capability;
mod readback;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use wgpu::SubmissionIndex;

pub use adapter::{Candidate, Choice, provenance};
pub use capability::Capability;
pub use readback::Readback;

const NO_COMPUTE: &str = "it has no compute shaders";

/// Without `XDG_RUNTIME_DIR`, as in a container, Mesa prints an error about Wayland.
/// Call this first in `main`.
#[cfg(feature = "scenes")]
#[expect(unsafe_code, reason = "a driver reads only the environment")]
pub fn hush_drivers() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: `main` has started no thread yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", std::env::temp_dir()) };
    }
}

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: Candidate,
    lost: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The best adapter that `choice` allows and that will open.
    pub fn open(choice: &Choice) -> Result<Self> {
        let mut refusals = Vec::new();
        for candidate in choice.candidates() {
            let name = candidate.name();
            match Self::on(candidate, &choice.without) {
                Ok(gpu) => return gpu.require(&choice.require).map(|()| gpu),
                Err(error) => refusals.push(format!("{name} would not open: {error}")),
            }
        }
        if refusals.is_empty() {
            bail!(choice.why_none());
        }
        bail!("no usable graphics adapter\n{}", refusals.join("\n"))
    }

    pub fn on(adapter: Candidate, without: &[Capability]) -> Result<Self> {
        let basics = adapter.0.get_downlevel_capabilities().flags;
        ensure!(
            basics.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS),
            NO_COMPUTE
        );
        let wanted = Capability::all().filter(|capability| !without.contains(capability));
        let features = wanted.fold(
            wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES,
            |all, capability| all | capability.features(),
        );
        let (device, queue) =
            pollster::block_on(adapter.0.request_device(&wgpu::DeviceDescriptor {
                label: Some("framecheck"),
                required_features: features & adapter.0.features(),
                required_limits: adapter.0.limits(),
                memory_hints: wgpu::MemoryHints::MemoryUsage,
                ..Default::default()
            }))?;
        let lost = Arc::new(OnceLock::new());
        let reason = Arc::clone(&lost);
        device.set_device_lost_callback(move |kind, message| {
            reason.get_or_init(|| format!("the device was lost ({kind:?}) {message}"));
        });
        let gpu = Self {
            device,
            queue,
            adapter,
            lost,
        };
        if gpu.adapter.0.get_info().backend == wgpu::Backend::Gl {
            gpu.try_compute().ok().context(NO_COMPUTE)?;
        }
        Ok(gpu)
    }

    /// NVIDIA's OpenGL 3.3 context claims compute shaders, and then compiles none.
    fn try_compute(&self) -> Result<()> {
        let code = "@group(0) @binding(0) var<storage, read_write> word: u32;
            @compute @workgroup_size(1) fn main() { word = 1; }";
        self.guard(|| {
            let module = &self
                .device
                .create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: None,
                    source: wgpu::ShaderSource::Wgsl(code.into()),
                });
            let _ = self
                .device
                .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: None,
                    layout: None,
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    cache: None,
                });
            Ok(())
        })
    }

    pub fn supports(&self, capability: Capability) -> bool {
        self.device.features().contains(capability.features())
    }

    pub fn require(&self, capabilities: &[Capability]) -> Result<()> {
        match capabilities.iter().find(|&&it| !self.supports(it)) {
            Some(lacking) => bail!("{} lacks {lacking}", self.adapter.name()),
            None => Ok(()),
        }
    }

    /// Counts the device as lost from now on.
    pub fn give_up(&self) {
        self.lost.get_or_init(|| "the device was lost".into());
    }

    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    /// Runs `work`, and returns as an error what wgpu would otherwise panic over.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Internal, OutOfMemory, Validation].map(|kind| self.device.push_error_scope(kind));
        let outcome = work();
        let errors: Vec<_> = (scopes.into_iter().rev())
            .filter_map(|scope| pollster::block_on(scope.pop()))
            .collect();
        if outcome.is_err() || !errors.is_empty() {
            // wgpu reports a lost device only once its queue has drained.
            let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        }
        match (self.lost.get(), errors.first()) {
            (Some(reason), _) => Err(anyhow!("{}", reason.trim_end())),
            (None, Some(error)) => Err(anyhow!("{}", error.to_string().trim_end())),
            (None, None) => outcome,
        }
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<SubmissionIndex> {
        self.queue
            .submit([encoder.finish()])
            .context("the GPU refused the work")
    }

    /// Runs `work` inside a capture, if a graphics debugger is attached.
    #[expect(unsafe_code, reason = "wgpu offers no safe form")]
    pub fn capture<T>(&self, work: impl FnOnce() -> T) -> T {
        // SAFETY: wgpu asks only that captures do not overlap, and `work` makes none.
        unsafe { self.device.start_graphics_debugger_capture() };
        let outcome = work();
        // SAFETY: the capture above is still open.
        unsafe { self.device.stop_graphics_debugger_capture() };
        outcome
    }

    /// Blocks until `submission` is done, and its readbacks are ready.
    pub fn wait(&self, submission: &SubmissionIndex) -> Result<()> {
        Ok(self.poll(submission, None)?)
    }

    pub fn has_finished(&self, submission: &SubmissionIndex) -> bool {
        self.poll(submission, Some(Duration::ZERO)).is_ok()
    }

    fn poll(
        &self,
        submission: &SubmissionIndex,
        timeout: Option<Duration>,
    ) -> Result<(), wgpu::PollError> {
        let submission_index = Some(submission.clone());
        self.device
            .poll(wgpu::PollType::Wait {
                submission_index,
                timeout,
            })
            .map(drop)
    }
}
