// Places a mode's sites on any level: where its marks say, and otherwise so that neither end has the shorter walk.
#include <stdlib.h>
#include <string.h>

#include "modes.h"

enum { CANDIDATES = 512, PATH_CANDIDATES = 32, ROOM_RAYS = 8, ENDS = ARENA_TEAMS };

#define LONGEST_SPAN 160.0f // the walk between the bases, however large the level
#define SCATTER 12.0f       // from a candidate to one that is made from it

// A candidate's merit is in spans: these are what full room and full spacing are worth, and what unfairness costs.
#define ROOM_WORTH 0.5f
#define SPACING_WORTH 1.0f
#define UNFAIRNESS_COST 4.0f
#define FULL_SPACING 0.35f // of the span, in a straight line

const char *const contest_site_names[] = {"base_site",     "zone_site",  "front_site",   "parcel_site",
                                          "drop_off_site", "depot_site", "hideout_site", NULL};

// Each kind's name in that list, and the walks to a site from its own base and from the other, in spans. Those that
// add up to more than one lie off the shortest way between the bases.
static const struct {
    uint8_t name;
    float near, far;
} kinds[SITE_KINDS] = {
    [SITE_BASE] = {0, 0, 1},           [SITE_ZONE] = {1, 0.42f, 0.68f},    [SITE_FRONT] = {2, 0.5f, 0.5f},
    [SITE_PARCEL] = {3, 0.5f, 0.5f},   [SITE_DROP_OFF] = {4, 0.2f, 0.85f}, [SITE_DEPOT] = {5, 0.42f, 0.68f},
    [SITE_HIDEOUT] = {6, 0.4f, 0.62f},
};

typedef struct siting_t {
    arena_t *arena;
    contest_t *contest;
    wits_nav_point grounds[MAX_SITES]; // of the sites; a polygon of zero until one is placed
    wits_nav_point points[CANDIDATES];
    float rooms[CANDIDATES];       // from 0 to 1
    float walks[ENDS][CANDIDATES]; // from each base
    float merits[ENDS][CANDIDATES];
    float span;
    uint32_t count;
} siting_t;

static const char *name_of(const site_t *site) {
    return contest_site_names[kinds[site->kind].name];
}

static bool is_placed(const siting_t *siting, uint32_t site) {
    return siting->grounds[site].polygon != 0;
}

static float walk_between(const siting_t *siting, const wits_nav_point *from, const wits_nav_point *to) {
    float walk = INFINITY;
    note_status(siting->arena, wits_nav_find_costs(siting->arena->query, from, to, 1, INFINITY, &walk));
    return walk;
}

// ---- From marks

uint32_t contest_count_marks(const arena_map_t *map, uint32_t kind) {
    uint32_t count = 0;
    for (const wits_mark *mark = map->marks; mark && mark < map->marks + map->mark_count; mark++)
        count += mark->area && !strcmp(mark->area, contest_site_names[kinds[kind].name]);
    return count;
}

// The first site of the kind that has no place yet, at that end unless it is NO_TEAM. MAX_SITES if there is none.
static uint32_t find_unplaced(const siting_t *siting, uint32_t kind, uint32_t end) {
    for (uint32_t i = 0; i < siting->contest->site_count; i++) {
        const site_t *site = &siting->contest->sites[i];
        if (site->kind == kind && !is_placed(siting, i) && (end == NO_TEAM || site->owner == end)) return i;
    }
    return MAX_SITES;
}

static uint32_t nearer_end(const siting_t *siting, const wits_nav_point *point) {
    return walk_between(siting, &siting->grounds[1], point) < walk_between(siting, &siting->grounds[0], point);
}

// Bases and zones are filled in the order of their marks. Any other site that has an end goes to the nearer base.
static wits_status take_marks(siting_t *siting, uint32_t kind, wits_error *error) {
    const arena_map_t *map = siting->arena->map;
    uint32_t first = find_unplaced(siting, kind, NO_TEAM);
    if (first == MAX_SITES || kind == SITE_TARGET) return WITS_OK;
    const site_t *site = &siting->contest->sites[first];
    bool has_ends = kind != SITE_BASE && kind != SITE_ZONE && site->owner != NO_TEAM;
    for (uint32_t i = 0; i < map->mark_count; i++) {
        const wits_mark *mark = &map->marks[i];
        if (!mark->area || strcmp(mark->area, name_of(site)) != 0) continue;
        wits_nav_point ground;
        const char *fault = "is not within 2 m of the ground that is played on";
        if (arena_snap(map, mark->position, &ground)) {
            uint32_t index = find_unplaced(siting, kind, has_ends ? nearer_end(siting, &ground) : NO_TEAM);
            if (index < MAX_SITES) {
                siting->grounds[index] = ground;
                continue;
            }
            fault = has_ends ? "is one too many for the base that it is nearer to" : "is one too many";
        }
        return FAILURE(error, WITS_ERROR_DATA, "the %s at vec3(%g, %g, %g) %s", mark->area, mark->position.x,
                       mark->position.y, mark->position.z, fault);
    }
    return WITS_OK;
}

