//! Files as people save them, and the files that they include.

use rstest::rstest;

use super::Folder;
use crate::compare::Tolerance;
use crate::scene::{Shape, load_all};

const CLEAN: &str = "tolerance = 'tight'
size = [64, 32]
materials.a = { color = '#ffaa00', style = 'wood', roughness = 1.0 }
[[objects]]
name = 'věž'
shape = 'box'
material = 'a'
";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

#[rstest]
#[case::clean(CLEAN.into())]
#[case::bom(format!("\u{feff}{CLEAN}").into())]
#[case::crlf(CLEAN.replace('\n', "\r\n").into())]
#[case::utf16_le(utf16(CLEAN, u16::to_le_bytes))]
#[case::utf16_be(utf16(CLEAN, u16::to_be_bytes))]
#[case::integer_for_float(CLEAN.replace("1.0", "1").into())]
#[case::float_for_integer(CLEAN.replace("64", "64.0").into())]
#[case::short_hex(CLEAN.replace("ffaa00", "FA0").into())]
#[case::upper_case(CLEAN.replace("box", "Box").replace("wood", "WOOD").replace("tight", "Tight").into())]
fn every_way_of_saving_gives_one_scene(#[case] bytes: Vec<u8>) {
    let scene = Folder::new(bytes).scene().unwrap();
    let (material, object) = (&scene.materials["a"], &scene.objects[0]);
    assert_eq!(
        (scene.size, scene.rules.tolerance),
        ([64, 32], Some(Tolerance::Tight))
    );
    assert_eq!(material.color.unwrap().0.to_array(), [1.0, 2.0 / 3.0, 0.0]);
    assert_eq!(
        (material.style.unwrap() as u8, material.roughness.unwrap().0),
        (2, 1.0)
    );
    assert_eq!(
        (object.name.as_ref().unwrap().as_str(), object.shape),
        ("věž", Some(Shape::Box))
    );
}

#[rstest]
#[case("", 1.1, 0.5)]
#[case("tonemap = false", 1.0, 0.0)]
#[case("tonemap = false\nexposure = 2\nglare = 1", 2.0, 1.0)]
fn the_tonemap_sets_the_other_defaults(
    #[case] scene: &str,
    #[case] exposure: f32,
    #[case] glare: f32,
) {
    let post = Folder::new(scene).scene().unwrap().post;
    assert_eq!((post.exposure, post.glare), (exposure, glare));
}

#[test]
fn a_file_adds_to_and_overrides_what_it_includes() {
    let folder = Folder::new(
        r"include = ['my parts\left.toml', 'my parts/right.toml']
        size = [8, 8]
        materials.a.metallic = 1
        objects = [{ shape = 'cone' }]",
    )
    .with(
        "my parts/left.toml",
        "include = 'base.toml'\nsize = [2, 2]\nmask = 'm.png'",
    )
    .with("my parts/right.toml", "include = './base.toml'")
    .with(
        "my parts/base.toml",
        "materials = { a.alpha = 0.5, b = {} }\nobjects = [{ shape = 'box' }]",
    );
    let scene = folder.scene().unwrap();
    assert_eq!((scene.size, scene.includes.len()), ([8, 8], 3));
    assert!(scene.rules.mask.unwrap().ends_with("scenes/my parts/m.png"));
    assert!(scene.materials["a"].alpha.is_none() && scene.materials.contains_key("b"));
    let shapes: Vec<_> = scene
        .objects
        .iter()
        .filter_map(|object| object.shape)
        .collect();
    assert_eq!(shapes, [Shape::Box, Shape::Cone]);
}

#[test]
fn loading_opens_no_image_or_model() {
    let scene =
        Folder::new("textures.a.file = 'gone.png'\nobjects = [{ model = 'gone.glb' }]").scene();
    assert_eq!(scene.unwrap().views[0].cases.len(), 12);
}

#[test]
fn each_scene_has_its_own_result() {
    let names = [
        "b c.TOML",
        "hrad-ž.toml",
        "Tests.toml",
        "._a.toml",
        "notes.txt",
        "shared/x.toml",
    ];
    let folder = names
        .iter()
        .fold(Folder::new("broken"), |folder, name| folder.with(name, ""));
    let scenes = load_all(folder.0.path()).unwrap();
    let loaded: Vec<_> = scenes
        .iter()
        .map(|(name, scene)| (name.as_str(), scene.is_ok()))
        .collect();
    assert_eq!(
        loaded,
        [
            ("Tests", false),
            ("a", false),
            ("b c", true),
            ("hrad-ž", true)
        ]
    );
}

// Other systems cannot hold these files.
#[cfg(target_os = "linux")]
#[rstest]
#[case("A.toml", "case-insensitive disk")]
#[case("AUX.toml", "Windows keeps it")]
#[case("A..toml", "ends with a dot")]
#[case(r"A\..\b.toml", "it contains")]
fn a_scene_name_must_work_on_every_disk(#[case] name: &str, #[case] why: &str) {
    let error = Folder::new("").with(name, "").error();
    assert!(error.contains(why), "{error}");
}
