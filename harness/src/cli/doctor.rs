//! `framecheck doctor`

use anyhow::Result;
use serde::Serialize;

use super::Common;
use super::options::Device;
use crate::gpu::{Candidate, Capability, Gpu};

/// Show the adapters, their capabilities, and which one is chosen
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    device: Device,
}

#[derive(Serialize)]
struct Adapter {
    name: String,
    driver: String,
    kind: String,
    capabilities: Vec<String>,
    max_frame_side: u32,
    chosen: bool,
    /// Why it is chosen, or why not.
    reason: String,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let choice = self.device.choice();
        // For its error, which is the one that any other command would give.
        Gpu::open(&choice)?;
        let mut adapters = Vec::<Adapter>::new();
        for candidate in choice.installed() {
            let is_settled = adapters.iter().any(|adapter| adapter.chosen);
            let (chosen, reason) = match Gpu::on(candidate.clone(), &[]) {
                Err(error) => (false, format!("it would not open: {error}")),
                Ok(_) if !choice.allows(&candidate) => (false, "its name was not asked for".into()),
                Ok(_) if is_settled => (false, "an adapter above comes first".into()),
                Ok(_) => (
                    true,
                    "the first allowed that opens; GPUs come before software, and OpenGL last"
                        .into(),
                ),
            };
            adapters.push(Adapter::new(&candidate, &choice.without, chosen, reason));
        }
        let text: Vec<_> = adapters.iter().map(Adapter::describe).collect();
        common.print(
            serde_json::json!({ "adapters": adapters }),
            &text.join("\n\n"),
        );
        Ok(0)
    }
}

impl Adapter {
    fn new(candidate: &Candidate, without: &[Capability], chosen: bool, reason: String) -> Self {
        let has = |it: &Capability| {
            candidate.0.features().contains(it.features()) && !without.contains(it)
        };
        Self {
            name: candidate.name(),
            driver: candidate.driver(),
            kind: format!("{:?}", candidate.0.get_info().device_type),
            capabilities: Capability::all()
                .filter(has)
                .map(|capability| capability.to_string())
                .collect(),
            max_frame_side: candidate.0.limits().max_texture_dimension_2d,
            chosen,
            reason,
        }
    }

    fn describe(&self) -> String {
        let Self {
            name,
            driver,
            kind,
            max_frame_side,
            reason,
            ..
        } = self;
        let (verdict, capabilities) = (
            if self.chosen { "chosen" } else { "not chosen" },
            self.capabilities.join(", "),
        );
        format!(
            "{name}\n  {verdict}: {reason}\n  driver: {driver} ({kind})\n  capabilities: {capabilities}\n  \
             frames up to {max_frame_side} pixels a side"
        )
    }
}
