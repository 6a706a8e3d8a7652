// Readies a search's memory and its estimates for a new question.
#ifndef WITS_NAV_PATH_QUESTION_H
#define WITS_NAV_PATH_QUESTION_H

#include "nav/path/search.h"

// False when memory runs out.
bool wits_nav_pose_question(search_t *search);

// Places in `root_tags`. A pivot's is its own number.
static inline uint32_t passage_tag(const wits_navmesh *mesh, uint32_t passage) {
    return mesh->pivot_count + passage;
}

// The first of two: for the corner where the edge starts, and for the points along it.
static inline uint32_t edge_tag(const wits_navmesh *mesh, uint32_t edge) {
    return passage_tag(mesh, mesh->network ? mesh->network->passage_count : 0) + 2 * edge;
}

#endif
