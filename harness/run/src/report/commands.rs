//! The commands that a report suggests, ready to paste into a shell.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{self, Path};

use super::words;
use crate::{CONFIG, CaseResult, Location, Results, Status};

const DEFAULT_OUT: &str = "target/framecheck";

/// More cases of one scene than this are rerun with the rest of it, to keep the command short.
const MOST_NAMED: usize = 6;

pub struct Commands {
    program: String,
    /// The options that find the project and the output folder from here.
    place: Vec<String>,
    rerun_options: Vec<String>,
}

impl Commands {
    /// For the running command, by the name that it was called by: it may not be on the path.
    pub fn new(location: &Location, rerun_options: &[String]) -> Self {
        Self {
            rerun_options: rerun_options.into(),
            ..Self::called(nearby(crate::program::name().as_ref()), location)
        }
    }

    pub(crate) fn called(program: String, location: &Location) -> Self {
        let here = env::current_dir().and_then(|here| here.canonicalize());
        let root = location.root.canonicalize();
        let is_here = here.is_ok_and(|here| root.is_ok_and(|root| here.starts_with(root)));
        let mut place = Vec::new();
        if !is_here {
            place.extend(["-C".into(), nearby(&location.root)]);
        }
        if location.out != location.root.join(DEFAULT_OUT) {
            place.extend(["--out".into(), nearby(&location.out)]);
        }
        Self {
            program,
            place,
            rerun_options: Vec::new(),
        }
    }

    /// Renders again the cases of scenes and sources that failed the run.
    pub fn rerun(&self, run: &Results) -> Option<String> {
        let is_scene_case = |case: &CaseResult| {
            let extension = case.source.as_deref().and_then(Path::extension);
            extension.is_some_and(|extension| extension == "toml")
        };
        let failed = run
            .cases
            .iter()
            .filter(|case| case.exit_code() != 0 && is_scene_case(case));
        let mut ids = Vec::new();
        for case in failed {
            // A source's new channel is unknown until its frame has been selected.
            let is_of_source =
                case.source.as_deref() == Some(CONFIG.as_ref()) && case.status == Status::New;
            ids.extend(case.view.as_deref().filter(|_| is_of_source));
            ids.push(&*case.id);
        }
        let filters = filters(BTreeSet::from_iter(ids).into_iter(), |_, chosen| {
            chosen > MOST_NAMED
        });
        self.command("test", &self.rerun_options, filters)
    }

    /// Offered where a failure may be only this driver's doing.
    pub fn against(&self, run: &Results) -> Option<String> {
        let is_in_doubt = |case: &CaseResult| {
            case.other_driver && case.status == Status::Fail && case.exit_code() != 0
        };
        let is_offered = run.cases.iter().any(is_in_doubt)
            && !self.rerun_options.iter().any(|it| it == "--against");
        let rerun = self.rerun(run).filter(|_| is_offered)?;
        Some(format!(
            "{rerun} --against HEAD\nThe goldens are another driver's. This renders a revision here, and so \
             tells your change from that; name the last one that passed."
        ))
    }

    /// Accepts the frames that failed the run, and no other.
    pub fn accept(&self, run: &Results) -> Option<String> {
        let unsettled = run.cases.iter().filter(|case| case.status != Status::Pass);
        let unsettled = words::tally(unsettled.map(|case| words::split_id(&case.id).0));
        let chosen = run.cases.iter().filter(|case| case.is_acceptable());
        let filters = filters(chosen.map(|case| &*case.id), |scene, chosen| {
            chosen > 1 && chosen == unsettled[scene]
        });
        self.command("accept", &["--run".into(), run.run.clone()], filters)
    }

    /// A command that takes no filter.
    pub fn plain(&self, name: &str) -> String {
        quote([&self.program, &name.into()].into_iter().chain(&self.place))
    }

    fn command(&self, name: &str, options: &[String], filters: Vec<String>) -> Option<String> {
        let start = [self.program.clone(), name.into()];
        let words = start
            .iter()
            .chain(&self.place)
            .chain(options)
            .chain(&filters);
        (!filters.is_empty()).then(|| quote(words))
    }
}

/// One glob for each scene. A bare id would not do: as a substring it also selects longer ids.
fn filters<'a>(
    ids: impl Iterator<Item = &'a str>,
    is_whole: impl Fn(&str, usize) -> bool,
) -> Vec<String> {
    let mut scenes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (scene, rest) in ids.map(words::split_id) {
        scenes.entry(scene).or_default().push(literal(rest));
    }
    let filter = |(scene, names): (&str, Vec<_>)| match scene {
        "" => format!("{{{}}}", names.join(",")),
        _ if is_whole(scene, names.len()) => format!("{}/*", literal(scene)),
        _ => format!("{}/{{{}}}", literal(scene), names.join(",")),
    };
    scenes.into_iter().map(filter).collect()
}

/// A glob that matches only `text`, even between braces, and that no parser takes for an option.
pub fn literal(text: &str) -> String {
    let glob = globset::escape(text)
        .replace(',', "[,]")
        .replace('\\', r"[\]");
    match glob.strip_prefix('-') {
        Some(rest) => format!("[-]{rest}"),
        None => glob,
    }
}

fn quote<'a>(words: impl Iterator<Item = &'a String>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.join(words.map(String::as_str)).unwrap_or_default()
}

/// A path as short as it can be written from the current folder without leaving it.
pub fn nearby(path: &Path) -> String {
    let inside = env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok());
    match inside {
        Some(inside) if inside.components().count() > 1 => inside.display().to_string(),
        Some(inside) => format!(".{}{}", path::MAIN_SEPARATOR, inside.display()),
        None => path.display().to_string(),
    }
}
