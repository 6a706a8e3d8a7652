// A bundle: an example's sources and level in one file, so that the runner needs no mesh importer and lists no folder.
//
// In order: the steps to play, which are zero outside the arena; the settings; the sources, each a name and its bytes;
// the level's vertices, its triangles and its marks. Each list begins with its count.
#ifndef WITS_TESTS_BUNDLE_H
#define WITS_TESTS_BUNDLE_H

#include "base/buffer.h"
#include "wits/terrain.h"
#include "wits/wits.h"

// The seed of `wits run`.
enum { SEED = 1 };

typedef struct bundle_t {
    uint32_t steps;
    wits_program_desc program;
    wits_nav_geometry geometry; // with no triangles, if the game has no level
    const wits_mark *marks;
    uint32_t mark_count;
} bundle_t;

void put_bundle(buffer_t *buffer, const bundle_t *bundle);
// The bundle points into the bump, and into the reader's bytes. The reader fails if they are no bundle.
bundle_t read_bundle(reader_t *reader, bump_t *bump);

#endif
