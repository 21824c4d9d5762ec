//! GitHub Actions: a job summary, and annotations on the scene files.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, io};

use super::group::{self, Group};
use super::html::shell::escape;
use super::words;
use crate::Results;
use crate::phrase;

/// GitHub drops a summary of over 1 MiB, so lists and texts are cut short.
const MOST_ROWS: usize = 50;
const LONGEST_TEXT: usize = 600;

pub fn is_running() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Adds the run to the job's summary, if there is one.
pub fn add_summary(run: &Results) -> io::Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let mut file = File::options().create(true).append(true).open(path)?;
    file.write_all(summary(run).as_bytes())
}

/// Text for the log, in which no name can pass for a command to the runner.
pub fn inert(text: String) -> String {
    let is_command = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
    if !text.lines().any(is_command) {
        return text;
    }
    let token = crate::run::new_id();
    format!("::stop-commands::{token}\n{text}\n::{token}::")
}

/// One for each cause, where the scene in the project at `root` names the object.
pub fn annotations(run: &Results, root: &Path) -> Vec<String> {
    let groups = group::by_cause(run, &run.cases);
    let groups = groups.iter().filter(|group| group.outcome.fails_the_run());
    let errors = run
        .errors
        .iter()
        .map(|error| (error.clone(), snippet_place(error)));
    let causes = groups.map(|group| {
        let message = format!("{}\n{}", group.title(), group.extent());
        (
            message,
            snippet_place(&group.headline).or_else(|| scene_place(group, root)),
        )
    });
    let annotation = |(message, place): (String, Option<Place>)| {
        let place = place.and_then(|place| properties(place, root));
        format!(
            "::error {}title=framecheck::{}",
            place.unwrap_or_default(),
            data(&message)
        )
    };
    errors
        .chain(causes)
        .take(MOST_ROWS)
        .map(annotation)
        .collect()
}

/// A file, from the project's root, and a line in it.
type Place = (PathBuf, usize);

/// Where an error points, if it has a snippet.
fn snippet_place(error: &str) -> Option<Place> {
    let pointer = error
        .lines()
        .find_map(|line| line.trim_start().strip_prefix("--> "))?;
    let (file, line) = pointer.rsplit_once(':')?.0.rsplit_once(':')?;
    Some((file.into(), line.parse().ok()?))
}

fn scene_place(group: &Group, root: &Path) -> Option<Place> {
    let source = group.cases[0].source.clone()?;
    let object = group.cause.and_then(|cause| cause.object.as_deref());
    let line = object.and_then(|object| line_naming(object, &root.join(&source)));
    Some((source, line.unwrap_or(1)))
}

/// GitHub wants the path from the top of the repository, of which the project may be a subfolder.
fn properties((file, line): Place, root: &Path) -> Option<String> {
    let workspace = env::var_os("GITHUB_WORKSPACE").and_then(|path| fs::canonicalize(path).ok());
    let file = root.join(file);
    let mut tops = workspace.as_deref().into_iter().chain([root]);
    let file = tops.find_map(|top| file.strip_prefix(top).ok())?;
    let file = data(&file.to_string_lossy().replace('\\', "/"));
    Some(format!(
        "file={},line={line},",
        file.replace(':', "%3A").replace(',', "%2C")
    ))
}

fn line_naming(object: &str, scene: &Path) -> Option<usize> {
    let names_it = |line: &str| {
        let table = line.parse::<toml::Table>().unwrap_or_default();
        table.get("name").and_then(toml::Value::as_str) == Some(object)
    };
    Some(fs::read_to_string(scene).ok()?.lines().position(names_it)? + 1)
}

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn summary(run: &Results) -> String {
    let mark = if run.exit_code() == 0 { "✅" } else { "❌" };
    let mut blocks = vec![format!("### {mark} framecheck: {}", words::totals(run))];
    blocks.extend(
        run.errors
            .iter()
            .take(MOST_ROWS)
            .map(|error| verbatim(&short(error))),
    );
    let groups = group::by_cause(run, &run.cases);
    if !groups.is_empty() {
        let head = "| | Scene | Object | Stage | What happened | Cases |\n|-|-|-|-|-|-|";
        let rows = groups.iter().take(MOST_ROWS).map(row);
        blocks.push(rows.fold(head.into(), |table, row| table + "\n" + &row));
    }
    if groups.len() > MOST_ROWS {
        blocks.push(format!("The report has {} more.", groups.len() - MOST_ROWS));
    }
    let orphans = phrase::some_of(run.orphans.iter().map(String::as_str), MOST_ROWS);
    let facts = [
        ("Adapter", words::adapter(run).unwrap_or_default()),
        ("Tolerance", words::tolerances(&run.cases).join("; ")),
        ("Orphaned goldens", orphans),
    ];
    let facts = facts.iter().filter(|(_, fact)| !fact.is_empty());
    blocks.extend(facts.map(|(name, fact)| format!("**{name}:** {}", text(fact))));
    if run.cases.iter().any(crate::CaseResult::is_acceptable) {
        blocks.push(
            "Download the run's output and open its `report.html`. To accept every frame in it:"
                .into(),
        );
        blocks.push(verbatim(&format!(
            "framecheck accept --from ARTIFACT.zip --run {}",
            run.run
        )));
    }
    blocks.join("\n\n") + "\n\n"
}

fn row(group: &Group) -> String {
    let cause = group.cause;
    let what = [cause.map_or(&group.headline, |cause| &cause.detail)];
    let what = what.into_iter().chain(&group.notes).map(String::as_str);
    let cells = [
        group.outcome.label().into(),
        group.scene.into(),
        cause.and_then(words::culprit).unwrap_or_default(),
        cause
            .map(|cause| words::name(cause.stage))
            .unwrap_or_default(),
        what.collect::<Vec<_>>().join("\n"),
        group.extent(),
    ];
    format!("| {} |", cells.map(|cell| text(&cell)).join(" | "))
}

/// Markdown that reads as `plain` does, inside a line or a table's cell.
fn text(plain: &str) -> String {
    let mut markdown = String::new();
    for letter in escape(&short(plain)).chars() {
        match letter {
            '\n' => markdown.push_str("<br>"),
            '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '|' | '$' | '@' | ':' => {
                markdown.extend(['\\', letter]);
            }
            _ if letter.is_control() => markdown.push(' '),
            _ => markdown.push(letter),
        }
    }
    markdown
}

fn verbatim(plain: &str) -> String {
    format!("<pre>{}</pre>", escape(plain))
}

fn short(text: &str) -> String {
    match text.len() > LONGEST_TEXT {
        true => format!("{}…", &text[..text.floor_char_boundary(LONGEST_TEXT)]),
        false => text.into(),
    }
}
