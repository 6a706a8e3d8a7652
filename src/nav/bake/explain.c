// Names the likely reason why a level has no ground.
#include "base/number_text.h"
#include "base/status.h"
#include "nav/bake/bake.h"

wits_status wits_nav_explain_no_ground(const wits_navmesh *mesh, bool any_enclosed, wits_error *error) {
    if (any_enclosed)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground, except inside sealed solids. If those are rooms, turn their walls to face "
                    "inward, or ask to keep enclosed ground");
    const wits_nav_settings *settings = &mesh->settings;
    wits_vec3 size = measure_level(mesh);
    float flatness = flatness_of(settings);
    // The area that would be flat enough as it is, upside down, and with the other axis up.
    double upward = 0, downward = 0, other_way = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        wits_vec3 normal = triangle_normal(mesh, t);
        float area = vec3_length(normal);
        if (is_flat_enough(flatness, normal.y, normal)) upward += area;
        if (is_flat_enough(flatness, -normal.y, normal)) downward += area;
        if (is_flat_enough(flatness, settings->up == WITS_NAV_UP_Y ? normal.z : -normal.z, normal)) other_way += area;
    }
    float widest = MAX(MAX(size.x, size.z), size.y);
    if (widest < (float)(2 * measure_agent(settings).radius + 10) * settings->cell)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground: the level is only %s m across, for an agent of radius %s m and cells of %s m. "
                    "If its unit is not the meter, scale it up",
                    NUMBER_TEXT(widest), NUMBER_TEXT(settings->radius), NUMBER_TEXT(settings->cell));
    if (other_way > 2 * upward && other_way > downward)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground with %c up, but the floors seem to face %c: check the up axis",
                    "yz"[settings->up], "zy"[settings->up]);
    if (downward > 2 * upward)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground: the floors face down. Reverse the winding of the triangles, which a mirrored "
                    "or left-handed export turns over");
    if (upward == 0)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground: no triangle is flatter than %s degrees. Check the up axis and the slope",
                    NUMBER_TEXT(settings->slope_degrees));
    return FAIL(
        error, WITS_ERROR_DATA,
        "no walkable ground: in %s x %s m, every floor is too narrow or too low for an agent of radius %s m and "
        "height %s m. Check the scale, the up axis and the agent's size",
        NUMBER_TEXT(size.x), NUMBER_TEXT(size.z), NUMBER_TEXT(settings->radius), NUMBER_TEXT(settings->height));
}
