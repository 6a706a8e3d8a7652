// Making a waypoint graph from the game's arrays, and freeing it.
#include "nav/waypoints/graph.h"

#include "base/bytes.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "base/status.h"

// In meters, and in meters a second.
#define FARTHEST_WAYPOINT 1e7f
#define LEAST_SPEED 0.001f
#define GREATEST_SPEED 1e4f

static wits_status check_counts(const wits_waypoints_desc *desc, wits_error *error) {
    if (!desc->waypoint_count || !desc->mobility_count || !desc->surface_count)
        return FAIL(error, WITS_ERROR_ARGUMENT, "a graph needs a waypoint, a mobility and a surface at least");
    if (desc->waypoint_count > WITS_MAX_WAYPOINTS || desc->link_count > WITS_MAX_WAYPOINT_LINKS)
        return FAIL(error, WITS_ERROR_LIMIT, "a graph has at most %d waypoints and %d links", WITS_MAX_WAYPOINTS,
                    WITS_MAX_WAYPOINT_LINKS);
    if (desc->mobility_count > WITS_MAX_MOBILITIES || desc->surface_count > WITS_MAX_SURFACES)
        return FAIL(error, WITS_ERROR_LIMIT, "a graph has at most %d mobilities and %d surfaces", WITS_MAX_MOBILITIES,
                    WITS_MAX_SURFACES);
    if (!desc->positions || !desc->speeds || (desc->link_count && !desc->links))
        return FAIL(error, WITS_ERROR_ARGUMENT, "the positions, the links or the speeds are null");
    if (desc->up > WITS_NAV_UP_Z) return FAIL(error, WITS_ERROR_ARGUMENT, "the up axis is neither y nor z");
    if (!(desc->reach >= 0)) return FAIL(error, WITS_ERROR_ARGUMENT, "the reach is NaN or below 0");
    return WITS_OK;
}

static wits_status check_items(const wits_waypoints_desc *desc, wits_error *error) {
    for (uint32_t i = 0; i < desc->waypoint_count; i++) {
        if (!(vec3_length(desc->positions[i]) <= FARTHEST_WAYPOINT))
            return FAIL(error, WITS_ERROR_ARGUMENT, "waypoint %u is NaN, or more than 10,000 km from the origin", i);
    }
    for (uint32_t i = 0; i < desc->link_count; i++) {
        wits_waypoint_link link = desc->links[i];
        if (MAX(link.from, link.to) >= desc->waypoint_count)
            return FAIL(error, WITS_ERROR_ARGUMENT, "link %u names waypoint %u, and there are %u", i,
                        MAX(link.from, link.to), desc->waypoint_count);
        if (link.from == link.to)
            return FAIL(error, WITS_ERROR_ARGUMENT, "link %u joins waypoint %u to itself", i, link.from);
        if (link.surface >= desc->surface_count)
            return FAIL(error, WITS_ERROR_ARGUMENT, "link %u is on surface %u, and there are %u", i, link.surface,
                        desc->surface_count);
    }
    for (uint32_t i = 0; i < desc->mobility_count * desc->surface_count; i++) {
        float speed = desc->speeds[i];
        if (speed != 0 && !(speed >= LEAST_SPEED && speed <= GREATEST_SPEED))
            return FAIL(error, WITS_ERROR_ARGUMENT,
                        "the speed of mobility %u on surface %u is neither 0 nor from 0.001 to 10,000",
                        i / desc->surface_count, i % desc->surface_count);
    }
    return WITS_OK;
}

static void *duplicate(const wits_allocator *allocator, const void *items, size_t count, size_t item_size) {
    void *copy = wits_allocate(allocator, count, item_size);
    if (copy) copy_bytes(copy, items, count * item_size);
    return copy;
}

