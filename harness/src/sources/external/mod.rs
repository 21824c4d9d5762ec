//! An entry of `[[sources]]`: the frames of another renderer, from a command or a folder.

mod command;
mod gone;

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use framecheck_run::golden::{Store, file_key};
use framecheck_run::{
    CONFIG, Case, CaseResult, Project, Results, Run, SourceConfig, Status, Subject, View,
};
use rayon::prelude::*;

use crate::frame::{Maker, Provenance};
use crate::pool::progress_bar;
use crate::watchdog::ScratchFolder;
use framecheck_run::frames::{self, FrameFiles, Part};

const NOT_WRITTEN: &str = "the source no longer writes this frame; if that is intended, `framecheck prune` removes its golden";

#[derive(Clone)]
pub struct ExternalSource {
    pub config: SourceConfig,
    /// The ids of its goldens, which are all that is known of its cases before it runs.
    pub goldens: Vec<String>,
}

/// What a source has produced.
pub struct Frames<'a> {
    source: &'a ExternalSource,
    pub views: Vec<FileView>,
    _scratch: Option<ScratchFolder>,
}

/// A frame's files and its goldens. Either may be missing.
#[derive(Default)]
pub struct FileView {
    pub id: String,
    /// More than one is a clash of names, unless they are a picture and its float twin.
    files: Vec<FrameFiles>,
    goldens: Vec<String>,
}

impl ExternalSource {
    pub fn new(project: &Project, config: &SourceConfig) -> Result<Self> {
        Ok(Self {
            goldens: Store::of(&project.root).ids(&config.name)?,
            config: config.clone(),
        })
    }

    /// Runs its command, if it has one.
    pub fn produce(&self, project: &Project) -> Result<Frames<'_>> {
        if self.config.command.is_empty() {
            return self.in_folder();
        }
        let scratch = ScratchFolder::in_cache(project)?;
        let files = command::run(project, &self.config, &scratch).with_context(|| self.title())?;
        Ok(self.frames(files, Some(scratch)))
    }

    /// The ids that are known without running a command or decoding a file.
    pub fn known_ids(&self) -> Vec<String> {
        let in_folder = self.in_folder().into_iter().flat_map(|frames| frames.views);
        let mut ids = Vec::from_iter(in_folder.map(|view| view.id).chain(self.goldens.clone()));
        ids.sort();
        ids.dedup_by_key(|id| file_key(id));
        ids
    }

    /// The `file_key` of each golden that has no frame: in the folder now, or when the command last ran.
    pub fn gone(&self, project: &Project) -> Result<HashSet<String>> {
        if !self.config.command.is_empty() {
            return Ok(gone::recorded(project, &self.config));
        }
        let frames = self.in_folder()?;
        let gone = frames
            .views
            .par_iter()
            .filter(|view| view.goldens != [&*view.id] || view.files.is_empty());
        let gone = gone.map(|view| Ok(view.goldens_without(&view.load()?).map(file_key).collect()));
        Ok(gone
            .collect::<Result<Vec<Vec<_>>>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    fn in_folder(&self) -> Result<Frames<'_>> {
        let find = || {
            let folder = self.config.frames.as_ref().context("it has no folder")?;
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
            let files = frames::find(folder, &self.config.channels)?;
            ensure!(
                !files.is_empty(),
                "there is no frame in {}",
                folder.display()
            );
            Ok(self.frames(files, None))
        };
        find().with_context(|| self.title())
    }

    fn frames(&self, files: Vec<FrameFiles>, scratch: Option<ScratchFolder>) -> Frames<'_> {
        let mut views = BTreeMap::<_, FileView>::new();
        for files in files {
            let id = format!("{}/{}", self.config.name, files.name);
            let view = views.entry(file_key(&id)).or_default();
            view.id = id;
            view.files.push(files);
        }
        for id in &self.goldens {
            let owner = Some(&**id).filter(|id| views.contains_key(&file_key(id)));
            let owner = owner.unwrap_or_else(|| view_of(id));
            let view = views.entry(file_key(owner)).or_insert_with(|| FileView {
                id: owner.into(),
                ..FileView::default()
            });
            view.goldens.push(id.clone());
        }
        Frames {
            source: self,
            views: views.into_values().collect(),
            _scratch: scratch,
        }
    }

    fn title(&self) -> String {
        format!("source `{}`", self.config.name)
    }
}

