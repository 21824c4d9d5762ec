//! What each number, operator, function and swizzle is replaced with.

use wgsl_parse::syntax::LiteralExpression;

/// A float below this is a guard against zero, which doubling would leave as good as it was.
const TINY: f64 = 1e-3;

/// Floats are doubled, and integers go up by one.
pub fn constant(literal: &LiteralExpression) -> String {
    let float = |value: f64| if value <= TINY { 1.0 } else { value * 2.0 };
    let narrow = |value: f32| float(value.into()) as f32;
    match *literal {
        LiteralExpression::Bool(value) => (!value).to_string(),
        LiteralExpression::AbstractInt(value) => value.wrapping_add(1).to_string(),
        LiteralExpression::I32(value) => format!("{}i", value.wrapping_add(1)),
        LiteralExpression::U32(value) => format!("{}u", value.wrapping_add(1)),
        LiteralExpression::I64(value) => format!("{}li", value.wrapping_add(1)),
        LiteralExpression::U64(value) => format!("{}lu", value.wrapping_add(1)),
        LiteralExpression::AbstractFloat(value) => format!("{:?}", float(value)),
        LiteralExpression::F16(value) => format!("{:?}h", narrow(value)),
        LiteralExpression::F32(value) => format!("{:?}f", narrow(value)),
        LiteralExpression::F64(value) => format!("{:?}lf", float(value)),
    }
}

/// Operators and functions that stand for one another. A comparison becomes its negation.
const OPPOSITES: [(&str, &str); 17] = [
    ("+", "-"),
    ("*", "/"),
    ("&&", "||"),
    ("&", "|"),
    ("<<", ">>"),
    ("==", "!="),
    ("<", ">="),
    (">", "<="),
    ("+=", "-="),
    ("*=", "/="),
    ("&=", "|="),
    ("<<=", ">>="),
    ("++", "--"),
    ("min", "max"),
    ("sin", "cos"),
    ("floor", "ceil"),
    ("all", "any"),
];

pub fn opposite(word: &str) -> Option<&'static str> {
    let one_way = [("%", "/"), ("%=", "/="), ("^", "|"), ("^=", "|=")];
    let both_ways = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let mut pairs = both_ways.chain(one_way);
    pairs.find(|(from, _)| *from == word).map(|(_, to)| to)
}

/// Exchanges the first two different components. A lone one becomes its neighbour.
pub fn swizzle(name: &str) -> Option<String> {
    let is_in = |set: &&[u8; 4]| name.len() <= 4 && name.bytes().all(|it| set.contains(&it));
    let set = [b"xyzw", b"rgba"].into_iter().find(is_in)?;
    let mut letters = name.as_bytes().to_vec();
    match letters.iter().position(|&letter| letter != letters[0]) {
        Some(other) => letters.swap(0, other),
        None => {
            let index = set.iter().position(|&letter| letter == letters[0])?;
            letters[0] = set[index.checked_sub(1).unwrap_or(1)];
        }
    }
    String::from_utf8(letters).ok()
}

/// Whether a call's first argument might stand in for it. That of a constructor, a texture
/// function or a reduction has another type.
pub fn can_drop(function: &str) -> bool {
    let scalars = ["bool", "i32", "u32", "f16", "f32"];
    let others = ["array", "bitcast", "dot", "length", "distance"];
    let sized = |prefix| {
        let rest = function.strip_prefix(prefix);
        rest.is_some_and(|rest| rest.starts_with(['2', '3', '4']))
    };
    let family = |prefix| {
        let rest = function.strip_prefix(prefix);
        rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    !(scalars.contains(&function)
        || others.contains(&function)
        || ["vec", "mat", "pack", "unpack"].into_iter().any(sized)
        || ["", "texture", "atomic"].into_iter().any(family))
}
