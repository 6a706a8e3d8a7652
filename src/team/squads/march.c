// The node with which a squad moves in formation.
//
//   march to POSITION [along CORRIDOR] [formation FORMATION]
//
// The squad searches for no path. The member at the head walks to the goal, and the others are given slots on his
// trail.
#include "move/walk.h"
#include "space/regions/regions.h"
#include "team/squads/squads.h"

// How often slots are given, and how far ahead in time a member aims.
#define MARCH_PERIOD (WITS_SECOND / 5)
#define AIM_SECONDS 0.6f
// How long the others are given to settle once the head is there.
#define SETTLING (3 * WITS_SECOND)
// The least time that a member has to answer his slot.
#define LEAST_PATIENCE WITS_SECOND
// In meters: between crumbs; from a slot or the goal, to be there; from a corridor's point, to go on to the next.
#define CRUMB_GAP 0.75f
#define THERE 1.0f
#define PASSING 3.0f

static const field_t crumb_fields[] = {{"node", &wits_bits_type, 0, FIELD_RUNNING_NODE},
                                       ROW_FIELD(crumb_t, point, VEC3_TYPE)};
const table_t wits_trail_table = {"trail", crumb_fields, COUNT_OF(crumb_fields), .row_words = sizeof(crumb_t) / 4};

static const phrasing_t marching_phrasing = {"on the way to " SLOT "; stragglers waited for: " SLOT
                                             ", in single file: " SLOT,
                                             {VEC3_TYPE, INT_TYPE, INT_TYPE},
                                             .count = 3};
static const phrasing_t nobody_phrasing = {"no member can march", .overrules = true};
static const phrasing_t absent_phrasing = {"no member has run keep_formation() for formation.patience",
                                           .overrules = true};
static const phrasing_t relieved_phrasing = {
    "heads replaced, as they had not run keep_formation() for formation.patience: " SLOT, {INT_TYPE}, .count = 1};
static const phrasing_t left_out_phrasing = {
    "members left out, as only " SLOT " can march: " SLOT, {INT_TYPE, INT_TYPE}, .count = 2};
static const phrasing_t blocked_phrasing = {"the member at the head has found no way", .overrules = true};
static const phrasing_t replaced_phrasing = {"another march has taken over the squad", .overrules = true};

typedef struct march_t {
    const squads_t *squads;
    const code_t *goal, *corridor; // the second may be null
    const formation_t *formation;  // null for that of the order
} march_t;

// The frame. The last five are what `why` says.
enum { DUE = 0, SETTLED_BY = 2, STOP = 4, GOAL, STRAGGLERS = GOAL + 3, SQUEEZED, RELIEVED, LEFT_OUT, FRAME_WORDS };

typedef struct marcher_t {
    uint32_t place;
    wits_vec3 position;
    float speed;                // as he has reported it, and until then his character's
    bool is_absent;             // he has answered no slot for too long
    const uint32_t *parameters; // his character's
} marcher_t;

// By slot, once they are ranked.
typedef struct ranks_t {
    marcher_t all[MAX_MARCHERS];
    uint32_t count, absent, left_out;
    bool are_sound; // each has the slot at which he stands here
} ranks_t;

// A slot's note counts from 1.
static uint32_t *note_at(think_t *think, uint32_t place, uint32_t offset) {
    return (uint32_t *)roster_row(own_roster(think), place) + offset;
}

static squad_row_t *squad_row(think_t *think, const squads_t *squads) {
    return rows_of(think, squads->squad_table).items;
}

// ---- Ranks

static void swap_marchers(ranks_t *ranks, uint32_t a, uint32_t b) {
    marcher_t marcher = ranks->all[a];
    ranks->all[a] = ranks->all[b];
    ranks->all[b] = marcher;
}

