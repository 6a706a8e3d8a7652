// Reading a caller's filter.
#include "nav/path/filter.h"

#include "base/status.h"

#define LEAST_COST 1e-6f
#define GREATEST_COST 1e6f

wits_status wits_nav_read_filter(filter_t *ours, const wits_nav_filter *theirs, wits_error *error) {
    wits_nav_filter given;
    wits_status status = wits_read_descriptor(&given, sizeof given, theirs, "wits_nav_filter", error);
    if (status) return status;
    filter_t filter = {.excluded_flags = given.excluded_flags};
    for (uint32_t area = 0; area < WITS_NAV_AREAS; area++) {
        float cost = filter.costs[area] = given.costs[area] == 0 ? 1 : given.costs[area];
        if (cost == INFINITY)
            filter.closed_areas |= (uint64_t)1 << area;
        else if (cost >= LEAST_COST && cost <= GREATEST_COST)
            filter.has_costs |= cost != 1;
        else
            return FAIL(error, WITS_ERROR_ARGUMENT,
                        "the cost of area %u must be from 0.000001 to 1000000, or infinite to close it", area);
    }
    *ours = filter;
    return WITS_OK;
}