// ---- Candidates

// Spreads the first candidates along the way between the bases, or the middle of the way across a large level.
static void follow_the_way(siting_t *siting) {
    arena_t *arena = siting->arena;
    const wits_nav_point *far_ends = arena->map->bases;
    wits_nav_point from = is_placed(siting, 0) ? siting->grounds[0] : far_ends[0], to = siting->grounds[1];
    if (!is_placed(siting, 1))
        to = far_ends[walk_between(siting, &from, &far_ends[1]) >= walk_between(siting, &from, &far_ends[0])];
    wits_nav_path path = {.size = sizeof path};
    note_status(arena, wits_nav_find_path(arena->query, &from, &to, &path));
    if (arena->status) return;
    siting->span = is_placed(siting, 1) ? path.length : lesser(path.length, LONGEST_SPAN);
    float stride = is_placed(siting, 0) ? 0 : (path.length - siting->span) / 2;
    for (uint32_t next = 0; siting->count < PATH_CANDIDATES; stride = siting->span / (PATH_CANDIDATES - 1)) {
        note_status(arena, wits_nav_follow(arena->query, &from, path.waypoints, path.count, &next, stride));
        siting->points[siting->count++] = from;
    }
    siting->span = greater(siting->span, 1);
}

// The map's places are too sparse on a large level, so the rest are made by wandering from those that there are.
static void gather_candidates(siting_t *siting) {
    arena_t *arena = siting->arena;
    wits_vec3 middle = siting->points[PATH_CANDIDATES / 2].position;
    for (uint32_t i = 0; i < PLACE_COUNT && siting->count < CANDIDATES; i++) {
        if (distance_between(arena->map->places[i].position, middle) < 0.7f * siting->span)
            siting->points[siting->count++] = arena->map->places[i];
    }
    for (uint64_t random = 0; siting->count < CANDIDATES; siting->count++) {
        wits_nav_point *point = &siting->points[siting->count];
        *point = siting->points[roll_below(&random, siting->count)];
        planar_t way = planar_at_angle(FULL_TURN * roll(&random));
        wits_vec3 target = arena_shifted(arena->map, point->position, planar_scale(way, SCATTER * roll(&random)), 0);
        note_status(arena, wits_nav_move(arena->query, point, &target));
    }
}

// Half is for how far one can walk on average, and half for being clear of the nearest wall.
static float measure_room(arena_t *arena, const wits_nav_point *point) {
    float sum = 0, least = SITE_RADIUS;
    for (uint32_t i = 0; i < ROOM_RAYS; i++) {
        planar_t reach = planar_scale(planar_at_angle(FULL_TURN * (float)i / ROOM_RAYS), SITE_RADIUS);
        wits_vec3 target = arena_shifted(arena->map, point->position, reach, 0);
        wits_nav_walk walk = {.size = sizeof walk};
        note_status(arena, wits_nav_walk_ray(arena->query, point, &target, &walk));
        sum += walk.distance;
        least = lesser(least, walk.distance);
    }
    return (sum / (ROOM_RAYS * SITE_RADIUS) + lesser(least, 1)) / 2;
}

static void measure_walks(siting_t *siting, uint32_t end, const wits_nav_point *from) {
    note_status(siting->arena, wits_nav_find_costs(siting->arena->query, from, siting->points, CANDIDATES, INFINITY,
                                                   siting->walks[end]));
}

// ---- Choosing

// A base is near its end of the way, with room, and out of sight of the other.
static void place_base(siting_t *siting, uint32_t end) {
    const wits_nav_point *ends[ENDS] = {&siting->points[0], &siting->points[PATH_CANDIDATES - 1]};
    wits_vec3 other = (is_placed(siting, !end) ? &siting->grounds[!end] : ends[!end])->position;
    measure_walks(siting, end, ends[end]);
    float best = -INFINITY;
    siting->grounds[end] = *ends[end];
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        float merit = ROOM_WORTH * siting->rooms[i] - siting->walks[end][i] / siting->span;
        if (merit > best && arena_is_clear(siting->arena->map, siting->points[i].position, other)) merit -= 0.1f;
        if (merit > best) best = merit, siting->grounds[end] = siting->points[i];
    }
}

static float spacing_of(const siting_t *siting, wits_vec3 a, wits_vec3 b) {
    return SPACING_WORTH * sqrtf(lesser(distance_between(a, b) / (FULL_SPACING * siting->span), 1));
}

static void judge_candidates(siting_t *siting, uint32_t end, float near, float far) {
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        float spacing = SPACING_WORTH;
        for (uint32_t site = ENDS; site < siting->contest->site_count; site++) {
            if (is_placed(siting, site))
                spacing =
                    lesser(spacing, spacing_of(siting, siting->points[i].position, siting->grounds[site].position));
        }
        float miss =
            fabsf(siting->walks[end][i] / siting->span - near) + fabsf(siting->walks[!end][i] / siting->span - far);
        siting->merits[end][i] = ROOM_WORTH * siting->rooms[i] + spacing - miss;
    }
}

