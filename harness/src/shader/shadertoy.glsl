#version 450
layout(set = 0, binding = 0) uniform Shadertoy { vec2 resolution; float time; uint frame; } st_inputs;
layout(set = 0, binding = 1) uniform sampler channel_sampler;
layout(set = 0, binding = 2) uniform texture2D channel0;
layout(set = 0, binding = 3) uniform texture2D channel1;
layout(set = 0, binding = 4) uniform texture2D channel2;
layout(set = 0, binding = 5) uniform texture2D channel3;
layout(location = 0) out vec4 st_color;

vec3 iResolution;
float iTime;
int iFrame;
const vec4 iMouse = vec4(0.0);
#define iChannel0 sampler2D(channel0, channel_sampler)
#define iChannel1 sampler2D(channel1, channel_sampler)
#define iChannel2 sampler2D(channel2, channel_sampler)
#define iChannel3 sampler2D(channel3, channel_sampler)

// Shadertoy counts rows from the bottom, and images here from the top.
vec2 st_flip(vec2 p, float height) { return vec2(p.x, height - p.y); }
ivec2 st_flip(ivec2 p, ivec2 size) { return ivec2(p.x, size.y - 1 - p.y); }
#define texture(s, p) texture(s, st_flip(p, 1.0))
#define textureLod(s, p, level) textureLod(s, st_flip(p, 1.0), level)
#define texelFetch(s, p, level) texelFetch(s, st_flip(p, textureSize(s, level)), level)

// Before the shader, whose macros may have any name.
vec2 st_begin() {
    iResolution = vec3(st_inputs.resolution, 1.0);
    iTime = st_inputs.time;
    iFrame = int(st_inputs.frame);
    return st_flip(gl_FragCoord.xy, iResolution.y);
}
// The shader goes here.
void main() {
    vec4 st_result = vec4(0.0);
    mainImage(st_result, st_begin());
    st_color = st_result;
}
