use rstest::rstest;

use super::*;

fn source(text: &str) -> Arc<TextFile> {
    Arc::new(TextFile {
        path: "test.wgsl".into(),
        text: text.into(),
    })
}

/// Each mutant of a function's `body`, without spaces.
fn mutated(body: &str) -> Vec<String> {
    let mutants = mutants(&source(&format!("fn f() {{ {body} }}"))).unwrap();
    let body = |mutant: &Mutant| {
        let text: String = mutant.text().split_whitespace().collect();
        text["fnf(){".len()..text.len() - 1].to_string()
    };
    mutants.iter().map(body).collect()
}

#[rstest]
#[case("return 0.25;", &["return0.5;"])]
#[case("return 1e-6;", &["return1.0;"])]
#[case("return 7u;", &["return8u;"])]
#[case("return 0.1f;", &["return0.2f;"])]
#[case("return true;", &["returnfalse;"])]
#[case("return a + b;", &["returna-b;", "returna;"])]
#[case("return a /* * */ * b;", &["returna/***//b;", "returna/***/;"])]
#[case("return -a;", &["returna;"])]
#[case("return abs(a - b);", &["return(a-b);", "returnabs(a+b);", "returnabs(a);"])]
#[case("return min(a, b);", &["returnmax(a,b);", "returna;"])]
#[case("return vec2f(a, b);", &[])]
#[case("return g(a).xy.y;", &["returna.xy.y;", "returng(a).yx.y;", "returng(a).xy.x;"])]
#[case("return a[0].color;", &["returna[1].color;"])]
#[case("a *= b;", &["", "a/=b;"])]
#[case("a.x = b;", &["", "a.y=b;"])]
#[case("g(&a);", &[""])]
#[case("if a < b { discard; }", &["ifa>=b{discard;}", "ifa<b{}"])]
#[case("while a {}", &["while!(a){}"])]
#[case("return select(a, b, c);", &["returna;", "returnselect(a,b,!(c));"])]
#[case("for (;; i++) {}", &["for(;;i--){}"])]
#[case("@if(A && B) { var a: array<f32, 2>; }", &[])]
#[case("// 1 + 2\n", &[])]
fn edits(#[case] body: &str, #[case] expected: &[&str]) {
    assert_eq!(mutated(body), expected);
}

#[test]
fn an_edit_says_where_it_is() {
    let mutants = mutants(&source("const A = 1.5;\nfn f() {\n    let é = A%A;\n}")).unwrap();
    let edits: Vec<_> = mutants.iter().map(|it| it.edit().to_string()).collect();
    assert_eq!(
        edits,
        [
            "test.wgsl:1:11: `1.5` -> `3.0`",
            "test.wgsl:3:14: `%` -> `/`"
        ]
    );
    assert_eq!(mutants[0].function, None);
    assert_eq!(mutants[1].function.as_deref(), Some("f"));
}

#[test]
fn every_mutant_of_the_built_in_shaders_parses() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/framecheck");
    for name in ["pattern", "histogram", "resolve", "tonemap"] {
        let text = std::fs::read_to_string(format!("{folder}/{name}.wgsl")).unwrap();
        let mutants = mutants(&source(&text)).unwrap();
        assert!(mutants.len() > 10);
        for mutant in mutants {
            let parsed = wgsl_parse::parse_str(&mutant.text());
            assert!(parsed.is_ok(), "{name}: {}", mutant.edit());
        }
    }
}
