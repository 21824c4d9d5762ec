//! However a file is damaged, it gives a sound world or an error that points into the scene.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::gltf_file::Gltf;
use super::*;

fn check(folder: &Folder) {
    let built = folder.scene().and_then(|scene| {
        let world = World::build(&scene)?;
        for view in &scene.views {
            let camera = world.camera(&scene, view)?;
            assert!((camera.projection * camera.view).is_finite());
        }
        Ok(world)
    });
    let world = match built {
        Ok(world) => world,
        Err(error) => return assert!(error.to_string().contains("a.toml:"), "{error:#}"),
    };
    assert!(
        world
            .instances
            .iter()
            .all(|instance| instance.transform.inverse().is_finite())
    );
    for mesh in &world.meshes {
        assert!(
            mesh.indices
                .iter()
                .all(|&index| (index as usize) < mesh.vertices.len())
        );
        assert!(
            mesh.vertices
                .iter()
                .all(|vertex| Vec3::from(vertex.normal).is_normalized())
        );
    }
}

fn scenes() -> impl Strategy<Value = &'static str> {
    select(Vec::from_iter(examples(include_str!(
        "../../../../docs/scenes.md"
    ))))
}

fn odd_values() -> impl Strategy<Value = Value> {
    let odd = json!([
        0,
        1,
        2,
        3,
        -1,
        0.5,
        1e-30,
        1e-12,
        1e30,
        3e38,
        4_294_967_295_u32,
        i64::MAX,
        "",
        "all",
        "../é",
        true,
        [],
        [0, 0, 0],
        {}
    ]);
    select(odd.as_array().unwrap().clone())
}

/// Replaces some of the numbers, words and booleans in `value`.
fn damage(value: &mut Value, changes: Vec<(Index, Value)>) {
    fn leaves(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
            Value::Object(members) => members.values_mut().flat_map(leaves).collect(),
            leaf => vec![leaf],
        }
    }
    for (place, odd) in changes {
        **place.get_mut(&mut leaves(value)) = odd;
    }
}

fn changes() -> impl Strategy<Value = Vec<(Index, Value)>> {
    prop::collection::vec((any::<Index>(), odd_values()), 1..3)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_scene_with_odd_values(scene in scenes(), changes in changes()) {
        let mut scene: Value = toml::from_str(scene).unwrap();
        damage(&mut scene, changes);
        check(&Folder::new(toml::to_string(&scene).unwrap()));
    }

    #[test]
    fn a_scene_with_a_slip_of_the_keyboard(scene in scenes(), place: Index, lost in 0..9_usize, typed in r#"[\[\]{}=.,"'#\\\né0-]{0,2}"#) {
        let (before, after) = scene.split_at(place.index(scene.len()));
        check(&Folder::new([before, &typed, after.get(lost..).unwrap_or_default()].concat()));
    }

    #[test]
    fn a_model_with_odd_values(changes in changes()) {
        let mut gltf = Gltf::elaborate();
        damage(&mut gltf.json, changes);
        check(&gltf.folder("", "camera.node = 'camera0'"));
    }

    #[test]
    fn a_model_with_a_wrong_byte(place: Index, byte: u8) {
        let mut bytes = Gltf::elaborate().glb();
        *place.get_mut(&mut bytes) = byte;
        check(&Folder::new("objects = [{ model = 'm.glb' }]").with("m.glb", bytes));
    }
}
