// An agent's look round: what its watching senses find, and what that does to its props.
#include "sense/sense.h"
#include "world/fetch.h"

// Nearer things are noticed sooner, down to this share of `notice_after`.
#define QUICKEST 0.1f
// One who has only been out of sight for a blink, and of whom this much awareness is left, is seen again at once.
#define BLINK 0.9f
// Anything faster has been teleported, in meters a second.
#define TOP_SPEED 1e4f

// In work units, of which a body in range takes one.
enum { RAY_COST = 8 };

typedef struct watch_t {
    const sense_t *sense;
    acuity_t acuity;
    float cosine;
} watch_t;

typedef struct look_t {
    const senses_t *senses;
    beliefs_t beliefs;
    const uint32_t *parameters; // that `watches` were made from
    watch_t watches[MAX_SENSES];
    uint32_t watch_count;
    float reach;
    bool deals_rays;
    bool is_asked; // for its orders, while time stands still: it takes as long and as many rays as it needs

    const body_t *own;
    wits_ray ray; // from its eye
    wits_vec3 facing;
    float alertness;
    uint32_t open;    // a bit for each watch whose requirements may hold for somebody
    uint64_t watched; // a bit for each prop
    uint32_t next_line;
    uint32_t work;
    uintptr_t ahead; // in the props of an agent to come
} look_t;

float wits_cone_cosine(float degrees) {
    // All round is less than any cosine, so that rounding leaves no blind spot behind.
    return degrees >= 360 ? -2 : wits_cos(MAX(degrees, 0.0f) * (3.14159265f / 360));
}

static bool is_all_round(const watch_t *watch) {
    return watch->cosine < -1;
}

wits_vec3 wits_facing_of(const perception_t *perception, const think_t *think) {
    wits_vec3 facing = vector_of(think, perception->facts[FACING]);
    float length = vec3_length(facing);
    return length > 1e-18f && length <= FLT_MAX ? vec3_scale(facing, 1 / length) : (wits_vec3){0};
}

static void read_watches(look_t *look, const perception_t *perception, const uint32_t *parameters) {
    look->parameters = parameters;
    uint32_t before = look->watch_count;
    look->watch_count = 0;
    look->reach = 0;
    for (uint32_t i = 0; i < perception->senses.count; i++) {
        const sense_t *sense = perception->senses.items[i];
        acuity_t acuity = acuity_of(sense, parameters);
        if (sense->kind == HEARING || acuity.range == 0) continue;
        watch_t *watch = &look->watches[look->watch_count];
        bool has_cone = look->watch_count++ < before && watch->acuity.cone == acuity.cone;
        *watch = (watch_t){sense, acuity, has_cone ? watch->cosine : wits_cone_cosine(acuity.cone)};
        look->reach = MAX(look->reach, acuity.range);
    }
}

// ---- Lines of sight

// A look makes due the lines to whatever is in view, and drops the others. Returns whether there may be any to drop.
static bool begin_lines(look_t *look) {
    rows_t rows = rows_of(look->beliefs.think, look->beliefs.perception->lines);
    for (uint32_t i = 0; i < rows.count; i++) ((line_t *)rows.items)[i].is_due = false;
    look->next_line = 0;
    return rows.count != 0;
}

// The last answer. A line that is new joins the end of the queue, and is blocked until it has one.
static bool follow_line(look_t *look, const body_t *body) {
    beliefs_t *beliefs = &look->beliefs;
    think_t *think = beliefs->think;
    rows_t rows = rows_of(think, beliefs->perception->lines);
    line_t *lines = rows.items;
    for (uint32_t left = rows.count, at = look->next_line; left; left--, at++) {
        if (at >= rows.count) at = 0;
        if (lines[at].agent != body->agent) continue;
        look->next_line = at + 1;
        lines[at].is_due = true;
        return lines[at].is_clear;
    }
    uint32_t served = rows.count ? lines[rows.count - 1].served : (uint32_t)think->state->steps;
    line_t *line = add_row(think, beliefs->perception->lines);
    if (line) *line = (line_t){body->entity, body->agent, served, .is_due = true};
    beliefs->rows = rows_of(think, beliefs->perception->props).items; // the pool may have moved
    return false;
}

