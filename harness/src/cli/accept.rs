use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

use super::Common;
use crate::check::{Acceptance, Filter, Run, Status, accept};

const RESULTS: &str = "results.json";
/// Room for an 8192×8192 float frame; a zip can claim any size.
const LARGEST_FILE: u64 = 1 << 30;

/// Make goldens of the last run's failing and new frames; needs no GPU
#[derive(clap::Args)]
#[command(after_help = "Examples:
  framecheck accept
  framecheck accept castle '*/channel-uv'
  framecheck accept --from ~/Downloads/framecheck.zip")]
pub struct Args {
    /// Substrings or globs of case ids [default: every case]
    filter: Vec<String>,
    /// Take the frames from a CI artifact: the output folder, or a zip of it
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
    /// Keep the shared goldens, and override them on the frames' adapter alone
    #[arg(long)]
    for_adapter: bool,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let project = common.project()?;
        let filter = Filter::new(&self.filter)?;
        let mut output = match &self.from {
            Some(path) => Output::find(path)
                .with_context(|| format!("cannot accept from {}", path.display()))?,
            None if project.out.join(RESULTS).exists() => Output::Folder(project.out.clone()),
            None => bail!(
                "there is no run in {}; run `framecheck test` first",
                project.out.display()
            ),
        };
        let run: Run = output
            .read(RESULTS)
            .and_then(|json| Ok(serde_json::from_slice(&json)?))
            .with_context(|| format!("cannot read the run's {RESULTS}"))?;
        ensure!(
            self.filter.is_empty() || run.cases.iter().any(|case| filter.matches(&case.id)),
            "no case of the run matches `{}`",
            self.filter.join("` or `")
        );
        let acceptance = Acceptance {
            project: &project,
            filter: &filter,
            for_adapter: self.for_adapter,
            read: &mut |file| output.read(file),
        };
        let accepted = Run {
            cases: accept(&run, acceptance),
            ..Run::default()
        };
        if common.json {
            println!("{}", serde_json::to_string_pretty(&accepted)?);
        } else {
            print(&accepted);
        }
        Ok(accepted.exit_code())
    }
}

fn print(Run { cases, .. }: &Run) {
    let (mut written, mut refused, mut notes) = (0, 0, Vec::new());
    for case in cases {
        let id = case.id.escape_debug();
        if case.status == Status::Error {
            refused += 1;
            eprintln!(
                "refused {id}: {}",
                case.message.as_deref().unwrap_or_default()
            );
        } else if case.written {
            written += 1;
            println!("accepted {id}");
        }
        notes.extend(&case.notes);
    }
    notes.sort();
    notes.dedup();
    notes.iter().for_each(|note| println!("note: {note}"));
    match (written, refused) {
        (0, 0) => println!("nothing to accept"),
        (_, 0) => println!("{written} accepted"),
        _ => println!("{written} accepted, {refused} refused"),
    }
}

/// A run's output folder. A zip is read in place, so nothing in it is ever unpacked to disk.
enum Output {
    Folder(PathBuf),
    /// With the path of the folder inside it.
    Zip(ZipArchive<File>, String),
}

impl Output {
    fn find(path: &Path) -> Result<Self> {
        if path.is_dir() {
            let mut files = Vec::new();
            for entry in WalkDir::new(path) {
                files.extend(entry?.path().strip_prefix(path)?.to_str().map(String::from));
            }
            return Ok(Self::Folder(path.join(folder_of_run(&files)?)));
        }
        let zip = ZipArchive::new(File::open(path)?).context("it is neither a folder nor a zip")?;
        let files: Vec<_> = zip
            .file_names()
            .map(|name| Ok(name?.into()))
            .collect::<Result<_>>()?;
        let folder = folder_of_run(&files)?.into();
        Ok(Self::Zip(zip, folder))
    }

    fn read(&mut self, file: &str) -> Result<Vec<u8>> {
        let reader: Box<dyn Read> = match self {
            Self::Folder(folder) => Box::new(File::open(folder.join(file))?),
            Self::Zip(zip, folder) => {
                let name = format!("{folder}{file}");
                // Some Windows tools write backslashes.
                let index = zip
                    .index_for_name(&name)
                    .or_else(|| zip.index_for_name(&name.replace('/', "\\")));
                Box::new(zip.by_index(index.context("it is not in the zip")?)?)
            }
        };
        let mut bytes = Vec::new();
        reader.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= LARGEST_FILE,
            "it is over the limit of 1 GiB"
        );
        Ok(bytes)
    }
}

/// The uppermost folder with a run in it: empty, or ending in a separator.
fn folder_of_run(files: &[String]) -> Result<&str> {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let depth = |folder: &str| folder.matches(SEPARATORS).count();
    let folders = files.iter().filter_map(|file| file.strip_suffix(RESULTS));
    let mut folders =
        Vec::from_iter(folders.filter(|folder| folder.is_empty() || folder.ends_with(SEPARATORS)));
    folders.sort_by_key(|folder| (depth(folder), *folder));
    match folders[..] {
        [] => bail!("it has no {RESULTS}, so it is not the output of `framecheck test`"),
        [first, second, ..] if depth(first) == depth(second) => bail!(
            "it holds several runs, such as {first} and {second}; name one, or join shards with `framecheck merge`"
        ),
        [first, ..] => Ok(first),
    }
}
