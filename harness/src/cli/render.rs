//! `framecheck render`

use anyhow::Result;
use serde_json::json;

use super::Common;
use super::options::{Rendering, Selection};
use crate::report;
use crate::scene::Case;
use crate::sources::scenes;
use crate::suite::Plan;
use framecheck_run::output::Output;
use framecheck_run::{Results, Run, Status};

/// Write frames to the output folder, without comparing them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  framecheck render castle/sky01-ssaa4 --out frames
  framecheck render balls/sky01-ssaa1 --channel normal --channel mip
  renderdoccmd capture -w -d . -c frame framecheck render cannon/sky01-ssaa1 --capture")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Also write a picture of a debug channel beside each frame
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    channel: Vec<String>,
    /// Render inside a capture of the graphics debugger that started this command
    #[arg(long)]
    capture: bool,
    #[command(flatten)]
    rendering: Rendering,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let location = common.location()?;
        let (output, run) = (Output::at(&location)?, Run::judging(&location, None)?);
        let plan = Plan::load(&run.project)?.with_every_channel();
        let mut jobs = plan.filter_scenes(&self.selection.filters)?;
        let is_lit = |case: &Case| case.channel().is_none();
        // Channel cases are written only when a filter picks nothing else of their view.
        for job in &mut jobs {
            if job.cases().any(is_lit) {
                job.retain(is_lit);
            }
        }
        let mut device = self.rendering.device();
        device.choice.debug = self.capture;
        let thread = device.open(&run.project)?;
        let gpu = thread.renderer.gpu.clone();
        let render = || scenes::write_pictures(thread, &run, &output, jobs, &self.channel);
        let written = match self.capture {
            true => gpu.capture(render),
            false => render(),
        };
        let (cases, files): (_, Vec<_>) = written?.into_iter().unzip();
        let files = files.concat();
        let run = Results {
            cases,
            errors: plan.errors(),
            ..Results::default()
        };
        let is_plain = run
            .cases
            .iter()
            .all(|case| case.status == Status::Pass && case.timings.is_empty());
        let has_more_to_say = !is_plain || !run.errors.is_empty();
        if has_more_to_say && !common.json {
            report::print(&run, &location, false, &self.rendering.device.words());
        }
        let text = format!(
            "files written to {}: {}",
            location.out.display(),
            files.len()
        );
        common.print(
            json!({ "cases": run.cases, "errors": run.errors, "files": files }),
            &text,
        );
        Ok(run.exit_code())
    }
}
