// Written as for Shadertoy: the origin is at the bottom left, and the colours are ready for a display.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 point = fragCoord / iResolution.y;
    float ring = 0.5 + 0.5 * cos(18.0 * length(point) - iTime);
    fragColor = vec4(ring * vec3(fragCoord / iResolution.xy, 0.6), 1.0);
}
