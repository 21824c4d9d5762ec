// Draws three spheres, with each pixel's object and normal beside the picture.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 240, HEIGHT = 120, SPHERES = 3 };

static const struct {
    const char *name;
    float x, y, radius, albedo[3];
} spheres[SPHERES] = {
    {"cherry", 45, 70, 28, {0.7f, 0.05f, 0.05f}},
    {"melon", 120, 60, 42, {0.2f, 0.6f, 0.1f}},
    {"plum", 198, 68, 30, {0.25f, 0.1f, 0.6f}},
};
static const float sun[3] = {0.48f, 0.6f, 0.64f};

static unsigned char colours[HEIGHT][WIDTH][3], ids[HEIGHT][WIDTH];
static float normals[HEIGHT][WIDTH][3];

static void draw(int x, int y, int index) {
    float nx = ((float)x - spheres[index].x) / spheres[index].radius;
    float ny = (spheres[index].y - (float)y) / spheres[index].radius;
    if (nx * nx + ny * ny >= 1) return;
    float normal[3] = {nx, ny, sqrtf(1 - (nx * nx + ny * ny))};
    float light = 0.1f + fmaxf(0, normal[0] * sun[0] + normal[1] * sun[1] + normal[2] * sun[2]);
    ids[y][x] = (unsigned char)(index + 1);
    for (int i = 0; i < 3; i++) {
        colours[y][x][i] = (unsigned char)(255 * powf(spheres[index].albedo[i] * light, 1 / 2.2f));
        normals[HEIGHT - 1 - y][x][i] = normal[i]; // PFM's rows run upwards.
    }
}

static FILE *create(const char *name) {
    const char *folder = getenv("FRAMECHECK_FRAMES");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    FILE *file = fopen(path, "wb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static void save(const char *name, const char *magic, int scale, const void *pixels, size_t size) {
    FILE *file = create(name);
    fprintf(file, "%s\n%d %d\n%d\n", magic, WIDTH, HEIGHT, scale);
    fwrite(pixels, 1, size, file);
    fclose(file);
}

int main(void) {
    for (int index = 0; index < SPHERES; index++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) draw(x, y, index);

    save("fruit.ppm", "P6", 255, colours, sizeof colours);
    save("fruit.object.pgm", "P5", 255, ids, sizeof ids);
    save("fruit.normal.pfm", "PF", -1, normals, sizeof normals); // -1 means little-endian.
    FILE *notes = create("frames.json");
    fprintf(notes, "{\"objects\": [\"%s\", \"%s\", \"%s\"]}\n", spheres[0].name, spheres[1].name,
            spheres[2].name);
    return fclose(notes);
}
