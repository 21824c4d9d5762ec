//! A `[[sources]]` folder beside `compare` on the same files.

use std::fs;
use std::path::Path;
use std::process::Command;

use peers::Target::Within;
use peers::pictures::{landscape, mixed_variant, variants};
use peers::{Table, framecheck, peak_megabytes, race, run};
use tempfile::TempDir;

const CONFIG: &str = "[[sources]]\nname = 'game'\nframes = 'frames'\n";

/// Picks each frame's file among the `variants`.
type Variant = fn(usize) -> usize;

fn main() {
    let table = Table::start();
    let mut memory = String::new();
    let mixes: [(_, Variant, _); 3] = [
        ("unchanged", |_| 0, 0),
        ("noisy", |_| 1, 0),
        ("mixed", mixed_variant, 1),
    ];
    for (name, variant, code) in mixes {
        let [small, large] = [100, 1000].map(|frames| project(frames, variant));
        let mut test = command(large.path(), &["test"]);
        let mut compare = command(large.path(), &["compare", "golden/game", "frames"]);
        let mut ours = || run(&mut test, code);
        let times = race(5, [&mut ours, &mut || run(&mut compare, code)]);
        let work = format!("A source of 1,000 {name} 384×216 frames");
        table.row(&work, "`compare`", times, Within(1.2));
        let [small, large] =
            [small, large].map(|it| peak_megabytes(&command(it.path(), &["test"])));
        memory +=
            &format!("\nPeak memory, {name}: {small} MB for 100 frames, {large} MB for 1,000");
    }
    println!("{memory}");
}

fn project(frames: usize, variant: Variant) -> TempDir {
    let project = tempfile::tempdir().unwrap();
    let (root, variants) = (project.path(), variants(&landscape(384, 216)));
    let write_frames = |variant: Variant| {
        for frame in 0..frames {
            let file = root.join(format!("frames/view{frame}.png"));
            fs::write(file, &variants[variant(frame)]).unwrap();
        }
    };
    fs::write(root.join("framecheck.toml"), CONFIG).unwrap();
    fs::create_dir(root.join("frames")).unwrap();
    write_frames(|_| 0);
    run(&mut command(root, &["update"]), 0);
    write_frames(variant);
    project
}

fn command(project: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(framecheck());
    command.current_dir(project).args(arguments);
    command
}
