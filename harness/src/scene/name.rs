//! Names that become part of a golden's path, and so must work on every disk.

use std::collections::HashMap;

use super::{At, Checked};

/// Leaves room in a 255-byte file name for the endings of goldens and artifacts.
const MAX_BYTES: usize = 180;

pub fn check(name: &str) -> Result<(), String> {
    let why = if let Some(odd) = name
        .chars()
        .find(|&c| c.is_control() || r#"/\:*?"<>|"#.contains(c))
    {
        format!("it contains {odd:?}")
    } else if name.is_empty() {
        "it is empty".into()
    } else if name.starts_with('.') || name.ends_with(['.', ' ']) {
        "it starts with a dot, or ends with a dot or a space".into()
    } else if name.len() > MAX_BYTES {
        format!("it is over the limit of {MAX_BYTES} bytes")
    } else {
        return Ok(());
    };
    Err(format!("`{name}` cannot be part of a golden's path: {why}"))
}

/// Checks each name, and that no two would be one file on a case-insensitive disk.
pub fn check_all<'a>(names: impl Iterator<Item = (&'a str, At<()>)>) -> Checked {
    let mut seen = HashMap::new();
    for (name, place) in names {
        check(name).map_err(|why| place.problem(why))?;
        if let Some(other) = seen.insert(name.to_lowercase(), name) {
            let disk = if other == name {
                "any"
            } else {
                "a case-insensitive"
            };
            return Err(place.problem(format!(
                "`{other}` and `{name}` would share a golden on {disk} disk"
            )));
        }
    }
    Ok(())
}

pub fn check_scene(name: &str) -> Result<(), String> {
    check(name)?;
    let folded = name.to_lowercase();
    if folded == "tests" {
        return Err(
            "a scene cannot be named `tests`: golden/tests/ holds the goldens of library tests"
                .into(),
        );
    }
    match folded.split('.').next().unwrap_or_default().as_bytes() {
        b"con"
        | b"prn"
        | b"aux"
        | b"nul"
        | [b'c', b'o', b'm', b'1'..=b'9']
        | [b'l', b'p', b't', b'1'..=b'9'] => Err(format!(
            "`{name}` cannot be part of a golden's path: Windows keeps it for a device"
        )),
        _ => Ok(()),
    }
}
