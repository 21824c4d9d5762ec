use base64::prelude::*;
use rstest::rstest;
use serde_json::{Value, json};

use super::gltf_file::{Gltf, PRIMITIVE};
use super::*;
use crate::asset::Topology;
use crate::scene::Wrap;

fn corners(world: &World) -> [Vec3; 3] {
    let transform = world.instances[0].transform;
    triangles(&world.meshes[0])
        .next()
        .unwrap()
        .map(|vertex| transform.transform_point3(vertex.position.into()))
}

#[test]
fn every_container_gives_one_mesh_with_flat_normals() {
    let gltf = Gltf::triangle().set(
        "",
        json!({ "extras": "any", "scenes": [{ "nodes": [0] }, {}] }),
    );
    let embedded = format!(
        "data:application/octet-stream;base64,{}",
        BASE64_STANDARD.encode(&gltf.bytes)
    );
    let uris = [
        &embedded,
        "my%20d%C3%A1ta/b.bin",
        r"my dáta\b.bin",
        "50%25.bin",
    ];
    let texts = uris.map(|uri| format!("\u{feff}{}", gltf.text(uri)).into_bytes());
    for file in texts.into_iter().chain([gltf.glb()]) {
        let folder = Folder::new("objects = [{ model = 'a b/m.gltf' }]").with("a b/m.gltf", file);
        let world = folder
            .with("a b/my dáta/b.bin", &gltf.bytes)
            .with("a b/50%25.bin", &gltf.bytes)
            .world()
            .unwrap();
        assert_eq!(corners(&world), [Vec3::ZERO, Vec3::X, Vec3::Y]);
        assert_eq!(world.meshes[0].vertices[0].normal, [0.0, 0.0, 1.0]);
        assert_eq!(world.name(0).key(), ("m", Some("mesh0"), None));
    }
}

#[rstest]
#[case(0, Topology::Points, "01234")]
#[case(1, Topology::Lines, "0123")]
#[case(2, Topology::Lines, "0112233440")]
#[case(3, Topology::Lines, "01122334")]
#[case(4, Topology::Triangles, "012")]
#[case(5, Topology::Triangles, "012132234")]
#[case(6, Topology::Triangles, "120230340")]
fn every_mode_becomes_a_list(#[case] mode: u32, #[case] topology: Topology, #[case] order: &str) {
    let positions = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, x * x, 0.0]);
    let world = Gltf::triangle()
        .attribute("POSITION", "VEC3", positions.as_flattened())
        .set(PRIMITIVE, json!({ "mode": mode }))
        .world();
    let mesh = &world.meshes[0];
    let drawn: String = mesh
        .indices
        .iter()
        .map(|&index| mesh.vertices[index as usize].position[0].to_string())
        .collect();
    assert_eq!((mesh.topology, drawn.as_str()), (topology, order));
    assert_eq!(world.materials[0].params["unlit"].0, [f64::from(mode < 4)]);
}

#[rstest]
#[case(json!([-2, 3, 1]), [10.0, -2.0, 0.0], true)]
#[case(json!([2, 3, 0]), [10.0, 2.0, 0.0], false)]
fn nodes_compose(#[case] scale: Value, #[case] corner: [f32; 3], #[case] mirrored: bool) {
    let quarter_turn = json!([0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]);
    let nodes = json!({ "nodes": [{ "matrix": quarter_turn, "children": [1] }, { "mesh": 0, "scale": scale }] });
    let world = Gltf::triangle()
        .set("", nodes)
        .folder("unit_scale = 0.01", "")
        .world()
        .unwrap();
    assert_near(corners(&world)[1] * 100.0, corner);
    assert_eq!(world.draws[0].mirrored, mirrored);
}

#[rstest]
#[case::over_data(json!(0), Vec3::X)]
#[case::over_zeros(Value::Null, Vec3::ZERO)]
fn sparse_values_replace_elements(#[case] base: Value, #[case] second: Vec3) {
    let mut gltf = Gltf::triangle();
    let (indices, values) = (
        gltf.view(&[2, 0]),
        gltf.view(bytemuck::cast_slice(&[7.0_f32, 8.0, 9.0])),
    );
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5123 }, "values": { "bufferView": values } });
    let world = gltf
        .set(
            "/accessors/0",
            json!({ "bufferView": base, "sparse": sparse }),
        )
        .world();
    assert_eq!(
        corners(&world),
        [Vec3::ZERO, second, Vec3::new(7.0, 8.0, 9.0)]
    );
}

