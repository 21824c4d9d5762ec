// Height fields made of summed sines, each faded out before it can alias.

const PI = 3.14159265;

// A position, and how far it moves to the next sample in x and in y.
struct Footprint {
    at: vec3f,
    dx: vec3f,
    dy: vec3f,
}

fn footprint_of(at: vec3f) -> Footprint {
    return Footprint(at, dpdxFine(at), dpdyFine(at));
}

fn scaled(footprint: Footprint, scale: vec3f) -> Footprint {
    return Footprint(footprint.at * scale, footprint.dx * scale, footprint.dy * scale);
}

// How much of a sample's width lies along `direction`. A floor at a grazing angle is coarse
// along the view and fine across it, which one width for all directions would lose.
fn width_along(footprint: Footprint, direction: vec3f) -> f32 {
    return abs(dot(footprint.dx, direction)) + abs(dot(footprint.dy, direction));
}

// Falls to 0 where a sample is half a wavelength wide.
fn band_limit(width: f32, frequency: f32) -> f32 {
    return saturate(1.0 - width * frequency / PI);
}

fn octave(footprint: Footprint, direction: vec3f, frequency: f32) -> f32 {
    return sin(dot(footprint.at, direction) * frequency) * band_limit(width_along(footprint, direction), frequency);
}

const WAVE_1 = vec3f(0.71, 0.52, -0.47);
const WAVE_2 = vec3f(-0.36, 0.83, 0.42);
const WAVE_3 = vec3f(0.55, -0.44, 0.71);
const WAVE_4 = vec3f(-0.82, -0.31, 0.48);
const WAVE_5 = vec3f(0.31, 0.62, 0.72);
const WAVE_6 = vec3f(-0.64, 0.27, -0.72);
const WAVE_7 = vec3f(0.18, -0.91, 0.37);

// From -1 to 1 over the unit sphere. A product of the sines would lay down a crosshatch.
fn moulded_relief(sphere: Footprint) -> f32 {
    return 0.36 * octave(sphere, WAVE_1, 13.0)
        + 0.27 * octave(sphere, WAVE_2, 21.0)
        + 0.21 * octave(sphere, WAVE_3, 34.0)
        + 0.16 * octave(sphere, WAVE_4, 55.0);
}

// From -1 to 1, at one radian a unit and finer. Fewer octaves would interfere into a weave.
fn world_relief(footprint: Footprint) -> f32 {
    return 0.26 * octave(footprint, WAVE_1, 1.0)
        + 0.20 * octave(footprint, WAVE_2, 1.43)
        + 0.16 * octave(footprint, WAVE_3, 2.11)
        + 0.12 * octave(footprint, WAVE_4, 3.07)
        + 0.10 * octave(footprint, WAVE_5, 4.51)
        + 0.09 * octave(footprint, WAVE_6, 6.73)
        + 0.07 * octave(footprint, WAVE_7, 9.87);
}
