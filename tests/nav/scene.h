// Generated levels for the navigation tests.
#ifndef WITS_TESTS_SCENE_H
#define WITS_TESTS_SCENE_H

#include "base/vec3.h"
#include "support/test.h"
#include "wits/nav.h"

// All zero is empty. Each triangle has its own three vertices.
typedef struct scene_t {
    wits_vec3 *vertices;
    uint32_t *indices;
    uint32_t vertex_count;
    wits_nav_settings settings;
    uint8_t *surfaces; // these two are made by paint_triangles
    uint16_t *flags;
    const wits_nav_volume *volumes; // these two are the caller's
    const wits_nav_link *links;
    uint32_t volume_count, link_count;
    wits_navmesh *navmesh; // these three are set by bake_scene
    wits_nav_query *query;
    wits_nav_info info;
} scene_t;

void add_triangle(scene_t *scene, wits_vec3 a, wits_vec3 b, wits_vec3 c);
// A rectangle that faces up, and rises from `west` to `east` along x.
void add_ramp(scene_t *scene, float x0, float z0, float x1, float z1, float west, float east);
void add_floor(scene_t *scene, float x0, float z0, float x1, float z1, float y);
// A block that stands on `base`, turned about the vertical.
void add_block(scene_t *scene, wits_vec3 base, wits_vec3 size, float angle);
// Gives a surface and flags to the last triangles that were added.
void paint_triangles(scene_t *scene, uint32_t count, uint8_t surface, uint16_t flags);

// 40 m square, with pillars and walls at any angle on each storey, and a ramp from each storey to the next.
scene_t make_building(uint64_t seed, uint32_t storeys);
// Heaps of voxel-sized blocks and shelves, for an agent with no radius: as ragged as ground can be.
scene_t make_rubble(uint64_t seed);
// A building or rubble, by turns.
scene_t make_any(uint64_t seed);

// Fills `volumes` with boxes and cylinders, of which some block, and gives them to a scene from make_any.
void scatter_volumes(scene_t *scene, uint64_t seed, wits_nav_volume *volumes, uint32_t count);

wits_nav_geometry geometry_of(const scene_t *scene);
wits_status try_bake(scene_t *scene, const wits_allocator *allocator, wits_error *error);
void bake_scene(scene_t *scene);
void free_scene(scene_t *scene);

// The caller frees the bytes.
uint8_t *save_scene(const scene_t *scene, size_t *size);
// The ground within half a meter, which must be there.
wits_nav_point ground_at(const scene_t *scene, float x, float y, float z);
// By turns a corner, a point on an edge, or one inside a polygon.
wits_nav_point random_point(const scene_t *scene, uint64_t *random);
wits_vec3 random_position(uint64_t *random, wits_vec3 low, wits_vec3 high);
// With y up.
float distance_in_plane(wits_vec3 a, wits_vec3 b);

#define assert_near(got, wanted, tolerance)                                                                     \
    require(fabs((double)(got) - (double)(wanted)) <= (tolerance), "%s is %.6f, not %.6f", #got, (double)(got), \
            (double)(wanted))

#endif
