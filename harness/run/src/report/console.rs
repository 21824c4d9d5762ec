//! Standard output and standard error.

use std::io::{self, Write};

use super::github;

/// Prints text for people, which may hold anything that users wrote.
pub fn say(text: &str) {
    write_line(io::stdout(), &harmless(text));
}

/// The same on standard error.
pub fn warn(text: &str) {
    write_line(io::stderr(), &harmless(text));
}

/// Prints what a program will read, as it is.
pub fn emit(text: &str) {
    write_line(io::stdout(), text);
}

/// A reader that has seen enough, such as `head`, must not change the exit code.
pub(super) fn write_line(mut stream: impl Write, text: &str) {
    if !text.is_empty() {
        let _ = writeln!(stream, "{text}");
    }
}

fn harmless(text: &str) -> String {
    match github::is_running() {
        true => github::inert(printable(text)),
        false => printable(text),
    }
}

/// A name cannot move the cursor or recolour the terminal.
pub(super) fn printable(text: &str) -> String {
    let is_layout = |letter| matches!(letter, '\t' | '\n');
    text.replace(
        |letter: char| letter.is_control() && !is_layout(letter),
        "\u{fffd}",
    )
}
