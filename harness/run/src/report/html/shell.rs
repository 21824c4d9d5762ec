//! A page that needs nothing beside it: its styles, scripts and data are all inside.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

/// Marks a page as ours.
pub const GENERATOR: &str = r#"<meta name="generator" content="framecheck">"#;

/// The name and text of an ES module, which others import as `framecheck/<name>`.
pub type Script = (&'static str, &'static str);

const STYLE: &str = include_str!("style/shell.css");
const SCRIPTS: [Script; 2] = [
    ("dom.js", include_str!("script/dom.js")),
    ("shell.js", include_str!("script/shell.js")),
];

/// A page that runs `main.js`, one of `scripts`, which builds the body from `embedded("data")`.
/// More can be appended with `json_element`, and the script does not wait for that to be read.
pub fn page(title: &str, styles: &[&str], scripts: &[Script], data: &impl Serialize) -> String {
    // A local page cannot import a neighbouring file, but it can import a data URL.
    let import = |(name, text): &Script| {
        let module = format!("{text}//# sourceURL={name}");
        (
            format!("framecheck/{name}"),
            data_url("text/javascript", module.as_bytes()).to_string(),
        )
    };
    let imports: BTreeMap<_, _> = SCRIPTS.iter().chain(scripts).map(import).collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
{GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{STYLE}{styles}</style>
<script type="importmap">{imports}</script>
<body>
<noscript>This page needs JavaScript.</noscript>
{data}<script type="module" async>import "framecheck/main.js";</script>
"#,
        title = escape(title),
        styles = styles.concat(),
        imports = serde_json::json!({ "imports": imports }),
        data = json_element("data", data),
    )
}

/// Data for `embedded(id)`. With no `<` in it, nothing in it can end the element.
pub fn json_element(id: &str, data: &impl Serialize) -> String {
    let json = serde_json::to_string(data).expect("a page's data has only string keys");
    let (id, json) = (escape(id), json.replace('<', r"\u003c"));
    format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n")
}

pub fn data_url(media_type: &str, bytes: &[u8]) -> impl Display {
    let text = Base64Display::new(bytes, &STANDARD);
    fmt::from_fn(move |formatter| write!(formatter, "data:{media_type};base64,{text}"))
}

pub fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
