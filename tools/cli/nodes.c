// Reads marks from a level's nodes, through Assimp.
//
//   wits.position[.AREA[.HINT ...]]     wits.hint.HINT[.HINT ...]     wits.zone.AREA
#include "nodes.h"

#include <stdlib.h>

#include <assimp/cimport.h>
#include <assimp/postprocess.h>

#include "files.h"
#include "level.h"
#include "mesh_source.h"
#include "scene.h"
#include "space/annotations/annotations.h"

typedef struct node_reader_t {
    const char *path;
    uint32_t up;
    nodes_t *nodes;
    bool failed;
} node_reader_t;

// The next part of the name. Numbers are passed over, as Blender ends the name of a copy with ".001".
static const char *next_word(char *name, char **rest) {
    const char *word = strtok_r(name, ". ", rest);
    while (word && !word[strspn(word, "0123456789")]) word = strtok_r(NULL, ". ", rest);
    return word;
}

static uint32_t hint_named(const char *word) {
    for (uint32_t i = 0; i < wits_hint_type.count; i++) {
        if (!strcmp(word, wits_hint_type.members[i])) return 1u << i;
    }
    return 0;
}

// Returns what is wrong with the name, or null.
static const char *read_name(char *name, wits_mark *mark, bool *is_zone) {
    char *rest;
    next_word(name, &rest);
    const char *kind = next_word(NULL, &rest);
    bool is_hint = !strcmp(kind, "hint");
    *is_zone = !strcmp(kind, "zone");
    if (!is_hint && !*is_zone && strcmp(kind, "position") != 0) return "a dot must follow 'position', 'hint' or 'zone'";
    const char *word = is_hint ? NULL : next_word(NULL, &rest);
    if (word) mark->area = format_text("%s", word);
    while ((word = next_word(NULL, &rest)) != NULL) {
        if (!hint_named(word)) return "the hints are regroup, defend, snipe, hide, flank and suppress";
        mark->hints |= hint_named(word);
    }
    return is_hint && !mark->hints ? "it names no hint" : NULL;
}

static wits_vec3 column_of_placement(const placement_t *placement, int column) {
    return (wits_vec3){(float)placement->rows[0][column], (float)placement->rows[1][column],
                       (float)placement->rows[2][column]};
}

// A node's front is its +z, as in glTF; or its -y where z is up, as in Blender.
static void add_mark(node_reader_t *reader, const struct aiNode *node, const placement_t *placement) {
    wits_mark mark = {sizeof mark, .name = format_text("node '%s'", node->mName.data),
                      column_of_placement(placement, 3)};
    struct aiString name = node->mName;
    bool is_zone;
    const char *fault = read_name(name.data, &mark, &is_zone);
    if (is_zone) {
        mark.radius = vec3_length(column_of_placement(placement, 0));
        if (!fault && mark.radius == 0) fault = "a zone's radius is its scale, which is zero";
    } else {
        mark.facing = reader->up == WITS_NAV_UP_Z ? vec3_scale(column_of_placement(placement, 1), -1)
                                                  : column_of_placement(placement, 2);
    }
    if (fault) reader->failed = complain("%s: %s: %s", reader->path, mark.name, fault);
    nodes_t *nodes = reader->nodes;
    nodes->marks = must_resize(nodes->marks, nodes->count + 1, sizeof mark);
    nodes->marks[nodes->count++] = mark;
}

static void read_node(node_reader_t *reader, const struct aiNode *node, const placement_t *parent) {
    placement_t placement = place_child(parent, &node->mTransformation);
    if (is_mark_node(node))
        add_mark(reader, node, &placement);
    else if (is_named(node, "wits."))
        complain("%s: warning: node '%s' is no mark; those begin wits.position, wits.hint or wits.zone", reader->path,
                 node->mName.data);
    for (uint32_t i = 0; i < node->mNumChildren; i++) read_node(reader, node->mChildren[i], &placement);
}

bool read_nodes(const char *path, float scale, const wits_navmesh *navmesh, nodes_t *nodes) {
    *nodes = (nodes_t){0};
    if (!is_mesh_file(path) || has_extension(path, ".obj")) return true;
    mesh_source_t source;
    if (!read_mesh_source(path, &source)) return false;
    struct aiFileIO files = serve_mesh_source(&source);
    const struct aiScene *scene = aiImportFileEx(path, aiProcess_ValidateDataStructure, &files);
    node_reader_t reader = {path, navmesh->settings.up, nodes, !scene};
    if (scene)
        read_node(&reader, scene->mRootNode, &(placement_t){{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}});
    else
        complain("cannot import %s: %s", path, aiGetErrorString());
    aiReleaseImport(scene);
    free(source.bytes);
    return !reader.failed;
}

void free_nodes(nodes_t *nodes) {
    for (uint32_t i = 0; i < nodes->count; i++) {
        free((void *)nodes->marks[i].area);
        free((void *)nodes->marks[i].name);
    }
    free(nodes->marks);
    *nodes = (nodes_t){0};
}
