//! The debug channels against geometry.

use image::RgbImage;
use rstest::rstest;

use super::{BENCH, Rendering, WALL, assert_near};

/// A channel's values, decoded as docs/goldens.md says.
pub struct Plane {
    width: u32,
    values: Vec<Option<[f32; 3]>>,
}

impl Plane {
    pub fn decode(name: &str, data: &RgbImage) -> Self {
        let (components, min, step): (u32, _, _) = match name {
            "uv" => (2, -1.0, 0.001),
            "normal" => (3, -1.0, 0.008),
            "mip" => (1, 0.0, 1.0 / 32.0),
            "depth" => (1, -24.0, 1.0 / 4096.0),
            "shadow" | "roughness" | "metallic" => (1, 0.0, 0.004),
            _ => (3, 0.0, 0.004),
        };
        let bits = 24 / components;
        let decode = |&image::Rgb([r, g, b]): &_| {
            let number = u32::from_be_bytes([0, r, g, b]);
            let field = |index: u32| {
                number >> (bits * (components - 1).saturating_sub(index)) & ((1 << bits) - 1)
            };
            (number != 0).then(|| [0, 1, 2].map(|index| min + (field(index) as f32 - 1.0) * step))
        };
        Self {
            width: data.width(),
            values: data.pixels().map(decode).collect(),
        }
    }

    pub fn at(&self, x: u32, y: u32) -> [f32; 3] {
        self.values[(y * self.width + x) as usize].unwrap()
    }

    /// Each covered pixel's centre on the bench, from -1 to 1 with Y up, and its value.
    pub fn points(&self) -> impl Iterator<Item = ([f32; 2], [f32; 3])> {
        let place = |pixel: u32| (pixel as f32 + 0.5) / self.width as f32 * 2.0 - 1.0;
        let covered = (0..)
            .zip(&self.values)
            .filter_map(|(index, value)| Some((index, (*value)?)));
        covered.map(move |(index, value)| {
            (
                [place(index % self.width), -place(index / self.width)],
                value,
            )
        })
    }
}

pub fn degrees_between(a: [f32; 3], b: [f32; 3]) -> f32 {
    let dot = |a: [f32; 3], b: [f32; 3]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    (dot(a, b) / (dot(a, a) * dot(b, b)).sqrt())
        .min(1.0)
        .acos()
        .to_degrees()
}

#[rstest]
#[case::sphere([1.0, 1.0, 1.0])]
#[case::ellipsoid([1.0, 0.6, 0.8])]
#[case::mirrored([-1.0, 0.6, 0.8])]
fn normals_are_within_a_degree_of_analytic(#[case] scale: [f32; 3]) {
    let sphere =
        format!("size = [96, 96]\n[[objects]]\nshape = 'sphere'\nradius = 1\nscale = {scale:?}");
    let normals = Rendering::of(&[BENCH, &sphere]).channel("normal");
    let [a, b, c] = scale.map(f32::abs);
    let mut checked = 0;
    for ([x, y], normal) in normals.points() {
        // On the outline itself, a polygon's inset moves the surface a long way in depth.
        let rest = 1.0 - (x / a).powi(2) - (y / b).powi(2);
        if rest > 0.1 {
            assert_near(
                degrees_between(normal, [x / (a * a), y / (b * b), rest.sqrt() / c]),
                0.0,
                1.0,
            );
            checked += 1;
        }
    }
    assert_near(
        checked as f32 / (48.0 * 48.0 * a * b),
        0.9 * std::f32::consts::PI,
        0.03,
    );
}

#[test]
fn a_quad_has_its_uvs_depth_and_finish() {
    let material = "size = [32, 32]\nmaterials.it = { roughness = 0.6, metallic = 0.2 }";
    let quad = Rendering::of(&[BENCH, material, WALL]);
    assert_eq!(quad.channel("uv").points().count(), 32 * 32);
    for ([x, y], [u, v, _]) in quad.channel("uv").points() {
        assert_near(u, (1.0 + x) / 2.0, 0.001);
        assert_near(v, (1.0 - y) / 2.0, 0.001);
    }
    assert_near(quad.channel("depth").at(3, 9)[0].exp2(), 5.0, 0.002);
    assert_near(quad.channel("roughness").at(3, 9)[0], 0.6, 0.004);
    assert_near(quad.channel("metallic").at(3, 9)[0], 0.2, 0.004);
}

/// At a distance of 1, the 64 pixels of a 90° view span the wall's 256 texels: four to a pixel.
#[rstest]
#[case(0.125, true, 0.0)]
#[case(1.0, true, 2.0)]
#[case(2.0, true, 3.0)]
#[case(3.0, true, 3.585)]
#[case(8.0, true, 5.0)]
#[case(2.0, false, 0.0)]
fn the_mip_level_follows_distance(#[case] distance: f32, #[case] mips: bool, #[case] level: f32) {
    let scene = format!(
        "size = [64, 64]
        camera = {{ position = [0, 0, {distance}], target = [0, 0, 0], fov = 90 }}
        textures.t = {{ tile = 'checker', size = 256, mips = {mips} }}
        materials.it.color_map = 't'"
    );
    // Drivers may approximate the logarithm between whole levels.
    assert_near(
        Rendering::of(&[&scene, WALL]).channel("mip").at(32, 32)[0],
        level,
        0.1,
    );
}

#[test]
fn a_shadow_falls_along_the_key_light() {
    let scene = "size = [64, 64]\nlights.key.direction = [1, 0, -1]\nmaterials.it = {}
        [[objects]]\nshape = 'box'\nsize = [0.5, 0.5, 0.001]\nposition = [-0.5, 0, 1]";
    for ([x, y], [lit, ..]) in Rendering::of(&[BENCH, scene, WALL])
        .channel("shadow")
        .points()
    {
        let in_shadow = (x - 0.5).abs().max(y.abs()) < 0.25;
        assert_near(lit, f32::from(!in_shadow), 0.004);
    }
}

#[test]
fn a_material_displaces_and_exposes_channels_of_its_own() {
    let project = crate::support::Project::empty();
    project.write(
        "shaders/it.wgsl",
        "import framecheck::surface::{Point, Surface, Vertex, plain_surface};
        import framecheck::channel::expose;
        import channels::{first, second};
        fn displace(vertex: Vertex) -> Vertex {
            return Vertex(vertex.position + vertex.normal * 2.0, vertex.normal, vertex.uv, vertex.time);
        }
        fn surface(point: Point) -> Surface {
            expose(first, vec3f(0.2, 0.4, 0.6));
            expose(second, vec3f(point.uv, 1.0));
            return plain_surface(point, vec3f(0.5));
        }",
    );
    let scene = "size = [8, 8]\nmaterials.it = { shader = '../shaders/it.wgsl', channels = ['first', 'second'] }";
    let wall = Rendering::with(
        project,
        &[
            &BENCH.replace("height = 2", "height = 2, near = 1, far = 9"),
            scene,
            WALL,
        ],
        "",
    );
    assert_near(wall.channel("depth").at(1, 1)[0].exp2(), 3.0, 0.002);
    assert_near(wall.channel("first").at(1, 1)[2], 0.6, 0.004);
    assert_near(wall.channel("second").at(6, 1)[0], 6.5 / 8.0, 0.004);
}
