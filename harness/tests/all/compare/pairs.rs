//! Crops of our own scenes, in `harness/tests/pairs/`. Each folder has a golden from lavapipe 22,
//! the same frame from other drivers, and that frame after one edit to a shader.

use std::fs;

use framecheck::compare::{Criteria, Tolerance, compare};
use image::DynamicImage;
use rstest::rstest;

use crate::support::repository;

/// The name and severity of each frame whose name starts with `prefix`, as it is and turned.
fn severities(prefix: &str, tolerance: Tolerance) -> Vec<(String, f32)> {
    let entries = |folder| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let mut criteria = Criteria::from(tolerance);
    // A limit that cannot be broken reports the margin, and at this distance FLIP is quick.
    (criteria.limits.flip_max, criteria.limits.ppd) = (Some(1.0), "1".parse().unwrap());
    let mut found = Vec::new();
    for path in entries(repository("harness/tests/pairs")).flat_map(entries) {
        if path
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .starts_with(prefix)
        {
            let frames =
                [&path.with_file_name("golden.png"), &path].map(|path| image::open(path).unwrap());
            for [golden, actual] in [frames.each_ref().map(DynamicImage::rotate90), frames] {
                let severity = compare(&golden, &actual, &criteria).figures.severity;
                found.push((path.display().to_string(), severity.unwrap()));
            }
        }
    }
    assert!(!found.is_empty());
    found
}

#[rstest]
#[case("noise-", Tolerance::Portable)]
#[case("noise-mesa-", Tolerance::Tight)]
fn another_driver_passes_with_room_to_spare(#[case] prefix: &str, #[case] tolerance: Tolerance) {
    for (name, severity) in severities(prefix, tolerance) {
        assert!(severity < 0.8, "{name}: {severity}");
    }
}

#[test]
fn an_edited_shader_fails_with_room_to_spare() {
    for (name, severity) in severities("fault-", Tolerance::Portable) {
        assert!(severity > 1.25, "{name}: {severity}");
    }
}
