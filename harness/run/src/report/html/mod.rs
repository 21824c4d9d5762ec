//! The HTML report. Rust supplies the data, and the scripts in `script/` build the page from it.

mod payload;
pub mod shell;

use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::{Document, commands, words};
use crate::Results;
use crate::disk;
use crate::output::{self, Output, PROBE};
use payload::Payload;

macro_rules! scripts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("script/", $name)))),*] };
}

const SCRIPTS: &[shell::Script] = &scripts!(
    "accept.js",
    "camera.js",
    "case.js",
    "causes.js",
    "details.js",
    "files.js",
    "filter.js",
    "grid.js",
    "main.js",
    "overview.js",
    "paint.js",
    "parts.js",
    "probe.js",
    "run.js",
    "viewer.js"
);

const STYLES: &[&str] = &[
    include_str!("style/parts.css"),
    include_str!("style/overview.css"),
    include_str!("style/case.css"),
];

/// `Page` in `script/types.d.ts`.
#[derive(Serialize)]
struct Page<'a> {
    #[serde(flatten)]
    document: Document<'a>,
    adapter: Option<String>,
    tolerances: Vec<String>,
    timings: Vec<(&'a str, f64)>,
    acceptable: Vec<(&'a str, String, String)>,
    embedded: bool,
}

/// Writes the copies of the images that the page's pixel probe reads.
pub(crate) fn write_probes(run: &Results, output: &Output) -> Result<()> {
    let out = output.folder();
    let save_probe = |(file, channel): (&str, _)| {
        let (image, script) = (out.join(file), format!("{PROBE}/{file}.js"));
        // Library tests write the report again after each failure.
        if modified(&out.join(&script)) > modified(&image) {
            return Ok(());
        }
        match Payload::read(&image, channel) {
            Ok(payload) => output.write_with(&script, |file| payload.write_script(file)),
            // The page says that the image is gone, and the verdict stands.
            Err(_) => Ok(()),
        }
    };
    payload::probed(run)
        .into_par_iter()
        .try_for_each(save_probe)
}

/// Writes the report to `path` as one file, with the images from `out` inside it.
pub fn single_file(run: &Results, out: &Path, path: &Path) -> Result<()> {
    output::refuse_foreign(path, shell::GENERATOR)?;
    disk::write_with(path, |html| {
        html.write_all(page(run, true).as_bytes())?;
        payload::all(run)
            .into_iter()
            .try_for_each(|(file, channel)| {
                let payload = Payload::read(&out.join(file), channel).map_err(io::Error::other)?;
                html.write_all(shell::json_element(file, &payload).as_bytes())
            })
    })
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

pub(crate) fn page(run: &Results, embedded: bool) -> String {
    let acceptable = run.cases.iter().filter(|case| case.is_acceptable());
    let acceptable = acceptable.map(|case| {
        let (scene, name) = words::split_id(&case.id);
        (&*case.id, commands::literal(scene), commands::literal(name))
    });
    let page = Page {
        document: Document::new(run),
        adapter: words::adapter(run),
        tolerances: words::tolerances(&run.cases),
        timings: words::time_by_pass(run),
        acceptable: acceptable.collect(),
        embedded,
    };
    shell::page(
        &format!("framecheck: {}", words::totals(run)),
        STYLES,
        SCRIPTS,
        &page,
    )
}
