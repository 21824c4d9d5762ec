//! The renderer against answers that are known without it. No golden is involved.

mod channels;
mod light;
mod sampling;
mod surfaces;

use image::{Rgb32FImage, RgbImage};

use crate::support::Project;

/// Looks down -Z at a square of side 2, under a black sky, with nothing after the lighting.
const BENCH: &str = r##"
tonemap = false
matrix.sky = "black"
skies.black.colors = ["#000", "#000"]
camera = { position = [0, 0, 5], target = [0, 0, 0], projection = "orthographic", height = 2 }
"##;

/// Fills the bench's frame, with the material `it`.
const WALL: &str = r#"
[[objects]]
shape = "plane"
size = 2
rotation = [90, 0, 0]
material = "it"
"#;

/// A project whose one scene is rendered.
struct Rendering(Project);

impl Rendering {
    fn of(parts: &[&str]) -> Self {
        Self::with(Project::empty(), parts, "")
    }

    fn with(project: Project, parts: &[&str], options: &str) -> Self {
        project.write("scenes/s.toml", parts.join("\n"));
        // Goldens hold the channels' data, where `render` writes pictures of it.
        project.run(&format!("update {options}")).exits(0);
        Self(project)
    }

    fn lit(&self, case: &str) -> RgbImage {
        self.0.image(&format!("golden/s/{case}.png")).to_rgb8()
    }

    fn hdr(&self, case: &str) -> Rgb32FImage {
        self.0.image(&format!("golden/s/{case}.exr")).to_rgb32f()
    }

    fn channel(&self, name: &str) -> channels::Plane {
        channels::Plane::decode(name, &self.lit(&format!("channel-{name}")))
    }
}

fn decode_srgb(level: f32) -> f32 {
    match level {
        ..=0.04045 => level / 12.92,
        _ => ((level + 0.055) / 1.055).powf(2.4),
    }
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, within: f32) {
    assert!(
        (actual - expected).abs() <= within,
        "{actual} is not within {within} of {expected}"
    );
}
