use proptest::prelude::*;

use super::*;

const SHADER: &str =
    "struct Params { gain: f32 } @group(0) @binding(3) var<uniform> params: Params;
@fragment fn first() -> @location(0) vec4f { return vec4f(params.gain); }
@fragment fn second() -> @location(0) vec4f { return vec4f(); }";

fn binary() -> Vec<u8> {
    let program = Fixture::new(&[("a.wgsl", SHADER)]).compile().unwrap();
    let mut options = naga::back::spv::Options::default();
    options.flags |= naga::back::spv::WriterFlags::DEBUG;
    let words = naga::back::spv::write_vec(&program.module, &program.info, &options, None);
    bytemuck::pod_collect_to_vec(&words.unwrap())
}

fn compile(bytes: &[u8], entry: Option<&str>) -> Result<Arc<Program>> {
    let fixture = Fixture::new(&[("a.spv", "")]);
    fs::write(fixture.folder.path().join("a.spv"), bytes).unwrap();
    fixture.stage(Fragment, entry)
}

#[test]
fn an_entry_point_is_chosen_by_name() {
    let binary = binary();
    let first = compile(&binary, Some("first")).unwrap();
    assert_error(first.pack(&first.bindings[0], |_| None), "a.spv", "`gain`");
    assert!(
        compile(&binary, Some("second"))
            .unwrap()
            .bindings
            .is_empty()
    );
    assert_error(compile(&binary, None), "a.spv", "first, second");
    assert_error(
        compile(&binary, Some("frist")),
        "a.spv",
        "did you mean `first`",
    );
}

#[test]
fn text_is_not_a_binary() {
    assert_error(compile(b"; SPIR-V\n", None), "a.spv", "not a SPIR-V binary");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn a_damaged_binary_compiles_or_is_named(at: prop::sample::Index, byte: u8, cut: bool) {
        let mut bytes = binary();
        let at = at.index(bytes.len());
        bytes[at] = byte;
        bytes.truncate(if cut { at } else { usize::MAX });
        if let Err(error) = compile(&bytes, Some("first")) {
            prop_assert!(error.to_string().contains("a.spv"), "{error}");
        }
    }
}
