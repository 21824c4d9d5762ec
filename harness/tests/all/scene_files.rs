//! Scene files through the command line. The details of loading are tested beside the loader.

use crate::support::Project;

#[test]
fn a_broken_scene_fails_the_run_and_leaves_the_others_listed() {
    let project = Project::with_scene("good", "matrix = { sky = [1, 16], ssaa = 1 }");
    project.write("scenes/bad.toml", "[[objects]]\nshape = 'shpere'");
    let outcome = project.run("list").exits(2);
    assert_eq!(outcome.stdout, "good/sky01-ssaa1\ngood/sky16-ssaa1\n");
    outcome.says("did you mean `sphere`?").says("bad.toml:2:9");
}

#[test]
fn a_scene_as_windows_saves_it_matches_the_clean_ones_goldens() {
    let project = Project::with_scene(
        "a",
        "size = [32, 32]\nchannels = []\ninclude = 'my parts/ball.toml'",
    );
    project.write(
        "scenes/my parts/ball.toml",
        "[[objects]]\nshape = 'sphere'\nradius = 1.0\ntint = '#ff0000'",
    );
    project.run("update").exits(0);

    project.edit("scenes/a.toml", "/", "\\");
    project.write(
        "scenes/my parts/ball.toml",
        "\u{feff}[[objects]]\r\nshape = 'Sphere'\r\nradius = 1\r\ntint = '#F00'\r\n",
    );
    project.run("test --tolerance exact").exits(0);
    project.edit("scenes/my parts/ball.toml", "#F00", "#0F0");
    project.run("test").exits(1);
}
