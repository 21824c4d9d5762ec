//! Patterns, relief and maps.

use image::{Rgb, RgbImage};

use super::channels::{Plane, degrees_between};
use super::{BENCH, Rendering, WALL, assert_near};
use crate::support::Project;

fn ball(material: &str, rotation: [i32; 3]) -> Rendering {
    let scene = format!(
        "size = [128, 128]\ntextures.t.tile = 'checker'\nmaterials.it = {{ {material} }}
        [[objects]]\nshape = 'sphere'\nradius = 1\nmaterial = 'it'\ntint = '#f00'\nrotation = {rotation:?}"
    );
    Rendering::of(&[BENCH, &scene])
}

/// The share of the ball where `a` differs from `b`, with `b` read through `place`.
fn changed(a: &Plane, b: &Plane, component: usize, place: impl Fn(u32, u32) -> (u32, u32)) -> f32 {
    let inside: Vec<_> = (24..104)
        .flat_map(|y| (24..104).map(move |x| (x, y)))
        .collect();
    let differs = |&&(x, y): &&_| {
        (a.at(x, y)[component] - b.at(place(x, y).0, place(x, y).1)[component]).abs() > 0.2
    };
    inside.iter().filter(differs).count() as f32 / inside.len() as f32
}

#[test]
fn the_pattern_turns_with_the_ball_while_triplanar_detail_stays_put() {
    let turned = |material| [0, 90].map(|roll| ball(material, [0, 0, roll]).channel("albedo"));
    let [upright, rolled] = turned("pattern = 'beach-ball', color = 1");
    assert!(changed(&upright, &rolled, 1, |x, y| (x, y)) > 0.3);
    assert!(changed(&upright, &rolled, 1, |x, y| (y, 127 - x)) < 0.01);

    let [upright, rolled] =
        turned("color_map = 't', triplanar = true, detail_strength = 1, detail_scale = 0.6");
    assert!(changed(&upright, &rolled, 0, |x, y| (x, y)) < 0.001);
    assert!(changed(&upright, &rolled, 0, |x, y| (x + 6, y)) > 0.1);
}

/// Seen from a pole, so the cut of atan2 is in view.
#[test]
fn gores_and_discs_have_their_measures_and_no_seam() {
    let albedo = ball("pattern = 'beach-ball', color = 1", [90, 0, 0]).channel("albedo");
    let tinted = |radii: std::ops::Range<f32>| {
        let ring: Vec<_> = albedo
            .points()
            .filter(|([x, y], _)| radii.contains(&x.hypot(*y)))
            .collect();
        ring.iter().map(|(_, color)| 1.0 - color[1]).sum::<f32>() / ring.len() as f32
    };
    // The ring's edges are at heights 0.945 and 0.9, so at radii 0.327 and 0.436.
    assert_near(tinted(0.0..0.31), 0.0, 0.001);
    assert_near(tinted(0.345..0.42), 1.0, 0.001);
    assert_near(tinted(0.46..0.95), 0.62, 0.005);
    for x in (4..30).chain(98..124) {
        assert_eq!(
            [albedo.at(x, 63)[1], albedo.at(x, 64)[1]],
            [0.0; 2],
            "at {x}"
        );
    }
}

#[test]
fn a_normal_map_tilts_red_right_and_green_up() {
    let project = Project::empty();
    project.write("scenes/tilt.png", "");
    RgbImage::from_pixel(4, 4, Rgb([189, 173, 230]))
        .save(project.path("scenes/tilt.png"))
        .unwrap();
    let scene = "size = [8, 8]\ntextures.t.file = 'tilt.png'\nmaterials.it.normal_map = 't'";
    let normal = Rendering::with(project, &[BENCH, scene, WALL], "")
        .channel("normal")
        .at(4, 4);
    assert_near(degrees_between(normal, [0.482, 0.357, 0.804]), 0.0, 0.6);
}

#[test]
fn relief_fades_out_before_it_can_alias() {
    let steepest = |frequency: f32| {
        let height = 0.1 / frequency;
        let scene = format!(
            "size = [64, 64]\nmaterials.it = {{ relief_height = {height}, relief_frequency = {frequency} }}"
        );
        let normals = Rendering::of(&[BENCH, &scene, WALL]).channel("normal");
        normals
            .points()
            .map(|(_, normal)| degrees_between(normal, [0.0, 0.0, 1.0]))
            .fold(0.0, f32::max)
    };
    assert!(steepest(5.0) > 5.0);
    // A pixel is 1/32 wide, so even the first octave is past half a wavelength a pixel.
    assert_near(steepest(90.0), 0.0, 0.1);
}

#[test]
fn mortar_is_a_recess_whose_bevels_face_each_other() {
    let scene = "size = [200, 200]\nmaterials.it = { color = 1, style = 'masonry' }";
    let wall = Rendering::of(&[BENCH, scene, WALL]);
    let (albedo, normal) = (wall.channel("albedo"), wall.channel("normal"));
    // A bed joint runs along y = 0, 0.09 to each side.
    assert_near(albedo.at(150, 100)[0], 0.62, 0.004);
    assert_near(albedo.at(150, 50)[0], 1.0, 0.004);
    assert!(normal.at(150, 91)[1] < -0.5 && normal.at(150, 108)[1] > 0.5);
}