static void find_marchers(think_t *think, const squads_t *squads, ranks_t *ranks) {
    roster_t roster = own_roster(think);
    ranks->count = ranks->absent = ranks->left_out = 0;
    for (uint32_t place = 0; place < roster.places; place++) {
        const block_t *block = member_block(think, roster_row(roster, place));
        uint32_t lane = (uint32_t)roster_row(roster, place)->agent % LANES;
        const character_t *character = block ? character_at(think->state, block, lane) : NULL;
        if (!character || character->is_bodiless || !wits_reads_message(character, squads->messages[TELL_SLOT]))
            continue;
        float speed = float_from_bits(*note_at(think, place, squads->speed_note));
        if (!(speed > 0)) speed = wits_gait_of(moving_of(think->state->program), character->parameters).speed;
        wits_duration answer_by = (wits_duration)load_wide(note_at(think, place, squads->answer_note));
        marcher_t marcher = {place, vector_at(block, lane, squads->position), MIN(speed, LARGEST_SIZE),
                             answer_by && think->machine.now >= answer_by, character->parameters};
        if (!(speed > 0) || !is_within_bounds(marcher.position)) continue;
        if (ranks->count == MAX_MARCHERS) {
            ranks->left_out++;
            continue;
        }
        ranks->all[ranks->count++] = marcher;
        ranks->absent += marcher.is_absent;
    }
    ranks->are_sound = true;
    for (uint32_t slot = 0; slot < ranks->count; slot++) {
        uint32_t i = slot;
        while (i < ranks->count && *note_at(think, ranks->all[i].place, squads->slot_note) != slot + 1) i++;
        if (i < ranks->count) swap_marchers(ranks, slot, i);
        ranks->are_sound &= i < ranks->count;
    }
}

// Of those from this slot on, the nearest takes it. The absent come last.
static void fill_slot(ranks_t *ranks, uint32_t slot, wits_vec3 place) {
    for (uint32_t i = slot + 1; i < ranks->count; i++) {
        const marcher_t *other = &ranks->all[i], *best = &ranks->all[slot];
        if (other->is_absent != best->is_absent
                ? best->is_absent
                : vec3_distance(other->position, place) < vec3_distance(best->position, place))
            swap_marchers(ranks, slot, i);
    }
}

static void close_ranks(think_t *think, const squads_t *squads, const parade_t *parade, ranks_t *ranks) {
    for (uint32_t slot = 0; slot < ranks->count; slot++) {
        if (slot) fill_slot(ranks, slot, wits_find_station(parade, slot).place);
        *note_at(think, ranks->all[slot].place, squads->slot_note) = slot + 1;
        store_wide(note_at(think, ranks->all[slot].place, squads->late_note), (uint64_t)think->machine.now);
    }
}

// ---- The trail

static void drop_trail(think_t *think, const squads_t *squads) {
    wits_resize_rows(think->state, think->block, think->lane, squads->trail_table, 0);
}

static bool add_crumb(think_t *think, const node_t *node, wits_vec3 point) {
    uint32_t table = ((const march_t *)node->data)->squads->trail_table;
    if (rows_of(think, table).count >= MAX_CRUMBS) remove_row(think, table, 0);
    crumb_t *crumb = add_row(think, table);
    if (crumb) *crumb = (crumb_t){node->info->identity, stored_vec3(point), 0};
    return crumb != NULL;
}

// As if the head had come straight from behind.
static bool begin_trail(think_t *think, const node_t *node, const parade_t *parade, wits_vec3 toward, uint32_t count) {
    wits_vec3 behind =
        vec3_scale(wits_level_heading(parade, toward, parade->head), parade->spacing * (float)(count + 1));
    drop_trail(think, ((const march_t *)node->data)->squads);
    return add_crumb(think, node, wits_pace_out(parade, parade->head, behind, NULL)) &&
           add_crumb(think, node, parade->head);
}

static void read_trail(think_t *think, const squads_t *squads, parade_t *parade) {
    rows_t rows = rows_of(think, squads->trail_table);
    parade->crumbs = rows.items;
    parade->crumb_count = rows.count;
}

static bool owns_trail(think_t *think, const node_t *node) {
    const crumb_t *first = rows_of(think, ((const march_t *)node->data)->squads->trail_table).items;
    return first && first->node == node->info->identity;
}

// ---- The way

// The index of the corridor's nearest point.
static uint32_t nearest_stop(const uint32_t *corridor, wits_vec3 position) {
    uint32_t best = 0;
    for (size_t i = 1; i < *corridor; i++) {
        if (vec3_distance(load_vec3(corridor + 1 + 3 * i), position) <
            vec3_distance(load_vec3(corridor + 1 + 3 * (size_t)best), position))
            best = (uint32_t)i;
    }
    return best;
}

