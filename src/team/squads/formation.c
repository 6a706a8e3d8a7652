// The shapes of formations, and fitting them to a trail and to the ground.
//
// A slot lies some way back along the trail and some way to its side, so a formation bends round corners. One that has
// no room, there or just ahead, falls into single file on the trail, which is known to be walkable.
#include "team/squads/formation.h"

#include "move/walk.h"

// In meters: the stretch of trail that gives a heading, and how far ahead a slot needs room.
#define BASELINE 3.0f
#define FORESIGHT 2.0f
// Of the spacing.
#define FILE_SPACING 0.7f

// In meters. What can be got round by one of these, such as a pillar, is no reason to break formation.
static const float dodges[] = {0, -0.8f, 0.8f, -1.6f, 1.6f};

const formation_t *wits_take_formation(checker_t *checker, phrase_t *phrase) {
    static const char *const names[FORMATION_LISTED] = {"column", "line", "wedge"};
    formation_t *formation = BUMP_NEW(checker->keep, formation_t, 1);
    while (formation->kind < FORMATION_LISTED && !wits_take(phrase, names[formation->kind])) formation->kind++;
    if (formation->kind < FORMATION_LISTED) return formation;
    const term_t *term = phrase->next;
    if (!term || (term->kind == TERM_NAME && !wits_is_value(checker, term->text))) {
        wits_refuse_next(phrase, "'line', 'column', 'wedge' or a list of offsets");
        return formation;
    }
    type_t list = {WITS_TYPE_LIST, 1 + 3 * MAX_MARCHERS, "list(vec3, 64)", VEC3_TYPE, .count = MAX_MARCHERS};
    formation->offsets =
        wits_check_constant(checker, wits_take_term(phrase, ""), wits_bump_copy(checker->keep, &list, 1, sizeof list));
    return formation;
}

// ---- Shapes

// From the head, in spacings.
typedef struct offset_t {
    float side, back;
} offset_t;

static offset_t listed_offset(const parade_t *parade, uint32_t index) {
    const uint32_t *words = parade->formation->offsets + 1 + 3 * (size_t)index;
    float side = float_from_bits(words[0]), ahead = float_from_bits(words[parade->up.z > 0 ? 1 : 2]);
    return (offset_t){CLAMP(side, -LARGEST_SIZE, LARGEST_SIZE), -CLAMP(ahead, -LARGEST_SIZE, LARGEST_SIZE)};
}

// Those whom the list leaves out follow its last.
static offset_t offset_of(const parade_t *parade, uint32_t slot) {
    const formation_t *formation = parade->formation;
    uint32_t pair = (slot + 1) / 2;
    float side = slot % 2 ? (float)pair : -(float)pair;
    if (formation->kind == FORMATION_LINE) return (offset_t){side, 0};
    if (formation->kind == FORMATION_WEDGE) return (offset_t){side, (float)pair};
    if (formation->kind == FORMATION_COLUMN || !*formation->offsets) return (offset_t){0, (float)slot};
    uint32_t listed = MIN(slot, *formation->offsets - 1);
    offset_t own = listed_offset(parade, listed), head = listed_offset(parade, 0);
    return (offset_t){own.side - head.side, own.back - head.back + (float)(slot - listed)};
}

// ---- The ground

parade_t wits_open_parade(think_t *think, const uint32_t *parameters) {
    const moving_t *moving = moving_of(think->state->program);
    const ground_t *ground = ground_of(think->world);
    gait_t gait = wits_gait_of(moving, parameters);
    parade_t parade = {think, .layer = wits_layer_for(think->world, gait.radius), .reach = gait.reach};
    parade.up = ground && ground->up == WITS_NAV_UP_Z ? (wits_vec3){0, 0, 1} : (wits_vec3){0, 1, 0};
    wits_nav_filter filter = wits_filter_of(moving, parameters);
    if (parade.layer) wits_nav_set_filter(parade.layer->queries[think->worker], &filter, NULL);
    return parade;
}

