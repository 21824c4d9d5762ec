//! `compare`'s source of views: two image files, or two folder trees of them.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use framecheck_run::{
    Case, Checked, FilePair, Results, Rules, Run, Status, Subject, View, ViewCheck,
};
use rayon::prelude::*;

use crate::frame::Maker;
use framecheck_run::frames::{self, FrameFiles, Part};

/// Frames that should match. In a folder tree, one of them may be missing.
struct Pair {
    id: String,
    golden: Option<FrameFiles>,
    actual: Option<FrameFiles>,
}

/// The folders that the two sides' paths count from.
struct Roots<'a> {
    golden: &'a Path,
    actual: &'a Path,
    /// A channel that lies beside only one of two named files is then no part of the comparison.
    are_of_files: bool,
}

/// A pair's pictures and channels.
struct Loaded {
    goldens: Vec<Part>,
    /// `None` where the files are the goldens' to the byte.
    actuals: Option<Vec<Part>>,
    entries: Vec<Entry>,
}

/// A case, with its parts as indices into the two sides.
struct Entry {
    case: Case,
    golden: Option<usize>,
    actual: Option<usize>,
    name: String,
    golden_file: PathBuf,
    actual_file: PathBuf,
}

pub fn check(run: &Run, golden: &Path, actual: &Path) -> Result<Results> {
    let both = format!("{} and {}", golden.display(), actual.display());
    let (pairs, roots) = match (golden.is_dir(), actual.is_dir()) {
        (true, true) => (
            in_folders(golden, actual)?,
            Roots {
                golden,
                actual,
                are_of_files: false,
            },
        ),
        (false, false) => {
            let [golden, actual] =
                [golden, actual].map(|file| (file, file.parent().unwrap_or(file)));
            let pair = Pair {
                id: relative(actual.0, actual.1),
                golden: Some(FrameFiles::of_file(golden.0, &BTreeMap::new())?),
                actual: Some(FrameFiles::of_file(actual.0, &BTreeMap::new())?),
            };
            (
                vec![pair],
                Roots {
                    golden: golden.1,
                    actual: actual.1,
                    are_of_files: true,
                },
            )
        }
        _ => bail!("{both} are a file and a folder; give two files or two folders"),
    };
    ensure!(!pairs.is_empty(), "{both} hold no images");
    let mut views = BTreeMap::<_, Vec<_>>::new();
    for pair in pairs {
        let view = scene_golden(&pair.id).filter(|_| !roots.are_of_files);
        views
            .entry(view.map_or(pair.id.clone(), |it| it.0))
            .or_default()
            .push(pair);
    }
    // Unlike `par_iter`, a bridge never starts a second view on a thread that is waiting in the
    // middle of one, so memory stays at one view a thread.
    let checked = views
        .iter()
        .par_bridge()
        .map(|(id, pairs)| check_view(run, id, pairs, &roots));
    let mut results = Results::from_iter(Vec::from_par_iter(checked));
    results.cases.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(results)
}

/// One pair for each relative path of a frame in either folder.
fn in_folders(golden: &Path, actual: &Path) -> Result<Vec<Pair>> {
    let list = |folder| {
        let files = frames::find(folder, &BTreeMap::new())?.into_iter();
        anyhow::Ok(BTreeMap::from_iter(
            files.map(|files| (relative(&files.path, folder), files)),
        ))
    };
    let (goldens, mut actuals) = (list(golden)?, list(actual)?);
    // `a.PNG` goes with `a.png`, unless either has a partner of just its own name.
    let fold_case = |id: &str| {
        id.rsplit_once('.')
            .map(|(stem, end)| format!("{stem}.{}", end.to_lowercase()))
    };
    let added = actuals.keys().filter(|id| !goldens.contains_key(*id));
    let by_folded = HashMap::<_, _>::from_iter(added.map(|id| (fold_case(id), id.clone())));
    let mut pairs = Vec::new();
    for (id, golden) in goldens {
        let actual =
            (actuals.remove(&id)).or_else(|| actuals.remove(by_folded.get(&fold_case(&id))?));
        pairs.push(Pair {
            id,
            golden: Some(golden),
            actual,
        });
    }
    pairs.extend(actuals.into_iter().map(|(id, actual)| Pair {
        id,
        golden: None,
        actual: Some(actual),
    }));
    Ok(pairs)
}

