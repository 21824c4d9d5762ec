use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;

use super::Common;
use crate::phrase::some_of;
use crate::render::lint::Lint;
use crate::scene::{self, Scene};
use crate::shader::ShaderLibrary;
use crate::sources::scenes::RenderThread;
use framecheck_run::{Filter, Status};

/// Check the scenes' shaders and their contracts, and translate them for every platform; needs no GPU
#[derive(clap::Args)]
pub struct Args {
    /// Substrings or globs of case ids
    filters: Vec<String>,
}

/// The cases of one variant of a scene share their shaders, so they are checked as one.
#[derive(Serialize)]
struct Variant {
    id: String,
    status: Status,
    errors: Vec<String>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (project, filter) = (common.project()?, Filter::new(&self.filters)?);
        let library = RenderThread::library(&project);
        let (variants, keys): (Vec<_>, Vec<_>) = scene::load_all(&project.root)?
            .into_par_iter()
            .map(|(id, scene)| {
                scene
                    .and_then(|scene| lint(&library, &scene, &filter))
                    .unwrap_or_else(|error| {
                        let errors = vec![format!("{error:#}")];
                        (
                            vec![Variant {
                                id,
                                status: Status::Error,
                                errors,
                            }],
                            HashSet::new(),
                        )
                    })
            })
            .unzip();
        let variants: Vec<_> = variants.into_iter().flatten().collect();
        ensure!(
            !variants.is_empty(),
            "there is nothing to lint: no case in {} matches",
            project.root.join("scenes").display()
        );

        let programs = keys.iter().flatten().collect::<HashSet<_>>().len();
        let document = serde_json::json!({ "cases": variants, "programs": programs, "errors": [] });
        common.print(document, &summary(&variants, programs));
        let any = |status| variants.iter().any(|variant| variant.status == status);
        Ok(if any(Status::Error) || library.lacks_compiler() {
            2
        } else {
            any(Status::Fail).into()
        })
    }
}

fn lint(
    library: &ShaderLibrary,
    scene: &Scene,
    filter: &Filter,
) -> Result<(Vec<Variant>, HashSet<blake3::Hash>)> {
    let mut views = scene
        .views
        .iter()
        .filter(|view| {
            filter.matches(&view.id) || view.cases.iter().any(|case| filter.matches(&case.id))
        })
        .peekable();
    if views.peek().is_none() {
        return Ok(Default::default());
    }
    let mut lint = Lint::new(library, scene)?;
    let variants = views.map(|view| {
        let mut errors: Vec<_> = lint
            .faults(view)
            .iter()
            .map(|error| format!("{error:#}"))
            .collect();
        errors.sort();
        errors.dedup();
        let status = if errors.is_empty() {
            Status::Pass
        } else {
            Status::Fail
        };
        Variant {
            id: view.id.clone(),
            status,
            errors,
        }
    });
    Ok((variants.collect(), lint.translated))
}

/// Each error once, however many variants have it.
fn summary(variants: &[Variant], programs: usize) -> String {
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for variant in variants {
        for error in &variant.errors {
            faults.entry(error).or_default().push(variant.id.as_str());
        }
    }
    let paragraph =
        |(error, ids): (_, Vec<_>)| format!("{}: {error}\n\n", some_of(ids.into_iter(), 1));
    let faults: String = faults.into_iter().map(paragraph).collect();
    let clean = variants
        .iter()
        .filter(|variant| variant.errors.is_empty())
        .count();
    format!(
        "{faults}{clean} of {} scene variants are clean; {programs} programs translate to SPIR-V, MSL and HLSL",
        variants.len()
    )
}
