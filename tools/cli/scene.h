// What those who walk a mesh file's nodes share.
#ifndef WITS_CLI_SCENE_H
#define WITS_CLI_SCENE_H

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include <assimp/scene.h>

// The top three rows of a matrix. In doubles, so that a deep hierarchy far from the origin is rounded only once.
typedef struct placement_t {
    double rows[3][4];
} placement_t;

static inline placement_t place_child(const placement_t *parent, const struct aiMatrix4x4 *m) {
    const double child[3][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}};
    placement_t placed;
    for (int row = 0; row < 3; row++) {
        const double *p = parent->rows[row];
        for (int column = 0; column < 4; column++)
            placed.rows[row][column] = p[0] * child[0][column] + p[1] * child[1][column] + p[2] * child[2][column];
        placed.rows[row][3] += p[3];
    }
    return placed;
}

// Whether the name begins with "wits", a dot or an underscore, and this word, in any letter case.
static inline bool is_mark_of_kind(const char *name, const char *kind) {
    size_t length = strlen(kind);
    return !strncasecmp(name, "wits", 4) && (name[4] == '.' || name[4] == '_') &&
           !strncasecmp(name + 5, kind, length) && !isalpha((unsigned char)name[5 + length]);
}

// A mesh on such a node only shows the designer where it is, and is no part of the level.
static inline bool is_mark_node(const struct aiNode *node) {
    const char *name = node->mName.data;
    return is_mark_of_kind(name, "position") || is_mark_of_kind(name, "hint") || is_mark_of_kind(name, "zone");
}

#endif
