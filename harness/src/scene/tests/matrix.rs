use glam::Vec3;
use rstest::rstest;

use super::Folder;
use crate::scene::{Color, Output, Sky, Value};

fn ids(scene: &str) -> String {
    let views = Folder::new(scene).scene().unwrap().views;
    let ids = views
        .iter()
        .flat_map(|view| &view.cases)
        .map(|case| &case.id[2..]);
    ids.collect::<Vec<_>>().join(" ")
}

#[rstest]
#[case("", "sky01-ssaa2")]
#[case(
    "matrix = { sky = [1, 16], ssaa = [1, 4] }",
    "sky01-ssaa1 sky16-ssaa1 sky01-ssaa4 sky16-ssaa4"
)]
#[case("msaa = 4", "sky01-ssaa1-msaa4")]
#[case(
    "matrix = { ssaa = [1, 2], msaa = [4, 1] }",
    "sky01-ssaa1-msaa4 sky01-ssaa1 sky01-ssaa2"
)]
#[case(
    "matrix = { ssaa = [1, 2], msaa = [4, 1], exclude = [{ ssaa = 2, msaa = 4 }] }",
    "sky01-ssaa1-msaa4 sky01-ssaa1 sky01-ssaa2"
)]
#[case("matrix.sky = 'dusk'\nskies.dusk.colors = [0.5]", "sky-dusk-ssaa2")]
#[case(
    "matrix.time = [0, 0.5, 2.0]",
    "sky01-ssaa2-time0 sky01-ssaa2-time0.5 sky01-ssaa2-time2"
)]
#[case(
    "matrix.flags.fog = [true, false]",
    "sky01-ssaa2-fog-on sky01-ssaa2-fog-off"
)]
#[case(
    "matrix.params.ink = ['#F00', [1, 2]]",
    "sky01-ssaa2-ink_ff0000 sky01-ssaa2-ink1_2"
)]
#[case("matrix.constants.k1 = 2", "sky01-ssaa2-k1_2")]
#[case(
    "cameras = { top = {}, side = {} }",
    "sky01-ssaa2-side sky01-ssaa2-top"
)]
#[case("camera = {}\ncameras.top = {}", "sky01-ssaa2")]
#[case(
    "channels = ['UV']\n[matrix]\nsky = [1, 2]\ntime = [0, 1, 2]\nexclude = [{ time = 2.0 }, { sky = 2, time = [1, 2] }]",
    "sky01-ssaa2-time0 sky02-ssaa2-time0 channel-uv-time0 sky01-ssaa2-time1 channel-uv-time1"
)]
fn case_ids(#[case] scene: &str, #[case] expected: &str) {
    assert_eq!(ids(scene), expected);
}

#[test]
fn the_materials_in_use_add_their_channels_to_the_eleven() {
    let ids = ids("matrix.sky = 'ALL'
        materials.used = { shader = 'a.wgsl', channels = ['heat'] }
        materials.spare = { shader = 'b.wgsl', channels = ['cold'] }
        objects = [{ parts = [{ shape = 'box', material = 'used' }] }]");
    assert_eq!(ids.split(' ').count(), 20 + 11 + 1);
    assert!(ids.ends_with("channel-shadow channel-heat"));
}

#[test]
fn a_view_carries_its_variant() {
    let scene = "cameras.top.fov = 20
        matrix = { time = 3, flags.fog = true, constants.steps = 8, params.ink = [[[1, true], '#fff']] }";
    let view = Folder::new(scene).scene().unwrap().views.remove(0);
    assert_eq!(view.id, "a/top-time3-fog-on-steps8-ink1_true_ffffff");
    assert_eq!(view.camera.unwrap().fov.unwrap().0, 20.0);
    assert_eq!((view.time, view.flags["fog"]), (3.0, true));
    assert_eq!(view.constants["steps"], Value(vec![8.0]));
    assert_eq!(view.params["ink"], Value(vec![1.0; 5]));
    assert_eq!(view.cases[0].axes["flags.fog"], "true");
}

#[test]
fn a_built_in_sky_runs_from_its_lowest_colour_to_its_highest() {
    let sky = Sky::built_in(1);
    assert_eq!(sky.gradient[0], Color::from_hex(0xe4c394).linear());
    assert_eq!(sky.gradient[255], Color::from_hex(0x005b94).linear());
    // The sine of 30 degrees is three quarters of the way up.
    assert!(sky.gradient[191].abs_diff_eq(Color::from_hex(0x0b93d0).linear(), 0.003));
}

#[test]
fn an_own_sky_mixes_in_srgb_over_height() {
    let scene = Folder::new("matrix.sky = 's'\nskies.s.colors = ['#000', '#fff']")
        .scene()
        .unwrap();
    let Output::Lit { sky, .. } = &scene.views[0].cases[0].output else {
        panic!()
    };
    let is = |color: Vec3, linear: f32| color.abs_diff_eq(Vec3::splat(linear), 0.004);
    // sRGB 0.5, 0.875 and 0.1.
    assert!(is(sky.gradient[128], 0.214) && is(sky.zenith, 0.739) && is(sky.horizon, 0.010));
}
