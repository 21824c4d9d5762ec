use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use framecheck_run::{CONFIG, Location};
use serde_json::json;

use super::Common;
use crate::report::Commands;
use crate::scene;

const WORKFLOW: &str = ".github/workflows/framecheck.yml";
const IGNORE: &str = ".gitignore";
const IGNORE_RULE: &str = "/target/framecheck/";

/// Start a project: a scene, a material shader, the schema, ignore rules and a GitHub workflow
#[derive(clap::Args)]
#[command(after_help = "No file is overwritten.

Examples:
  framecheck init && framecheck update && framecheck test
  framecheck init --source
  framecheck -C visual-tests init")]
pub struct Args {
    /// Start from a command that writes frames, as your own renderer would, in place of a scene
    #[arg(long)]
    source: bool,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        // Like `git init`, it does not look for a project above.
        let root = common.directory.as_deref().unwrap_or(".".as_ref());
        let context = |name| format!("cannot write {}", root.join(name).display());
        let outer = outer_project(root);
        let mut done = Vec::new();
        let schema = scene::schema();
        let starter: &[_] = match self.source {
            true => &[
                (CONFIG, include_str!("source.toml")),
                ("render.py", include_str!("render.py")),
            ],
            false => &[
                ("scenes/starter.toml", include_str!("starter.toml")),
                ("shaders/starter.wgsl", include_str!("starter.wgsl")),
                ("schema/scene.json", &schema),
            ],
        };
        for &(name, contents) in starter
            .iter()
            .chain(&[(WORKFLOW, include_str!("workflow.yml"))])
        {
            let action = create(&root.join(name), contents);
            done.push((name, action.with_context(|| context(name))?));
        }
        let location = common.location()?;
        if self.source && location.project()?.sources.is_empty() {
            let mut config = File::options().append(true).open(root.join(CONFIG))?;
            write!(config, "\n{}", include_str!("source.toml")).with_context(|| context(CONFIG))?;
            done[0].1 = "extended";
        }
        let action = ignore_output(&root.join(IGNORE));
        done.push((IGNORE, action.with_context(|| context(IGNORE))?));

        let commands = Commands::new(&location, &[]);
        let (update, test) = (commands.plain("update"), commands.plain("test"));
        let files = done
            .iter()
            .map(|(path, action)| json!({ "path": path, "action": action }));
        let lines = done
            .iter()
            .map(|(path, action)| format!("{action:>9}  {path}\n"));
        common.print(
            json!({ "files": Vec::from_iter(files), "next": [update, test], "inside": outer }),
            &format!(
                "{}{}\nBefore you push, read the top of {WORKFLOW}.\n\
                 Next, make the first goldens and check against them:\n\n  {update}\n  {test}",
                String::from_iter(lines),
                outer.map_or_else(String::new, |outer| format!(
                    "\nnote: this is inside another project, {}. Commands run here or below use the new one, and that project leaves these files out.\n",
                    outer.display()
                ))
            ),
        );
        Ok(0)
    }
}

/// The project that `folder`, which may not exist yet, would be nested in.
fn outer_project(folder: &Path) -> Option<PathBuf> {
    let folder = crate::disk::resolved(folder);
    let location = Location::find(folder.ancestors().find(|it| it.is_dir())?).ok()?;
    (location.root != folder && location.is_project()).then_some(location.root)
}

/// Gives a word for what it did.
fn create(path: &Path, contents: &str) -> io::Result<&'static str> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok("kept"),
        file => file?.write_all(contents.as_bytes()).map(|()| "created"),
    }
}

/// Adds a line to the ignore file, unless one there already covers the output folder.
fn ignore_output(path: &Path) -> io::Result<&'static str> {
    if !path.exists() {
        return create(path, &format!("{IGNORE_RULE}\n"));
    }
    let bytes = fs::read(path)?;
    let rules = String::from_utf8_lossy(&bytes);
    let covers = |rule: &str| {
        let folder = rule.trim_end().trim_matches(['/', '*', '\u{feff}']);
        ["target", "target/framecheck"].contains(&folder)
    };
    if rules.lines().any(covers) {
        return Ok("kept");
    }
    let newline = if rules.contains("\r\n") { "\r\n" } else { "\n" };
    let is_at_line_start = rules.is_empty() || rules.ends_with('\n');
    let before = if is_at_line_start { "" } else { newline };
    let mut file = File::options().append(true).open(path)?;
    write!(file, "{before}{IGNORE_RULE}{newline}").map(|()| "extended")
}