// Where the head is to walk: to the corridor's points in turn, from the nearest to the one nearest the goal. The frame
// counts them from 1.
static wits_vec3 next_stop(think_t *think, const node_t *node, wits_vec3 head, wits_vec3 goal) {
    const march_t *march = node->data;
    const uint32_t *corridor = march->corridor ? evaluate(think, march->corridor) : NULL;
    uint32_t *stop = frame_of(think, node) + STOP;
    if (!corridor || !*corridor || *stop == NONE) return goal;
    uint32_t last = nearest_stop(corridor, goal), at = *stop - 1 < *corridor ? *stop - 1 : nearest_stop(corridor, head);
    while (at != last && vec3_distance(load_vec3(corridor + 1 + 3 * (size_t)at), head) < PASSING)
        at = at < last ? at + 1 : at - 1;
    *stop = at == last ? NONE : at + 1;
    return at == last ? goal : load_vec3(corridor + 1 + 3 * (size_t)at);
}

// ---- Marching

static void tell_slot(think_t *think, const squads_t *squads, uint32_t place, wits_vec3 aim, float speed) {
    uint32_t arguments[4] = {[3] = stored_float(speed)};
    uint32_t *answer_by = note_at(think, place, squads->answer_note);
    wits_duration patience = squad_duration(think, squads, FORMATION_PATIENCE);
    if (!load_wide(answer_by))
        store_wide(answer_by, (uint64_t)add_durations(think->machine.now, MAX(patience, LEAST_PATIENCE)));
    if (is_within_bounds(aim)) store_vec3(arguments, aim);
    wits_post_command(think, member_at(own_roster(think), place), squads->messages[TELL_SLOT], arguments, 0);
}

// Counts the stragglers and the squeezed into the frame, and returns whether all are at their slots.
static bool review(think_t *think, const node_t *node, const parade_t *parade, const ranks_t *ranks) {
    const squads_t *squads = ((const march_t *)node->data)->squads;
    uint32_t *frame = frame_of(think, node);
    wits_duration now = think->machine.now, patience = squad_duration(think, squads, FORMATION_PATIENCE);
    bool are_there = true;
    frame[STRAGGLERS] = frame[SQUEEZED] = 0;
    for (uint32_t slot = 1; slot < ranks->count; slot++) {
        station_t station = wits_find_station(parade, slot);
        float lag = vec3_distance(station.place, ranks->all[slot].position);
        uint32_t *in_place_at = note_at(think, ranks->all[slot].place, squads->late_note);
        if (lag <= squad_number(think, squads, FORMATION_SLACK))
            store_wide(in_place_at, (uint64_t)now);
        else if (!ranks->all[slot].is_absent)
            frame[STRAGGLERS] += now < add_durations((wits_duration)load_wide(in_place_at), patience);
        frame[SQUEEZED] += station.is_squeezed;
        are_there &= lag <= THERE / 2;
    }
    return are_there;
}

static float pace_of(const think_t *think, const squads_t *squads, const ranks_t *ranks) {
    float slowest = LARGEST_SIZE, share = squad_number(think, squads, FORMATION_PACE);
    for (uint32_t i = 0; i < ranks->count; i++) {
        if (!ranks->all[i].is_absent) slowest = MIN(slowest, ranks->all[i].speed);
    }
    return slowest * CLAMP(share, SMALLEST_SIZE, 1.0f);
}

static wits_outcome lead_on(think_t *think, const node_t *node, parade_t *parade, const ranks_t *ranks,
                            wits_vec3 stop) {
    const squads_t *squads = ((const march_t *)node->data)->squads;
    uint32_t *frame = frame_of(think, node);
    bool is_last = !((const march_t *)node->data)->corridor || frame[STOP] == NONE || !frame[STOP];
    float pace = pace_of(think, squads, ranks), left = is_last ? vec3_distance(parade->head, stop) : LARGEST_SIZE;
    parade->is_ending = left < PASSING;
    bool are_there = review(think, node, parade, ranks);
    if (left > THERE || frame[STRAGGLERS])
        store_wide(frame + SETTLED_BY, (uint64_t)(think->machine.now + SETTLING));
    else if (are_there || think->machine.now >= (wits_duration)load_wide(frame + SETTLED_BY))
        return WITS_SUCCESS;
    parade->stride = frame[STRAGGLERS] || left <= THERE ? 0 : MIN(pace * AIM_SECONDS, left);
    tell_slot(think, squads, ranks->all->place, frame[STRAGGLERS] ? parade->head : stop, pace);
    for (uint32_t slot = 1; slot < ranks->count; slot++) {
        const marcher_t *marcher = &ranks->all[slot];
        wits_vec3 aim = wits_find_station(parade, slot).aim;
        float speed = vec3_distance(aim, marcher->position) / AIM_SECONDS;
        tell_slot(think, squads, marcher->place, aim, CLAMP(speed, pace / 2, marcher->speed));
    }
    return WITS_RUNNING;
}

