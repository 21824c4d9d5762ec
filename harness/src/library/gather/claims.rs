//! Who has checked which golden in this run: a file for each golden, and in it a line for each check.

use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::identity::PROCESS;
use crate::golden;

/// The goldens of one check.
pub struct Claims {
    pub ids: Vec<String>,
    files: Vec<PathBuf>,
    own: Claim,
}

#[derive(Serialize, Deserialize)]
struct Claim {
    /// For people.
    claimant: String,
    /// Under nextest this names the test.
    command: String,
    process: String,
}

impl Claims {
    pub fn stake(folder: &Path, ids: &[String], claimant: &str) -> Result<Self> {
        // Ids that differ only in case are one file on some disks.
        let file = |id: &String| folder.join(golden::hash(id.to_lowercase().as_bytes()));
        let claims = Self {
            ids: ids.into(),
            files: ids.iter().map(file).collect(),
            own: Claim {
                claimant: claimant.into(),
                command: format!("{:?}", env::args_os()),
                process: PROCESS.clone(),
            },
        };
        let line = serde_json::to_string(&claims.own)? + "\n";
        fs::create_dir_all(folder)?;
        for file in &claims.files {
            let mut file = File::options().create(true).append(true).open(file)?;
            file.write_all(line.as_bytes())?;
        }
        Ok(claims)
    }

    /// Fails if any other check has claimed one of the goldens, other than an earlier try of this one.
    pub fn ensure_sole(&self) -> Result<()> {
        for (id, file) in self.ids.iter().zip(&self.files) {
            let mut claims = read(file);
            claims.retain(|claim| !self.own.is_retry_of(claim));
            let own = &self.own.claimant;
            let rival = claims.iter().find(|claim| claim.claimant != *own);
            ensure!(
                claims.len() <= 1,
                "two checks claim golden/{id}: {} and {own}; give each a name of its own, \
                 as in `assert_frame!(\"name\", …)`",
                rival.map_or(own, |rival| &rival.claimant)
            );
        }
        Ok(())
    }

    /// Whether the run can have no other result for these goldens.
    pub fn are_first(&self) -> bool {
        self.files.iter().all(|file| read(file).len() == 1)
    }
}

impl Claim {
    fn is_retry_of(&self, other: &Self) -> bool {
        (&self.claimant, &self.command) == (&other.claimant, &other.command)
            && self.process != other.process
    }
}

/// A line that is still being written is left out; its writer will see all the others.
fn read(file: &Path) -> Vec<Claim> {
    let text = fs::read_to_string(file).unwrap_or_default();
    let claims = text.lines().map(serde_json::from_str);
    claims.flatten().collect()
}
