use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The median time of each contender over `rounds`, after one to warm up. They take turns, so
/// that a busy moment on the machine slows them alike.
pub fn race<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..=rounds {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            times.push(time(contender));
        }
    }
    times.map(|mut times| *times[1..].select_nth_unstable(rounds / 2).1)
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Runs `command` quietly. It must exit with `code`, so that a quick error is never timed as work.
pub fn run(command: &mut Command, code: i32) {
    let output = command.stdout(Stdio::null()).output();
    let output = output.unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{command:?}: {errors}");
}

/// The peak resident memory of `command`, by GNU time.
pub fn peak_megabytes(command: &Command) -> u32 {
    let mut time = Command::new("time");
    time.current_dir(command.get_current_dir().unwrap_or(".".as_ref()))
        .args(["--quiet", "--format", "%M"])
        .arg(command.get_program())
        .args(command.get_args());
    let errors = String::from_utf8(time.output().unwrap().stderr).unwrap();
    errors.lines().last().unwrap().parse::<u32>().unwrap() / 1024
}