#[test]
fn interleaved_bytes_become_colours_and_uvs() {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(&[[0; 8], [255, 51, 0, 9, 0, 0, 255, 255], [0; 8]].concat());
    let accessor = |offset, component, kind| json!({ "bufferView": view, "byteOffset": offset, "componentType": component, "normalized": true, "count": 3, "type": kind });
    let (color, uv) = (
        gltf.push("accessors", accessor(0, 5121, "VEC3")),
        gltf.push("accessors", accessor(4, 5123, "VEC2")),
    );
    let gltf = gltf.set("/bufferViews/1", json!({ "byteStride": 8 })).set(
        &format!("{PRIMITIVE}/attributes"),
        json!({ "COLOR_0": color, "TEXCOORD_1": uv }),
    );
    let vertex = gltf.world().meshes[0].vertices[1];
    assert_eq!(
        (vertex.color, vertex.uv, vertex.uv1),
        ([1.0, 0.2, 0.0, 1.0], [0.0; 2], [0.0, 1.0])
    );
}

#[rstest]
#[case(Value::Null, 1.5)]
#[case(json!([2]), 3.0)]
fn a_nodes_morph_weights_come_before_its_meshs(#[case] weights: Value, #[case] x: f32) {
    let gltf = Gltf::triangle()
        .set(PRIMITIVE, json!({ "targets": [{ "POSITION": 0 }] }))
        .set("/meshes/0", json!({ "weights": [0.5] }));
    assert_near(
        corners(&gltf.set("/nodes/0", json!({ "weights": weights })).world())[1],
        [x, 0.0, 0.0],
    );
}

