use super::*;
use crate::scene::tests::Folder;

/// The dependencies outside `shaders/framecheck/`, and then those inside, relative to the project.
fn listed(folder: &Folder) -> (Vec<String>, Vec<String>) {
    let library = ShaderLibrary::new(folder.path(), &folder.path().join("cache"));
    (dependencies(&library, &folder.scene().unwrap()).iter())
        .map(|file| file.strip_prefix(folder.path()).unwrap())
        .map(|file| file.to_string_lossy().replace('\\', "/"))
        .partition(|file| !file.starts_with("shaders/framecheck/"))
}

#[test]
fn assets_in_use_are_listed_even_if_missing_or_broken() {
    let scene = r#"
        include = "common/shared.toml"
        mask = "mask.png"
        [[objects]]
        material = "used"
        parts = [{ model = "car/car.gltf" }, { model = "broken.glb" }, { model = "gone.glb" }]"#;
    let shared = r#"
        textures = { used.file = "used.png", idle.file = "idle.png" }
        materials = { used.color_map = "used", idle.color_map = "idle" }"#;
    let car = r#"{ "asset": { "version": "2.0" },
        "buffers": [{ "uri": "gone.bin", "byteLength": 1 }, { "uri": "data:,a", "byteLength": 1 }],
        "images": [{ "uri": "red%20paint.png" }, { "uri": "https://example.com/a.png" }] }"#;
    let folder = Folder::new(scene)
        .with("common/shared.toml", shared)
        .with("car/car.gltf", car)
        .with("broken.glb", "glTF");
    let expected = [
        "a.toml",
        "broken.glb",
        "car/car.gltf",
        "car/gone.bin",
        "car/red paint.png",
        "car/red%20paint.png",
        "common/shared.toml",
        "common/used.png",
        "gone.glb",
        "mask.png",
    ];
    assert_eq!(listed(&folder).0, expected.map(|it| format!("scenes/{it}")));
}

#[test]
fn imports_are_followed_whatever_the_flags() {
    let scene = r#"
        materials.moss.shader = "moss.wgsl"
        objects = [{ shape = "box", material = "moss" }]"#;
    let moss = "@if(A) import super::first as noise; @else import super::second as noise;
        fn f() { noise::g(); package::inline::h(); }";
    let folder = Folder::new(scene)
        .with("moss.wgsl", moss)
        .with(
            "first.wesl",
            "import super::moss::f; import super::broken::x;",
        )
        .with("broken.wesl", "fn (")
        .with(
            "../shaders/framecheck/sky.wgsl",
            "import package::clouds::cover;",
        )
        .with("../shaders/clouds.wesl", "");
    let (own, built_in) = listed(&folder);
    let expected = [
        "scenes/a.toml",
        "scenes/broken.wesl",
        "scenes/first.wesl",
        "scenes/moss.wesl",
        "scenes/moss.wgsl",
        "scenes/second.wesl",
        "scenes/second.wgsl",
        // `super::first` could also be an item of the folder's own module.
        "scenes.wesl",
        "scenes.wgsl",
        "shaders/clouds.wesl",
        "shaders/inline.wesl",
        "shaders/inline.wgsl",
    ];
    assert_eq!(own, expected);
    for name in ["sky.wgsl", "tonemap.wgsl", "lighting.wgsl", "lighting.wesl"] {
        assert!(built_in.contains(&format!("shaders/framecheck/{name}")));
    }
}

#[test]
fn includes_are_listed_wherever_they_were_looked_for() {
    let scene = r#"
        textures.noise.file = "noise.png"
        passes = [{ vertex = "v.spv", fragment = "f.hlsl", include = ["one", "two"] }]"#;
    let folder = Folder::new(scene)
        .with(
            "f.hlsl",
            "#if 0\n#include \"a.h\"\n#endif\n// #include \"no.h\"",
        )
        .with("one/a.h", "#include \"a.h\"\n#include <gone.h>");
    let expected = [
        "a.h",
        "a.toml",
        "f.hlsl",
        "noise.png",
        "one/a.h",
        "one/gone.h",
        "two/gone.h",
        "v.spv",
    ];
    assert_eq!(listed(&folder).0, expected.map(|it| format!("scenes/{it}")));
}
