use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::Common;
use framecheck_run::accept::Acceptance;
use framecheck_run::download::Download;
use framecheck_run::output::RESULTS;
use framecheck_run::{Filter, Results, Status};

use crate::report::console;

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
    /// Take the frames only if they are those of this run, as its summary and its JSON name it
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    /// Keep the shared goldens, and override them on the frames' adapter alone
    #[arg(long)]
    for_adapter: bool,
    /// Keep the goldens, and add these frames as further valid ones
    #[arg(long, conflicts_with = "for_adapter")]
    also: bool,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<u8> {
        let location = common.location()?;
        if let Some(zip) = self.filter.iter().find(|word| word.ends_with(".zip")) {
            bail!("`{zip}` would be a filter; to accept a CI artifact, put --from before it");
        }
        let filter = Filter::new(&self.filter)?;
        let mut output = match &self.from {
            Some(path) => Download::find(path)
                .with_context(|| format!("cannot accept from {}", path.display()))?,
            None if location.out.join(RESULTS).exists() => Download::Folder(location.out.clone()),
            None => bail!(
                "there is no run in {}; run `framecheck test` first",
                location.out.display()
            ),
        };
        let run: Results = output
            .read(RESULTS)
            .and_then(|json| Ok(serde_json::from_slice(&json)?))
            .with_context(|| format!("cannot read the run's {RESULTS}"))?;
        ensure!(
            self.filter.is_empty()
                || run.cases.is_empty()
                || run.cases.iter().any(|case| filter.matches(&case.id)),
            "no case of the run matches `{}`",
            self.filter.join("` or `")
        );
        let acceptance = Acceptance {
            root: &location.root,
            run: self.run.as_deref(),
            is_download: self.from.is_some(),
            filter: &filter,
            also: self.also,
            for_adapter: self.for_adapter,
            read: &mut |file| output.read(file),
        };
        let accepted = Results {
            cases: acceptance.accept(&run)?,
            run: run.run,
            ..Results::default()
        };
        if common.json {
            console::emit(&serde_json::to_string_pretty(&accepted)?);
        } else {
            print(&accepted);
        }
        Ok(accepted.exit_code())
    }
}

fn print(Results { cases, .. }: &Results) {
    let (mut written, mut refused) = (0, 0);
    for case in cases {
        let id = case.id.escape_debug();
        if case.status == Status::Error {
            refused += 1;
            let why = case.message.as_deref().unwrap_or_default();
            console::warn(&format!("refused {id}: {why}"));
        } else if case.written {
            written += 1;
            let more = case.message.as_ref().map(|more| format!("; {more}"));
            console::say(&format!("accepted {id}{}", more.unwrap_or_default()));
        }
    }
    console::say(&match (written, refused) {
        (0, 0) => "nothing to accept".into(),
        (_, 0) => format!("{written} accepted"),
        _ => format!("{written} accepted, {refused} refused"),
    });
}
