//! Where a check is written, and what follows from that: its project, its test and its name.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use framecheck_run::golden::{LIBRARY_FOLDER, check_id};
use framecheck_run::{Location, TestCommands, UPDATE_VARIABLE};

/// The `Site` of the macro call that this expands in.
#[doc(hidden)]
#[macro_export]
macro_rules! __site {
    () => {
        $crate::Site {
            package: ::core::env!("CARGO_PKG_NAME"),
            folder: ::core::env!("CARGO_MANIFEST_DIR"),
            closure: ::core::any::type_name_of_val(&|| ()),
            file: ::core::file!(),
            line: ::core::line!(),
        }
    };
}

#[derive(Clone, Copy)]
pub struct Site {
    pub package: &'static str,
    pub folder: &'static str,
    /// The path of a closure there, which starts with that of its function.
    pub closure: &'static str,
    pub file: &'static str,
    pub line: u32,
}

impl Site {
    /// The runner's word comes first: the tests may have been built elsewhere, or the check may
    /// stand in another package's helper.
    pub(crate) fn location(&self) -> Result<Location> {
        let folder = env::var_os("CARGO_MANIFEST_DIR");
        Location::find(&PathBuf::from(folder.unwrap_or(self.folder.into())))
    }

    /// The test's name as its runner knows it. The thread has it even inside a helper or a macro's
    /// generated case; on a thread with no such name, the function is all that there is to go by.
    pub(crate) fn test(&self) -> Option<String> {
        let (_, function) = self.closure.split_once("::")?;
        let function = function.replace("::{{closure}}", "");
        let is_test = |name: &&str| {
            let is_path = name
                .chars()
                .all(|c| c.is_alphanumeric() || "_:#".contains(c));
            is_path && *name != "main" && !name.ends_with("::main")
        };
        let thread = std::thread::current();
        let mut names = thread.name().into_iter().chain([function.as_str()]);
        names.find(is_test).map(String::from)
    }

    pub(super) fn id(&self, name: Option<&str>) -> Result<String> {
        let name = match name {
            Some(name) => name.replace("::", "/"),
            None => {
                let test = self.test().context(
                    "this check is in no test to name it after; write `assert_frame!(\"name\", …)`",
                )?;
                let krate = self.closure.split("::").next().unwrap_or_default();
                let path = format!("{}/{test}", krate.trim_start_matches('<'));
                path.replace("r#", "").replace("::", "/")
            }
        };
        check_id(&name)?;
        Ok(format!("{LIBRARY_FOLDER}/{name}"))
    }

    /// `filter` selects the test among the package's tests.
    pub(crate) fn commands(&self, filter: &[&str]) -> TestCommands {
        let package = env::var("CARGO_PKG_NAME").unwrap_or(self.package.into());
        let mut words = vec!["cargo", "test", "-p", &package];
        if !filter.is_empty() {
            words.extend(["--"].iter().chain(filter));
        }
        let rerun = shlex::try_join(words).unwrap_or_default();
        let update = format!("{UPDATE_VARIABLE}=1 {rerun}");
        TestCommands { rerun, update }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn id(thread: Option<&str>, closure: &'static str, name: Option<&str>) -> Option<String> {
        let builder = thread
            .into_iter()
            .fold(std::thread::Builder::new(), |builder, name| {
                builder.name(name.into())
            });
        let site = Site {
            closure,
            ..__site!()
        };
        std::thread::scope(|scope| {
            let thread = builder.spawn_scoped(scope, || site.id(name).ok());
            thread.unwrap().join().unwrap()
        })
    }

    #[rstest]
    #[case(
        Some("sky::dusk"),
        "app::helper::{{closure}}",
        Some("tests/app/sky/dusk")
    )]
    #[case(Some("r#box"), "app::r#box::{{closure}}", Some("tests/app/box"))]
    #[case(
        None,
        "app::sky::dusk::{{closure}}::{{closure}}",
        Some("tests/app/sky/dusk")
    )]
    #[case(Some("pool-worker"), "app::dusk::{{closure}}", Some("tests/app/dusk"))]
    #[case(Some("main"), "app::main::{{closure}}", None)]
    #[case(None, "app::helper<u8>::{{closure}}", None)]
    fn a_check_is_named_after_its_test(
        #[case] thread: Option<&str>,
        #[case] closure: &'static str,
        #[case] expected: Option<&str>,
    ) {
        assert_eq!(id(thread, closure, None).as_deref(), expected);
    }

    #[rstest]
    fn a_name_cannot_leave_the_folder(#[values("", "../a", "/a", "a\\b")] name: &str) {
        assert_eq!(id(None, "app::test", Some(name)), None);
    }
}
