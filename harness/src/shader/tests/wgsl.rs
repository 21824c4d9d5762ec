use rstest::rstest;

use super::*;

const ROOT: &str = "import package::util::shade;
@fragment fn main() -> @location(0) vec4f { return vec4f(shade(1.0)); }";

fn with_util(util: &str) -> Fixture {
    Fixture::new(&[
        ("scenes/my root.v2.wgsl", ROOT),
        ("shaders/util.wgsl", util),
    ])
}

#[rstest]
#[case::syntax(
    "fn shade(x: f32) -> f32 {\n let y = x\n return y; }",
    "3:2",
    "is a `;` missing"
)]
#[case::name(
    "fn shade(x: f32) -> f32 {\n @if(FAST) { return z; }\n\n return x +\n  z; }",
    "5:3",
    "`z`"
)]
#[case::argument(
    "fn f(x: u32) {}\nfn shade(x: f32) -> f32 {\n // f(x)\n f(x);\n return x; }",
    "4:",
    ""
)]
#[case::result("fn shade(x: f32) -> f32 {\n\n return vec2(x); }", "3:9", "")]
#[case::parameter("// f33\nfn shade(\n x: f33) -> f32 { return 1.0; }", "3:5", "f33")]
#[case::flag(
    "\n@if(FASTT) const a = 1;\nfn shade(x: f32) -> f32 { return x; }",
    "2:5",
    "did you mean `FAST`"
)]
#[case::file(
    "\nimport super::gone::a;\nfn shade(x: f32) -> f32 { return a; }",
    "2:15",
    "cannot find shaders/gone.wgsl"
)]
#[case::package(
    "import other::a;\nfn shade(x: f32) -> f32 { return a; }",
    "1:8",
    "`package::`"
)]
#[case::item(
    "import framecheck::screen::{\n Pixl};\nfn shade(x: f32) -> f32 { return Pixl().uv.x; }",
    "2:2",
    "did you mean `Pixel`"
)]
#[case::channel(
    "import channels::were;\nfn shade(x: f32) -> f32 { return f32(were); }",
    "1:18",
    "did you mean `wear`"
)]
#[case::assertion(
    "\nconst_assert 1 > 2;\nfn shade(x: f32) -> f32 { return x; }",
    "2:",
    "const_assert"
)]
#[case::constant(
    "\noverride GAIN: f32;\nfn shade(x: f32) -> f32 { return GAIN; }",
    "2:10",
    "no default"
)]
fn errors_point_through_imports(#[case] util: &str, #[case] place: &str, #[case] words: &str) {
    for text in [
        util.into(),
        format!("\u{feff}{}", util.replace('\n', "\r\n")),
    ] {
        assert_error(
            with_util(&text).compile(),
            &format!("shaders/util.wgsl:{place}"),
            words,
        );
    }
}

#[test]
fn a_file_reached_by_several_paths_is_linked_once() {
    let root = "import material::{surface, Tint}; import package::stone::tint; import channels::rust;
        @fragment fn main() -> @location(0) vec4f { let t: Tint = tint; return surface(t) * f32(rust); }";
    let stone = "struct Tint { color: vec4f } @group(1) @binding(2) var<uniform> tint: Tint;
        @group(0) @binding(0) var unused: sampler;
        fn surface(t: Tint) -> vec4f { return t.color + tint.color; }";
    let mut fixture = Fixture::new(&[
        ("shaders/framecheck/root.wgsl", root),
        ("shaders/stone.wgsl", stone),
    ]);
    let material = Origin::File(fixture.folder.path().join("scenes/../shaders/stone.wgsl"));
    assert!(fixture.library().declares(&material, "surface").unwrap());
    assert!(!fixture.library().declares(&material, "displace").unwrap());
    fixture.permutation.material = Some(material);
    let program = fixture.compile().unwrap();
    let bindings: Vec<_> = program
        .bindings
        .iter()
        .map(|it| (&*it.name, it.group, it.binding))
        .collect();
    assert_eq!(bindings, [("tint", 1, 2)]);
    assert_eq!(program.sources.len(), 2);
}

#[test]
fn the_key_follows_the_code_that_is_kept() {
    let util = "override GAIN = 1.0; fn shade(x: f32) -> f32 { return x * GAIN; } fn idle() -> f32 { return 2.0; }";
    let mut fixture = with_util(util);
    let library = fixture.library();
    let first = library.compile(&fixture.permutation).unwrap();
    assert!(Arc::ptr_eq(
        &first,
        &library.compile(&fixture.permutation).unwrap()
    ));
    let edited = |old, new| {
        let library = library.with_edit("shaders/util.wgsl".as_ref(), &util.replace(old, new));
        library.compile(&fixture.permutation).unwrap().key
    };
    assert_eq!(edited("2.0", "3.0"), first.key);
    assert_ne!(edited("x *", "x +"), first.key);

    fixture
        .permutation
        .constants
        .insert("OTHER".into(), Value(vec![2.0]));
    assert_eq!(
        library.compile(&fixture.permutation).unwrap().key,
        first.key
    );
    fixture
        .permutation
        .constants
        .insert("GAIN".into(), Value(vec![2.0]));
    let louder = library.compile(&fixture.permutation).unwrap();
    assert_ne!(louder.key, first.key);
    assert_eq!(louder.constants, [("GAIN".into(), 2.0)].into());
}

