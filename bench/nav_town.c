// Generates a town of any size, with the same density of detail throughout.
#include "nav_levels.h"

enum { GROUND_STEP = 5, HOUSE_FACES = 5 };

typedef struct town_t {
    wits_vec3 *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} town_t;

static wits_vec3 on_hills(float x, float z) {
    return (wits_vec3){x, 3 * wits_sin(x / 41) * wits_cos(z / 53) + wits_sin((x + z) / 17), z};
}

static float draw(uint64_t *random, float least, float most) {
    return least + (most - least) * (float)(wits_random(random) >> 40) / (1 << 24);
}

static void add_quad(town_t *town, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[] = {a, b, c, a, c, d};
    for (uint32_t i = 0; i < 6; i++) town->indices[town->index_count++] = corners[i];
}

static void add_house(town_t *town, wits_vec3 center, uint64_t *random) {
    static const float across[] = {-1, -1, 1, 1}, along[] = {-1, 1, 1, -1};
    float width = draw(random, 2, 6), depth = draw(random, 2, 6), height = draw(random, 4, 9);
    float angle = draw(random, 0, 1.5f), cosine = wits_cos(angle), sine = wits_sin(angle);
    uint32_t floor = town->vertex_count, roof = floor + 4;
    for (uint32_t i = 0; i < 8; i++) {
        float x = across[i % 4] * width, z = along[i % 4] * depth;
        town->vertices[town->vertex_count++] = (wits_vec3){
            center.x + x * cosine - z * sine, center.y + (i < 4 ? -2 : height), center.z + x * sine + z * cosine};
    }
    for (uint32_t i = 0; i < 4; i++) add_quad(town, floor + i, floor + (i + 1) % 4, roof + (i + 1) % 4, roof + i);
    add_quad(town, roof, roof + 1, roof + 2, roof + 3);
}

wits_nav_geometry generate_town(uint32_t side) {
    uint32_t steps = side / GROUND_STEP, row = steps + 1, plots = side / TOWN_PLOT;
    town_t town = {.vertices = must_allocate(row * row + 8 * plots * plots, sizeof(wits_vec3)),
                   .indices = must_allocate(steps * steps + HOUSE_FACES * plots * plots, 6 * sizeof(uint32_t))};
    for (uint32_t z = 0; z < row; z++)
        for (uint32_t x = 0; x < row; x++) {
            uint32_t here = town.vertex_count++;
            town.vertices[here] = on_hills((float)(x * GROUND_STEP), (float)(z * GROUND_STEP));
            if (x < steps && z < steps) add_quad(&town, here, here + row, here + row + 1, here + 1);
        }
    uint64_t random = 1;
    for (uint32_t z = 0; z < plots; z++)
        for (uint32_t x = 0; x < plots; x++)
            add_house(&town, on_hills(((float)x + 0.5f) * TOWN_PLOT, ((float)z + 0.5f) * TOWN_PLOT), &random);
    return (wits_nav_geometry){.size = sizeof(wits_nav_geometry),
                               .vertex_count = town.vertex_count,
                               .triangle_count = town.index_count / 3,
                               .vertices = town.vertices,
                               .indices = town.indices};
}
