//! `watch` reruns what depends on a saved file, and what still fails.

use std::fs;

use super::{BALL, ids_with, material, with_shader};
use crate::support::{Project, eventually};

#[test]
fn a_save_reruns_its_dependants_and_a_broken_one_does_not_end_it() {
    let good = material("", "vec3f(0.5)");
    let project = with_shader(&good);
    project.run("update").exits(0);
    let watch = project.watch("sky01");
    let next_round = || watch.next_round();
    let save = |path: &str, text: &str| project.save(path, text);
    assert_eq!(ids_with("pass", &next_round()).len(), 3);

    for (shader, status) in [
        (material("", "vec3f(0.1)"), "fail"),
        ("fn (".into(), "error"),
        (good, "pass"),
    ] {
        save("shaders/it.wgsl", &shader);
        let round = next_round();
        assert_eq!(ids_with(status, &round), ["custom/sky01-ssaa2"]);
        assert_eq!(round["cases"].as_array().unwrap().len(), 1);
    }

    save("scenes/last.toml", "size =");
    assert!(
        next_round()["errors"][0]
            .as_str()
            .unwrap()
            .contains("last.toml")
    );
    save("scenes/last.toml", &BALL.replace("sphere", "box"));
    assert_eq!(ids_with("fail", &next_round()), ["last/sky01-ssaa2"]);

    save("scenes/ball.toml", BALL);
    let round = next_round();
    assert_eq!(ids_with("pass", &round), ["ball/sky01-ssaa2"]);
    assert_eq!(ids_with("fail", &round), ["last/sky01-ssaa2"]);
}

#[test]
fn a_save_counts_even_while_the_round_cannot_start() {
    let project = with_shader(&material("", "vec3f(0.5)"));
    project.run("update").exits(0);
    let watch = project.watch("ball/sky01 last/sky01");
    watch.next_round();
    for (file, text) in [("ball", "size ="), ("last", &BALL.replace("sphere", "box"))] {
        project.save(&format!("scenes/{file}.toml"), text);
        assert!(watch.next_round()["errors"][0].is_string());
    }
    project.save("scenes/ball.toml", BALL);
    assert_eq!(ids_with("fail", &watch.next_round()), ["last/sky01-ssaa2"]);
}

#[test]
fn replaced_folders_new_folders_and_goldens_are_watched() {
    let project = with_shader(&material("", "vec3f(0.5)"));
    project.run("update").exits(0);
    let watch = project.watch("custom/sky01");
    let next_is = |status| eventually(|| ids_with(status, &watch.next_round()).len() == 1);
    next_is("pass");
    fs::remove_dir_all(project.path("shaders")).unwrap();
    next_is("error");
    project.save("shaders/it.wgsl", material("", "vec3f(0.5)"));
    next_is("pass");
    project.save("shaders/framecheck/tonemap.wgsl", "broken");
    next_is("error");
    fs::remove_dir_all(project.path("shaders/framecheck")).unwrap();
    next_is("pass");
    fs::remove_file(project.path("golden/custom/sky01-ssaa2.png")).unwrap();
    next_is("new");
}

#[test]
fn a_file_that_no_case_reads_starts_no_round() {
    let project = Project::with_scene("ball", "size =");
    let watch = project.watch("");
    watch.next_round();
    project.save("watch.log", "FAILED");
    project.save("scenes/notes.txt", "");
    std::thread::sleep(std::time::Duration::from_millis(300));
    project.save("scenes/ball.toml", BALL);
    assert_eq!(ids_with("new", &watch.next_round()).len(), 3);
}
