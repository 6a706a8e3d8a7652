// Generated levels for the navigation tests.
#include "scene.h"

enum { MOST_VERTICES = 1 << 17 };

void add_triangle(scene_t *scene, wits_vec3 a, wits_vec3 b, wits_vec3 c) {
    if (!scene->vertices) {
        scene->vertices = calloc(MOST_VERTICES, sizeof *scene->vertices);
        scene->indices = calloc(MOST_VERTICES, sizeof *scene->indices);
    }
    require(scene->vertices && scene->indices && scene->vertex_count + 3 <= MOST_VERTICES, "the scene is too large");
    const wits_vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++, scene->vertex_count++) {
        scene->vertices[scene->vertex_count] = corners[i];
        scene->indices[scene->vertex_count] = scene->vertex_count;
    }
}

static void add_quad(scene_t *scene, wits_vec3 a, wits_vec3 b, wits_vec3 c, wits_vec3 d) {
    add_triangle(scene, a, b, c);
    add_triangle(scene, a, c, d);
}

void add_ramp(scene_t *scene, float x0, float z0, float x1, float z1, float west, float east) {
    add_quad(scene, (wits_vec3){x0, west, z0}, (wits_vec3){x0, west, z1}, (wits_vec3){x1, east, z1},
             (wits_vec3){x1, east, z0});
}

void add_floor(scene_t *scene, float x0, float z0, float x1, float z1, float y) {
    add_ramp(scene, x0, z0, x1, z1, y, y);
}

void add_block(scene_t *scene, wits_vec3 base, wits_vec3 size, float angle) {
    wits_vec3 low[4], high[4];
    float sine = wits_sin(angle), cosine = wits_cos(angle);
    for (int i = 0; i < 4; i++) {
        float x = (i < 2 ? -size.x : size.x) / 2, z = (i % 3 ? size.z : -size.z) / 2;
        low[i] = high[i] = vec3_add(base, (wits_vec3){x * cosine - z * sine, 0, x * sine + z * cosine});
        high[i].y += size.y;
    }
    add_quad(scene, high[0], high[1], high[2], high[3]);
    add_quad(scene, low[3], low[2], low[1], low[0]);
    for (int i = 0; i < 4; i++) add_quad(scene, low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]);
}

void paint_triangles(scene_t *scene, uint32_t count, uint8_t surface, uint16_t flags) {
    if (!scene->surfaces) {
        scene->surfaces = calloc(MOST_VERTICES / 3, sizeof *scene->surfaces);
        scene->flags = calloc(MOST_VERTICES / 3, sizeof *scene->flags);
    }
    require(scene->surfaces && scene->flags, "out of memory");
    for (uint32_t t = scene->vertex_count / 3 - count; t < scene->vertex_count / 3; t++)
        scene->surfaces[t] = surface, scene->flags[t] = flags;
}

wits_vec3 random_position(uint64_t *random, wits_vec3 low, wits_vec3 high) {
    wits_vec3 position; // one at a time, since C leaves the order within an initializer open
    position.x = between(random, low.x, high.x);
    position.y = between(random, low.y, high.y);
    position.z = between(random, low.z, high.z);
    return position;
}

scene_t make_building(uint64_t seed, uint32_t storeys) {
    scene_t scene = {0};
    for (uint32_t storey = 0; storey < storeys; storey++) {
        float y = 4 * (float)storey;
        add_floor(&scene, 0, 0, 40, 30, y);
        add_floor(&scene, 0, 30, 10, 40, y);
        add_floor(&scene, 30, 30, 40, 40, y);
        if (storey) add_ramp(&scene, 10, 33, 30, 38, y - 4, y);
        for (int i = 0; i < 14; i++) {
            wits_vec3 base = random_position(&seed, (wits_vec3){3, y, 3}, (wits_vec3){37, y, 27});
            wits_vec3 size =
                random_position(&seed, (wits_vec3){0.2f, 2.5f, 0.2f}, (wits_vec3){i % 3 ? 2 : 16, 3, 1.5f});
            // Square blocks on whole meters put many corners in line.
            if (i % 2) base = (wits_vec3){floorf(base.x), y, floorf(base.z)}, size.x = size.z = 1;
            add_block(&scene, base, size, i % 2 ? 0 : between(&seed, 0, 3.2f));
        }
    }
    return scene;
}

