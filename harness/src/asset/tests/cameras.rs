use rstest::rstest;

use super::*;

pub fn clip(folder: &Folder) -> (World, impl Fn([f32; 3]) -> Vec3 + use<>) {
    let scene = folder.scene().unwrap();
    let world = World::build(&scene).unwrap();
    let camera = world.camera(&scene, &scene.views[0]).unwrap();
    (world, move |point: [f32; 3]| {
        (camera.projection * camera.view).project_point3(point.into())
    })
}

#[rstest]
#[case("fov = 90", [[2.0, 1.0, 3.0], [-6.0, 0.0, 1.0]])]
#[case("projection = 'orthographic', height = 4", [[4.0, 2.0, 3.0], [-4.0, 0.0, 1.0]])]
fn depth_is_reversed_between_the_planes(#[case] lens: &str, #[case] points: [[f32; 3]; 2]) {
    let scene =
        format!("size = [8, 4]\ncamera = {{ position = [0, 0, 4], near = 1, far = 3, {lens} }}");
    let (_, clip) = clip(&Folder::new(scene));
    assert_near(clip(points[0]), [1.0, 1.0, 1.0]);
    assert_near(clip(points[1]), [-1.0, 0.0, 0.0]);
}

#[rstest]
fn everything_is_framed_closely(
    #[values("[0.001, 0.002, 0.001]", "[1, 30, 1]", "[5000, 1, 900]")] size: &str,
    #[values("", "fov = 120", "projection = 'orthographic'", "target = [0, 0, 0]")] camera: &str,
) {
    let scene = format!(
        "camera = {{ {camera} }}\nobjects = [{{ shape = 'box', size = {size}, position = [1, 2, 3] }}]"
    );
    let (world, clip) = clip(&Folder::new(scene));
    let corners = world.bounds.corners().map(|corner| clip(corner.into()));
    assert!(
        corners
            .iter()
            .all(|corner| corner.z > 0.0 && corner.z < 1.0),
        "{corners:?}"
    );
    let reach = corners
        .iter()
        .map(|corner| corner.truncate().abs().max_element())
        .fold(0.0, f32::max);
    assert!((0.85..1.0).contains(&reach), "{reach}");
}

#[test]
fn a_vast_ground_does_not_clip_what_is_near() {
    let (_, clip) = clip(&Folder::new(
        "camera.position = [0, 1, 3]\nobjects = [{ shape = 'plane', size = 100000 }]",
    ));
    assert!(clip([0.0, 1.0, 2.9]).z < 1.0 && clip([0.0, 0.0, -50000.0]).z > 0.0);
}
