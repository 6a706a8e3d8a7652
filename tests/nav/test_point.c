// Nearest points, heights and rays.
#include "nav/ray.h"
#include "scene.h"

// How far the position is, in the plane, outside a polygon.
static double distance_to_polygon(const scene_t *scene, uint32_t index, wits_vec3 position, float *height) {
    wits_nav_polygon polygon = {.size = sizeof polygon};
    assert_ok(wits_nav_get_polygon(scene->navmesh, index, &polygon));
    *height = polygon.center.position.y;
    double least = INFINITY;
    bool inside = true;
    for (uint32_t i = 0; i < polygon.corner_count; i++) {
        wits_nav_point a, b;
        assert_ok(wits_nav_get_corner(scene->navmesh, index, i, &a));
        assert_ok(wits_nav_get_corner(scene->navmesh, index, (i + 1) % polygon.corner_count, &b));
        wits_vec3 side = vec3_subtract(b.position, a.position), offset = vec3_subtract(position, a.position);
        inside = inside && vec3_cross(side, offset).y >= 0;
        float fraction = fminf(fmaxf(vec3_dot(side, offset) / vec3_dot(side, side), 0), 1);
        least = fmin(least, distance_in_plane(offset, vec3_scale(side, fraction)));
    }
    return inside ? 0 : least;
}

TEST(the_nearest_point_is_what_brute_force_finds) {
    scene_t scene = make_building(5, 1); // all its ground is level
    add_floor(&scene, 5, 5, 25, 25, 7);
    scene.settings.tile = 24;
    bake_scene(&scene);
    uint64_t random = 5;
    for (int i = 0; i < 1000; i++) {
        wits_vec3 position = random_position(&random, (wits_vec3){-10, -3, -10}, (wits_vec3){50, 12, 50});
        double least = INFINITY;
        for (uint32_t p = 0; p < scene.info.polygon_count; p++) {
            float height;
            double aside = distance_to_polygon(&scene, p, position, &height);
            least = fmin(least, hypot(aside, height - position.y));
        }
        wits_nav_point point;
        assert_ok(wits_nav_nearest(scene.navmesh, &position, INFINITY, &point));
        assert_near(vec3_length(vec3_subtract(point.position, position)), least, 0.001);
        if (fabs(least - 3) < 0.001) continue;
        assert_int_equal(wits_nav_nearest(scene.navmesh, &position, 3, &point),
                         least <= 3 ? WITS_OK : WITS_ERROR_NOT_FOUND);
    }
    wits_nav_point point;
    assert_int_equal(wits_nav_nearest(scene.navmesh, &(wits_vec3){0, NAN, 0}, 1, &point), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_nav_nearest(scene.navmesh, &(wits_vec3){0, 0, 0}, -1, &point), WITS_ERROR_ARGUMENT);
    free_scene(&scene);
}

TEST(a_returned_point_is_valid_as_an_input_on_the_same_island) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        scene_t scene = make_building(seed, 3);
        for (uint32_t i = 0; i < scene.vertex_count; i++) scene.vertices[i].x += seed % 2 ? 100000 : 0;
        scene.settings.tile = seed < 2 ? 16 : 64;
        bake_scene(&scene);
        uint64_t random = seed;
        for (int i = 0; i < 1500; i++) {
            wits_vec3 position = random_position(&random, scene.info.low, scene.info.high);
            wits_nav_point point, again;
            assert_ok(wits_nav_nearest(scene.navmesh, &position, INFINITY, &point));
            assert_ok(wits_nav_nearest(scene.navmesh, &point.position, 0, &again));
            assert_int_equal(again.island, point.island);
            assert_near(vec3_length(vec3_subtract(again.position, point.position)), 0, seed % 2 ? 0.02 : 1e-4);
            wits_nav_point given = i % 2 ? point : random_point(&scene, &random), kept = given;
            assert_ok(wits_nav_refresh_point(scene.navmesh, &kept));
            assert_memory_equal(&kept, &given, sizeof given);
            assert_ok(wits_nav_move(scene.query, &kept, &position));
            assert_ok(wits_nav_nearest(scene.navmesh, &kept.position, 0, &again));
            assert_true(kept.island == given.island && again.island == given.island);
        }
        free_scene(&scene);
    }
}

TEST(heights_follow_stairs_under_a_bridge) {
    scene_t scene = {0};
    add_floor(&scene, 0, 0, 6, 6, 0.03f);
    for (int i = 1; i <= 10; i++) // up, over a landing, and down: the corners alone would say that it is flat
        add_block(&scene, (wits_vec3){18, 0.03f, 3}, (wits_vec3){25.2f - 1.8f * (float)i, 0.25f * (float)i, 6}, 0);
    add_floor(&scene, 6, 0, 36, 6, 0.03f);
    add_floor(&scene, 0, 0, 36, 6, 5);
    bake_scene(&scene);
    wits_nav_point body = ground_at(&scene, 1, 0, 3);
    for (int i = 0; i < 340; i++) {
        float x = 1 + 0.1f * (float)i, before = body.position.y;
        assert_ok(wits_nav_move(scene.query, &body, &(wits_vec3){x, 0, 3}));
        float stair = (12.6f - fabsf(x - 18)) / 0.9f, floor = 0.03f + 0.25f * CLAMP(floorf(stair), 0, 10);
        assert_near(body.position.y, floor, stair < 0 || stair > 10.5f ? 1e-4 : 0.2501);
        assert_near(body.position.y, before, 0.1);
    }
    free_scene(&scene);
}

