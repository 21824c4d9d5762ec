// The beach ball's gores, polar discs and welds, on the unit sphere.

import framecheck::relief::{Footprint, PI, band_limit};

// The tinted ring around each white disc.
const RING_HEIGHT = 0.045;

struct Panels {
    // 1 on a tinted panel, 0 on a plain one.
    tinted: f32,
    // 1 at the bottom of a weld.
    weld: f32,
}

// The share of a sample where `signed` is positive.
fn coverage(signed: f32) -> f32 {
    let width = abs(dpdxFine(signed)) + abs(dpdyFine(signed));
    return saturate(0.5 + signed / max(width, 1e-6));
}

fn groove(signed: f32, half_width: f32) -> f32 {
    return 1.0 - smoothstep(0.0, half_width, abs(signed));
}

// `gore_width` is the tinted share of each pair of gores, and the discs begin at `cap_extent`.
fn panels(sphere: Footprint, gores: f32, gore_width: f32, cap_extent: f32) -> Panels {
    // A sine of the azimuth has no seam at the cut of atan2, which is undefined at the very poles.
    let azimuth = atan2(sphere.at.z, sphere.at.x + 1e-12);
    let gore = -cos(PI * gore_width) - sin(gores * azimuth);
    let cap = abs(sphere.at.y) - cap_extent;
    let tinted = max(coverage(gore), coverage(cap)) * (1.0 - coverage(cap - RING_HEIGHT));

    let gore_weld = groove(gore, 0.13) * (1.0 - smoothstep(-0.125, 0.0, cap));
    let resolved = band_limit(length(sphere.dx) + length(sphere.dy), 8.0);
    return Panels(tinted, max(gore_weld, groove(cap, 0.035)) * resolved);
}
