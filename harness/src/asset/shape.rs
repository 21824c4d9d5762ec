//! Procedural meshes. All but the box and the plane are outlines turned about the Y axis.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::mesh::{Mesh, Topology, Vertex};
use crate::scene::{Object, Shape};

/// The cosine of 40 degrees: sharper corners of a profile stay hard.
const CREASE: f32 = 0.766;

/// Some rasterisers interpolate a huge clipped triangle whole pixels off, so a ground is cut into cells.
const PLANE_CELL: f32 = 50.0;

/// A point of an outline, as radius and height, with its normal.
type Ring = (Vec2, Vec2);

/// Equal for objects whose meshes are equal.
pub fn key(object: &Object) -> String {
    let Object {
        shape,
        radius,
        height,
        top_radius,
        tube_radius,
        segments,
        faceted,
        ..
    } = object;
    let (size, profile) = (object.size.as_deref(), object.profile.as_deref());
    format!(
        "{:?}",
        (
            shape,
            size,
            radius,
            height,
            top_radius,
            tube_radius,
            profile,
            segments,
            faceted
        )
    )
}

pub fn mesh(shape: Shape, object: &Object) -> Mesh {
    let side = |axis: usize| {
        object
            .size
            .as_ref()
            .map_or(1.0, |size| size.0[axis % size.0.len()].0)
    };
    let radius = object.radius();
    let top = object.height.map_or(1.0, |height| height.0) / 2.0;
    let segments = object.segments.map(|count| count.0).unwrap_or(match shape {
        Shape::Plane => ((side(0).max(side(1)) / PLANE_CELL).ceil() as u32).clamp(1, 64),
        Shape::Sphere => 48,
        _ => 32,
    });
    let outline = match shape {
        Shape::Box => return cuboid(Vec3::new(side(0), side(1), side(2))),
        Shape::Plane => return face(Vec3::ZERO, Vec3::X * side(0), Vec3::Z * side(1), segments),
        Shape::Sphere => arc(0.0, radius, PI, segments.div_ceil(2)),
        Shape::Torus => arc(
            radius,
            object.tube_radius.map_or(radius / 4.0, |tube| tube.0),
            TAU,
            (segments / 2).max(3),
        ),
        Shape::Cylinder => frustum(radius, radius, top),
        Shape::Cone => frustum(object.top_radius.map_or(0.0, |top| top.0), radius, top),
        Shape::Lathe => profile(
            object
                .profile
                .iter()
                .flat_map(|points| points.iter())
                .map(|point| point.0.into())
                .collect(),
        ),
    };
    let mesh = lathe(&outline, segments);
    if object.faceted == Some(true) {
        mesh.faceted()
    } else {
        mesh
    }
}

fn cuboid(size: Vec3) -> Mesh {
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    let mut mesh = Mesh {
        topology: Topology::Triangles,
        vertices: Vec::new(),
        indices: Vec::new(),
    };
    for (right, down) in [(x, -y), (-z, -y), (-x, -y), (z, -y), (x, z), (x, -z)] {
        let face = face(down.cross(right) * size / 2.0, right * size, down * size, 1);
        let first = mesh.vertices.len() as u32;
        mesh.indices
            .extend(face.indices.iter().map(|index| first + index));
        mesh.vertices.extend(face.vertices);
    }
    mesh
}

/// A rectangle, whose texture runs along `right` and `down`.
fn face(centre: Vec3, right: Vec3, down: Vec3, cells: u32) -> Mesh {
    let normal = down.normalize().cross(right.normalize());
    sheet(cells, cells, |column, row| {
        let [u, v] = [column, row].map(|step| step as f32 / cells as f32);
        Vertex::new(
            centre + right * (u - 0.5) + down * (v - 0.5),
            normal,
            [u, v],
        )
    })
}

