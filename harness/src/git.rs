//! Reads a revision of the user's repository, and changes nothing in it.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

/// A commit, as seen from a folder of its repository.
pub struct Commit {
    pub id: String,
    folder: PathBuf,
    /// The folder's path in the repository: empty, or ending in a slash.
    pub prefix: String,
}

/// What git prints in `folder`. With `index`, it uses that file in place of the user's.
pub fn git(folder: &Path, index: Option<&Path>, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
    let mut command = Command::new("git");
    // A split index would leave its shared part in the repository.
    command
        .args(["-c", "core.splitIndex=false"])
        .args(arguments)
        .current_dir(folder);
    command.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
    let output = command.output().context("cannot run git")?;
    ensure!(
        output.status.success(),
        String::from_utf8_lossy(&output.stderr).trim().to_owned()
    );
    Ok(String::from_utf8_lossy(&output.stdout)
        .trim_end_matches('\n')
        .into())
}

impl Commit {
    pub fn find(folder: &Path, name: &str) -> Result<Self> {
        let ask = |question: &str| git(folder, None, &["rev-parse", question]);
        let prefix = ask("--show-prefix")?;
        let revision = format!("{name}^{{commit}}");
        let Ok(id) = git(
            folder,
            None,
            &["rev-parse", "--verify", "--end-of-options", &revision],
        ) else {
            match ask("--is-shallow-repository")?.as_str() {
                "true" => bail!(
                    "this shallow clone has no revision `{name}`; fetch it, with `git fetch origin BRANCH:BRANCH` or `git fetch --deepen 1`"
                ),
                _ => bail!("git knows no revision `{name}`"),
            }
        };
        Ok(Self {
            id,
            folder: folder.into(),
            prefix,
        })
    }

    /// The paths below `path` that differ from the commit's, or that git does not track.
    pub fn changed(&self, path: &str, scratch: &Path) -> Result<HashSet<String>> {
        // `git diff` refreshes the index, so it gets a copy.
        let (own, index) = (
            git(&self.folder, None, &["rev-parse", "--git-path", "index"])?,
            scratch.join("copy"),
        );
        if self.folder.join(&own).exists() {
            fs::copy(self.folder.join(own), &index).context("cannot copy git's index")?;
        }
        let list = |arguments: &[&str]| {
            git(
                &self.folder,
                Some(&index),
                &[arguments, &["-z", "--", path]].concat(),
            )
        };
        let differing = list(&[
            "diff",
            "--name-only",
            "--no-renames",
            "--relative",
            "--ignore-submodules=none",
            &self.id,
        ])?;
        let untracked = list(&["ls-files", "--others"])?;
        let paths = differing.split('\0').chain(untracked.split('\0'));
        Ok(paths
            .map(|path| path.trim_end_matches('/').into())
            .collect())
    }

    /// Writes the commit's files into `target`, less the folders below `left_out`, which counts from
    /// this folder. Gives the paths of the submodules that could not be written.
    pub fn check_out(&self, target: &Path, left_out: &str, scratch: &Path) -> Result<Vec<String>> {
        let top = PathBuf::from(git(&self.folder, None, &["rev-parse", "--show-toplevel"])?);
        let left_out = format!(":(glob){}{left_out}/*/**", self.prefix);
        check_out(
            &top,
            &self.id,
            target,
            Some(&left_out),
            &scratch.join("index"),
        )
    }
}

fn check_out(
    top: &Path,
    commit: &str,
    target: &Path,
    left_out: Option<&str>,
    index: &Path,
) -> Result<Vec<String>> {
    let run = |arguments: &[&str]| git(top, Some(index), arguments);
    run(&["read-tree", commit])?;
    if let Some(paths) = left_out {
        run(&[
            "rm",
            "--cached",
            "-rfq",
            "--sparse",
            "--ignore-unmatch",
            "--",
            paths,
        ])?;
    }
    fs::create_dir_all(target)?;
    // As the work tree, so that the commit's own attributes and LFS files apply.
    run(&[
        &format!("--work-tree={}", target.display()),
        "checkout-index",
        "--all",
        "--force",
    ])?;
    let (entries, mut missing) = (run(&["ls-files", "--stage", "-z"])?, Vec::new());
    for submodule in entries
        .split('\0')
        .filter_map(|entry| entry.strip_prefix("160000 "))
    {
        let Some(((commit, _), path)) = submodule
            .split_once('\t')
            .and_then(|(it, path)| Some((it.split_once(' ')?, path)))
        else {
            continue;
        };
        let inner = top
            .join(path)
            .join(".git")
            .exists()
            .then(|| check_out(&top.join(path), commit, &target.join(path), None, index));
        match inner {
            Some(Ok(inner)) => missing.extend(inner.iter().map(|it| format!("{path}/{it}"))),
            _ => missing.push(path.into()),
        }
    }
    Ok(missing)
}