static const formation_t *formation_for(const think_t *think, const march_t *march) {
    static const formation_t column = {FORMATION_COLUMN, NULL};
    const formation_t *ordered = march->squads->orders[squad_value(think, march->squads, ORDER_CURRENT)].formation;
    return march->formation ? march->formation : ordered ? ordered : &column;
}

static wits_outcome direct(think_t *think, const node_t *node, ranks_t *ranks, bool is_starting) {
    const march_t *march = node->data;
    const squads_t *squads = march->squads;
    wits_vec3 goal = load_vec3(evaluate(think, march->goal));
    store_vec3(frame_of(think, node) + GOAL, goal);
    bool has_head = !is_starting && *note_at(think, ranks->all->place, squads->slot_note) == 1;
    frame_of(think, node)[RELIEVED] += has_head && ranks->all->is_absent;
    has_head &= !ranks->all->is_absent;
    if (!has_head)
        fill_slot(ranks, 0,
                  next_stop(think, node, vector_at(think->block, think->lane, squads->values[SQUAD_CENTER]), goal));
    parade_t parade = wits_open_parade(think, ranks->all->parameters);
    float spacing = squad_number(think, squads, FORMATION_SPACING);
    parade.formation = formation_for(think, march);
    parade.spacing = CLAMP(spacing, SMALLEST_SIZE, LARGEST_SIZE);
    parade.head = ranks->all->position;
    wits_nav_point ground;
    wits_vec3 stop = next_stop(think, node, parade.head, goal);
    if (parade.layer && wits_find_ground(think->world, parade.layer, stop, parade.reach, &ground))
        stop = ground.position;
    if (!parade.layer && !is_hosted(think->world)) // a walk on open ground ignores heights
        stop = vec3_add(stop, vec3_scale(parade.up, vec3_dot(vec3_subtract(parade.head, stop), parade.up)));
    if (!has_head && !begin_trail(think, node, &parade, stop, ranks->count)) return WITS_FAILURE;
    read_trail(think, squads, &parade);
    if (!parade.crumbs) return WITS_FAILURE;
    if (vec3_distance(parade.crumbs[parade.crumb_count - 1].point, parade.head) >= CRUMB_GAP)
        add_crumb(think, node, parade.head);
    read_trail(think, squads, &parade);
    if (!has_head || !ranks->are_sound) close_ranks(think, squads, &parade, ranks);
    return lead_on(think, node, &parade, ranks, stop);
}

static void halt_march(think_t *think, const node_t *node) {
    if (owns_trail(think, node)) drop_trail(think, ((const march_t *)node->data)->squads);
}

static void explain_march(think_t *think, const node_t *node) {
    const uint32_t *frame = frame_of(think, node);
    explain(think, node, &marching_phrasing, frame + GOAL);
    if (frame[RELIEVED]) explain(think, node, &relieved_phrasing, frame + RELIEVED);
    if (frame[LEFT_OUT]) explain(think, node, &left_out_phrasing, (const uint32_t[]){MAX_MARCHERS, frame[LEFT_OUT]});
}

static wits_outcome run_march(think_t *think, const node_t *node, bool is_starting) {
    const squads_t *squads = ((const march_t *)node->data)->squads;
    uint32_t *frame = frame_of(think, node);
    wits_outcome outcome = WITS_RUNNING;
    if (is_due(think, (wits_duration)load_wide(frame + DUE))) {
        ranks_t ranks;
        commit(think);
        store_wide(frame + DUE, (uint64_t)(think->machine.now + MARCH_PERIOD));
        set_alarm(&think->machine, think->machine.now + MARCH_PERIOD);
        find_marchers(think, squads, &ranks);
        frame[LEFT_OUT] = ranks.left_out;
        squad_row(think, squads)->has_marchers = true;
        outcome = squad_row(think, squads)->is_blocked ? fail_because(think, node, &blocked_phrasing)
                  : !ranks.count                       ? fail_because(think, node, &nobody_phrasing)
                  : ranks.absent == ranks.count        ? fail_because(think, node, &absent_phrasing)
                                                       : direct(think, node, &ranks, is_starting);
    }
    if (outcome == WITS_RUNNING)
        explain_march(think, node);
    else
        halt_march(think, node);
    return outcome;
}

