use anyhow::{Context, Result, ensure};

use super::Common;
use crate::check::orphans;
use crate::golden::Store;
use crate::report::console;
use crate::scene;

/// Remove goldens that no scene claims; needs no GPU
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
        let mut scenes = Vec::new();
        for (name, scene) in scene::load_all(&project.root)? {
            scenes.push(scene.with_context(|| {
                format!("nothing was removed, because scene `{name}` does not load")
            })?);
        }
        let cases = scenes
            .iter()
            .flat_map(|scene| &scene.views)
            .flat_map(|view| &view.cases);
        let orphans = orphans(&project, cases.map(|case| &*case.id))?;
        // More likely a partial checkout, or goldens kept for `compare`, than a wish to lose all.
        ensure!(
            !scenes.is_empty() || orphans.is_empty(),
            "nothing was removed, because {} has no scenes to judge by",
            project.root.display()
        );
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
                console::say(&format!("{verb} golden/{orphan}"));
            }
        }
        common.print(
            serde_json::json!({ "cases": [], "orphans": orphans, "removed": !self.dry_run }),
            if orphans.is_empty() {
                "no orphaned goldens"
            } else {
                ""
            },
        );
        Ok(0)
    }
}
