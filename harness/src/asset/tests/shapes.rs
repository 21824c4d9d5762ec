use std::f32::consts::PI;

use rstest::rstest;

use super::*;

/// Only a closed surface that is wound outwards encloses its analytic volume.
#[rstest]
#[case("shape = 'box', size = [1, 2, 3]", 6.0)]
#[case("shape = 'sphere', radius = 2", 32.0 / 3.0 * PI)]
#[case("shape = 'cylinder', radius = 1, height = 3", 3.0 * PI)]
#[case("shape = 'cone', radius = 1, height = 3", PI)]
#[case("shape = 'cone', radius = 2, top_radius = 1, height = 3", 7.0 * PI)]
#[case(
    "shape = 'cone', radius = 1, height = 3, segments = 4, faceted = true",
    2.0
)]
#[case("shape = 'torus', radius = 2, tube_radius = 0.5, segments = 96", PI * PI)]
#[case("shape = 'lathe', profile = [[0, 0], [1, 0], [1, 2], [0, 2]]", 2.0 * PI)]
#[case("shape = 'lathe', profile = [[0, 2], [1, 2], [1, 2], [1, 0], [0, 0]]", 2.0 * PI)]
#[case("shape = 'lathe', profile = [[1, 0], [2, 0], [2, 1], [1, 1], [1, 0]]", 3.0 * PI)]
fn a_solid_has_its_volume_and_outward_normals(#[case] keys: &str, #[case] expected: f32) {
    let mut volume = 0.0;
    for corners in triangles(&object(keys).meshes[0]) {
        let [a, b, c] = corners.map(|vertex| Vec3::from(vertex.position));
        volume += a.dot(b.cross(c)) / 6.0;
        let face = (b - a).cross(c - a).normalize();
        for normal in corners.map(|vertex| Vec3::from(vertex.normal)) {
            // A crease that was smoothed over would fall far short of this.
            assert!(
                normal.is_normalized() && normal.dot(face) > 0.98,
                "{normal} on {face}"
            );
        }
    }
    assert!((volume / expected - 1.0).abs() < 0.01, "{volume}");
}

#[test]
fn a_spheres_normals_point_from_its_centre() {
    for vertex in &object("shape = 'sphere', radius = 3").meshes[0].vertices {
        assert_near(Vec3::from(vertex.position) / 3.0, vertex.normal);
    }
}

#[test]
fn a_lathe_smooths_a_gentle_corner() {
    let world = object("shape = 'lathe', profile = [[1, -1], [1.2, 0], [1, 1]]");
    let waist: Vec<_> = world.meshes[0]
        .vertices
        .iter()
        .filter(|vertex| vertex.position[1] == 0.0)
        .collect();
    assert_eq!(waist.len(), 33);
    assert!(
        waist
            .iter()
            .all(|vertex| vertex.normal[1] == 0.0 && vertex.uv[1] == 0.5)
    );
}

#[test]
fn a_planes_texture_starts_at_its_far_left() {
    let world = object("shape = 'plane', size = [4, 2], segments = 3");
    assert_eq!(triangles(&world.meshes[0]).count(), 18);
    for vertex in &world.meshes[0].vertices {
        assert_near(
            vertex.position,
            [4.0 * vertex.uv[0] - 2.0, 0.0, 2.0 * vertex.uv[1] - 1.0],
        );
        assert_near(vertex.normal, [0.0, 1.0, 0.0]);
    }
}

#[rstest]
#[case("10", 1)]
#[case("[10, 120]", 3)]
#[case("1e6", 64)]
fn a_large_plane_is_cut_into_cells(#[case] size: &str, #[case] cells: usize) {
    let world = object(&format!("shape = 'plane', size = {size}"));
    assert_eq!(triangles(&world.meshes[0]).count(), 2 * cells * cells);
}

/// Seen from outside, U then V must turn clockwise, or pictures would be mirrored.
#[rstest]
fn no_texture_is_mirrored(
    #[values("box", "plane", "sphere", "cylinder", "cone", "torus")] shape: &str,
) {
    for corners in triangles(&object(&format!("shape = '{shape}'")).meshes[0]) {
        let [a, b, c] = corners.map(|vertex| glam::Vec2::from(vertex.uv));
        assert!((b - a).perp_dot(c - a) < 0.0);
    }
}
