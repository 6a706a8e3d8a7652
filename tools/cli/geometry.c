// Reads the triangles of a mesh file, through Assimp.
#include <stdlib.h>

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "files.h"
#include "level.h"
#include "mesh_source.h"
#include "scene.h"

typedef struct gathered_t {
    wits_vec3 *vertices; // null while counting
    uint32_t *indices;
    uint8_t *areas; // these two are null if no material is marked
    uint16_t *flags;
    uint64_t vertex_count, triangle_count;
    marks_t *marks;
} gathered_t;

static bool is_mirrored(const placement_t *placement) {
    const double *a = placement->rows[0], *b = placement->rows[1], *c = placement->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

static float place_coordinate(const double row[4], struct aiVector3D v) {
    return (float)(row[0] * v.x + row[1] * v.y + row[2] * v.z + row[3]);
}

static void gather_mesh(gathered_t *gathered, const struct aiMesh *mesh, const placement_t *placement) {
    bool mirrored = is_mirrored(placement); // a mirror turns the corners' order over, and a floor must still face up
    for (uint32_t f = 0; f < mesh->mNumFaces; f++) {
        if (mesh->mFaces[f].mNumIndices != 3) continue;
        for (uint32_t i = 0; gathered->indices && i < 3; i++)
            gathered->indices[3 * gathered->triangle_count + i] =
                (uint32_t)gathered->vertex_count + mesh->mFaces[f].mIndices[mirrored ? 2 - i : i];
        gathered->triangle_count++;
    }
    for (uint32_t i = 0; gathered->vertices && i < mesh->mNumVertices; i++) {
        struct aiVector3D v = mesh->mVertices[i];
        gathered->vertices[gathered->vertex_count + i] =
            (wits_vec3){place_coordinate(placement->rows[0], v), place_coordinate(placement->rows[1], v),
                        place_coordinate(placement->rows[2], v)};
    }
    gathered->vertex_count += mesh->mNumVertices;
}

// Gives the triangles from `first` on the area and flags of their material.
static void mark_triangles(const gathered_t *gathered, uint64_t first, const struct aiMaterial *material) {
    struct aiString name;
    if (aiGetMaterialString(material, AI_MATKEY_NAME, &name) != aiReturn_SUCCESS) return;
    for (uint32_t i = 0; i < gathered->marks->material_count; i++) {
        material_mark_t *mark = &gathered->marks->materials[i];
        if (strcmp(mark->name, name.data) != 0) continue;
        mark->is_used = true;
        for (uint64_t t = first; t < gathered->triangle_count; t++) {
            gathered->areas[t] = (uint8_t)mark->area;
            gathered->flags[t] = (uint16_t)mark->flags;
        }
    }
}

static void gather_node(gathered_t *gathered, const struct aiScene *scene, const struct aiNode *node,
                        const placement_t *parent) {
    placement_t placement = place_child(parent, &node->mTransformation);
    for (uint32_t i = 0; !is_mark_node(node) && i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        uint64_t first = gathered->triangle_count;
        gather_mesh(gathered, mesh, &placement);
        if (gathered->areas) mark_triangles(gathered, first, scene->mMaterials[mesh->mMaterialIndex]);
    }
    for (uint32_t i = 0; i < node->mNumChildren; i++) gather_node(gathered, scene, node->mChildren[i], &placement);
}

static bool has_same_bits(wits_vec3 a, wits_vec3 b) {
    return float_bits(a.x) == float_bits(b.x) && float_bits(a.y) == float_bits(b.y) &&
           float_bits(a.z) == float_bits(b.z);
}

// Assimp gives each face its own corners. Its welding has a tolerance, and a navmesh needs the very same positions.
// Vertices that no triangle uses, such as those of guide lines, are left out, so they cannot stretch the level's
// bounds.
static void weld(gathered_t *gathered) {
    size_t slot_count = 2 * gathered->vertex_count + 1;
    uint32_t *slots = must_allocate(slot_count, sizeof *slots), count = 0; // a welded vertex's number, plus 1
    wits_vec3 *welded = must_allocate(gathered->vertex_count, sizeof *welded);
    for (size_t i = 0; i < 3 * gathered->triangle_count; i++) {
        wits_vec3 v = gathered->vertices[gathered->indices[i]];
        size_t slot = wits_hash_bytes(0, &v, sizeof v) % slot_count;
        while (slots[slot] && !has_same_bits(welded[slots[slot] - 1], v)) slot = (slot + 1) % slot_count;
        if (!slots[slot]) {
            welded[count] = v;
            slots[slot] = ++count;
        }
        gathered->indices[i] = slots[slot] - 1;
    }
    free(slots);
    free(gathered->vertices);
    gathered->vertices = welded;
    gathered->vertex_count = count;
}

static bool gather_scene(const struct aiScene *scene, double scale, marks_t *marks, wits_nav_geometry *geometry) {
    const placement_t scaled = {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}};
    gathered_t counted = {0};
    gather_node(&counted, scene, scene->mRootNode, &scaled);
    if (counted.vertex_count > INT32_MAX || counted.triangle_count > INT32_MAX) return false;
    gathered_t gathered = {.vertices = must_allocate(counted.vertex_count, sizeof(wits_vec3)),
                           .indices = must_allocate(counted.triangle_count, 3 * sizeof(uint32_t)),
                           .marks = marks};
    if (marks->material_count) {
        gathered.areas = must_allocate(counted.triangle_count, sizeof *gathered.areas);
        gathered.flags = must_allocate(counted.triangle_count, sizeof *gathered.flags);
    }
    gather_node(&gathered, scene, scene->mRootNode, &scaled);
    weld(&gathered);
    *geometry = (wits_nav_geometry){sizeof *geometry,
                                    (uint32_t)gathered.vertex_count,
                                    (uint32_t)gathered.triangle_count,
                                    gathered.vertices,
                                    gathered.indices,
                                    gathered.areas,
                                    gathered.flags,
                                    marks->volumes,
                                    marks->links,
                                    marks->volume_count,
                                    marks->link_count};
    return true;
}

