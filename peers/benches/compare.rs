//! FLIP beside nv-flip, and the `compare` command beside odiff.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::thread;

use framecheck::compare::{Ppd, flip};
use image::{DynamicImage, RgbImage};
use peers::Target::Faster;
use peers::pictures::{landscape, mixed_variant, variants, with_noise};
use peers::{Table, nv, race, run};

const SMALL: (&str, u32, u32) = ("384×216", 384, 216);
const LARGE: [(&str, u32, u32); 2] = [("1080p", 1920, 1080), ("4K", 3840, 2160)];
/// odiff's exit code for frames that differ.
const ODIFF_DIFFERS: i32 = 22;

fn main() {
    let table = Table::start();
    for (name, width, height) in [SMALL].into_iter().chain(LARGE) {
        flip_map(&table, name, &landscape(width, height));
    }
    for (name, width, height) in LARGE {
        files(&table, name, &landscape(width, height));
    }
    folders(&table, &landscape(SMALL.1, SMALL.2));
}

fn flip_map(table: &Table, name: &str, golden: &RgbImage) {
    let images = [golden.clone(), with_noise(golden)];
    let frames = images.clone().map(DynamicImage::from);
    let mut ours = || {
        drop(black_box(
            flip(&frames[0], &frames[1], Ppd::default()).unwrap(),
        ))
    };
    // Both start from 8-bit pixels in memory.
    let mut theirs = || drop(black_box(nv::flip(&images[0], &images[1])));
    let rounds = (10_000 / golden.height()) as usize;
    let work = format!("FLIP map, {name}, every pixel different");
    table.row(
        &work,
        "nv-flip",
        race(rounds, [&mut ours, &mut theirs]),
        Faster(16.0),
    );
}

fn files(table: &Table, name: &str, golden: &RgbImage) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (file, bytes) in ["golden.png", "noise.png", "fault.png"]
        .iter()
        .zip(variants(golden))
    {
        fs::write(folder.join(file), bytes).unwrap();
    }
    for (work, actual, differs, target) in [
        ("±1 noise", "noise.png", false, 2.0),
        ("noise and a fault, with pictures", "fault.png", true, 1.0),
    ] {
        let mut ours = || framecheck(folder, ["golden.png", actual], differs);
        let mut theirs = || {
            odiff(
                folder,
                ["golden.png", actual],
                differs.then_some("diff.png"),
            )
        };
        let times = race(11, [&mut ours, &mut theirs]);
        table.row(
            &format!("Two {name} PNGs, {work}"),
            "odiff",
            times,
            Faster(target),
        );
    }
}

fn folders(table: &Table, golden: &RgbImage) {
    const PAIRS: usize = 1000;
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let variants = variants(golden);
    let paths = |pair: usize| ["golden", "actual", "diff"].map(|side| format!("{side}/{pair}.png"));
    for side in ["golden", "actual", "diff"] {
        fs::create_dir(folder.join(side)).unwrap();
    }
    for pair in 0..PAIRS {
        let [golden, actual, _] = paths(pair);
        fs::write(folder.join(golden), &variants[0]).unwrap();
        fs::write(folder.join(actual), &variants[mixed_variant(pair)]).unwrap();
    }
    let half = |pairs: std::ops::Range<usize>| {
        for pair in pairs {
            let [golden, actual, diff] = paths(pair);
            odiff(
                folder,
                [&golden, &actual],
                (mixed_variant(pair) == 2).then_some(&diff),
            );
        }
    };
    let mut ours = || framecheck(folder, ["golden", "actual"], true);
    let mut theirs = || {
        thread::scope(|scope| {
            scope.spawn(|| half(0..PAIRS / 2));
            half(PAIRS / 2..PAIRS);
        });
    };
    let times = race(3, [&mut ours, &mut theirs]);
    table.row(
        "Folders of 1,000 mixed 384×216 pairs",
        "odiff, two at a time",
        times,
        Faster(2.0),
    );
}

fn framecheck(folder: &Path, paths: [&str; 2], differs: bool) {
    let mut command = Command::new(peers::framecheck());
    run(
        command.current_dir(folder).arg("compare").args(paths),
        differs.into(),
    );
}

/// `diff` is the picture to write, for files that differ.
fn odiff(folder: &Path, paths: [&str; 2], diff: Option<&str>) {
    let mut command = Command::new(peers::tool("ODIFF"));
    let code = diff.map_or(0, |_| ODIFF_DIFFERS);
    run(command.current_dir(folder).args(paths).args(diff), code);
}
