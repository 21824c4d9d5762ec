//! libtest's arguments, with the newer ones that libtest-mimic lacks.

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};

#[derive(Clone)]
pub struct Arguments {
    /// With no filter, since `selects` applies those.
    pub rest: libtest_mimic::Arguments,
    pub fail_fast: bool,
    filters: Vec<String>,
}

impl Arguments {
    pub fn parse() -> Self {
        let matches = libtest_mimic::Arguments::command()
            .mut_arg("nocapture", |argument| argument.alias("no-capture"))
            .mut_arg("filter", |argument| argument.action(ArgAction::Append))
            .arg(
                Arg::new("fail-fast")
                    .long("fail-fast")
                    .action(ArgAction::SetTrue)
                    .help("Stop after the first failure"),
            )
            .get_matches();
        let mut rest =
            libtest_mimic::Arguments::from_arg_matches(&matches).unwrap_or_else(|it| it.exit());
        let fail_fast = matches.get_flag("fail-fast");
        rest.filter = None;
        rest.test_threads = rest
            .test_threads
            .filter(|_| !fail_fast)
            .or(fail_fast.then_some(1));
        Self {
            rest,
            fail_fast,
            filters: matches
                .get_many("filter")
                .into_iter()
                .flatten()
                .cloned()
                .collect(),
        }
    }

    pub fn selects(&self, name: &str) -> bool {
        let matches = |filter: &String| match self.rest.exact {
            true => name == filter,
            false => name.contains(filter),
        };
        (self.filters.is_empty() || self.filters.iter().any(matches))
            && !self.rest.skip.iter().any(matches)
    }

    /// A name for the test of a scene or a source whose cases are unknown, or with `None` of a
    /// project. A filter that starts as its ids do selects it, and with `any_substring` so does
    /// any filter that might have matched one of them.
    pub fn name_for(&self, owner: Option<&str>, any_substring: bool) -> String {
        let own = owner.unwrap_or("scenes");
        let is_inside =
            |filter: &&String| owner.is_none_or(|it| filter.starts_with(&format!("{it}/")));
        let mut filters = self.filters.iter().filter(|_| !self.selects(own));
        match (filters.clone().find(is_inside), filters.next()) {
            (Some(filter), _) if self.rest.exact => filter.clone(),
            (Some(filter), _) => format!("{own}/ (which may hold {filter})"),
            (_, Some(filter)) if any_substring && !self.rest.exact => {
                format!("{own}/ (which may hold {filter})")
            }
            _ => own.into(),
        }
    }
}