fn relative(file: &Path, folder: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter();
    Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
}

/// For a file that is named as a scene's golden, its view, and for a lit one its samples to a pixel.
fn scene_golden(id: &str) -> Option<(String, Option<u32>)> {
    let (stem, _) = id.rsplit_once('.')?;
    let (folder, name) = stem.rsplit_once('/').unwrap_or(("", stem));
    let words = Vec::from_iter(name.split('-'));
    let number = |at: usize, axis| {
        words
            .get(at)?
            .strip_prefix(axis)?
            .parse::<u16>()
            .ok()
            .map(u32::from)
    };
    let (variant, samples) = match words[..] {
        ["channel", _, ..] => (2, None),
        _ => {
            let (at, ssaa) = (1..words.len()).find_map(|at| Some((at, number(at, "ssaa")?)))?;
            let msaa = number(at + 1, "msaa");
            (
                at + 1 + usize::from(msaa.is_some()),
                Some(ssaa.pow(2).saturating_mul(msaa.unwrap_or(1))),
            )
        }
    };
    Some((format!("{folder}/{}", words[variant..].join("-")), samples))
}

fn check_view(run: &Run, id: &str, pairs: &[Pair], roots: &Roots) -> Results {
    let (first, rules) = (pairs[0].load(roots), Rules::default());
    let view = run.view(View {
        id,
        source: None,
        rules: &rules,
        maker: Maker::Other,
        has_channels: first.as_ref().is_ok_and(Loaded::has_channels)
            || pairs
                .iter()
                .any(|pair| scene_golden(&pair.id).is_some_and(|it| it.1.is_none())),
    });
    let check = |pair: &Pair, loaded: Result<Loaded>| match loaded {
        Ok(loaded) => (
            loaded.check(&view),
            Some(loaded).filter(Loaded::has_channels),
        ),
        Err(error) => (
            vec![view.unchecked(&Case::named(&pair.id), Status::Error, error)],
            None,
        ),
    };
    let first = check(&pairs[0], first);
    let rest = Vec::from_par_iter(
        pairs[1..]
            .iter()
            .par_bridge()
            .map(|it| check(it, it.load(roots))),
    );
    let (cases, channels): (Vec<_>, Vec<_>) = [first].into_iter().chain(rest).unzip();
    let subjects = channels
        .iter()
        .flatten()
        .flat_map(|it| it.entries.iter().filter_map(|entry| it.subject(entry)));
    let mut subjects = Vec::from_iter(subjects);
    subjects.sort_by_key(|subject| &subject.case.channel);
    view.finish(cases.into_iter().flatten().collect(), &subjects)
}

impl Pair {
    fn load(&self, roots: &Roots) -> Result<Loaded> {
        // A twin is still decoded once, since two equal files may be equally broken.
        let is_twin = self.is_twin();
        let load =
            |side: &Option<FrameFiles>| side.as_ref().map_or(Ok(Vec::new()), FrameFiles::load);
        let (goldens, actuals) = match is_twin {
            true => (load(&self.golden)?, None),
            false => {
                let (goldens, actuals) = rayon::join(|| load(&self.golden), || load(&self.actual));
                (goldens?, Some(actuals?))
            }
        };
        let entries = self.entries(roots, &goldens, actuals.as_deref());
        Ok(Loaded {
            goldens,
            actuals,
            entries,
        })
    }

    fn is_twin(&self) -> bool {
        let [Some(golden), Some(actual)] = [&self.golden, &self.actual] else {
            return false;
        };
        golden.files().count() == 1
            && actual.files().count() == 1
            && same_bytes(&golden.path, &actual.path).unwrap_or(false)
    }

