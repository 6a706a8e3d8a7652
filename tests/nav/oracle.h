// Cheapest paths by brute force: Dijkstra's search over every pair of corners and ends of links that see each other.
#ifndef WITS_TESTS_ORACLE_H
#define WITS_TESTS_ORACLE_H

#include "scene.h"

typedef struct oracle_t oracle_t;

oracle_t *make_oracle(const wits_navmesh *navmesh);
// The filter may close ground and links, and give links a cost. Open ground costs 1 whatever it says.
oracle_t *make_filtered_oracle(const wits_navmesh *navmesh, const wits_nav_filter *filter);
void free_oracle(oracle_t *oracle);
// In meters, or -1 when there is no path.
double shortest_length(oracle_t *oracle, wits_nav_point start, wits_nav_point end);
// Whether the straight line stays on open ground from the one point's polygon to the other's, give or take `slack`
// meters.
bool is_walkable(oracle_t *oracle, wits_nav_point from, wits_nav_point to, double slack);
// Fails unless each leg is walkable, or is a link that joins its ends.
void check_legs(oracle_t *oracle, const wits_nav_path *path);

#endif
