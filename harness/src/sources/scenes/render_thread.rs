//! Renders on a thread of its own, and survives a lost device or a GPU that never answers.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, anyhow};
use framecheck_run::Project;

use crate::frame::Frame;
use crate::gpu::{Choice, Gpu};
use crate::pool::{as_they_arrive, progress_bar};
use crate::render::{Job, Rendered, Renderer};
use crate::scene::Case;
use crate::shader::ShaderLibrary;

/// Frames that may wait for a thread to compare them. It bounds memory, whatever the number of cases.
const BACKLOG: usize = 12;

pub struct RenderThread {
    pub renderer: Renderer,
    choice: Choice,
    timeout: Duration,
    /// The case that the GPU never finished. Nothing can stop it, so nothing more is rendered.
    pub hung: Option<String>,
    threads: Vec<JoinHandle<()>>,
}

/// One case, and what came of rendering it.
pub struct RenderedCase<'a> {
    pub job: &'a Job,
    /// The job's place among those that were asked for.
    pub job_index: usize,
    pub case: &'a Case,
    pub rendered: Result<Rendered>,
}

impl RenderedCase<'_> {
    pub fn timings(&self) -> Vec<(String, f64)> {
        (self.rendered.as_ref()).map_or_else(|_| Vec::new(), |it| it.timings.clone())
    }

    pub fn frame(self) -> Result<Frame> {
        (self.rendered?.frame)()
    }
}

/// An adapter that is opened only once a scene needs it.
#[derive(Default)]
pub struct Device {
    pub choice: Choice,
    /// Time each pass.
    pub timed: bool,
    pub thread: Option<RenderThread>,
}

impl Device {
    /// Each call reads the project's shaders afresh, and keeps the pipelines that were built.
    pub fn open(&mut self, project: &Project) -> Result<&mut RenderThread> {
        let mut thread = match self.thread.take() {
            Some(mut thread) => {
                thread.renderer = thread.renderer.with_library(RenderThread::library(project));
                thread
            }
            None => RenderThread::open(project, self.choice.clone())?,
        };
        (thread.renderer.timed, thread.timeout) = (self.timed, project.timeout);
        Ok(self.thread.insert(thread))
    }
}

impl RenderThread {
    pub fn open(project: &Project, choice: Choice) -> Result<Self> {
        let renderer = Renderer::new(Gpu::open(&choice)?, Self::library(project));
        Ok(Self {
            renderer,
            choice,
            timeout: project.timeout,
            hung: None,
            threads: Vec::new(),
        })
    }

    pub fn library(project: &Project) -> ShaderLibrary {
        ShaderLibrary::new(&project.root, &project.cache())
    }

    /// Each case of `jobs`, in order. Dropping the iterator stops the rendering.
    pub fn render<'a>(
        &'a mut self,
        jobs: &'a [Job],
    ) -> impl Iterator<Item = RenderedCase<'a>> + Send {
        let mut frames = None;
        let cases = jobs
            .iter()
            .enumerate()
            .flat_map(|(index, job)| job.cases().map(move |case| (index, job, case)));
        cases
            .enumerate()
            .map(move |(done, (job_index, job, case))| {
                let rendered = self.next(&mut frames, || Job::skipping(jobs, done), &case.id);
                RenderedCase {
                    job,
                    job_index,
                    case,
                    rendered,
                }
            })
    }

    /// Calls `work` on all cores as the frames arrive, and returns its results in order.
    pub fn each<'a, T: Send>(
        &'a mut self,
        jobs: &'a [Job],
        work: impl Fn(RenderedCase<'a>) -> T + Sync,
    ) -> Vec<T> {
        let bar = progress_bar(jobs.iter().map(|job| job.cases.len()).sum(), "cases");
        as_they_arrive(bar.wrap_iter(self.render(jobs)), work)
    }

    fn next(
        &mut self,
        frames: &mut Option<Receiver<Result<Rendered>>>,
        remaining: impl FnOnce() -> Vec<Job>,
        id: &str,
    ) -> Result<Rendered> {
        if let Some(hung) = &self.hung {
            return Err(anyhow!(
                "not rendered, since the GPU is still busy with {hung}"
            ));
        }
        let receiver = match frames {
            Some(receiver) => receiver,
            None => frames.insert(self.start(remaining())?),
        };
        match receiver.recv_timeout(self.timeout) {
            Ok(rendered) => {
                if rendered.is_err() && self.renderer.gpu.is_lost() {
                    *frames = None;
                }
                rendered
            }
            // wgpu panics on some ways of losing a device.
            Err(RecvTimeoutError::Disconnected) => {
                self.renderer.gpu.give_up();
                *frames = None;
                Err(anyhow!("the renderer crashed"))
            }
            Err(RecvTimeoutError::Timeout) => {
                self.hung = Some(id.into());
                Err(anyhow!(
                    "timeout: {id} was not finished after {:?}. Has a shader an endless loop? If it is only slow, raise `timeout` in framecheck.toml",
                    self.timeout
                ))
            }
        }
    }

    fn start(&mut self, jobs: Vec<Job>) -> Result<Receiver<Result<Rendered>>> {
        if self.renderer.gpu.is_lost() {
            self.renderer = self.renderer.on(Gpu::open(&self.choice)?);
        }
        let (renderer, (sender, receiver)) = (self.renderer.clone(), mpsc::sync_channel(BACKLOG));
        let render = move || renderer.render(&jobs, &mut |rendered| sender.send(rendered).is_ok());
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(thread::spawn(render));
        Ok(receiver)
    }
}

/// A thread that outlived this could unload the driver while the process exits, which crashes it.
/// One that is stuck inside the driver holds on to it, and is left there.
impl Drop for RenderThread {
    fn drop(&mut self) {
        for thread in self.threads.drain(..).filter(|_| self.hung.is_none()) {
            // A panic has already been reported, by the case that it broke.
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Plan;

    #[test]
    fn cases_after_a_lost_device_still_render() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("scenes")).unwrap();
        let scene = "size = [16, 16]\n[matrix]\nsky = \"all\"\nssaa = [1, 2, 3]";
        std::fs::write(folder.path().join("scenes/sky.toml"), scene).unwrap();
        let project = framecheck_run::Location::find(folder.path())
            .unwrap()
            .project()
            .unwrap();
        let jobs = Plan::load(&project).unwrap().select(|_, _| true);
        let mut thread = RenderThread::open(&project, Choice::default()).unwrap();
        let device = thread.renderer.gpu.device.clone();

        let outcomes = thread.render(&jobs).map(|case| case.rendered.err());
        let errors: Vec<_> = outcomes.inspect(|_| device.destroy()).collect();

        assert_eq!(errors.len(), 60);
        assert!(errors[59].is_none());
        let lost: Vec<_> = errors.iter().flatten().map(ToString::to_string).collect();
        assert!(
            matches!(&lost[..], [only] if only.contains("lost")),
            "{lost:?}"
        );
    }
}
