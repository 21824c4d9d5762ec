//! `assert_frame!` beside the usual check in a test: decode the golden, and take nv-flip's mean.

use std::panic;
use std::path::Path;
use std::time::Duration;

use framecheck::assert_frame;
use image::RgbImage;
use peers::Target::Faster;
use peers::pictures::{landscape, with_fault, with_noise};
use peers::{Table, nv, race};

const ROUNDS: usize = 7;

fn main() {
    peers::enter_empty_project();
    let table = Table::start();
    for (name, width, height) in [("384×216", 384, 216), ("1080p", 1920, 1080)] {
        let golden = landscape(width, height);
        let noisy = with_noise(&golden);
        for (what, actual, passes) in [
            ("noise", &noisy, true),
            ("noise and a fault", &with_fault(&noisy), false),
        ] {
            let work = format!("`assert_frame!`, {name}, {what}");
            let times = check(&format!("{width}-{passes}"), &golden, actual, passes);
            table.row(&work, "nv-flip", times, Faster(2.0));
        }
    }
}

fn check(name: &str, golden: &RgbImage, actual: &RgbImage, passes: bool) -> [Duration; 2] {
    // A run may check each golden once.
    let names = Vec::from_iter((0..=ROUNDS).map(|round| format!("{name}-{round}")));
    let file = |name: &str| Path::new("golden/tests").join(name).with_extension("png");
    names
        .iter()
        .for_each(|name| golden.save(file(name)).unwrap());
    let mut unused = names.iter();
    let mut ours = || {
        let name = unused.next().unwrap();
        let hook = panic::take_hook();
        panic::set_hook(Box::new(|_| ()));
        let outcome = panic::catch_unwind(|| assert_frame!(name, actual));
        panic::set_hook(hook);
        let failure = outcome
            .err()
            .map(|text| *text.downcast::<String>().unwrap());
        assert_eq!(failure.is_none(), passes, "{failure:?}");
        assert!(failure.is_none_or(|text| text.contains("FAIL")));
    };
    let mut theirs = || {
        let (_, errors) = nv::check(&file(&names[0]), actual);
        if !passes {
            let heat = errors.apply_color_lut(&nv_flip::magma_lut()).to_vec();
            let heat = RgbImage::from_raw(actual.width(), actual.height(), heat).unwrap();
            heat.save("heat.png")
                .and(actual.save("actual.png"))
                .unwrap();
        }
    };
    race(ROUNDS, [&mut ours, &mut theirs])
}
