//! HLSL, through dxc or glslang, whose output is cached on disk.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use naga::ShaderStage;
use tempfile::{NamedTempFile, TempDir};

use super::expand::Expanded;
use super::files::Files;
use super::locate::Locator;
use super::parsed::ParsedModule;
use super::permutation::EntryPoint;
use super::portable::{align_uniforms, narrow_storage_images, unbound_tables};
use super::spirv::Spirv;
use super::text::words;
use crate::text_file::TextFile;

const INPUT: &str = "expanded.hlsl";
const OUTPUT: &str = "out.spv";

/// Each class of register, its first binding within a space's group, and glslang's name for it.
const REGISTERS: [(&str, u32, &str); 4] = [
    ("b", 0, "UBO"),
    ("t", 200, "texture"),
    ("s", 400, "sampler"),
    ("u", 600, "uav"),
];

pub struct Compiler {
    program: &'static str,
    version: Vec<u8>,
}

impl Compiler {
    pub fn find() -> Option<Self> {
        ["dxc", "glslangValidator", "glslang"]
            .into_iter()
            .find_map(|program| {
                let version = Command::new(program).arg("--version").output().ok()?.stdout;
                Some(Self { program, version })
            })
    }

    fn arguments(&self, request: &EntryPoint, entry: &str) -> Vec<String> {
        let (profile, suffix) = match request.stage {
            ShaderStage::Vertex => ("vs_6_0", "vert"),
            ShaderStage::Fragment => ("ps_6_0", "frag"),
            _ => ("cs_6_0", "comp"),
        };
        let mut line = if self.program == "dxc" {
            let shifts = REGISTERS.map(|(class, first, _)| format!("-fvk-{class}-shift {first} all"));
            format!(
                "-spirv -fspv-target-env=vulkan1.1 -fspv-reflect -fspv-debug=line {} -T {profile} -Fo {OUTPUT} {INPUT} -E",
                shifts.join(" ")
            )
        } else {
            let shifts = REGISTERS.map(|(_, first, class)| format!("--shift-{class}-binding {first}"));
            format!(
                "-D -V --target-env vulkan1.1 -g -fhlsl_functionality1 --hlsl-iomap --auto-map-bindings {} -S {suffix} -o {OUTPUT} {INPUT} -e",
                shifts.join(" ")
            )
        }
        .split(' ')
        .map(String::from)
        .collect::<Vec<_>>();
        line.push(entry.into());
        line.extend(
            request
                .macros()
                .iter()
                .map(|(name, value)| format!("-D{name}={value}")),
        );
        line
    }

    /// The SPIR-V, or else what the compiler printed.
    fn run(&self, arguments: &[String], code: &str) -> Result<Result<Vec<u8>, String>> {
        let folder = TempDir::new()?;
        fs::write(folder.path().join(INPUT), code)?;
        let output = (Command::new(self.program)
            .args(arguments)
            .current_dir(&folder)
            .output())
        .with_context(|| format!("cannot run {}", self.program))?;
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        // glslang only warns of this, and writes an empty shader.
        let succeeded = output.status.success() && !printed.contains("Entry point not found");
        let binary = fs::read(folder.path().join(OUTPUT))
            .ok()
            .filter(|_| succeeded);
        Ok(binary.ok_or(printed))
    }
}

pub fn compile(
    files: &Files,
    source: TextFile,
    request: &EntryPoint,
    compiler: Option<&Compiler>,
    cache: &Path,
) -> Result<ParsedModule> {
    let compiler = compiler.ok_or_else(|| {
        let message = "HLSL needs a compiler on PATH: install dxc, or glslang (on Debian, `apt install glslang-tools`)";
        source.error(0..0, message)
    })?;
    // glslang lacks this intrinsic, and naga needs no such hint.
    let before = "#define NonUniformResourceIndex(index) (index)";
    let text = Expanded::new(files, source, &request.includes, before, "")?;
    let error = |span, name, message| {
        let (source, span) = text.locate(span, name);
        source.error(span, message)
    };

    let entry = request.entry.as_deref().unwrap_or("main");
    let arguments = compiler.arguments(request, entry);
    let inputs = (compiler.program, &compiler.version, &arguments, &text.code);
    let cached = Cached::new(cache, blake3::hash(format!("{inputs:?}").as_bytes()));
    let binary = match cached.read() {
        Some(binary) => binary,
        None => {
            let binary = compiler.run(&arguments, &text.code)?.map_err(
                |printed| match first_error(&printed) {
                    Some((line, message)) => error(text.line(line), None, message.into()),
                    None if words(&text.code, 0..text.code.len(), entry)
                        .next()
                        .is_none() =>
                    {
                        error(
                            None,
                            None,
                            format!(
                                "there is no function `{entry}`; name the entry point with `entry`"
                            ),
                        )
                    }
                    None => {
                        let printed = printed.replace(INPUT, "");
                        error(
                            None,
                            Some(entry),
                            format!("{}: {}", compiler.program, printed.trim()),
                        )
                    }
                },
            )?;
            // A cache that cannot be written costs only time.
            cached.write(&binary).ok();
            binary
        }
    };

    let spirv = Spirv::read(&binary)
        .map_err(|why| error(None, None, format!("{}: {why}", compiler.program)))?;
    let mut module = spirv.parse().map_err(|why| error(None, Some(entry), why))?;
    align_uniforms(&mut module);
    unbound_tables(&mut module, &text.code);
    narrow_storage_images(&mut module);
    let (code, sources) = (spirv.hash(), text.sources.clone());
    let mut parsed = ParsedModule::new(module, code, sources, Locator::Compiled(text, spirv.lines));
    parsed.semantics = spirv.semantics;
    Ok(parsed)
}

/// The line and message of `ERROR: FILE:LINE: message` or `FILE:LINE:COLUMN: error: message`.
fn first_error(printed: &str) -> Option<(usize, &str)> {
    printed.lines().find_map(|report| {
        let (before, after) = report.split_once(INPUT)?;
        let (line, rest) = after.strip_prefix(':')?.split_once(':')?;
        let message = match before {
            "ERROR: " => rest,
            _ => rest.split_once("error: ")?.1,
        };
        Some((line.parse().ok()?, message.trim()))
    })
}

/// A file named by the key, holding a checksum and then the binary.
/// The checksum covers the key too, so an entry under another's name is no entry.
struct Cached {
    folder: PathBuf,
    key: blake3::Hash,
}

impl Cached {
    fn new(folder: &Path, key: blake3::Hash) -> Self {
        Self {
            folder: folder.into(),
            key,
        }
    }

    fn path(&self) -> PathBuf {
        self.folder.join(self.key.to_hex().as_str())
    }

    fn checksum(&self, binary: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(self.key.as_bytes(), binary).into()
    }

    fn read(&self) -> Option<Vec<u8>> {
        let bytes = fs::read(self.path()).ok()?;
        let (checksum, binary) = bytes.split_first_chunk()?;
        (*checksum == self.checksum(binary)).then(|| binary.into())
    }

    fn write(&self, binary: &[u8]) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(&[&self.checksum(binary), binary].concat())?;
        file.persist(self.path())?;
        Ok(())
    }
}
