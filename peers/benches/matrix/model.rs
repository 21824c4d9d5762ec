//! A made-up glTF model of any size.

use std::fs;
use std::path::Path;

/// Writes `terrain.gltf`: rolling ground of `side` × `side` squares, each two triangles.
pub fn write_terrain(folder: &Path, side: u32) {
    let corners = (0..=side)
        .flat_map(|z| (0..=side).map(move |x| [x, z].map(|step| step as f32 / side as f32)));
    let positions = corners.flat_map(|[x, z]| [x, 0.05 * (x * 19.0).sin() * (z * 13.0).cos(), z]);
    let squares = (0..side).flat_map(|z| (0..side).map(move |x| z * (side + 1) + x));
    let indices =
        squares.flat_map(|first| [0, side + 1, 1, 1, side + 1, side + 2].map(|step| first + step));
    let bytes: Vec<_> = positions
        .flat_map(f32::to_le_bytes)
        .chain(indices.flat_map(u32::to_le_bytes))
        .collect();

    let (vertices, indices) = ((side + 1).pow(2), side * side * 6);
    let (split, rest, total) = (vertices * 12, indices * 4, bytes.len());
    let json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
        "buffers": [{{"uri": "terrain.bin", "byteLength": {total}}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {split}}}, {{"buffer": 0, "byteOffset": {split}, "byteLength": {rest}}}],
        "accessors": [
            {{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {vertices}, "min": [0, -0.05, 0], "max": [1, 0.05, 1]}},
            {{"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": {indices}}}]}}"#
    );
    fs::write(folder.join("terrain.bin"), bytes).unwrap();
    fs::write(folder.join("terrain.gltf"), json).unwrap();
}
