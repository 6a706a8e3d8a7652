// One small floor, in each format of mesh.
#ifndef WITS_TESTS_CLI_MESHES_H
#define WITS_TESTS_CLI_MESHES_H

#include "support/command.h"

// A floor of 12 x 15 m, which loses 0.9 m on each side.
#define FLOOR "v 0 0 0\nv 0 0 15\nv 12 0 15\nv 12 0 0\nf 1 2 3 4\n"
#define FLOOR_AREA (10.2 * 13.2)

// One square meter, used twice under a parent that is moved: scaled to the floor above, and mirrored as well.
// `uri` is the buffer's, with its key and a comma.
const char *gltf_text(const char *uri);
extern const float square[18]; // that buffer
const char *glb_bytes(size_t *size);
// In centimeters, and moved by (50, 3, 0) m.
extern const char fbx_text[];

#endif
