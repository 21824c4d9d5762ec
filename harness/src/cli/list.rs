//! `framecheck list`

use anyhow::Result;
use serde_json::json;

use super::Common;
use super::options::Selection;
use crate::asset::World;
use crate::check::Shard;
use crate::render::Job;
use crate::report::console;
use crate::suite::Plan;

/// Print the ids of the cases; needs no GPU
#[derive(clap::Args)]
#[command(after_help = "Examples:
  framecheck list castle
  framecheck list --parts cannon")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Print the names of the scenes' objects and parts instead
    #[arg(long)]
    parts: bool,
    /// List only the Ith of N shards, counting from 1
    #[arg(long, value_name = "I/N", value_parser = super::options::shard)]
    shard: Option<Shard>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let plan = Plan::load(&common.project()?)?;
        let mut jobs = plan.filter(&self.selection.filters)?;
        jobs.retain(|job| self.shard.is_none_or(|shard| job.is_in(shard)));
        let (key, rows) = if self.parts {
            ("parts", parts(jobs)?)
        } else {
            ("cases", cases(&jobs))
        };
        let (lines, records): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let errors = plan.errors();
        common.print(json!({ key: records, "errors": errors }), &lines.join("\n"));
        for error in &errors {
            console::warn(&format!("error: {error}"));
        }
        Ok(if errors.is_empty() { 0 } else { 2 })
    }
}

type Row = (String, serde_json::Value);

fn cases(jobs: &[Job]) -> Vec<Row> {
    let cases = jobs.iter().flat_map(Job::cases);
    cases
        .map(|case| (case.id.clone(), json!({ "id": case.id, "axes": case.axes })))
        .collect()
}

fn parts(mut jobs: Vec<Job>) -> Result<Vec<Row>> {
    jobs.dedup_by(|a, b| a.scene.name == b.scene.name);
    let mut rows = Vec::new();
    for Job { scene, .. } in jobs {
        for name in World::build(&scene)?.parts() {
            let record = json!({ "scene": scene.name, "object": name.name, "part": name.part });
            rows.push((format!("{}: {name}", scene.name), record));
        }
    }
    Ok(rows)
}
