use std::fmt::Write;

use super::*;
use crate::render::material;

/// The built-in shaders' interfaces are what overrides and users' materials are written against.
#[test]
fn reflection_of_the_built_in_shaders() {
    let project = tempfile::TempDir::new().unwrap();
    let scenes = project.path().join("scenes");
    std::fs::create_dir(&scenes).unwrap();
    let text = "textures.stone.tile = 'stone'
        materials.wall = { color_map = 'stone', style = 'masonry' }
        objects = [{ name = 'wall', shape = 'box', material = 'wall' }]";
    std::fs::write(scenes.join("wall.toml"), text).unwrap();
    let scene = crate::scene::load_all(project.path())
        .unwrap()
        .remove(0)
        .1
        .unwrap();
    let (world, library) = (
        World::build(&scene).unwrap(),
        ShaderLibrary::new(project.path(), project.path()),
    );

    let mut permutations = fixed_permutations();
    for (mesh_pass, table) in [
        (MeshPass::Lit, false),
        (MeshPass::Channels, true),
        (MeshPass::Shadow, false),
    ] {
        let permutation = material::permutation(
            &library,
            &scene,
            &scene.views[0],
            &world.materials[0],
            mesh_pass,
            table,
        );
        permutations.push(permutation.unwrap());
    }
    let mut text = String::new();
    for permutation in permutations {
        let program = library.compile(&permutation).unwrap();
        let on = permutation
            .flags
            .iter()
            .filter(|(_, on)| **on)
            .map(|(name, _)| name);
        writeln!(
            text,
            "{} {:?}\n{}",
            program.sources[0].path.file_name().unwrap().display(),
            Vec::from_iter(on),
            program.reflection()
        )
        .unwrap();
    }
    insta::assert_snapshot!(text);
}
