//! `framecheck list`

use anyhow::{Result, bail};
use serde_json::json;

use super::Common;
use super::options::Selection;
use crate::asset::World;
use crate::render::Job;
use crate::report::console;
use crate::sources::external::{ExternalSource, view_of};
use crate::suite::{Plan, Work, no_match};
use framecheck_run::{Filter, Shard};

/// Print the ids of the cases; needs no GPU, and runs no command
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
        let Work {
            mut jobs,
            sources,
            wanted,
            unmatched,
            ..
        } = plan.filter(&self.selection.filters)?;
        let is_here = |view: &str| self.shard.is_none_or(|shard| shard.holds(view));
        jobs.retain(|job| is_here(&job.view().id));
        let mut ids = Vec::from_iter(sources.iter().flat_map(ExternalSource::known_ids));
        if let Some(index) = Filter::new(&unmatched)?
            .unmatched(ids.iter().map(String::as_str))
            .next()
        {
            bail!(no_match(&unmatched[index], plan.errors()));
        }
        ids.retain(|id| wanted(id) && is_here(view_of(id)));
        let (key, rows) = if self.parts {
            ("parts", parts(jobs)?)
        } else {
            ("cases", cases(&jobs, ids))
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

fn cases(jobs: &[Job], of_sources: Vec<String>) -> Vec<Row> {
    let cases = jobs.iter().flat_map(Job::cases);
    cases
        .map(|case| (case.id.clone(), json!({ "id": case.id, "axes": case.axes })))
        .chain(
            of_sources
                .into_iter()
                .map(|id| (id.clone(), json!({ "id": id, "axes": {} }))),
        )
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
