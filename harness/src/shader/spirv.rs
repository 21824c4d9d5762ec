//! SPIR-V, through naga, which cannot parse debugging instructions: they are read here and removed.

use std::collections::HashMap;

use naga::front::spv;

use super::interface::mesh_location;
use super::program::causes;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

const OP_SOURCE_CONTINUED: u32 = 2;
const OP_SOURCE: u32 = 3;
const OP_STRING: u32 = 7;
const OP_LINE: u32 = 8;
const OP_EXTENSION: u32 = 10;
const OP_ENTRY_POINT: u32 = 15;
const OP_VARIABLE: u32 = 59;
const OP_DECORATE: u32 = 71;
const OP_NO_LINE: u32 = 317;
const OP_MODULE_PROCESSED: u32 = 330;
const OP_DECORATE_ID: u32 = 332;
const OP_DECORATE_STRING: u32 = 5632;
const OP_MEMBER_DECORATE_STRING: u32 = 5633;
const LOCATION: u32 = 30;
const USER_SEMANTIC: u32 = 5635;
const VERTEX: u32 = 0;
const OUTPUT: u32 = 3;

/// HLSL semantics, by whether they are of an output, and by location.
pub type Semantics = HashMap<(bool, u32), String>;

pub struct Spirv {
    pub words: Vec<u32>,
    /// The byte of `words` at which each line of source starts.
    pub lines: Vec<(usize, usize)>,
    pub semantics: Semantics,
}

impl Spirv {
    pub fn read(bytes: &[u8]) -> Result<Self, &'static str> {
        let (words, remainder) = bytes.as_chunks();
        let all: Vec<_> = words.iter().copied().map(u32::from_le_bytes).collect();
        if all.first() != Some(&MAGIC) {
            return Err("this is not a SPIR-V binary");
        }
        let cut = "this SPIR-V binary is damaged or cut short";
        let parts = all
            .split_at_checked(HEADER_WORDS)
            .filter(|_| remainder.is_empty());
        let (header, mut rest) = parts.ok_or(cut)?;
        let (mut words, mut lines) = (header.to_vec(), Vec::new());
        let (mut names, mut locations, mut semantics) =
            (HashMap::new(), HashMap::new(), Semantics::new());
        let mut models = Vec::new();
        while let Some(&first) = rest.first() {
            let instruction = rest.split_off(..first as usize >> 16).ok_or(cut)?;
            let (opcode, operands) = (first & 0xffff, instruction.get(1..).ok_or(cut)?);
            match (opcode, operands) {
                (OP_LINE, &[_, line, _]) => lines.push((4 * words.len(), line as usize)),
                (OP_DECORATE_STRING, &[id, USER_SEMANTIC, ref name @ ..]) => {
                    names.insert(id, semantic(&text(name)));
                }
                (OP_ENTRY_POINT, &[model, ..]) => models.push(model),
                (OP_DECORATE, &[id, LOCATION, _]) => drop(locations.insert(id, words.len() + 3)),
                (OP_VARIABLE, &[_, id, class, ..]) => {
                    if let (Some(&at), Some(name)) = (locations.get(&id), names.remove(&id)) {
                        // Compilers number a vertex shader's inputs in the order of their declaration.
                        if class != OUTPUT && models == [VERTEX] {
                            words[at] = mesh_location(&name, words[at]);
                        }
                        semantics.insert((class == OUTPUT, words[at]), name);
                    }
                }
                _ => {}
            }
            match opcode {
                OP_SOURCE | OP_SOURCE_CONTINUED | OP_STRING | OP_LINE | OP_NO_LINE => {}
                OP_MODULE_PROCESSED | OP_DECORATE_ID => {}
                OP_DECORATE_STRING | OP_MEMBER_DECORATE_STRING => {}
                OP_EXTENSION if text(operands).starts_with("SPV_GOOGLE_") => {}
                _ => words.extend(instruction),
            }
        }
        Ok(Self {
            words,
            lines,
            semantics,
        })
    }

    pub fn hash(&self) -> blake3::Hash {
        blake3::hash(bytemuck::cast_slice(&self.words))
    }

    pub fn parse(&self) -> Result<naga::Module, String> {
        let options = spv::Options {
            // Clip space has Y up, as in HLSL and WGSL.
            adjust_coordinate_space: false,
            // naga works out for itself which indices are non-uniform.
            strict_capabilities: false,
            ..Default::default()
        };
        let frontend = spv::Frontend::new(self.words.iter().copied(), &options);
        frontend
            .parse()
            .map_err(|error| format!("naga cannot read this as SPIR-V: {}", causes(&error)))
    }
}

/// A semantic in upper case, and without an index of 0, which may be left out.
fn semantic(written: &str) -> String {
    let stem = written
        .strip_suffix('0')
        .filter(|stem| !stem.ends_with(char::is_numeric));
    stem.unwrap_or(written).to_uppercase()
}

fn text(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    bytes
        .take_while(|&byte| byte != 0)
        .map(char::from)
        .collect()
}
