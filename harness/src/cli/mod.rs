//! Arguments in, exit code out.

mod accept;
mod compare;
mod lint;
mod merge;
mod prune;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use crate::check::Project;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
struct Common {
    /// Run in the project at or above DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,
    /// Write output to DIR [default: target/framecheck in the project]
    #[arg(long, value_name = "DIR", global = true)]
    out: Option<PathBuf>,
    /// Print one JSON document, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
}

impl Common {
    fn project(&self) -> Result<Project> {
        let mut project = Project::find(self.directory.as_deref().unwrap_or(".".as_ref()))?;
        if let Some(out) = &self.out {
            project.out.clone_from(out);
        }
        Ok(project)
    }
}

#[derive(Subcommand)]
enum Command {
    Compare(compare::Args),
    Accept(accept::Args),
    Prune(prune::Args),
    Merge(merge::Args),
    Lint(lint::Args),
}

pub fn main() -> ExitCode {
    let Cli { common, command } = Cli::parse();
    let outcome = match command {
        Command::Compare(args) => args.run(&common),
        Command::Accept(args) => args.run(&common),
        Command::Prune(args) => args.run(&common),
        Command::Merge(args) => args.run(&common),
        Command::Lint(args) => args.run(&common),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        let message = format!("{error:#}");
        eprintln!("error: {message}");
        if common.json {
            println!(
                "{}",
                serde_json::json!({ "cases": [], "errors": [message] })
            );
        }
        2
    }))
}