/// The view of a golden, which differs from its id for a channel, a layer or a later frame.
pub fn view_of(id: &str) -> &str {
    let is_part = |name: &str| {
        ["channel-", "layer-", "frame-"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let above = id
        .rsplit_once('/')
        .filter(|(view, name)| view.contains('/') && is_part(name));
    above.map_or(id, |(view, _)| view)
}

impl Frames<'_> {
    /// What the first frame says of its making.
    pub fn renderer(&self) -> Option<Provenance> {
        let first = self.views.iter().find(|view| !view.files.is_empty())?;
        first.load().ok()?.into_iter().next()?.1.frame.provenance
    }

    /// Checks the `wanted` cases of `self.views`, with one view in memory for each thread.
    pub fn check(
        &self,
        run: &Run,
        wanted: &(dyn Fn(&str) -> bool + Sync),
        observe: &(dyn Fn(&CaseResult) + Sync),
    ) -> Result<Results> {
        let bar = progress_bar(self.views.len(), "frames");
        let views = bar.wrap_iter(self.views.iter().enumerate()).par_bridge();
        let mut checked = Vec::from_par_iter(views.map(|(index, view)| {
            let results = self.check_view(run, view, wanted);
            results.cases.iter().for_each(observe);
            (index, results)
        }));
        checked.sort_by_key(|(index, _)| *index);
        let mut results = Results::from_iter(checked.into_iter().map(|(_, results)| results));
        let gone = results
            .cases
            .iter()
            .filter(|case| case.message.as_deref() == Some(NOT_WRITTEN));
        let gone = Vec::from_iter(gone.map(|case| &*case.id));
        if let Err(error) = gone::record(&run.project, &self.source.config, &gone) {
            results.errors.push(format!("{error:#}"));
        }
        Ok(results)
    }

    fn check_view(&self, run: &Run, files: &FileView, wanted: &dyn Fn(&str) -> bool) -> Results {
        let loaded = files.load();
        let parts = loaded.as_deref().unwrap_or_default();
        let view = run.view(View {
            id: &files.id,
            source: Some(CONFIG.as_ref()),
            rules: &self.source.config.rules,
            maker: Maker::Source,
            has_channels: parts.iter().any(|(case, _)| case.channel.is_some()),
        });
        if let Err(error) = &loaded {
            let failed = view.unchecked(&Case::named(&files.id), Status::Error, error);
            return view.finish(vec![failed], &[]);
        }
        let subjects = Vec::from_iter(
            parts
                .iter()
                .map(|(case, part)| Subject::new(case, &part.frame)),
        );
        let chosen = subjects.iter().filter(|subject| wanted(&subject.case.id));
        let gone = files.goldens_without(parts).filter(|id| wanted(id));
        let gone = gone.map(|id| view.unchecked(&Case::named(id), Status::Fail, NOT_WRITTEN));
        let cases = chosen
            .map(|subject| view.check(subject))
            .chain(gone)
            .collect();
        view.finish(cases, &subjects)
    }
}

impl FileView {
    /// Those that are known without decoding its files.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let own = (!self.files.is_empty()).then_some(&self.id);
        own.into_iter().chain(&self.goldens).map(String::as_str)
    }

    fn load(&self) -> Result<Vec<(Case, Part)>> {
        let parts = match &self.files[..] {
            [] => Vec::new(),
            [files] => files.load()?,
            [first, second] if let Some(files) = first.joined(second) => files.load()?,
            [first, second, ..] => bail!(
                "{} and {} would share one golden; write only one of them",
                first.path.file_name().unwrap_or_default().display(),
                second.path.file_name().unwrap_or_default().display()
            ),
        };
        let case = |part: &Part| Case {
            channel: part.channel.clone(),
            ..Case::named(format!("{}/{}", self.id, part.suffix).trim_end_matches('/'))
        };
        Ok(parts.into_iter().map(|part| (case(&part), part)).collect())
    }

    fn goldens_without(&self, parts: &[(Case, Part)]) -> impl Iterator<Item = &str> + use<'_> {
        let written = HashSet::<_>::from_iter(parts.iter().map(|(case, _)| file_key(&case.id)));
        (self.goldens.iter().map(String::as_str)).filter(move |id| !written.contains(&file_key(id)))
    }
}
