fn main() {
    // `include_dir!` notices an edited shader, but not a new one.
    println!("cargo::rerun-if-changed=shaders/framecheck");
}