static void end_lines(look_t *look) {
    think_t *think = look->beliefs.think;
    uint32_t table = look->beliefs.perception->lines, kept = 0;
    rows_t rows = rows_of(think, table);
    line_t *lines = rows.items;
    for (uint32_t i = 0; i < rows.count; i++) {
        if (lines[i].is_due) lines[kept++] = lines[i];
    }
    if (kept < rows.count) wits_resize_rows(think->state, think->block, think->lane, table, kept);
}

static bool has_line(look_t *look, const body_t *body) {
    if (look->deals_rays) return follow_line(look, body);
    if (!has_ray_caster(look->senses)) return true;
    look->work += RAY_COST;
    think_t *think = look->beliefs.think;
    if (look->senses->desc.ground)
        return !wits_is_line_blocked(think, look->senses, think->index, (uint32_t)body->agent);
    look->ray.entity = body->entity;
    look->ray.to = eye_of(&look->senses->index, body);
    return !is_blocked(look->senses, &look->ray);
}

// ---- One body

// A bit for each watch.
typedef struct watch_set_t {
    uint32_t all, by_sight, needing_line;
} watch_set_t;

static watch_set_t cover_of(look_t *look, const body_t *body, wits_vec3 offset, float distance) {
    beliefs_t *beliefs = &look->beliefs;
    uint32_t stance = 1u << beliefs->stances[body->faction];
    watch_set_t cover = {0};
    for (uint32_t open = look->open; open; open &= open - 1) {
        uint32_t i = lowest_bit(open);
        const watch_t *watch = &look->watches[i];
        const sense_t *sense = watch->sense;
        if (distance > watch->acuity.range || sense->ignores & stance ||
            !(is_all_round(watch) || is_in_cone(look->facing, watch->cosine, offset, distance)) ||
            (sense->filter.has_hooks && !wits_passes_filter(beliefs, sense, body->entity, body->position, body)))
            continue;
        cover.all |= 1u << i;
        cover.by_sight |= (uint32_t)(sense->kind == SIGHT) << i;
        cover.needing_line |= watch->acuity.needs_line << i;
    }
    return cover;
}

static void track(beliefs_t *beliefs, prop_t *prop, wits_vec3 position, wits_duration elapsed) {
    wits_vec3 velocity = prop->velocity;
    if (elapsed > 0 && !(prop->flags & PROP_REPORTED)) {
        velocity = vec3_scale(vec3_subtract(position, prop->position), (float)WITS_SECOND / (float)elapsed);
        // Adding zero turns -0 to 0, the form in which a float is stored.
        velocity = vec3_dot(velocity, velocity) <= TOP_SPEED * TOP_SPEED ? stored_vec3(velocity) : (wits_vec3){0};
    }
    bool still = position.x == prop->position.x && position.y == prop->position.y && position.z == prop->position.z &&
                 velocity.x == prop->velocity.x && velocity.y == prop->velocity.y && velocity.z == prop->velocity.z;
    beliefs->changes |= still ? 1 << REFRESH : 1 << MOTION;
    prop->position = position;
    prop->velocity = velocity;
    prop->sensed_at = beliefs->think->machine.now;
}

// The quickest sense sets the pace.
static float gain_of(const look_t *look, const prop_t *prop, uint32_t watches, const body_t *body, float distance,
                     wits_duration elapsed) {
    float most = 0;
    if (look->is_asked || (prop->flags & PROP_KNOWN && prop->awareness >= BLINK)) return 1;
    for (; watches; watches &= watches - 1) {
        const watch_t *watch = &look->watches[lowest_bit(watches)];
        if (watch->acuity.notice_after <= 0) return 1;
        float needed = (float)watch->acuity.notice_after * MAX(distance / watch->acuity.range, QUICKEST);
        float gain = (float)elapsed / needed * look->alertness * (watch->sense->kind == SIGHT ? body->visibility : 1);
        if (gain > most) most = gain;
    }
    return most;
}

