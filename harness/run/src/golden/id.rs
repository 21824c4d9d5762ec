//! Between case ids and the names of files in `golden/`.

use anyhow::{Result, ensure};

use super::EXTENSIONS;

/// Starts the name of a folder of one adapter's goldens.
const ADAPTER: char = '@';

/// An id is a path, so it must stay below its folder and mean the same on every system.
pub fn check_id(id: &str) -> Result<()> {
    let reserved = |c: char| c.is_control() || c == '\\' || c == ':';
    ensure!(
        !id.contains(reserved)
            && !id.starts_with(ADAPTER)
            && id
                .split('/')
                .all(|part| !part.is_empty() && !part.starts_with('.')),
        "{id:?} cannot name a golden: use a relative path that has no `\\` or `:`, \
         no part that starts with `.`, and no `{ADAPTER}` at its start"
    );
    Ok(())
}

/// The case whose golden this is, if it is one; `file` is relative to `golden/`.
pub fn of_file(file: &str) -> Option<&str> {
    let (stem, extension) = file.rsplit_once('.')?;
    let id = match stem.strip_prefix(ADAPTER) {
        Some(rest) => rest.split_once('/')?.1,
        None => stem,
    };
    (EXTENSIONS.contains(&extension) && check_id(id).is_ok()).then_some(id)
}

/// What stands in brackets is left out, since it is mostly versions, which would orphan the folder.
pub fn adapter_folder(adapter: &str) -> Option<String> {
    let mut depth = 0;
    let outside = adapter
        .to_lowercase()
        .chars()
        .map(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            if depth <= 0 && c.is_alphanumeric() {
                c
            } else {
                ' '
            }
        })
        .collect::<String>();
    let words = Vec::from_iter(outside.split_whitespace());
    (!words.is_empty()).then(|| format!("{ADAPTER}{}", words.join("-")))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    fn refuses_ids_that_leave_the_folder_or_hide_in_it(
        #[values(
            "",
            "/etc/x",
            "../x",
            "a/../../x",
            "a//b",
            "a/",
            "a\\b",
            "C:x",
            "@gpu/a",
            "a/.git/x",
            "a\nb"
        )]
        id: &str,
    ) {
        assert!(check_id(id).is_err());
    }

    #[rstest]
    #[case("wall/top-time0.5.png", Some("wall/top-time0.5"))]
    #[case("@llvmpipe/château fort/sky01.exr", Some("château fort/sky01"))]
    #[case("wall/README.md", None)]
    #[case(".git/logo.png", None)]
    fn finds_the_case_of_a_file(#[case] file: &str, #[case] id: Option<&str>) {
        assert_eq!(of_file(file), id);
    }

    #[rstest]
    #[case("llvmpipe (LLVM 15.0.6, 256 bits)", Some("@llvmpipe"))]
    #[case("SwiftShader Device (LLVM (10))", Some("@swiftshader-device"))]
    #[case("Intel(R) UHD Graphics 630 (CFL GT2)", Some("@intel-uhd-graphics-630"))]
    #[case("../..", None)]
    fn names_an_adapter_without_its_version(#[case] adapter: &str, #[case] folder: Option<&str>) {
        assert_eq!(adapter_folder(adapter).as_deref(), folder);
    }
}
