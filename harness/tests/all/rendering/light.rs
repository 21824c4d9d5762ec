//! Lighting and post effects against their formulas.

use std::io::Cursor;

use rstest::rstest;

use super::{BENCH, Rendering, WALL, assert_near, decode_srgb};
use crate::support::Project;

const CASE: &str = "sky-black-ssaa2";
const SMALL: &str = "size = [8, 8]\nchannels = []";

#[rstest]
#[case("#090f18", [9, 15, 24])]
#[case("#0180fe", [1, 128, 254])]
#[case("#ff0000", [255, 0, 0])]
fn an_unlit_colour_reads_back_unchanged(#[case] color: &str, #[case] expected: [u8; 3]) {
    let material = format!("materials.it = {{ color = '{color}', unlit = true }}");
    let frame = Rendering::of(&[BENCH, SMALL, &material, WALL]).lit(CASE);
    assert!(frame.pixels().all(|pixel| pixel.0 == expected), "{frame:?}");
}

/// The sky is red below and blue above, so each colour of the result isolates some of the terms.
#[test]
fn a_matt_wall_takes_the_rig_and_the_hemisphere() {
    let bench = BENCH.replace("tonemap = false", "hdr = true");
    let scene = "skies.black.horizon = '#f00'\nskies.black.zenith = '#00f'
        lights.ambient = 1
        lights.key = { direction = [0, 0, -1], color = 1 }
        lights.fill = { direction = [0.8, 0, -0.6], color = 1 }
        lights.back = { direction = [0, 0.96, -0.28], color = 1 }
        materials.it = { color = 1, specular = 0 }";
    let [red, green, blue] = Rendering::of(&[&bench, SMALL, scene, WALL]).hdr(CASE)[(4, 4)].0;
    let (key_and_fill, back) = (1.0 + 0.6, 0.28);
    assert_near(red, key_and_fill + back / 2.0 + 0.75 / 2.0, 0.003);
    assert_near(green, key_and_fill / 2.0 + back / 2.0, 0.003);
    assert_near(blue, key_and_fill / 2.0 + back + 1.3 / 2.0, 0.003);
}

#[test]
fn a_highlight_is_blinn_phong() {
    let bench = BENCH.replace("tonemap = false", "hdr = true");
    let scene =
        "lights = { key = { direction = [0.6, 0, -0.8], specular = 1 }, back.intensity = 0 }
        materials.it = { color = 0, specular = 1, shininess = 20 }";
    let half_angle = 0.8f32.acos() / 2.0;
    // Under a black sky the key's tint is a half.
    assert_near(
        Rendering::of(&[&bench, SMALL, scene, WALL]).hdr(CASE)[(4, 4)][0],
        half_angle.cos().powi(20) / 2.0,
        0.001,
    );
}

#[test]
fn glass_blends_far_to_near_over_the_sky() {
    let bench = BENCH
        .replace("tonemap = false", "hdr = true")
        .replace("#000", "#00f");
    let scene = "materials.it = { color = '#0f0', alpha = 0.5, unlit = true }
        materials.near = { color = '#f00', alpha = 0.25, unlit = true }
        [[objects]]\nshape = 'box'\nsize = [2, 2, 0.1]\nposition = [0, 0, 1]\nmaterial = 'near'";
    assert_eq!(
        Rendering::of(&[&bench, SMALL, scene, WALL]).hdr(CASE)[(4, 4)].0,
        [0.25, 0.375, 0.375]
    );
}

#[test]
fn the_sky_is_linear_in_the_sine_of_the_elevation() {
    let scene =
        "size = [1, 33]\ntonemap = false\nmatrix.sky = 'ramp'\nskies.ramp.colors = ['#000', '#fff']
        camera = { position = [0, 0, 0], target = [0, 0, -1], fov = 120 }";
    let frame = Rendering::of(&[scene]).lit("sky-ramp-ssaa2");
    for (_, y, pixel) in frame.enumerate_pixels() {
        let tangent = (16.0 - y as f32) / 16.5 * 60f32.to_radians().tan();
        assert_near(
            pixel[0].into(),
            (tangent.atan().sin() + 1.0) / 2.0 * 255.0,
            1.0,
        );
    }
}

/// On an even frame each of the five levels holds the same excess, and their sum is added at a half.
#[rstest]
fn exposure_glare_and_the_tonemap_follow_their_formulas(#[values(0.02, 0.3, 0.7, 1.2)] light: f32) {
    let bench = BENCH.replace("tonemap = false", "");
    let material = format!(
        "materials.it = {{ color = 0, specular = 0, emission = 1, emission_strength = {light} }}"
    );
    let shown = Rendering::of(&[&bench, SMALL, &material, WALL]).lit(CASE)[(4, 4)][1];
    let x = (light + 0.5 * 5.0 * (light - 0.55).max(0.0)) * 1.1;
    let expected = x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
    let [below, above] = [-0.6, 0.6].map(|step| decode_srgb((f32::from(shown) + step) / 255.0));
    assert!((below..above).contains(&expected), "{shown} for {expected}");
}

#[rstest]
fn both_histogram_paths_count_what_the_frame_holds(
    #[values("--require", "--without")] option: &str,
) {
    let scene =
        "size = [100, 37]\nchannels = []\n[[objects]]\nshape = 'torus'\nrotation = [40, 0, 0]";
    let frame = Rendering::of(&["hdr = true", scene]).hdr("sky01-ssaa2");
    let mut expected = [0; 64];
    for pixel in frame.pixels() {
        let luminance = 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
        expected[(((luminance.log2() + 12.0) * 4.0) as usize).min(63)] += 1;
    }

    let Rendering(project) =
        Rendering::with(Project::empty(), &[scene], &format!("{option} subgroups"));
    let golden = Cursor::new(std::fs::read(project.path("golden/s/sky01-ssaa2.png")).unwrap());
    let reader = png::Decoder::new(golden).read_info().unwrap();
    let texts = reader
        .info()
        .utf8_text
        .iter()
        .map(|chunk| chunk.get_text().unwrap());
    let provenance: serde_json::Value = serde_json::from_str(&texts.collect::<String>()).unwrap();
    assert_eq!(provenance["histogram"], serde_json::json!(expected[..]));
}
