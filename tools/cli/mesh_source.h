// A mesh file as Assimp gets to see it.
#ifndef WITS_CLI_MESH_SOURCE_H
#define WITS_CLI_MESH_SOURCE_H

#include <assimp/cfileio.h>

#include "cli.h"

// The file that was named, read once: Assimp opens it several times.
typedef struct mesh_source_t {
    const char *path;
    char *bytes; // with a zero after them; the caller frees them
    size_t size;
} mesh_source_t;

// Complains for itself when it fails.
bool read_mesh_source(const char *path, mesh_source_t *source);
// The source must outlive the result.
struct aiFileIO serve_mesh_source(mesh_source_t *source);

#endif