wits_vec3 wits_pace_out(const parade_t *parade, wits_vec3 from, wits_vec3 by, bool *is_blocked) {
    think_t *think = parade->think;
    wits_vec3 to = vec3_add(from, by);
    wits_nav_point start;
    wits_nav_walk walk = {.size = sizeof walk};
    if (!parade->layer || !wits_find_ground(think->world, parade->layer, from, parade->reach, &start)) return to;
    wits_status status = wits_nav_walk_ray(parade->layer->queries[think->worker], &start, &to, &walk);
    think->out_of_memory |= status == WITS_ERROR_MEMORY;
    if (is_blocked) *is_blocked |= status || walk.is_blocked;
    return status ? from : walk.end.position;
}

wits_vec3 wits_level_heading(const parade_t *parade, wits_vec3 from, wits_vec3 to) {
    wits_vec3 offset = vec3_subtract(to, from);
    offset = vec3_subtract(offset, vec3_scale(parade->up, vec3_dot(offset, parade->up)));
    float length = vec3_length(offset);
    return length > 1e-4f && length < 1e18f ? vec3_scale(offset, 1 / length) : (wits_vec3){0};
}

// ---- The trail

static wits_vec3 point_behind(const parade_t *parade, float back) {
    wits_vec3 at = parade->head;
    for (uint32_t i = parade->crumb_count; i-- && back > 0;) {
        wits_vec3 step = vec3_subtract(parade->crumbs[i].point, at);
        float length = vec3_length(step);
        if (length > back) return vec3_add(at, vec3_scale(step, back / length));
        at = parade->crumbs[i].point;
        back -= length;
    }
    return at;
}

static wits_vec3 heading_behind(const parade_t *parade, float back) {
    float front = MAX(back - BASELINE / 2, 0.0f);
    wits_vec3 heading = wits_level_heading(parade, point_behind(parade, front + BASELINE), point_behind(parade, front));
    return vec3_dot(heading, heading) > 0 ? heading : wits_level_heading(parade, parade->crumbs->point, parade->head);
}

static wits_vec3 place_at(const parade_t *parade, float side, float back, bool *is_blocked) {
    wits_vec3 heading = heading_behind(parade, back);
    wits_vec3 by = vec3_add(vec3_scale(vec3_cross(parade->up, heading), side), vec3_scale(heading, MAX(-back, 0.0f)));
    return wits_pace_out(parade, point_behind(parade, back), by, is_blocked);
}

// The nearest distance back at which there is a straight way out to that side. False if there is none.
static bool find_room(const parade_t *parade, float side, float *back) {
    for (uint32_t i = 0; i < COUNT_OF(dodges); i++) {
        bool is_blocked = false;
        place_at(parade, side, *back + dodges[i], &is_blocked);
        if (is_blocked) continue;
        *back += dodges[i];
        return true;
    }
    return false;
}

static bool has_room_ahead(const parade_t *parade, wits_vec3 place, wits_vec3 heading) {
    bool is_blocked = true;
    for (uint32_t i = 0; is_blocked && i < COUNT_OF(dodges); i++) {
        wits_vec3 beside = wits_pace_out(parade, place, vec3_scale(vec3_cross(parade->up, heading), dodges[i]), NULL);
        is_blocked = false;
        wits_pace_out(parade, beside, vec3_scale(heading, FORESIGHT), &is_blocked);
    }
    return !is_blocked;
}

station_t wits_find_station(const parade_t *parade, uint32_t slot) {
    offset_t offset = offset_of(parade, slot);
    float side = offset.side * parade->spacing, back = offset.back * parade->spacing,
          file = (float)slot * FILE_SPACING * parade->spacing;
    bool has_room = find_room(parade, side, &back);
    station_t station = {.place = place_at(parade, side, back, NULL)};
    if (!has_room ||
        (side != 0 && !parade->is_ending && !has_room_ahead(parade, station.place, heading_behind(parade, back))))
        return (station_t){point_behind(parade, file), place_at(parade, 0, file - parade->stride, NULL), true};
    back -= parade->stride;
    station.aim = find_room(parade, side, &back) ? place_at(parade, side, back, NULL) : station.place;
    return station;
}
