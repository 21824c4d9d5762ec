//! The pieces of English that messages are made of.

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `most` items, and how many are left.
pub fn some_of<'a>(items: impl ExactSizeIterator<Item = &'a str>, most: usize) -> String {
    let rest = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    match rest {
        0 => shown,
        _ => format!("{shown} and {rest} more"),
    }
}

/// "a", "a and b", "a, b and c".
pub fn list(words: &[&str]) -> String {
    match words {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => words.concat(),
    }
}

/// "unknown material `ston`; did you mean `stone`?", or the known names when none is near.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    match known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(near) if likeness(near) > 0.75 => {
            format!("unknown {kind} `{name}`; did you mean `{near}`?")
        }
        Some(_) => format!(
            "unknown {kind} `{name}`; expected one of: {}",
            known.join(", ")
        ),
        None => format!("unknown {kind} `{name}`; none is defined"),
    }
}
