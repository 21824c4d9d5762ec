//! Arguments in, exit code out.

mod accept;
mod compare;
mod doctor;
mod init;
mod lint;
mod list;
mod merge;
mod mutate;
mod options;
mod prune;
mod render;
mod test;
mod update;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};
use serde_json::json;

use crate::report::console;
use crate::{gpu, scene};
use framecheck_run::{Location, Project};

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Exit codes: 0 all matched; 1 something differs or has no golden; 2 the check could not be made.

Examples:
  framecheck init && framecheck update && framecheck test
  framecheck test castle
  framecheck accept castle
  framecheck compare golden.png actual.png"
)]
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
    fn location(&self) -> Result<Location> {
        let mut location = Location::find(self.directory.as_deref().unwrap_or(".".as_ref()))?;
        location.out = self.out.clone().unwrap_or(location.out);
        Ok(location)
    }

    fn project(&self) -> Result<Project> {
        self.location()?.project()
    }

    /// Prints one of the two.
    fn print(&self, document: serde_json::Value, text: &str) {
        match self.json {
            true => console::emit(&format!("{document:#}")),
            false => console::say(text),
        }
    }

    fn print_error(&self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        console::warn(&format!("error: {message}"));
        self.print(json!({ "cases": [], "errors": [message] }), "");
    }
}

#[derive(Subcommand)]
enum Command {
    Test(test::Args),
    Update(update::Args),
    Render(render::Args),
    Compare(compare::Args),
    Accept(accept::Args),
    Prune(prune::Args),
    Merge(merge::Args),
    Lint(lint::Args),
    Init(init::Args),
    Mutate(mutate::Args),
    List(list::Args),
    Watch(watch::Args),
    Doctor(doctor::Args),
    /// Print the JSON Schema of a scene file
    Schema,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(framecheck completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    run(std::env::args_os()).into()
}

/// Gives the exit code. The first argument is the command's name.
pub fn run(arguments: impl Iterator<Item = OsString>) -> u8 {
    gpu::hush_drivers();
    let Cli { common, command } = Cli::parse_from(arguments);
    let outcome = match command {
        Command::Test(args) => args.run(&common),
        Command::Update(args) => args.run(&common),
        Command::Render(args) => args.run(&common),
        Command::Compare(args) => args.run(&common),
        Command::Accept(args) => args.run(&common),
        Command::Prune(args) => args.run(&common),
        Command::Merge(args) => args.run(&common),
        Command::Lint(args) => args.run(&common),
        Command::Init(args) => args.run(&common),
        Command::Mutate(args) => args.run(&common),
        Command::List(args) => args.run(&common),
        Command::Watch(args) => args.run(&common),
        Command::Doctor(args) => args.run(&common),
        Command::Schema => print_file(&scene::schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "framecheck", &mut script);
            print_file(&String::from_utf8_lossy(&script))
        }
    };
    outcome.unwrap_or_else(|error| {
        common.print_error(&error);
        2
    })
}

fn print_file(text: &str) -> Result<u8> {
    console::emit(text.trim_end());
    Ok(0)
}