static wits_vec3 on_hills(int x, int z) {
    return (wits_vec3){(float)x, 2 * wits_sin((float)x / 5) * wits_cos((float)z / 6), (float)z};
}

TEST(heights_follow_hills) {
    scene_t scene = {0};
    for (int x = 0; x < 40; x++) {
        for (int z = 0; z < 40; z++) {
            add_triangle(&scene, on_hills(x, z), on_hills(x, z + 1), on_hills(x + 1, z + 1));
            add_triangle(&scene, on_hills(x, z), on_hills(x + 1, z + 1), on_hills(x + 1, z));
        }
    }
    bake_scene(&scene);
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) {
        wits_vec3 at = random_point(&scene, &random).position;
        wits_nav_hit hit = {.size = sizeof hit};
        assert_ok(wits_nav_raycast(scene.navmesh, &(wits_vec3){at.x, 9, at.z}, &(wits_vec3){at.x, -9, at.z}, &hit));
        assert_near(at.y, hit.position.y + 0.04, 0.05); // a cell takes the height of its highest corner
    }
    // Through the very vertices and edges that triangles share.
    for (int i = 0; i < 39 * 39; i++) {
        wits_vec3 at = on_hills(1 + i % 39, 1 + i / 39), lean = {0.25f * (float)(i % 3), 4, 0.25f * (float)(i % 2)};
        wits_vec3 from = vec3_add(at, lean), to = vec3_subtract(at, lean);
        assert_ok(wits_nav_raycast(scene.navmesh, &from, &to, NULL));
    }
    free_scene(&scene);
}

// By Cramer's rule. Returns the fraction along the ray, or infinity.
static double hit_triangle(const wits_vec3 *corners, wits_vec3 from, wits_vec3 to) {
    wits_vec3 u = vec3_subtract(corners[1], corners[0]), v = vec3_subtract(corners[2], corners[0]);
    wits_vec3 back = vec3_subtract(from, to), offset = vec3_subtract(from, corners[0]);
    double whole = vec3_dot(back, vec3_cross(u, v)), fraction = vec3_dot(offset, vec3_cross(u, v)) / whole;
    double a = vec3_dot(back, vec3_cross(offset, v)) / whole, b = vec3_dot(back, vec3_cross(u, offset)) / whole;
    return a >= 0 && b >= 0 && a + b <= 1 && fraction >= 0 && fraction <= 1 ? fraction : INFINITY;
}

TEST(rays_hit_what_brute_force_hits) {
    scene_t scene = make_building(11, 3);
    add_triangle(&scene, (wits_vec3){1, 1, 1}, (wits_vec3){2, 2, 2}, (wits_vec3){3, 3, 3}); // has no area
    bake_scene(&scene);
    uint64_t random = 11;
    int hits = 0, rays = 3000;
    uint32_t suspect = 0;
    for (int i = 0; i < rays; i++) {
        wits_vec3 from = random_position(&random, (wits_vec3){-5, -1, -5}, (wits_vec3){45, 13, 45});
        wits_vec3 to = random_position(&random, (wits_vec3){-5, -1, -5}, (wits_vec3){45, 13, 45});
        if (i % 2) to.y = from.y;
        if (i % 5 == 0) to.x = from.x;
        double first = INFINITY;
        for (uint32_t v = 0; v < scene.vertex_count; v += 3)
            first = fmin(first, hit_triangle(&scene.vertices[v], from, to));

        wits_nav_hit hit = {.size = sizeof hit};
        wits_status wanted = first == INFINITY ? WITS_ERROR_NOT_FOUND : WITS_OK;
        assert_int_equal(wits_nav_raycast(scene.navmesh, &from, &to, NULL), wanted);
        assert_int_equal(wits_nav_raycast(scene.navmesh, &from, &to, &hit), wanted);
        uint32_t guess = (uint32_t)i % scene.vertex_count; // often past the last triangle
        for (int again = 0; again < 2; again++) {
            assert_int_equal(wits_nav_is_blocked(scene.navmesh, from, to, &guess), !wanted);
            assert_int_equal(wits_nav_is_blocked(scene.navmesh, from, to, &suspect), !wanted);
            assert_int_equal(guess != 0, !wanted);
        }
        if (wanted) continue;
        hits++;
        wits_vec3 along = vec3_subtract(to, from), *corners = &scene.vertices[3 * hit.triangle];
        assert_near(hit.fraction, first, 1e-4);
        assert_near(hit_triangle(corners, from, to), first, 1e-4);
        assert_near(vec3_length(vec3_subtract(hit.position, vec3_add(from, vec3_scale(along, hit.fraction)))), 0, 1e-4);
        assert_near(vec3_length(hit.normal), 1, 1e-6);
        assert_near(vec3_dot(hit.normal, vec3_subtract(corners[1], corners[0])), 0, 1e-4);
        assert_true(vec3_dot(hit.normal, along) < 0);
    }
    assert_in_range(hits, rays / 4, rays * 3 / 4);
    wits_vec3 still = {1, 1, 1};
    assert_int_equal(wits_nav_raycast(scene.navmesh, &still, &still, NULL), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_nav_raycast(scene.navmesh, &still, &(wits_vec3){INFINITY, 0, 0}, NULL), WITS_ERROR_ARGUMENT);
    free_scene(&scene);
}

RUN_TESTS(CASE(the_nearest_point_is_what_brute_force_finds),
          CASE(a_returned_point_is_valid_as_an_input_on_the_same_island), CASE(heights_follow_stairs_under_a_bridge),
          CASE(heights_follow_hills), CASE(rays_hit_what_brute_force_hits))
