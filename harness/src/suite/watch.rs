//! Reruns the cases that depend on a file whenever it is saved, on a device that stays warm.
//!
//! It compares the files' stamps, and listens to no events, so no save can be lost. A case is left
//! out of a round only if it has passed with exactly the files that there are now.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use framecheck_run::golden::Store;
use framecheck_run::{CONFIG, CaseResult, Location, Results, Run, Settings, disk};

use super::check::Checker;
use super::inputs;
use super::plan::Plan;
use crate::sources::scenes::Device;
use crate::stamp::{Stamps, files_below, stamps};

/// The least pause between looks at the files. Editors save in several steps, so a round starts
/// only when two looks agree.
const PAUSE: Duration = Duration::from_millis(40);

struct Watcher<'a> {
    location: &'a Location,
    filters: &'a [String],
    /// The files and folders of each scene and source. A scene that breaks keeps its last ones.
    inputs: BTreeMap<String, Vec<PathBuf>>,
    shared: Vec<PathBuf>,
    /// Some source has a command, which may read any file of the project but for these folders.
    outputs_of_commands: Option<Vec<PathBuf>>,
    /// The files as the last round began to read them.
    seen: Stamps,
    /// For each scene's case and each source that passed, a hash of its files' stamps then.
    passed: HashMap<String, u64>,
}

/// `first` hears of each round's first result at once, and `done` of the whole round.
/// It returns only if it cannot go on.
pub fn watch(
    location: &Location,
    settings: Settings,
    device: &mut Device,
    filters: &[String],
    first: impl Fn(&CaseResult) + Sync,
    done: impl Fn(Result<Results>),
) -> Result<()> {
    let mut watcher = Watcher {
        location,
        filters,
        inputs: BTreeMap::new(),
        shared: Vec::new(),
        outputs_of_commands: None,
        seen: Stamps::new(),
        passed: HashMap::new(),
    };
    let mut own_files = None;
    loop {
        watcher.seen = watcher.look();
        let once = Once::new();
        let observe = |result: &CaseResult| once.call_once(|| first(result));
        done(Run::perform(location, settings, |run| {
            watcher.round(run, device, &observe)
        }));
        if let Some(case) = device
            .thread
            .as_ref()
            .and_then(|thread| thread.hung.as_ref())
        {
            bail!("stopped watching, since the GPU is still busy with {case}");
        }
        if watcher.outputs_of_commands.is_some() {
            watcher.overlook_own_files(&mut own_files);
        }
        watcher.wait();
    }
}