static bool copy_arrays(wits_waypoints *graph) {
    wits_waypoints_desc *made = &graph->made;
    const wits_allocator *allocator = &graph->allocator;
    wits_waypoint_link *links = duplicate(allocator, made->links, made->link_count, sizeof *links);
    made->links = links;
    made->positions = duplicate(allocator, made->positions, made->waypoint_count, sizeof(wits_vec3));
    made->speeds =
        duplicate(allocator, made->speeds, (size_t)made->mobility_count * made->surface_count, sizeof(float));
    if (!links || !made->positions || !made->speeds) return false;
    float longest = 0;
    for (wits_waypoint_link *link = links; link < links + made->link_count; link++) {
        link->is_one_way = link->is_one_way != 0;
        graph->has_one_way |= link->is_one_way;
        longest = MAX(longest, vec3_distance(made->positions[link->from], made->positions[link->to]));
    }
    if (made->reach == 0) made->reach = longest;
    graph->start_reach = MAX(made->reach, 0.51f * longest);
    return true;
}

static uint64_t digest_of(const wits_waypoints_desc *made) {
    uint64_t digest = hash_word(hash_word(made->up, float_bits(made->reach)), made->surface_count);
    digest = wits_hash_bytes(digest, made->positions, made->waypoint_count * sizeof *made->positions);
    digest = wits_hash_bytes(digest, made->links, made->link_count * sizeof *made->links);
    return wits_hash_bytes(digest, made->speeds, sizeof(float) * made->mobility_count * made->surface_count);
}

wits_status wits_waypoints_create(const wits_waypoints_desc *theirs, const wits_allocator *allocator,
                                  wits_waypoints **result, wits_error *error) {
    STRICT_FLOATS(wits_status, wits_waypoints_create(theirs, allocator, result, error));
    if (!result) return FAIL(error, WITS_ERROR_ARGUMENT, "there is nowhere to put the graph");
    *result = NULL;
    wits_waypoints_desc desc;
    wits_allocator ours;
    wits_status status = wits_read_descriptor(&desc, sizeof desc, theirs, "wits_waypoints_desc", error);
    if (!status) status = wits_adopt_allocator(&ours, allocator, error);
    if (!status) status = check_counts(&desc, error);
    if (!status) status = check_items(&desc, error);
    if (status) return status;
    wits_waypoints *graph = NEW(&ours, wits_waypoints, 1);
    if (!graph) return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    *graph = (wits_waypoints){ours, {1}, .made = desc};
    bool is_whole = copy_arrays(graph) && wits_build_waypoint_grid(graph);
    for (uint32_t i = 0; is_whole && i < desc.mobility_count; i++) is_whole = wits_derive_network(graph, i);
    if (!is_whole) {
        wits_waypoints_destroy(graph);
        return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    }
    graph->digest = digest_of(&graph->made);
    *result = graph;
    return WITS_OK;
}

wits_waypoints *wits_share_waypoints(const wits_waypoints *graph) {
    wits_waypoints *shared = (wits_waypoints *)graph;
    if (shared) shared_add(&shared->users, 1);
    return shared;
}

void wits_waypoints_destroy(wits_waypoints *graph) {
    STRICT_FLOATS_VOID(wits_waypoints_destroy(graph));
    if (!graph || shared_add(&graph->users, UINT32_MAX) != 1) return;
    wits_allocator allocator = graph->allocator;
    const wits_waypoints_desc *made = &graph->made;
    for (uint32_t i = 0; i < made->mobility_count; i++) wits_free_network(graph, i);
    wits_free_waypoint_grid(graph);
    RELEASE(&allocator, (wits_vec3 *)made->positions, made->waypoint_count);
    RELEASE(&allocator, (wits_waypoint_link *)made->links, made->link_count);
    RELEASE(&allocator, (float *)made->speeds, (size_t)made->mobility_count * made->surface_count);
    RELEASE(&allocator, graph, 1);
}

wits_status wits_waypoints_describe(const wits_waypoints *graph, wits_waypoints_desc *desc) {
    STRICT_FLOATS(wits_status, wits_waypoints_describe(graph, desc));
    return graph ? wits_write_descriptor(desc, &graph->made, sizeof graph->made) : WITS_ERROR_ARGUMENT;
}
