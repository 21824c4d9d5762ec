//! A small wgpu renderer under test.
//!
//! ```sh
//! cargo test --example renderer        # passes
//! cargo run --example renderer -- 0.2  # moves the crate, and shows what a failure says
//! ```

mod blocks;

use blocks::Block;
use framecheck::{Snapshot, assert_frame};

fn main() {
    let shift = std::env::args().nth(1).map_or(Ok(0.0), |text| text.parse());
    let mut yard = blocks::yard();
    yard[1].centre[0] += shift.expect("the argument is how far to move the crate");
    assert_frame!("renderer/yard", snapshot(&yard));
    println!("the yard matches its goldens");
}

/// With channels, a failure names the block and the stage that changed.
fn snapshot(blocks: &[Block]) -> Snapshot {
    let (device, queue) = framecheck::gpu();
    let frame = blocks::draw(device, queue, blocks);
    Snapshot::new(&frame.colour)
        .objects(&frame.ids, blocks.iter().map(|block| block.name))
        .channel("depth", &frame.depth)
        .channel("normal", &frame.normals)
}

#[test]
fn yard() {
    assert_frame!(snapshot(&blocks::yard()));
}

#[test]
fn a_texture_alone() {
    let (device, queue) = framecheck::gpu();
    assert_frame!(blocks::draw(device, queue, &blocks::yard()[1..]).colour);
}
