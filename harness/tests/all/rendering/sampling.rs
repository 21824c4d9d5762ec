//! The resolve, tiles, readback and repeatability.

use std::fs;

use rstest::rstest;

use super::{BENCH, Rendering, assert_near};
use crate::support::{Project, repository};

const SHAPES: &str = "channels = []\nhdr = true\n[[objects]]\nshape = 'torus'\nrotation = [60, 0, 1]\nscale = [38, 1.5, 1.5]";

/// At factors 7 and 8 the samples are too many for one tile.
#[rstest]
fn the_resolve_is_the_mean_of_the_samples(#[values(1, 2, 3, 4, 5, 6, 7, 8)] factor: u32) {
    let bench = BENCH.replace("tonemap = false", "");
    let render = |scale: u32, ssaa| {
        let matrix = format!(
            "size = [{}, {}]\nmatrix.ssaa = {ssaa}",
            300 * scale,
            12 * scale
        );
        Rendering::of(&[&bench, &matrix, SHAPES]).hdr(&format!("sky-black-ssaa{ssaa}"))
    };
    let (resolved, samples) = (render(1, factor), render(factor, 1));
    assert!(resolved.pixels().filter(|pixel| pixel[0] > 0.1).count() > 500);
    for (x, y, pixel) in resolved.enumerate_pixels() {
        let block = (0..factor * factor)
            .map(|index| samples[(x * factor + index % factor, y * factor + index / factor)][0]);
        assert_near(
            pixel[0],
            block.sum::<f32>() / (factor * factor) as f32,
            0.002,
        );
    }
}

/// Rows are padded to 256 bytes on the way back, and the widest frame takes three tiles.
#[rstest]
fn a_vertical_stripe_stays_vertical(#[values(1, 63, 65, 1919, 4101)] width: u32) {
    let scene = format!(
        "size = [{width}, 4]\nmatrix.ssaa = 1\nchannels = ['albedo']\nmaterials.it = {{ color = 1, unlit = true }}
        [[objects]]\nshape = 'box'\nsize = [0.5, 9, 1]\nposition = [{}, 0, 0]\nmaterial = 'it'",
        (width - 1) as f32 / 4.0
    );
    let stripe = Rendering::of(&[BENCH, &scene]);
    for frame in [stripe.lit("sky-black-ssaa1"), stripe.lit("channel-albedo")] {
        assert_eq!(frame.dimensions(), (width, 4));
        assert!(
            frame
                .enumerate_pixels()
                .all(|(x, _, pixel)| (pixel[0] > 0) == (x == width - 1))
        );
    }
}

#[test]
fn msaa_gives_an_edge_its_coverage() {
    let scene = "size = [2, 2]\nmsaa = 4\nchannels = []\nmaterials.it = { color = 1, unlit = true }
        [[objects]]\nshape = 'box'\nsize = [1.5, 2, 1]\nposition = [-0.25, 0, 0]\nmaterial = 'it'";
    let frame = Rendering::of(&[&BENCH.replace("tonemap = false", "hdr = true"), scene])
        .hdr("sky-black-ssaa1-msaa4");
    assert_eq!([frame[(0, 0)][0], frame[(1, 0)][0]], [1.0, 0.5]);
}

#[test]
fn a_case_has_the_same_bytes_alone_in_a_batch_or_in_a_shard() {
    let project = Project::empty();
    for file in [
        "scenes/balls.toml",
        "scenes/castle.toml",
        "scenes/shared/yard.toml",
    ] {
        project.write(file, fs::read(repository(file)).unwrap());
    }
    project.edit("scenes/shared/yard.toml", "[384, 216]", "[96, 54]");
    project.edit("scenes/shared/yard.toml", "\"all\"", "[1, 7, 16]");
    project.run("update").exits(0);
    for selection in [
        "",
        "castle/sky16-ssaa4",
        "balls/channel-mip",
        "--shard 1/2",
        "--shard 2/2",
    ] {
        project
            .run(&format!("test --tolerance exact {selection}"))
            .exits(0);
    }
    let golden = || fs::read(project.path("golden/castle/sky07-ssaa2.png")).unwrap();
    let first = golden();
    fs::remove_dir_all(project.path("golden")).unwrap();
    project.run("update castle/sky07-ssaa2").exits(0);
    assert!(golden() == first);
}