scene_t make_rubble(uint64_t seed) {
    scene_t scene = {
        .settings = {.radius = WITS_NAV_ZERO, .height = 1.2f, .climb = 1, .cell = 0.5f, .cell_height = 0.25f}};
    add_floor(&scene, 0, 0, 12, 12, 0);
    for (int i = 0; i < 120; i++) {
        float x = 0.5f * (float)pick(&seed, 22), z = 0.5f * (float)pick(&seed, 22), y = 0.25f * (float)pick(&seed, 12);
        float width = 0.5f * (float)(1 + pick(&seed, 3)), depth = 0.5f * (float)(1 + pick(&seed, 3));
        if (i % 4)
            add_floor(&scene, x, z, x + width, z + depth, y);
        else
            add_block(&scene, (wits_vec3){x + 0.25f, 0, z + 0.25f}, (wits_vec3){0.25f, 4, 0.25f}, 0);
    }
    return scene;
}

scene_t make_any(uint64_t seed) {
    return seed % 2 ? make_rubble(seed) : make_building(seed, 1 + (uint32_t)(seed / 2 % 3));
}

void scatter_volumes(scene_t *scene, uint64_t seed, wits_nav_volume *volumes, uint32_t count) {
    float side = scene->vertices[2].x; // of the first floor
    for (uint32_t i = 0; i < count; i++) {
        wits_nav_volume *volume = &volumes[i];
        float most = side / (i % 4 ? 5.0f : 20.0f);
        *volume = (wits_nav_volume){sizeof *volume, pick(&seed, 2), i + 1, .surface = i % 4 ? i : WITS_NAV_BLOCKED};
        volume->center = random_position(&seed, (wits_vec3){0, 0, 0}, (wits_vec3){side, side / 6, side});
        volume->half_size = random_position(&seed, (wits_vec3){0.05f, 1, 0.05f}, (wits_vec3){most, 4, most});
        volume->angle = between(&seed, -4, 4);
    }
    scene->volumes = volumes;
    scene->volume_count = count;
}

wits_nav_geometry geometry_of(const scene_t *scene) {
    return (wits_nav_geometry){
        sizeof(wits_nav_geometry), scene->vertex_count, scene->vertex_count / 3, scene->vertices, scene->indices,
        scene->surfaces,           scene->flags,        scene->volumes,          scene->links,    scene->volume_count,
        scene->link_count};
}

wits_status try_bake(scene_t *scene, const wits_allocator *allocator, wits_error *error) {
    wits_nav_geometry geometry = geometry_of(scene);
    scene->settings.size = sizeof scene->settings;
    return wits_nav_bake(&geometry, &scene->settings, allocator, &scene->navmesh, error);
}

void bake_scene(scene_t *scene) {
    wits_error error;
    require(try_bake(scene, NULL, &error) == WITS_OK, "%s", error.message);
    scene->info.size = sizeof scene->info;
    assert_ok(wits_nav_get_info(scene->navmesh, &scene->info));
    assert_ok(wits_nav_query_create(scene->navmesh, NULL, &scene->query));
}

void free_scene(scene_t *scene) {
    wits_nav_query_destroy(scene->query);
    wits_nav_destroy(scene->navmesh);
    free(scene->vertices);
    free(scene->indices);
    free(scene->surfaces);
    free(scene->flags);
    *scene = (scene_t){0};
}

uint8_t *save_scene(const scene_t *scene, size_t *size) {
    uint64_t needed;
    assert_ok(wits_nav_save(scene->navmesh, NULL, 0, &needed));
    *size = (size_t)needed;
    uint8_t *bytes = malloc(*size);
    require(bytes, "out of memory");
    assert_ok(wits_nav_save(scene->navmesh, bytes, needed, &needed));
    return bytes;
}

wits_nav_point ground_at(const scene_t *scene, float x, float y, float z) {
    wits_nav_point point;
    require(wits_nav_nearest(scene->navmesh, &(wits_vec3){x, y, z}, 0.5f, &point) == WITS_OK, "no ground at %g %g %g",
            x, y, z);
    return point;
}

wits_nav_point random_point(const scene_t *scene, uint64_t *random) {
    uint32_t index = pick(random, scene->info.polygon_count);
    wits_nav_polygon polygon = {.size = sizeof polygon};
    assert_ok(wits_nav_get_polygon(scene->navmesh, index, &polygon));
    uint32_t corner = pick(random, polygon.corner_count), kind = pick(random, 4);
    wits_nav_point point, toward = polygon.center;
    assert_ok(wits_nav_get_corner(scene->navmesh, index, corner, &point));
    if (kind == 0) return point;
    if (kind == 1) assert_ok(wits_nav_get_corner(scene->navmesh, index, (corner + 1) % polygon.corner_count, &toward));
    wits_vec3 target =
        vec3_add(point.position, vec3_scale(vec3_subtract(toward.position, point.position), between(random, 0, 1)));
    assert_ok(wits_nav_move(scene->query, &point, &target));
    return point;
}

float distance_in_plane(wits_vec3 a, wits_vec3 b) {
    return vec3_length((wits_vec3){a.x - b.x, 0, a.z - b.z});
}
