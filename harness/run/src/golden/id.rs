//! Between case ids and the names of files.

use anyhow::{Result, ensure};

use super::{EXTENSIONS, LIBRARY_FOLDER};

/// Starts the name of a folder of one adapter's goldens.
const ADAPTER: char = '@';

/// An id is a path, so it must stay below its folder.
pub fn check_id(id: &str) -> Result<()> {
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
    ensure!(
        !id.contains(|c: char| c.is_control() || c == '\\')
            && !id.starts_with(ADAPTER)
            && id.split('/').all(is_plain),
        "{id:?} cannot name a golden: use a relative path that has no `\\`, \
         no part that starts with `.`, and no `{ADAPTER}` at its start"
    );
    Ok(())
}

/// Checks a name that is to be a folder at the top of `golden/`.
pub fn check_top_folder(name: &str) -> Result<()> {
    check_id(name)?;
    ensure!(
        !name.contains('/') && portable(name) == name,
        "`{name}` cannot be the name of a folder on every system"
    );
    ensure!(
        !name.eq_ignore_ascii_case(LIBRARY_FOLDER),
        "golden/{LIBRARY_FOLDER}/ holds the goldens of library tests; choose another name"
    );
    Ok(())
}

/// A relative path that Windows and GitHub's artifacts take. What they refuse is percent-encoded.
pub fn portable(path: &str) -> String {
    let parts = path.split('/').map(|part| {
        let is_device = is_device(part);
        let spelt = part.char_indices().map(|(at, letter)| {
            let is_refused = letter.is_ascii_control()
                || r#"\:*?"<>|"#.contains(letter)
                || (at + 1 == part.len() && matches!(letter, '.' | ' '))
                || (at == 0 && is_device);
            match is_refused {
                true => format!("%{:02X}", letter as u8),
                false => letter.into(),
            }
        });
        spelt.collect::<String>()
    });
    Vec::from_iter(parts).join("/")
}

/// Windows keeps these names for devices, whatever extension follows.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}

/// The same for all ids that share a file on some disk.
pub fn file_key(id: &str) -> String {
    portable(id).to_lowercase()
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
    // A browser puts the whole name of the GPU in brackets, so only its versions are left out.
    if let Some(device) = adapter.strip_circumfix("ANGLE (", ")") {
        let words = device.split([' ', ',', '(', ')']);
        let words = words.filter(|word| !word.contains('.') && !word.starts_with("0x"));
        return adapter_folder(&format!("angle {}", Vec::from_iter(words).join(" ")));
    }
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
            "@gpu/a",
            "a/.git/x",
            "a\nb"
        )]
        id: &str,
    ) {
        assert!(check_id(id).is_err());
    }

    #[rstest]
    #[case("château fort/time0.5", "château fort/time0.5")]
    #[case("C:a/12:30?", "C%3Aa/12%3A30%3F")]
    #[case("a. /../b", "a.%20/.%2E/b")]
    #[case("Aux/nul.x/com10/console", "%41ux/%6Eul.x/com10/console")]
    fn spells_a_path_for_every_system(#[case] id: &str, #[case] path: &str) {
        assert_eq!(portable(id), path);
        assert_eq!(portable(path), path);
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
    #[case(
        "ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (0x0000C0DE)), SwiftShader)",
        Some("@angle-google-vulkan-swiftshader-device-swiftshader")
    )]
    #[case("ANGLE (Apple, Apple M2) on Gl", Some("@angle-on-gl"))]
    #[case("../..", None)]
    fn names_an_adapter_without_its_version(#[case] adapter: &str, #[case] folder: Option<&str>) {
        assert_eq!(adapter_folder(adapter).as_deref(), folder);
    }
}
