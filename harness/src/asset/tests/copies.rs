use rstest::rstest;

use super::*;

#[rstest]
#[case("repeat = { row = 3, step = [0, 0, 2] }", &[[0.0, 0.0, -2.0], [0.0; 3], [0.0, 0.0, 2.0]])]
#[case("repeat.row = 2, scale = 9, position = [0, 1, 0]", &[[-0.5, 1.0, 0.0], [0.5, 1.0, 0.0]])]
#[case("repeat.grid = [2, 2, 1]", &[[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, 0.5, 0.0]])]
#[case("repeat = { ring = 2, radius = 3 }", &[[0.0, 0.0, 3.0], [0.0, 0.0, -3.0]])]
fn copies_are_centred_on_the_position(#[case] keys: &str, #[case] expected: &[[f32; 3]]) {
    let world = object(&format!("shape = 'box', {keys}"));
    assert_eq!(world.instances.len(), expected.len());
    for (instance, &expected) in world.instances.iter().zip(expected) {
        assert_near(instance.transform.translation, expected);
    }
}

#[test]
fn a_ring_turns_its_copies_outwards() {
    for instance in object("shape = 'box', repeat = { ring = 5, radius = 1 }").instances {
        assert_near(
            instance.transform.matrix3.z_axis,
            instance.transform.translation.into(),
        );
    }
}

#[test]
fn a_part_is_scaled_then_turned_about_x_y_and_z_then_moved() {
    let world = object(
        "scale = 2, rotation = [90, 90, 0], position = [0, 5, 0], parts = [{ shape = 'box', position = [0, 1, 0] }]",
    );
    assert_near(world.instances[0].transform.translation, [2.0, 5.0, 0.0]);
    assert_near(world.bounds.min, [1.0, 4.0, -1.0]);
}

/// Against a search of every pair.
#[rstest]
#[case("pile = [8, 99, 9]", 240)]
#[case("pile = [6, 5, 7], taper = false, tumble = 3", 210)]
fn a_pile_knows_each_balls_neighbours_and_depth(#[case] repeat: &str, #[case] count: usize) {
    let balls = object(&format!("rotation = [20, 30, 0], parts = [{{ shape = 'sphere', radius = 1, repeat = {{ {repeat} }} }}]")).instances;
    assert_eq!(balls.len(), count);
    for ball in &balls {
        let offsets = balls.iter().map(|other| {
            (
                Vec3::from(other.transform.translation - ball.transform.translation),
                other.burial,
            )
        });
        let touching: Vec<_> = offsets
            .filter(|(offset, _)| (0.01..2.01).contains(&offset.length()))
            .collect();
        assert!(touching.iter().all(|(offset, _)| offset.length() > 1.99));
        assert_eq!(usize::from(ball.neighbours), touching.len());
        assert_near(
            touching
                .iter()
                .map(|(offset, _)| offset / 2.0)
                .sum::<Vec3>(),
            ball.towards_neighbours.into(),
        );
        let shallowest = touching.iter().map(|&(_, burial)| burial).min().unwrap();
        assert_eq!(
            ball.burial,
            if touching.len() < 12 {
                0
            } else {
                shallowest + 1
            }
        );
    }
    assert!(balls.iter().any(|ball| ball.burial == 2));
}

#[test]
fn tints_take_turns() {
    let tints =
        object("shape = 'box', repeat.row = 4, tint = ['Red', [0, 0, 1], '#0f0']").instances;
    assert_near(tints[0].ambient, [0.0732, 0.0, 0.0]);
    assert_near(tints[1].tint, [0.0, 0.0, 1.0]);
    assert_near(tints[2].ambient, [0.0509; 3]);
    assert_near(tints[3].tint, [1.0, 0.0331, 0.0331]);
    let lit = world("lights.ambient = 1\nobjects = [{ shape = 'box', tint = '#f00' }]");
    assert_near(lit.instances[0].ambient, [1.0; 3]);
    let all = object("shape = 'box', repeat.row = 14, tint = 'all'").instances;
    assert_eq!(
        all.iter().rposition(|other| other.tint == all[0].tint),
        Some(13)
    );
}

#[test]
fn names_join_up_and_copies_are_numbered() {
    let world = object(
        "name = 'cart', shape = 'box', parts = [{ name = 'wheel', repeat.row = 2, parts = [{ name = 'hub', shape = 'box', scale = -1 }] }]",
    );
    let names = [0, 1, 2].map(|index| world.name(index));
    let hub = Some("wheel/hub");
    assert_eq!(
        names.each_ref().map(|name| name.key()),
        [
            ("cart", None, None),
            ("cart", hub, Some(0)),
            ("cart", hub, Some(1))
        ]
    );
    assert_eq!((world.parts().count(), world.meshes.len()), (2, 1));
    let draws: Vec<_> = world
        .draws
        .iter()
        .map(|draw| (draw.instances.clone(), draw.mirrored))
        .collect();
    assert_eq!(draws, [(0..1, false), (1..3, true)]);
}

#[rstest]
#[case("shape = 'plane'", false)]
#[case("shape = 'plane', shadow = true", true)]
#[case("shape = 'box'", true)]
#[case("shadow = false, parts = [{ shape = 'box' }]", false)]
fn what_casts_a_shadow(#[case] keys: &str, #[case] casts: bool) {
    let world = object(keys);
    assert_eq!(
        (world.draws[0].casts_shadow, world.caster_bounds.is_some()),
        (casts, casts)
    );
}