#[test]
fn joints_alone_place_a_skin() {
    let mut gltf = Gltf::triangle()
        .attribute("JOINTS_0", "VEC4", &[0.0, 1.0, 0.0, 0.0].repeat(3))
        .attribute("WEIGHTS_0", "VEC4", &[0.75, 0.25, 0.0, 0.0].repeat(3));
    let unbind = gltf.floats(
        "MAT4",
        &glam::Mat4::from_translation(-Vec3::Y)
            .to_cols_array()
            .repeat(2),
    );
    let gltf = gltf.set("", json!({
        "nodes": [{ "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "translation": [0, 1, 0], "children": [2] }, { "translation": [0, 0, 4] }],
        "skins": [{ "joints": [1, 2], "inverseBindMatrices": unbind }],
    }));
    assert_near(corners(&gltf.world())[1], [1.0, 0.0, 1.0]);
}

#[test]
fn maps_keep_their_colour_space_sampler_and_transform() {
    let transform = json!({ "offset": [5, 6], "scale": [2, 3], "rotation": std::f32::consts::FRAC_PI_2, "texCoord": 1 });
    let map = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let world = Gltf::elaborate()
        .set("/samplers/0", json!({ "magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648 }))
        .set("/materials/0", json!({
            "pbrMetallicRoughness": { "baseColorTexture": map, "metallicRoughnessTexture": map },
            "normalTexture": map, "occlusionTexture": map, "emissiveTexture": map,
        }))
        .world();
    let material = &world.materials[0];
    assert_eq!((material.textures.len(), world.textures.len()), (5, 2));
    for (slot, table) in &material.textures {
        let texture = &world.textures[table[0]];
        assert_eq!(texture.srgb, slot == "color_map" || slot == "emission_map");
        assert_eq!(
            (
                texture.sampler.wrap,
                texture.sampler.smooth_magnify,
                texture.levels.len()
            ),
            ([Wrap::Clamp, Wrap::Mirror], false, 1)
        );
        let rounded: Vec<_> = material.params[&format!("{slot}_transform")]
            .0
            .iter()
            .map(|it| it.round())
            .collect();
        assert_eq!(rounded, [0.0, 3.0, 5.0, 1.0, -2.0, 0.0, 6.0, 0.0]);
    }
}

#[rstest]
#[case("OPAQUE", [1.0, 0.0], false)]
#[case("MASK", [0.25, 0.5], false)]
#[case("BLEND", [0.25, 0.0], true)]
fn factors_and_alpha_modes(#[case] mode: &str, #[case] alpha: [f64; 2], #[case] blended: bool) {
    let gltf = Gltf::elaborate().set("/materials/0", json!({
        "alphaMode": mode, "doubleSided": true, "emissiveFactor": [0.5, 0, 0],
        "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0, 0, 0.25] },
        "extensions": { "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    }));
    let material = gltf.world().materials.remove(0);
    let first = |name: &str| material.params[name].0[0];
    assert_eq!(
        (
            ["alpha", "alpha_cutoff"].map(first),
            material.blended,
            material.double_sided
        ),
        (alpha, blended, true)
    );
    assert_eq!(
        ["color", "emission", "unlit", "metallic"].map(first),
        [0.5, 2.0, 1.0, 1.0]
    );
}

#[test]
fn the_deepest_restyle_of_a_part_wins() {
    let restyle = "restyle = { Wheel = { material = 'a', tint = 0 }, Window.material = 'b' }";
    let gltf = Gltf::elaborate().set("/meshes/0", json!({ "name": "Pane" }));
    let world = gltf
        .folder(restyle, "materials = { a = {}, b = {} }")
        .world()
        .unwrap();
    let drawn = world.draws.iter().map(|draw| {
        let part = world.name(draw.instances.start).part.unwrap();
        format!("{part}: {}", world.materials[draw.material].name.name)
    });
    assert_eq!(
        drawn.collect::<Vec<_>>(),
        ["Wheel/Pane: a", "Wheel/Window/Pane: b"]
    );
    assert!(
        world
            .instances
            .iter()
            .all(|instance| instance.tint == Vec3::ZERO)
    );
}

#[rstest]
#[case(json!({ "type": "perspective", "perspective": { "yfov": std::f32::consts::FRAC_PI_2, "znear": 1, "zfar": 9 } }), 2.0)]
#[case(json!({ "type": "orthographic", "orthographic": { "xmag": 7, "ymag": 3, "znear": 1, "zfar": 9 } }), 6.0)]
fn a_camera_moves_with_its_object(#[case] camera: Value, #[case] top: f32) {
    let gltf = Gltf::elaborate().set("", json!({ "cameras": [camera] }));
    let (_, clip) = cameras::clip(&gltf.folder(
        "scale = 2, position = [9, 0, 0]",
        "camera.node = 'Close-up'",
    ));
    assert_near(clip([9.0, top, 4.0]), [0.0, 1.0, 1.0]);
}

#[test]
fn the_manuals_examples_build() {
    for example in examples(include_str!("../../../../docs/models.md")) {
        let (world, _) =
            cameras::clip(&Folder::new(example).with("models/cart.glb", Gltf::elaborate().glb()));
        assert_eq!(world.instances.len(), 2);
    }
}

#[rstest]
#[case("", json!({ "extensionsRequired": ["KHR_draco_mesh_compression"] }), "requires the extension KHR_draco_mesh_compression")]
#[case("/asset", json!({ "version": "1.0" }), "it is glTF 1.0")]
#[case("/buffers/0", json!({ "uri": "gone.bin" }), "buffer 0: cannot read scenes/gone.bin")]
#[case("/buffers/0", json!({ "uri": "https://example.invalid/a.bin" }), "nothing is fetched")]
#[case("/bufferViews/0", json!({ "byteLength": 9999 }), "buffer view 0 runs past the end of buffer 0")]
#[case("/accessors/0", json!({ "count": u64::MAX }), "run past the end of buffer view 0")]
#[case("/accessors/0", json!({ "count": 1_u64 << 40, "bufferView": null }), "over the limit")]
#[case("/accessors/0", json!({ "count": 2 }), "index 2 in accessor 3 is out of range of 2 vertices")]
#[case("/accessors/0", json!({ "type": "VEC2" }), "2 components where 3")]
#[case(PRIMITIVE, json!({ "attributes": { "POSITION": 9 } }), "primitive 0: accessor 9 is out of range")]
#[case(PRIMITIVE, json!({ "material": 4 }), "material 4 is out of range")]
#[case(PRIMITIVE, json!({ "mode": 9 }), "`mode`")]
#[case("/nodes/0", json!({ "mesh": 3 }), "node 0 (`Wheel`): mesh 3 is out of range")]
#[case("/nodes/2", json!({ "children": [0] }), "cycle")]
#[case("/nodes/1", json!({ "children": [1] }), "cycle")]
#[case("/skins/0", json!({ "joints": [] }), "joint 0 is out of range")]
#[case("/images/0", json!({ "bufferView": 0 }), "image 0: it is not a PNG")]
#[case("/nodes/1", json!({ "name": "Windows" }), "unknown part `Window`; did you mean `Windows`?")]
fn a_fault_is_named(#[case] pointer: &str, #[case] change: Value, #[case] why: &str) {
    let folder = Gltf::elaborate()
        .set(pointer, change)
        .folder("restyle.Window = {}", "");
    let error = folder.text(folder.world().err());
    assert!(
        error.contains(why) && error.contains("a.toml:1:"),
        "{error}"
    );
}