    /// Pairs the parts by their suffixes.
    fn entries(&self, roots: &Roots, goldens: &[Part], actuals: Option<&[Part]>) -> Vec<Entry> {
        let mut places = BTreeMap::<_, [Option<usize>; 2]>::new();
        let sides = [goldens, actuals.unwrap_or(goldens)];
        for (side, parts) in sides.iter().enumerate() {
            for (index, part) in parts.iter().enumerate() {
                places.entry(&part.suffix).or_default()[side] = Some(index);
            }
        }
        let entries = places.into_iter().filter_map(|(suffix, [golden, actual])| {
            let [old, new] =
                [(0, golden), (1, actual)].map(|(side, index)| Some(&sides[side][index?]));
            let (part, files, root) = match new.filter(|_| actuals.is_some()) {
                Some(part) => (part, self.actual.as_ref()?, roots.actual),
                None => (old?, self.golden.as_ref()?, roots.golden),
            };
            let is_beside = part.file != files.path;
            if is_beside && roots.are_of_files && golden.zip(actual).is_none() {
                return None;
            }
            let name = if is_beside {
                relative(&part.file, root)
            } else {
                self.id.clone()
            };
            let is_own_case = suffix.is_empty() || (is_beside && part.is_whole_file);
            let id = if is_own_case {
                name.clone()
            } else {
                format!("{name}/{suffix}")
            };
            // A layer that the golden lacks belongs in the golden's main file.
            let main = self
                .golden
                .as_ref()
                .filter(|_| !is_beside)
                .map(|it| it.path.clone());
            Some(Entry {
                case: Case {
                    channel: part
                        .channel
                        .clone()
                        .or(old.and_then(|old| old.channel.clone())),
                    samples: scene_golden(&id).and_then(|it| it.1),
                    ..Case::named(&id)
                },
                golden,
                actual,
                golden_file: old
                    .map(|it| it.file.clone())
                    .or(main)
                    .unwrap_or_else(|| roots.golden.join(&name)),
                actual_file: match &self.actual {
                    Some(files) if !is_beside => files.path.clone(),
                    _ => part.file.clone(),
                },
                name,
            })
        });
        entries.collect()
    }
}

impl Loaded {
    fn has_channels(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.case.channel.is_some())
    }

    fn subject<'a>(&'a self, entry: &'a Entry) -> Option<Subject<'a>> {
        let actual = &self.actuals.as_ref().unwrap_or(&self.goldens)[entry.actual?];
        let golden = entry.golden.map(|index| &self.goldens[index]);
        Some(Subject {
            case: &entry.case,
            frame: &actual.frame,
            files: Some(FilePair {
                golden: golden.map(|part| &part.frame),
                golden_file: &entry.golden_file,
                actual_file: &entry.actual_file,
                name: &entry.name,
                is_whole_file: actual.is_whole_file && golden.is_none_or(|it| it.is_whole_file),
            }),
        })
    }

    fn check(&self, view: &ViewCheck) -> Vec<Checked> {
        let check = |entry| match self.subject(entry) {
            Some(subject) => view.check(&subject),
            None => view.unchecked(
                &entry.case,
                Status::Fail,
                "it is missing from the actual side",
            ),
        };
        self.entries.iter().map(check).collect()
    }
}

fn same_bytes(first: &Path, second: &Path) -> io::Result<bool> {
    let (size, other_size) = (fs::metadata(first)?.len(), fs::metadata(second)?.len());
    // A pipe has no size, and can be read only once.
    if size != other_size || size == 0 {
        return Ok(false);
    }
    let open = |path| File::open(path).map(|file| BufReader::with_capacity(1 << 16, file));
    let (mut first, mut second) = (open(first)?, open(second)?);
    loop {
        let (a, b) = (first.fill_buf()?, second.fill_buf()?);
        let length = a.len().min(b.len());
        if length == 0 || a[..length] != b[..length] {
            return Ok(a.is_empty() && b.is_empty());
        }
        first.consume(length);
        second.consume(length);
    }
}
