//! The API for people with a renderer of their own.

pub(crate) mod gather;

use crate::check::Mode;

/// What a test does with its frames: it writes goldens only under `FRAMECHECK_UPDATE=1`.
pub(crate) fn mode() -> Mode {
    match std::env::var("FRAMECHECK_UPDATE").as_deref() {
        Ok("1") => Mode::Update {
            force: false,
            for_adapter: false,
        },
        _ => Mode::Test,
    }
}