// As far from one base as from the other.
static void place_in_middle(siting_t *siting, uint32_t site) {
    judge_candidates(siting, 0, 0.5f, 0.5f);
    float best = -INFINITY;
    siting->grounds[site] = siting->points[PATH_CANDIDATES / 2];
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        float unfairness = fabsf(siting->walks[0][i] - siting->walks[1][i]) / siting->span;
        float merit = siting->merits[0][i] - UNFAIRNESS_COST * unfairness;
        if (merit > best) best = merit, siting->grounds[site] = siting->points[i];
    }
}

// Each is as far from its own base, and from the other, as its twin is. One that has a mark stands in for a candidate,
// and for the only one of its end.
static void place_pair(siting_t *siting, uint32_t first) {
    uint32_t kind = siting->contest->sites[first].kind, counts[ENDS] = {CANDIDATES, CANDIDATES};
    for (uint32_t end = 0; end < ENDS; end++) {
        if (!is_placed(siting, first + end)) continue;
        counts[end] = 1;
        siting->points[0] = siting->grounds[first + end];
        for (uint32_t base = 0; base < ENDS; base++)
            siting->walks[base][0] = walk_between(siting, &siting->grounds[base], &siting->points[0]);
    }
    for (uint32_t end = 0; end < ENDS; end++) judge_candidates(siting, end, kinds[kind].near, kinds[kind].far);
    float best = -INFINITY;
    uint32_t chosen[ENDS] = {0};
    for (uint32_t a = 0; a < counts[0]; a++) {
        for (uint32_t b = 0; b < counts[1]; b++) {
            float unfairness =
                fabsf(siting->walks[0][a] - siting->walks[1][b]) + fabsf(siting->walks[1][a] - siting->walks[0][b]);
            float merit = siting->merits[0][a] + siting->merits[1][b] - UNFAIRNESS_COST * unfairness / siting->span;
            if (merit + SPACING_WORTH <= best) continue;
            merit += spacing_of(siting, siting->points[a].position, siting->points[b].position);
            if (merit > best) best = merit, chosen[0] = a, chosen[1] = b;
        }
    }
    for (uint32_t end = 0; end < ENDS; end++) siting->grounds[first + end] = siting->points[chosen[end]];
}

static wits_status place_all(siting_t *siting, wits_error *error) {
    contest_t *contest = siting->contest;
    wits_status status = take_marks(siting, SITE_BASE, error);
    if (!status) follow_the_way(siting);
    if (status || siting->arena->status) return status;
    gather_candidates(siting);
    for (uint32_t i = 0; i < CANDIDATES; i++) siting->rooms[i] = measure_room(siting->arena, &siting->points[i]);
    for (uint32_t end = 0; end < ENDS; end++) {
        if (!is_placed(siting, end)) place_base(siting, end);
        measure_walks(siting, end, &siting->grounds[end]);
    }
    siting->span = greater(walk_between(siting, &siting->grounds[0], &siting->grounds[1]), 1);
    for (uint32_t kind = SITE_BASE + 1; !status && kind < SITE_KINDS; kind++) status = take_marks(siting, kind, error);
    for (uint32_t i = ENDS; !status && i < contest->site_count; i++) {
        const site_t *site = &contest->sites[i];
        if (site->kind == SITE_TARGET) continue;
        if (site->owner == NO_TEAM && !is_placed(siting, i)) place_in_middle(siting, i);
        if (site->owner == 0 && !(is_placed(siting, i) && is_placed(siting, i + 1))) place_pair(siting, i);
    }
    for (uint32_t i = 0; i < contest->site_count; i++) {
        site_t *site = &contest->sites[i];
        site->home = siting->grounds[site->kind == SITE_TARGET ? site->owner : i].position;
    }
    return status;
}

wits_status contest_place_sites(arena_t *arena, contest_t *contest, wits_error *error) {
    siting_t *siting = calloc(1, sizeof *siting);
    if (!siting) return OUT_OF_MEMORY(error);
    siting->arena = arena;
    siting->contest = contest;
    wits_status status = place_all(siting, error);
    free(siting);
    if (status || !arena->status) return status;
    return FAILURE(error, arena->status, "cannot place the sites: %s", wits_status_text(arena->status));
}

bool contest_get_mark(const contest_t *contest, uint32_t index, wits_mark *mark) {
    if (index >= contest->site_count || contest->sites[index].kind == SITE_TARGET) return false; // targets come last
    const site_t *site = &contest->sites[index < ENDS ? index ^ contest->is_swapped : index];
    *mark = (wits_mark){sizeof *mark, .area = name_of(site), .position = site->home, .radius = SITE_RADIUS};
    return true;
}