/// A grid of cells, seen from the front with columns to the right and rows downwards.
/// Triangles with no area, as at a pole or a crease, are left out.
fn sheet(columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> Vertex) -> Mesh {
    let grid = |columns, rows| {
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
    };
    let vertices: Vec<_> = grid(columns + 1, rows + 1)
        .map(|(column, row)| vertex(column, row))
        .collect();
    let triangles = grid(columns, rows).flat_map(|(column, row)| {
        let above = row * (columns + 1) + column;
        let below = above + columns + 1;
        [[above, below, below + 1], [above, below + 1, above + 1]]
    });
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
        a != b && b != c && c != a
    };
    let indices = triangles.filter(has_area).flatten().collect();
    Mesh {
        topology: Topology::Triangles,
        vertices,
        indices,
    }
}

/// U runs once around from the back, and V along the outline in proportion to its length.
fn lathe(outline: &[Ring], segments: u32) -> Mesh {
    let mut along = vec![0.0];
    for pair in outline.windows(2) {
        along.push(along[along.len() - 1] + pair[0].0.distance(pair[1].0));
    }
    let turn = |column| -Vec2::from_angle(TAU * (column % segments) as f32 / segments as f32);
    let turns: Vec<_> = (0..=segments).map(turn).collect();
    sheet(segments, outline.len() as u32 - 1, |column, row| {
        let (point, normal) = outline[row as usize];
        let turn = turns[column as usize];
        let place = |flat: Vec2| Vec3::new(flat.x * turn.y, flat.y, flat.x * turn.x);
        let uv = [
            column as f32 / segments as f32,
            along[row as usize] / along[along.len() - 1],
        ];
        Vertex::new(place(point), place(normal), uv)
    })
}

/// Clockwise from the top of a circle that lies `offset` from the axis.
fn arc(offset: f32, radius: f32, angle: f32, steps: u32) -> Vec<Ring> {
    let ring = |step| {
        let turn = Vec2::from_angle(angle * step as f32 / steps as f32);
        // The sine of a rounded pi is not quite 0, which would leave a hole.
        let normal = vec2(if step == steps { 0.0 } else { turn.y }, turn.x);
        (vec2(offset, 0.0) + normal * radius, normal)
    };
    (0..=steps).map(ring).collect()
}

fn frustum(top_radius: f32, radius: f32, top: f32) -> Vec<Ring> {
    let points = [
        vec2(0.0, top),
        vec2(top_radius, top),
        vec2(radius, -top),
        vec2(0.0, -top),
    ];
    let sides = points.windows(2).filter(|pair| pair[0] != pair[1]);
    sides
        .flat_map(|pair| [pair[0], pair[1]].map(|point| (point, outward(pair[0], pair[1]))))
        .collect()
}

fn outward(from: Vec2, to: Vec2) -> Vec2 {
    (to - from).perp().normalize_or(Vec2::Y)
}

/// Faces outwards, whichever way the points run.
fn profile(mut points: Vec<Vec2>) -> Vec<Ring> {
    points.dedup();
    let area: f32 = points
        .windows(2)
        .map(|pair| (pair[0].x + pair[1].x) * (pair[0].y - pair[1].y))
        .sum();
    if area < 0.0 || (area == 0.0 && points[0].x > points[points.len() - 1].x) {
        points.reverse();
    }
    let normals: Vec<_> = points
        .windows(2)
        .map(|pair| outward(pair[0], pair[1]))
        .collect();
    let (first, last) = (normals[0], normals[normals.len() - 1]);
    let closed = points.first() == points.last();
    // What an end of the outline meets: its other end, its mirror image across the axis, or nothing.
    let beyond = |point: Vec2, own: Vec2, other: Vec2| match point.x {
        _ if closed => other,
        0.0 => vec2(-own.x, own.y),
        _ => own,
    };
    let mut rings = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        let before = index
            .checked_sub(1)
            .map_or_else(|| beyond(point, first, last), |index| normals[index]);
        let after = normals
            .get(index)
            .copied()
            .unwrap_or_else(|| beyond(point, last, first));
        if before.dot(after) > CREASE {
            rings.push((point, (before + after).normalize()));
        } else {
            rings.extend((index > 0).then_some((point, before)));
            rings.extend((index < normals.len()).then_some((point, after)));
        }
    }
    rings
}