bool is_mesh_file(const char *path) {
    return has_extension(path, ".obj") || has_extension(path, ".gltf") || has_extension(path, ".glb") ||
           has_extension(path, ".fbx");
}

bool import_marked_geometry(const char *path, float scale, marks_t *marks, wits_nav_geometry *geometry) {
    mesh_source_t source;
    if (!read_mesh_source(path, &source)) return false;
    if (!is_mesh_file(path)) {
        complain("%s is not a mesh that Wits reads: its name must end in .obj, .gltf, .glb or .fbx", path);
        free(source.bytes);
        return false;
    }
    bool is_obj = has_extension(path, ".obj");
    // For a file with no faces Assimp's message is obscure, so leave it to the bake to say what is wrong.
    if (!source.size || (is_obj && source.bytes[0] != 'f' && !strstr(source.bytes, "\nf"))) {
        *geometry = (wits_nav_geometry){.size = sizeof *geometry};
        free(source.bytes);
        return true;
    }

    struct aiFileIO files = serve_mesh_source(&source);
    const struct aiScene *scene = aiImportFileEx(path, aiProcess_Triangulate | aiProcess_ValidateDataStructure, &files);
    bool gathered = scene && gather_scene(scene, scale, marks, geometry);
    if (!gathered) complain("cannot import %s: %s", path, scene ? "it has too many triangles" : aiGetErrorString());
    aiReleaseImport(scene);
    free(source.bytes);
    for (uint32_t i = 0; gathered && i < marks->material_count; i++) {
        if (marks->materials[i].is_used) continue;
        complain("%s marks the material '%s', but %s uses none of that name", marks->path, marks->materials[i].name,
                 path);
        free_geometry(geometry);
        return false;
    }
    return gathered;
}

bool import_geometry(const char *path, float scale, wits_nav_geometry *geometry) {
    return import_marked_geometry(path, scale, &(marks_t){0}, geometry);
}

void free_geometry(wits_nav_geometry *geometry) {
    free((void *)geometry->vertices);
    free((void *)geometry->indices);
    free((void *)geometry->areas);
    free((void *)geometry->flags);
    *geometry = (wits_nav_geometry){0};
}
