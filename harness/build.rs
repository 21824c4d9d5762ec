// Cargo.toml says why it is a dependency.
#[cfg(feature = "cli")]
use syn as _;

fn main() {
    // `include_dir!` notices an edited shader, but not a new one.
    println!("cargo::rerun-if-changed=shaders/framecheck");
}
