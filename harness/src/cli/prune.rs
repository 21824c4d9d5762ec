use std::collections::HashSet;

use anyhow::{Context, Result};
use framecheck_run::golden::{Orphan, Store};

use super::Common;
use crate::report::console;
use crate::suite::Plan;

/// Remove the goldens that framecheck made and no case claims; needs no GPU, and runs no command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  framecheck prune --dry-run
  framecheck prune")]
pub struct Args {
    /// Only name them
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let project = common.project()?;
        // A project with no scenes is more likely a partial checkout than a wish to lose all.
        let find = || {
            let plan = Plan::load(&project)?;
            let mut gone = HashSet::new();
            for source in &plan.sources {
                gone.extend(source.gone(&project)?);
            }
            plan.orphans(&project, &gone)
        };
        let orphans = find().context("nothing was removed")?;
        let store = Store::of(&project.root);
        let verb = if self.dry_run {
            "would remove"
        } else {
            "removed"
        };
        for orphan in &orphans {
            if !self.dry_run {
                store.remove(orphan)?;
            }
            // At once, in case a later one cannot be removed.
            if !common.json {
                console::say(&format!("{verb} golden/{}", orphan.file()));
            }
        }
        common.print(
            serde_json::json!({ "cases": [], "orphans": Vec::from_iter(orphans.iter().map(Orphan::file)), "removed": !self.dry_run }),
            if orphans.is_empty() {
                "no orphaned goldens"
            } else {
                ""
            },
        );
        Ok(0)
    }
}
