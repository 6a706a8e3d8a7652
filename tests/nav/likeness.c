// Comparing navmeshes that should be alike, and keeping their files.
#include "likeness.h"

#include "base/bytes.h"
#include "nav/point.h"

static uint8_t *room_for(size_t size) {
    uint8_t *bytes = malloc(size + 1);
    require(bytes, "out of memory");
    return bytes;
}

blob_t save_navmesh(const wits_navmesh *navmesh, uint32_t omitted) {
    wits_nav_parts parts = {.size = sizeof parts, .omitted = omitted};
    blob_t blob = {0};
    uint64_t size;
    assert_ok(wits_nav_save_parts(navmesh, &parts, NULL, 0, &size));
    blob.size = (size_t)size;
    blob.bytes = room_for(blob.size);
    assert_ok(wits_nav_save_parts(navmesh, &parts, blob.bytes, size, &size));
    return blob;
}

blob_t save_one_tile(const wits_navmesh *navmesh, uint32_t index) {
    blob_t blob = {0};
    uint64_t size;
    assert_ok(wits_nav_save_tile(navmesh, index, NULL, 0, &size));
    blob.size = (size_t)size;
    blob.bytes = room_for(blob.size);
    assert_ok(wits_nav_save_tile(navmesh, index, blob.bytes, size, &size));
    return blob;
}

blob_t save_state(const wits_navmesh *navmesh) {
    blob_t blob = {0};
    uint64_t size;
    assert_ok(wits_nav_save_changes(navmesh, NULL, 0, &size));
    blob.size = (size_t)size;
    blob.bytes = room_for(blob.size);
    assert_ok(wits_nav_save_changes(navmesh, blob.bytes, size, &size));
    return blob;
}

void reseal(blob_t blob) {
    write_u64(&(writer_t){blob.bytes + blob.size - 8, 8, 0}, wits_hash_bytes(0, blob.bytes, blob.size - 8));
}

void assert_same_blobs(blob_t a, blob_t b) {
    require(a.size == b.size && !memcmp(a.bytes, b.bytes, a.size), "files of %zu and %zu bytes differ", a.size, b.size);
    free(a.bytes), free(b.bytes);
}

scene_t scene_of(wits_navmesh *navmesh) {
    scene_t scene = {.navmesh = navmesh, .info.size = sizeof scene.info};
    assert_ok(wits_nav_get_info(navmesh, &scene.info));
    assert_ok(wits_nav_query_create(navmesh, NULL, &scene.query));
    return scene;
}

scene_t changeable_scene(const wits_navmesh *base) {
    wits_navmesh *copy;
    assert_ok(wits_nav_copy(base, NULL, &copy, NULL));
    return scene_of(copy);
}

uint64_t digest_answers(scene_t *scene, int count) {
    assert_ok(wits_nav_get_info(scene->navmesh, &scene->info));
    wits_nav_info info = scene->info;
    info.digest = 0;
    uint64_t random = 1, hash = wits_hash_bytes(0, &info, sizeof info);
    wits_nav_filter filter = {.size = sizeof filter, .excluded_flags = 1, .costs = {1, 3, 2}};
    for (int i = 0; i < count && info.polygon_count; i++) {
        wits_nav_point start = random_point(scene, &random), end = random_point(scene, &random);
        wits_nav_path path = {.size = sizeof path};
        wits_nav_hit hit = {.size = sizeof hit};
        assert_ok(wits_nav_set_filter(scene->query, i % 2 ? &filter : NULL, NULL));
        wits_nav_find_path(scene->query, &start, &end, &path);
        wits_nav_raycast(scene->navmesh, &start.position, &end.position, &hit);
        wits_nav_nearest(scene->navmesh, &hit.position, 2, &end);
        hash = wits_hash_bytes(hash, path.waypoints, path.count * sizeof *path.waypoints);
        hash = wits_hash_bytes(wits_hash_bytes(hash, &hit, sizeof hit), &end, sizeof end);
    }
    assert_ok(wits_nav_set_filter(scene->query, NULL, NULL));
    return hash;
}

static uint64_t name_polygon(const wits_navmesh *mesh, uint32_t polygon) {
    return polygon == NONE ? 0 : wits_nav_polygon_handle(mesh, polygon);
}

static uint64_t digest_structure(const wits_navmesh *mesh) {
    uint64_t hash = 0;
    uint32_t *ranks = calloc(mesh->pivot_count + 1, sizeof *ranks), met = 0; // pivots, in the order of meeting them
    require(ranks, "out of memory");
    for (uint32_t i = 0; i < mesh->shown_count; i++) {
        const polygon_t *polygon = &mesh->polygons[wits_nav_polygon_at(mesh, i)];
        hash = hash_word(hash_word(hash, polygon->island), name_polygon(mesh, polygon->way_out));
        for (uint32_t e = polygon->first_edge; e < polygon->first_edge + polygon->edge_count; e++) {
            const edge_t *edge = &mesh->edges[e];
            hash = hash_word(hash, name_polygon(mesh, edge->twin == NONE ? NONE : mesh->edges[edge->twin].polygon));
            hash = hash_word(hash, name_polygon(mesh, edge->pocket));
            if (edge->pivot == NONE) continue;
            if (!ranks[edge->pivot]) ranks[edge->pivot] = ++met;
            hash = wits_hash_bytes(hash + ranks[edge->pivot], &mesh->pivots[edge->pivot], sizeof(pivot_t));
        }
    }
    free(ranks);
    return hash;
}

void assert_alike(scene_t *a, scene_t *b) {
    assert_same_blobs(save_navmesh(a->navmesh, WITS_NAV_OMIT_TRIANGLES),
                      save_navmesh(b->navmesh, WITS_NAV_OMIT_TRIANGLES));
    assert_int_equal(digest_structure(a->navmesh), digest_structure(b->navmesh));
    assert_int_equal(digest_answers(a, 20), digest_answers(b, 20));
}
