// Counts the frame's pixels by luminance, in quarter stops from 2^-12.

import framecheck::color::luminance;

const BINS = 64u;

@group(0) @binding(0) var frame: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> histogram: array<atomic<u32>, BINS>;

var<workgroup> counts: array<atomic<u32>, BINS>;

fn bin_of(color: vec3f) -> u32 {
    return u32(clamp((log2(max(luminance(color), 1e-9)) + 12.0) * 4.0, 0.0, f32(BINS - 1u)));
}

// Neighbours mostly share a bin, and then one lane can count for the whole subgroup.
@if(SUBGROUPS)
fn count(bin: u32, pixels: u32, lane: u32) {
    let total = subgroupAdd(pixels);
    let first = subgroupMin(lane);
    if subgroupMin(bin) != subgroupMax(bin) {
        atomicAdd(&counts[bin], pixels);
    } else if lane == first {
        atomicAdd(&counts[bin], total);
    }
}

@if(!SUBGROUPS)
fn count(bin: u32, pixels: u32, lane: u32) {
    atomicAdd(&counts[bin], pixels);
}

// One workgroup for each row.
@compute @workgroup_size(BINS)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let width = textureDimensions(frame).x;
    for (var start = 0u; start < width; start += BINS) {
        let x = start + lane;
        count(bin_of(textureLoad(frame, vec2u(x, group.x), 0).rgb), u32(x < width), lane);
    }
    workgroupBarrier();
    atomicAdd(&histogram[lane], atomicLoad(&counts[lane]));
}