impl Watcher<'_> {
    fn round(
        &mut self,
        run: &Run,
        device: &mut Device,
        observe: &(dyn Fn(&CaseResult) + Sync),
    ) -> Result<Results> {
        let plan = Plan::load(&run.project)?;
        self.follow(run, &plan);
        let mut work = plan.filter(self.filters)?;
        let names = work.jobs.iter().map(|job| &job.scene.name);
        let names =
            HashSet::<_>::from_iter(names.chain(work.sources.iter().map(|it| &it.config.name)));
        let states = HashMap::<_, _>::from_iter(names.into_iter().map(|name| {
            let has_command = work
                .sources
                .iter()
                .any(|it| it.config.name == *name && !it.config.command.is_empty());
            (name.clone(), self.state(name, has_command))
        }));

        let is_stale = |id: &str, name: &str| self.passed.get(id) != Some(&states[name]);
        let (mut jobs, mut sources) = (work.jobs.clone(), work.sources.clone());
        for job in &mut jobs {
            let scene = job.scene.clone();
            job.retain(|case| is_stale(&case.id, &scene.name));
        }
        jobs.retain(|job| !job.cases.is_empty());
        sources.retain(|source| is_stale(&source.config.name, &source.config.name));
        // A round of no cases would say nothing.
        if !(jobs.is_empty() && sources.is_empty() && plan.broken.is_empty()) {
            if sources.len() < work.sources.len() {
                work.unmatched.clear();
            }
            (work.jobs, work.sources) = (jobs, sources);
        }
        let sources = Vec::from_iter(work.sources.iter().map(|it| it.config.name.clone()));
        let cases = work.jobs.iter().flat_map(|job| {
            job.cases()
                .map(|it| (it.id.clone(), job.scene.name.clone()))
        });
        let mut tried =
            HashMap::<_, _>::from_iter(cases.chain(sources.into_iter().map(|it| (it.clone(), it))));
        self.passed.retain(|id, _| !tried.contains_key(id));

        let mut results = Checker {
            observe,
            ..Checker::new(run, device)
        }
        .check(work)?;
        for case in results.cases.iter().filter(|case| case.exit_code() != 0) {
            tried.remove(&case.id);
            tried.remove(case.id.split('/').next().unwrap_or_default());
        }
        if results.errors.is_empty() {
            self.passed
                .extend(tried.into_iter().map(|(id, name)| (id, states[&name])));
        }
        results.errors.extend(plan.errors());
        Ok(results)
    }

    /// Starts to watch what the plan reads. A file that was watched keeps its stamp from before the
    /// plan was loaded.
    fn follow(&mut self, run: &Run, plan: &Plan) {
        self.inputs
            .retain(|name, _| plan.broken.iter().any(|(broken, _)| broken == name));
        self.inputs.extend(inputs::by_name(&run.project, plan));
        self.shared = inputs::shared(&run.project).collect();
        let commands = run
            .project
            .sources
            .iter()
            .filter(|it| !it.command.is_empty());
        let commands = Vec::from_iter(commands.map(|it| it.frames.as_deref().map(disk::resolved)));
        self.outputs_of_commands =
            (!commands.is_empty()).then(|| commands.into_iter().flatten().collect());
        let mut seen = self.look();
        for (file, stamp) in &mut seen {
            *stamp = *self.seen.get(file).unwrap_or(stamp);
        }
        self.seen = seen;
    }

    /// A hash of the stamps of the files behind a scene or a source.
    fn state(&self, name: &str, has_command: bool) -> u64 {
        let store = Store::of(&self.location.root);
        let adapters = store.folder().read_dir().into_iter().flatten().flatten();
        let adapters = adapters.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"@"));
        let goldens = adapters
            .map(|it| it.path())
            .chain([store.folder().into()])
            .map(|it| it.join(name));
        let paths = self.inputs[name]
            .iter()
            .chain(&self.shared)
            .cloned()
            .chain(goldens);
        let mut hasher = DefaultHasher::new();
        for path in std::collections::BTreeSet::from_iter(paths) {
            let files = self
                .seen
                .range(path.clone()..)
                .take_while(|(file, _)| file.starts_with(&path));
            files.for_each(|file| file.hash(&mut hasher));
        }
        has_command.then_some(&self.seen).hash(&mut hasher);
        hasher.finish()
    }

    fn look(&self) -> Stamps {
        let root = &self.location.root;
        let is_scene = |file: &PathBuf| {
            file.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
        };
        let scenes = files_below(&root.join("scenes")).filter(is_scene);
        let always = [root.join(CONFIG), Store::of(root).folder().into()];
        let paths = HashSet::<_>::from_iter(
            self.inputs
                .values()
                .flatten()
                .chain(&self.shared)
                .chain(&always),
        );
        let tree = self
            .outputs_of_commands
            .iter()
            .flat_map(|outputs| self.project_files(outputs));
        stamps(
            paths
                .into_iter()
                .flat_map(|path| files_below(path))
                .chain(scenes)
                .chain(tree),
        )
    }

    /// Those that git would not ignore.
    fn project_files(&self, outputs: &[PathBuf]) -> impl Iterator<Item = PathBuf> + use<> {
        let Location { root, out } = self.location;
        let left_out = [outputs, &[root.join("target"), disk::resolved(out)]].concat();
        let is_left_out = move |path: &Path| {
            path.ends_with("node_modules") || left_out.iter().any(|it| it == path)
        };
        let mut walk = ignore::WalkBuilder::new(root);
        walk.require_git(false)
            .filter_entry(move |entry| !is_left_out(entry.path()));
        walk.build().flatten().map(ignore::DirEntry::into_path)
    }

    /// A file that has changed in every round, and in at least two, is the command's own or our log.
    /// It still starts a round if it changes between rounds.
    fn overlook_own_files(&mut self, own: &mut Option<HashSet<PathBuf>>) {
        sleep(PAUSE);
        let mut changed = self.look();
        changed.retain(|file, stamp| self.seen.get(file) != Some(stamp));
        match own {
            None => *own = Some(changed.into_keys().collect()),
            Some(own) => {
                own.retain(|file| changed.contains_key(file));
                self.seen
                    .extend(changed.into_iter().filter(|(file, _)| own.contains(file)));
            }
        }
    }

    fn wait(&self) {
        let mut last = self.seen.clone();
        loop {
            let start = Instant::now();
            let now = self.look();
            if now != self.seen && now == last {
                return;
            }
            // A large project is looked at less often, so that waiting takes a twentieth of a core.
            sleep(PAUSE.max(start.elapsed() * if now == self.seen { 20 } else { 0 }));
            last = now;
        }
    }
}