static void watch_body(look_t *look, prop_t *prop, const body_t *body, watch_set_t cover, float distance) {
    beliefs_t *beliefs = &look->beliefs;
    wits_duration now = beliefs->think->machine.now, elapsed = 0;
    uint32_t before = prop->flags;
    if (before & PROP_WATCHED)
        track(beliefs, prop, body->position, elapsed = add_durations(now, -prop->sensed_at));
    else
        wits_find_again(beliefs, prop, body->position);
    if (!(before & PROP_IDENTIFIED)) prop->faction = body->faction;
    prop->agent = body->agent;
    bool aware =
        prop->awareness >= 1 || add_awareness(beliefs, prop, gain_of(look, prop, cover.all, body, distance, elapsed));
    bool visible = aware && cover.all & cover.by_sight;
    prop->flags =
        (prop->flags & ~(uint32_t)(PROP_VISIBLE | PROP_REPORTED)) | PROP_WATCHED | (visible ? PROP_VISIBLE : 0);
    if (prop->flags != before) beliefs->changes |= 1 << NEWS;
    if (visible) prop->seen_at = now, prop->last_seen = body->position;
    for (uint32_t watches = cover.all; watches; watches &= watches - 1) {
        const watch_t *watch = &look->watches[lowest_bit(watches)];
        store_wide((uint32_t *)prop + watch->sense->time, (uint64_t)now);
        if (aware) recognize(beliefs, prop, watch->sense, watch->acuity.identifies, body);
    }
}

// One who is in plain sight as he gets into something that hides him is seen to do so.
static void see_vanish(beliefs_t *beliefs, prop_t *prop, const body_t *body) {
    if (!(prop->flags & PROP_VISIBLE)) return;
    prop->inside = body->inside;
    beliefs->changes |= 1 << NEWS;
}

static void consider(look_t *look, uint32_t seat) {
    beliefs_t *beliefs = &look->beliefs;
    const body_t *body = body_at(&look->senses->index, seat);
    if (!body->entity || body->entity == look->own->entity) return;
    wits_vec3 offset = vec3_subtract(body->position, beliefs->position);
    float distance = vec3_length(offset);
    watch_set_t cover = cover_of(look, body, offset, distance);
    if (!cover.all) return;
    uint32_t index = find_prop(beliefs, body->entity);
    if (UNLIKELY(body->visibility <= 0)) {
        if (index != NONE && cover.by_sight) see_vanish(beliefs, prop_at(beliefs, index), body);
        cover.all &= ~cover.by_sight;
    }
    if (index == NONE && !wits_has_room_for(beliefs, body->faction, distance)) return;
    if (cover.all & cover.needing_line && !has_line(look, body)) cover.all &= ~cover.needing_line;
    if (!cover.all || (index == NONE && (index = wits_admit(beliefs, body->entity)) == NONE)) return;
    look->watched |= UINT64_C(1) << index;
    watch_body(look, prop_at(beliefs, index), body, cover, distance);
    if (index == beliefs->weakest) beliefs->least_worth = UNWEIGHED;
}

// ---- One agent

// A requirement that does not speak of `it` is asked once for all bodies.
static void open_watches(look_t *look) {
    look->open = 0;
    for (uint32_t i = 0; i < look->watch_count; i++) {
        const about_t *filter = &look->watches[i].sense->filter;
        if (!filter->code || filter->has_hooks || wits_ask_about(look->beliefs.think, filter, NULL))
            look->open |= 1u << i;
    }
}

// Has the search pass over the agent's own side if every open watch ignores it, and over what is in none's cone.
static void narrow_search(const look_t *look, body_search_t *search) {
    const beliefs_t *beliefs = &look->beliefs;
    uint32_t ignores = UINT32_MAX;
    float cosine = 1, near = 0;
    for (uint32_t open = look->open; open; open &= open - 1) {
        const watch_t *watch = &look->watches[lowest_bit(open)];
        ignores &= watch->sense->ignores;
        if (is_all_round(watch))
            near = MAX(near, watch->acuity.range);
        else
            cosine = MIN(cosine, watch->cosine);
    }
    if (ignores >> beliefs->stances[beliefs->faction] & 1) search->shunned = beliefs->faction;
    if (near >= look->reach || faces_nowhere(look->facing)) return;
    search->facing = look->facing;
    search->cosine = cosine;
    search->near = near;
}

