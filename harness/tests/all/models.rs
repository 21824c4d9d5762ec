//! glTF models, drawn. The details of loading are tested beside the loader.

use image::{Rgb, RgbImage};
use serde_json::json;

use crate::support::Project;

const QUARTERS: [[u8; 3]; 4] = [[200, 30, 30], [30, 200, 30], [30, 30, 200], [9, 15, 24]];
const PLAIN: [u8; 3] = [250, 128, 0];

/// Three unlit squares in a row, each 16 pixels wide: a picture, its mirror image, and a plain one.
fn gallery() -> Project {
    let project = Project::with_scene(
        "gallery",
        "size = [48, 16]
        tonemap = false
        matrix.ssaa = 1
        camera.node = 'Eye'
        materials.green = { color = '#0f0', unlit = true }
        [[objects]]
        model = 'my art/wall.gltf'
        unit_scale = 0.01",
    );
    let corners: [[f32; 5]; 4] = [
        [-1.0, -1.0, 0.0, 0.0, 1.0],
        [1.0, -1.0, 0.0, 1.0, 1.0],
        [-1.0, 1.0, 0.0, 0.0, 0.0],
        [1.0, 1.0, 0.0, 1.0, 0.0],
    ];
    project.write("scenes/my art/the square.bin", bytemuck::bytes_of(&corners));
    let picture = RgbImage::from_fn(2, 2, |x, y| Rgb(QUARTERS[(2 * y + x) as usize]));
    picture.save(project.path("scenes/my art/0.png")).unwrap();
    RgbImage::from_pixel(1, 1, Rgb(PLAIN))
        .save(project.path("scenes/my art/1.png"))
        .unwrap();

    let mesh = |index| json!({ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 5, "material": index }] });
    let material = |index| {
        json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": index } },
            "extensions": { "KHR_materials_unlit": {} },
        })
    };
    let model = json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "Picture", "mesh": 0, "translation": [-2, 0, 0] },
            { "name": "Mirror", "mesh": 0, "scale": [-1, 1, 1] },
            { "name": "Plain", "mesh": 1, "translation": [2, 0, 0] },
            { "name": "Eye", "camera": 0, "translation": [0, 0, 5] },
        ],
        "cameras": [{ "type": "orthographic", "orthographic": { "xmag": 3, "ymag": 1, "znear": 0, "zfar": 9 } }],
        "meshes": [mesh(0), mesh(1)],
        "materials": [material(0), material(1)],
        "textures": [{ "source": 0, "sampler": 0 }, { "source": 1 }],
        "samplers": [{ "magFilter": 9728 }],
        "images": [{ "uri": "0.png" }, { "uri": "1.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 80, "byteStride": 20 }],
        "buffers": [{ "uri": "the%20square.bin", "byteLength": 80 }],
    });
    project.write("scenes/my art/wall.gltf", model.to_string());
    project
}

#[test]
fn a_model_shows_its_textures_the_right_way_round() {
    let project = gallery();
    project.run("render sky --out frames").exits(0);
    let frame = project.image("frames/gallery/sky01-ssaa1.png").into_rgb8();
    let row = |y| [4, 12, 20, 28, 40].map(|x| frame[(x, y)].0);
    let [a, b, c, d] = QUARTERS;
    assert_eq!(
        [row(4), row(12)],
        [[a, b, b, a, PLAIN], [c, d, d, c, PLAIN]]
    );
}

#[test]
fn a_restyled_part_is_listed_and_blamed_by_name() {
    let project = gallery();
    let parts = project.run("list --parts").exits(0).stdout;
    assert_eq!(
        parts,
        "gallery: wall/Picture\ngallery: wall/Mirror\ngallery: wall/Plain\n"
    );

    project.run("update").exits(0);
    project.edit(
        "scenes/gallery.toml",
        "unit_scale",
        "restyle.Plain.material = 'green'\nunit_scale",
    );
    let run = project.run("test sky --json").exits(1).json();
    let cause = &run["cases"][0]["causes"][0];
    assert_eq!(
        ["object", "part", "stage"].map(|key| &cause[key]),
        ["wall", "Plain", "material"]
    );
}
