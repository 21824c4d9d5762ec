//! Users' own shaders, through the command line.

#[cfg(unix)]
mod compiler;
mod lint;
mod passes;

use crate::support::Project;

/// An 8x4 scene, kept as EXR, whose passes all come from `shader` in `scenes/a.wgsl`.
fn project(scene: &str, shader: &str) -> Project {
    let project = Project::with_scene("a", &format!("size = [8, 4]\nhdr = true\n{scene}"));
    project.write("scenes/a.wgsl", shader);
    project
}

/// The pixels of one case, as `update` keeps them.
fn frame(project: &Project, id: &str) -> image::Rgb32FImage {
    project.image(&format!("golden/{id}.exr")).into_rgb32f()
}

fn spirv(wgsl: &str) -> Vec<u8> {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
    let mut options = naga::back::spv::Options::default();
    options.flags |= naga::back::spv::WriterFlags::DEBUG;
    let words = naga::back::spv::write_vec(
        &module,
        &validator.validate(&module).unwrap(),
        &options,
        None,
    );
    bytemuck::pod_collect_to_vec(&words.unwrap())
}