static void watch_all(look_t *look) {
    const perception_t *perception = look->beliefs.perception;
    const think_t *think = look->beliefs.think;
    const index_t *index = &look->senses->index;
    look->own = body_at(index, think->index);
    look->ray = ray_between(index, look->own, look->own);
    look->facing = wits_facing_of(perception, think);
    look->alertness = float_from_bits(word_of(think, perception->facts[ALERTNESS], 0));
    open_watches(look);
    make_guesses(&look->beliefs);
    body_search_t search;
    wits_begin_search(&search, index, look->beliefs.position, look->reach);
    narrow_search(look, &search);
    while (wits_search_on(&search)) {
        for (uint32_t i = 0; i < search.count; i++) {
            // A few lines at a time, as more would only queue for memory.
            for (uint32_t line = 0; line < 3; line++, look->ahead += 64)
                PREFETCH((const void *)look->ahead); // NOLINT(performance-no-int-to-ptr): it may run past their end
            consider(look, search.seats[i]);
        }
    }
    look->work += search.in_range;
}

static void look_round(look_t *look, const perception_t *perception, think_t *think) {
    if (!look->parameters || think->machine.parameters != look->parameters ||
        think->machine.parameters == think->tuned_parameters)
        read_watches(look, perception, think->machine.parameters);
    wits_open_beliefs(&look->beliefs, perception, think);
    look->watched = 0;
    bool has_lines = begin_lines(look);
    if (look->watch_count && !character_at(think->state, think->block, think->lane)->is_bodiless) watch_all(look);
    wits_review_props(&look->beliefs, look->watched);
    wits_close_beliefs(&look->beliefs);
    if (perception->selections.count) wits_select(&look->beliefs, NULL);
    if (has_lines) end_lines(look);
}

// A look touches memory all over, so what the next agents will need is fetched meanwhile. The next one will mostly
// find the bodies that it found last time.
static void prefetch_look(look_t *look, const block_t *block, uint32_t first_seat, uint64_t lanes) {
    const perception_t *perception = look->beliefs.perception;
    const index_t *index = &look->senses->index;
    const state_t *state = look->beliefs.think->state;
    rows_t ahead = wits_rows_ahead(block, lanes & (lanes - 1), perception->props);
    look->ahead = (uintptr_t)ahead.items;
    if (!look->watch_count) {
        if (ahead.count) fetch_bytes(ahead.items, (size_t)ahead.count * look->beliefs.row_words * sizeof(uint32_t));
        return;
    }
    wits_prefetch_search(index, body_at(index, first_seat + lowest_bit(lanes))->position, look->reach);
    rows_t rows = wits_rows(block, lowest_bit(lanes), perception->props);
    uint32_t last_seat = state->count.blocks * LANES - 1;
    for (size_t i = 0; i < rows.count; i++) {
        const prop_t *prop = (const prop_t *)((const uint32_t *)rows.items + i * look->beliefs.row_words);
        uint32_t seat = (uint32_t)prop->agent * (prop->flags / PROP_WATCHED & 1);
        PREFETCH(body_at(index, MIN(seat, last_seat)));
    }
}

uint32_t wits_look(const wits_world *world, think_t *think, uint32_t number, uint64_t lanes) {
    const wits_program *program = world->state.program;
    const perception_t *perception = perception_of(program);
    const senses_t *senses = world->parts[row_of(program, &wits_sense_system)];
    const block_t *block = world->state.blocks.items[number];
    if (!senses || !senses->is_ready) return 0;
    enter_zone(world, "senses");
    look_t look;
    look.senses = senses;
    look.parameters = NULL;
    look.watch_count = 0;
    look.is_asked = world->slicing.asked != 0;
    look.deals_rays = deals_rays(senses) && !(look.is_asked && has_ray_caster(senses));
    look.work = 0;
    look.ahead = 0;
    if (is_large(&world->state)) wits_fetch_table(block, lanes, perception->props);
    while (lanes) {
        uint32_t lane = lowest_bit(lanes);
        lanes &= lanes - 1;
        if (!character_at(&world->state, block, lane)->tree) continue;
        if (lanes && look.parameters) prefetch_look(&look, block, number * LANES, lanes);
        // With no bit, what the senses' own expressions read does not count as read by the agent's decision.
        wits_enter_agent(think, number * LANES + lane)->bit = 0;
        look_round(&look, perception, think);
    }
    leave_zone(world, "senses");
    return look.work;
}
