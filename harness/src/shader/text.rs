//! Searches shader text without parsing it.

use std::ops::Range;

const MAX_BRACKETS: usize = 64;
const MAX_DEPTH: usize = 500;

/// Parsers recurse into brackets and along chains of operators, and could run out of stack.
pub fn check_depth(code: &str) -> Result<(), (Range<usize>, String)> {
    let (mut enclosing, mut depth) = (Vec::new(), 0);
    for (at, byte) in code.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => {
                depth += 1;
                enclosing.push(depth);
            }
            b')' | b']' => depth = enclosing.pop().unwrap_or(0),
            b'}' | b';' | b',' => {
                if byte == b'}' {
                    enclosing.pop();
                }
                depth = enclosing.last().copied().unwrap_or(0);
            }
            _ => depth += usize::from(b"+-*/%&|^!~<>?".contains(&byte)),
        }
        if depth > MAX_DEPTH || enclosing.len() > MAX_BRACKETS {
            return Err((
                at..at + 1,
                format!(
                    "this nests more than the limit of {MAX_BRACKETS} brackets or {MAX_DEPTH} operators; split it up"
                ),
            ));
        }
    }
    Ok(())
}

/// Where `word` stands in `text[within]`, outside longer names and line comments.
pub fn words<'a>(
    text: &'a str,
    within: Range<usize>,
    word: &'a str,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let found = text[within.clone()].match_indices(word);
    found
        .map(move |(offset, _)| within.start + offset..within.start + offset + word.len())
        .filter(move |span| {
            !word.is_empty() && {
                let (before, after) = (&text[..span.start], &text[span.end..]);
                let line = before.rsplit('\n').next().unwrap_or_default();
                !(before.ends_with(in_name) || after.starts_with(in_name) || line.contains("//"))
            }
        })
}

/// Where `text` names `module` in a path, or names `item` of it.
pub fn mention(text: &str, module: &str, item: Option<&str>) -> Option<Range<usize>> {
    words(text, 0..text.len(), module)
        .filter(|span| text[span.end..].starts_with("::") || text[..span.start].ends_with("::"))
        .find_map(|span| {
            let rest = text[span.end..].split(';').next().unwrap_or_default();
            item.map_or(Some(span.clone()), |item| {
                words(text, span.end..span.end + rest.len(), item).next()
            })
        })
}

/// `text` with spaces in place of comments, byte for byte.
pub fn blank_comments(mut text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    while let Some(start) = text.find(['/', '"']) {
        let rest = &text[start..];
        let after = |skip: usize, end: &str| rest[skip..].find(end).map(|at| skip + at + end.len());
        let (length, comment) = match rest.as_bytes() {
            [b'/', b'/', ..] => (after(2, "\n"), true),
            [b'/', b'*', ..] => (after(2, "*/"), true),
            [b'"', ..] => (rest[1..].find(['"', '\n']).map(|at| at + 2), false),
            _ => (Some(1), false),
        };
        let (token, remainder) = rest.split_at(length.unwrap_or(rest.len()));
        code += &text[..start];
        if comment {
            code.extend(
                token
                    .bytes()
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            );
        } else {
            code += token;
        }
        text = remainder;
    }
    code + text
}