static wits_outcome tick_march(think_t *think, const node_t *node) {
    bool is_squad = squad_row(think, ((const march_t *)node->data)->squads) != NULL;
    return is_squad && owns_trail(think, node) ? run_march(think, node, false)
                                               : fail_because(think, node, &replaced_phrasing);
}

static wits_outcome start_march(think_t *think, const node_t *node) {
    const squads_t *squads = ((const march_t *)node->data)->squads;
    if (!squad_row(think, squads)) return fail_because(think, node, &nobody_phrasing);
    commit(think);
    memset(frame_of(think, node), 0, FRAME_WORDS * sizeof(uint32_t));
    squad_row(think, squads)->is_blocked = false;
    for (uint32_t place = 0; place < own_roster(think).places; place++) {
        *note_at(think, place, squads->slot_note) = *note_at(think, place, squads->speed_note) = 0;
        store_wide(note_at(think, place, squads->answer_note), 0);
    }
    return run_march(think, node, true);
}

static const runner_t march_runner = {.name = "march", start_march, tick_march, halt_march};

static void note_no_way(think_t *think, const letter_t *letter, const void *data) {
    const squads_t *squads = data;
    const uint32_t *notes = (const uint32_t *)find_member(own_roster(think), letter->sender);
    if (notes && notes[squads->slot_note] == 1 && squad_row(think, squads)) squad_row(think, squads)->is_blocked = true;
}

static void note_answer(think_t *think, const letter_t *letter, const void *data) {
    const squads_t *squads = data;
    uint32_t *notes = (uint32_t *)find_member(own_roster(think), letter->sender);
    if (!notes) return;
    notes[squads->speed_note] = *arguments_of(letter);
    store_wide(notes + squads->answer_note, 0);
}

void wits_dismiss_marchers(think_t *think, const squads_t *squads) {
    static const uint32_t nothing[sizeof(formation_slot_t) / 4] = {0};
    if (!squad_row(think, squads)->has_marchers || rows_of(think, squads->trail_table).count) return;
    commit(think);
    squad_row(think, squads)->has_marchers = false;
    wits_post_command(think, EVERY_MEMBER, squads->messages[TELL_SLOT], nothing, 0);
}

// ---- Building

draft_t *wits_build_march(builder_t *builder, phrase_t *phrase) {
    static const phrasing_t *const phrasings[] = {&marching_phrasing, &nobody_phrasing, &blocked_phrasing,
                                                  &replaced_phrasing, &absent_phrasing, &relieved_phrasing,
                                                  &left_out_phrasing};
    const wits_program *program = builder->compiler->program;
    march_t march = {.squads = squads_of(program)};
    if (!march.squads) {
        wits_report(phrase->reporter, phrase->last->span, E_SYNTAX,
                    "only a squad can march, and this program has none");
        phrase->failed = true;
        return wits_draft(builder, NULL, NULL);
    }
    wits_expect(phrase, "to");
    march.goal = wits_take_pure_code(builder, phrase, VEC3_TYPE, "a goal");
    if (wits_take(phrase, "along"))
        march.corridor = wits_take_pure_code(builder, phrase, &wits_corridor_type, "a corridor");
    if (wits_take(phrase, "formation")) march.formation = wits_take_formation(builder->checker, phrase);
    for (uint32_t i = 0; i < COUNT_OF(phrasings); i++) wits_add_phrasing(builder->compiler, phrasings[i]);
    wits_add_handler(builder, march.squads->messages[REPORT_NO_WAY], note_no_way, march.squads);
    wits_add_handler(builder, march.squads->messages[REPORT_MARCHING], note_answer, march.squads);
    draft_t *draft = wits_draft(builder, &march_runner, KEEP(builder, march));
    draft->lasting = builder->at.place->span;
    wits_depend_on(draft, hash_word(march.goal->meaning, march.corridor ? march.corridor->meaning : 0));
    wits_add_field(builder, draft, FIELD_VALUE, "due", DURATION_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "settled by", DURATION_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "stop", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "goal", VEC3_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "stragglers", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "squeezed", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "relieved", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "left out", INT_TYPE);
    return draft;
}

const node_kind_t wits_march_kind = {"march", wits_build_march};
