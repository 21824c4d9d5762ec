//! GLSL, through naga.

use anyhow::Result;
use naga::ShaderStage;
use naga::front::glsl::{ErrorKind, Frontend, Options};

use super::expand::Expanded;
use super::files::Files;
use super::locate::Locator;
use super::parsed::ParsedModule;
use super::permutation::EntryPoint;
use super::text::{blank_comments, check_depth, words};
use crate::text_file::TextFile;

/// What goes before and after a shader written for Shadertoy.
const SHADERTOY: &str = include_str!("shadertoy.glsl");

pub fn parse(files: &Files, source: TextFile, request: &EntryPoint) -> Result<ParsedModule> {
    let code = blank_comments(&source.text);
    let has = |word| words(&code, 0..code.len(), word).next().is_some();
    let shadertoy = request.stage == ShaderStage::Fragment && has("mainImage") && !has("main");
    let around = SHADERTOY.split_once("// The shader goes here.");
    let (before, after) = around.filter(|_| shadertoy).unwrap_or_default();
    let text = Expanded::new(files, source, &request.includes, before, after)?;

    check_depth(&text.code).map_err(|(span, why)| {
        let (source, span) = text.locate(Some(span), None);
        source.error(span, why)
    })?;

    let macros = request.macros();
    let options = Options {
        stage: request.stage,
        defines: macros.clone().into_iter().collect(),
    };
    let parsed = Frontend::default().parse(&options, &text.code);
    let code = blake3::hash(format!("{macros:?}{}", text.code).as_bytes());
    let sources = text.sources.clone();
    let module = parsed.map_err(|errors| {
        let error = &errors.errors[0];
        (error.meta, describe(&text, error.meta, &error.kind))
    });
    let locator = Locator::Expanded(text);
    let module = module.map_err(|(span, message)| locator.error(span, None, message))?;
    Ok(ParsedModule::new(module, code, sources, locator))
}

fn describe(text: &Expanded, span: naga::Span, kind: &ErrorKind) -> String {
    let start = text
        .code
        .floor_char_boundary(span.to_range().unwrap_or_default().start);
    let start = text.code[..start].rfind('\n').map_or(0, |at| at + 1);
    let line = text.code[start..].lines().next().unwrap_or_default().trim();
    if let Some(message) = line.strip_prefix("#error") {
        message.trim().into()
    } else if line.contains("uniform sampler2D") {
        "expected a `texture2D` and a `sampler`, joined where they are used as `sampler2D(t, s)`"
            .into()
    } else if matches!(kind, ErrorKind::InvalidVersion(_)) {
        "expected `#version` 440, 450 or 460".into()
    } else {
        kind.to_string()
    }
}
