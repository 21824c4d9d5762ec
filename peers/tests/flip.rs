//! Our FLIP against NVIDIA's: LDR through the nv-flip crate, and HDR through flip-evaluator.

use std::process::Command;

use framecheck::compare::{Criteria, FlipSummary, Percentile, Ppd, Tolerance, compare, flip};
use image::{DynamicImage, Rgb, Rgb32FImage, RgbImage};
use nv_flip::{FlipImageFloat, FlipImageRgb8, FlipPool};
use peers::pictures::{landscape, random, with_fault, with_noise};
use rstest::rstest;

fn nv_flip(golden: &RgbImage, actual: &RgbImage, ppd: f32) -> FlipImageFloat {
    let [golden, actual] = [golden, actual]
        .map(|image| FlipImageRgb8::with_data(image.width(), image.height(), image));
    nv_flip::flip(golden, actual, ppd)
}

fn static_noise(image: &RgbImage) -> RgbImage {
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        Rgb([7, 8, 9].map(|seed| (random(x, y, seed) * 256.0) as u8))
    })
}

#[rstest]
fn ldr_agrees_with_nv_flip(
    #[values((1, 1), (2, 3), (40, 1), (1, 70), (19, 21), (193, 65), (400, 216))] size: (u32, u32),
    #[values(with_noise, with_fault, static_noise)] change: fn(&RgbImage) -> RgbImage,
    #[values(5.0, 30.0, 67.0, 200.0)] ppd: f32,
) {
    let golden = landscape(size.0, size.1);
    let actual = change(&golden);
    let theirs = nv_flip(&golden, &actual, ppd).to_vec();
    let ours = flip(&golden.into(), &actual.into(), ppd.try_into().unwrap()).unwrap();
    let gaps = Vec::from_iter(ours.iter().zip(&theirs).map(|(ours, theirs)| ours - theirs));
    let mean = (gaps.iter().sum::<f32>() / gaps.len() as f32).abs();
    println!(
        "gap: mean {mean:e}, pixel {:e}",
        gaps.iter().fold(0.0, |most, gap| gap.abs().max(most))
    );
    assert!(mean < 1e-4 && gaps.iter().all(|gap| gap.abs() < 1e-3));
}

#[rstest]
fn percentiles_agree_with_nv_flip(
    #[values(0.25, 0.5, 0.95)] at: f32,
    #[values(false, true)] weighted: bool,
) {
    let golden = landscape(200, 120);
    let actual = with_noise(&golden);
    let map = nv_flip(&golden, &actual, nv_flip::DEFAULT_PIXELS_PER_DEGREE);
    let theirs = FlipPool::from_image(&map).get_percentile(at, weighted);
    let (golden, actual) = (golden.into(), actual.into());
    let passes = |max| {
        let mut criteria = Criteria::from(Tolerance::Portable);
        criteria.limits.flip_percentiles = vec![Percentile { at, max, weighted }];
        compare(&golden, &actual, &criteria).failure.is_none()
    };
    assert!(passes(theirs + 1e-4) && !passes(theirs - 1e-4));
}

/// It takes raw floats, since flip-evaluator crashes on the EXR files that `image` writes.
const EVALUATE: &str = "\
import sys, numpy, flip_evaluator
frames = [numpy.fromfile(path, 'float32').reshape(120, 200, 3) for path in sys.argv[1:]]
print(flip_evaluator.evaluate(*frames, 'HDR')[1])";

#[rstest]
#[case::dim(|level: f32| 0.05 * level)]
#[case::wide(|level: f32| (14.0 * level - 7.0).exp2())]
#[case::bright(|level: f32| 4000.0 * level.powi(4))]
#[case::mostly_black(|level: f32| 30.0 * (level - 0.75).max(0.0))]
fn hdr_agrees_with_flip_evaluator(
    #[case] curve: fn(f32) -> f32,
    #[values(with_noise, with_fault, static_noise)] change: fn(&RgbImage) -> RgbImage,
) {
    let folder = tempfile::tempdir().unwrap();
    let golden = landscape(200, 120);
    let frames = [change(&golden), golden].map(|image| {
        let samples = image.iter().map(|&level| curve(f32::from(level) / 255.0));
        DynamicImage::from(Rgb32FImage::from_raw(200, 120, samples.collect()).unwrap())
    });
    let [actual, golden] = &frames;
    let paths = [("golden.raw", golden), ("actual.raw", actual)].map(|(name, frame)| {
        let path = folder.path().join(name);
        std::fs::write(&path, frame.as_bytes()).unwrap();
        path
    });
    let mut python = Command::new(peers::tool("FLIP_PYTHON"));
    let output = python.args(["-c", EVALUATE]).args(paths).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let theirs: f32 = String::from_utf8(output.stdout)
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    let ours = FlipSummary::from(&flip(golden, actual, Ppd::default()).unwrap()).mean;
    println!("gap: HDR mean {:e}", (ours - theirs).abs());
    assert!((ours - theirs).abs() < 1e-3, "{ours} against {theirs}");
}