#[test]
fn the_digest_follows_overrides_but_not_line_endings() {
    let name = "shaders/framecheck/triangle.wgsl";
    let plain = with_util("").library();
    let text = plain.files.read(name.as_ref()).unwrap().text;
    let digest = |text: String| Fixture::new(&[(name, &text)]).library().digest();
    assert_eq!(
        digest(format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        plain.digest()
    );
    assert_ne!(digest(text.replace("2.0", "3.0")), plain.digest());
}

const UNIFORM: &str = "struct Params {
    count: u32,
    turn: mat2x3f,
    steps: array<vec4i, 2>,
}
@group(0) @binding(0) var<uniform> params: Params;
fn shade(x: f32) -> f32 { return f32(params.count); }";

fn pack(count: Option<&[f64]>) -> Result<Vec<u8>> {
    let mut values = Values::from([
        ("turn".into(), Value(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0])),
        ("steps".into(), Value((-4..4).map(f64::from).collect())),
    ]);
    values.extend(count.map(|count| ("count".into(), Value(count.into()))));
    let program = with_util(UNIFORM).compile()?;
    program.pack(&program.bindings[0], |name| values.get(name))
}

#[test]
fn uniforms_are_laid_out_as_declared() {
    let turn = [1.0f32, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0].map(f32::to_bits);
    let words = [7, 0, 0, 0]
        .into_iter()
        .chain(turn)
        .chain((-4..4).map(i32::cast_unsigned));
    assert_eq!(
        pack(Some(&[7.0])).unwrap(),
        words.flat_map(u32::to_le_bytes).collect::<Vec<_>>()
    );
}

#[rstest]
#[case(None, "no value for `count`")]
#[case(Some(&[1.0, 2.0][..]), "holds 1 number, but is given 2")]
#[case(Some(&[1.5][..]), "whole number")]
#[case(Some(&[-1.0][..]), "fits u32")]
#[case(Some(&[4294967296.0][..]), "fits u32")]
fn a_value_that_does_not_fit_is_an_error_at_its_member(
    #[case] count: Option<&[f64]>,
    #[case] words: &str,
) {
    assert_error(pack(count), "shaders/util.wgsl:2:5", words);
}

#[rstest]
#[case::brackets("(", ")")]
#[case::calls("sin(", ")")]
#[case::sums("x + ", "")]
#[case::signs("- ", "")]
fn deep_code_compiles_or_is_refused(#[case] before: &str, #[case] after: &str) {
    let compile = |depth| {
        let value = format!("{}x{}", before.repeat(depth), after.repeat(depth));
        with_util(&format!("fn shade(x: f32) -> f32 {{ return {value}; }}")).compile()
    };
    compile(50).unwrap();
    if let Err(error) = compile(490) {
        assert!(error.to_string().contains("limit"), "{error}");
    }
    assert_error(compile(100_000), "shaders/util.wgsl:1:", "500 operators");
}

#[test]
fn a_cycle_of_reexports_is_refused() {
    let fixture = Fixture::new(&[
        ("root.wgsl", ROOT),
        (
            "shaders/util.wgsl",
            "public import super::other::{tone as shade};",
        ),
        (
            "shaders/other.wgsl",
            "public import package::util::shade as tone;",
        ),
    ]);
    assert_error(fixture.compile(), "shaders/util.wgsl:1:", "in a cycle");
    fs::write(
        fixture.folder.path().join("shaders/other.wgsl"),
        "fn tone(x: f32) -> f32 { return x; }",
    )
    .unwrap();
    fixture.compile().unwrap();
}

#[rstest]
#[case::declaration("private fn shade(x: f32) -> f32 { return x; }")]
#[case::import("import framecheck::color::luminance as shade;")]
#[case::attribute("@publish import framecheck::color::luminance as shade;")]
fn a_private_item_cannot_be_imported(#[case] util: &str) {
    assert_error(
        with_util(util).compile(),
        "root.v2.wgsl:1:23",
        "`public import`",
    );
}

#[rstest]
#[case::block_scope(
    "fn shade(x: f32) -> f32 { let y = x; if true { @if(!FAST) { let y = 1u; } return y; } return x; }"
)]
#[case::declarations_in_a_block(
    "@if(!FAST) { const_assert true; fn shade(x: f32) -> f32 { return x; } }"
)]
#[case::renamed_to_a_name_in_use(
    "import super::other::{a, b}; fn shade(x: f32) -> f32 { return a() + b(); }"
)]
#[case::signs("fn shade(x: f32) -> f32 { return x - - -x; }")]
fn modules_link(#[case] util: &str) {
    let other = "fn a() -> f32 { return super::last::c(); } fn b() -> f32 { return 1.0; } fn d() -> f32 { return 2.0; }";
    let last = "import super::other::d as b; fn c() -> f32 { return b(); }";
    let files = [
        ("root.wgsl", ROOT),
        ("shaders/util.wgsl", util),
        ("shaders/other.wgsl", other),
        ("shaders/last.wgsl", last),
    ];
    Fixture::new(&files).compile().unwrap();
}
