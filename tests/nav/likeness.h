// Comparing navmeshes that should be alike, and keeping their files.
#ifndef WITS_TESTS_LIKENESS_H
#define WITS_TESTS_LIKENESS_H

#include "scene.h"

// The caller frees the bytes.
typedef struct blob_t {
    uint8_t *bytes;
    size_t size;
} blob_t;

blob_t save_navmesh(const wits_navmesh *navmesh, uint32_t omitted);
blob_t save_one_tile(const wits_navmesh *navmesh, uint32_t index);
blob_t save_state(const wits_navmesh *navmesh);
// After a change to a file's bytes.
void reseal(blob_t blob);
// Frees both.
void assert_same_blobs(blob_t a, blob_t b);

// A scene with no triangles of its own, which takes over the navmesh.
scene_t scene_of(wits_navmesh *navmesh);
scene_t changeable_scene(const wits_navmesh *base);

// Of paths, rays and nearest points between random places.
uint64_t digest_answers(scene_t *scene, int count);
// The same file, the same twins, pivots and pockets wherever they are stored, and the same answers.
void assert_alike(scene_t *a, scene_t *b);

#endif
