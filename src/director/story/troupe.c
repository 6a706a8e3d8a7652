// The agents that play a story's roles: finding them, reading what they feel, and making them feel what happens.
#include "director/story/director.h"
#include "mind/emotion/emotion.h"

// How much of the good or harm that somebody does counts as his merit or his fault.
#define CREDIT 0.5f

static role_row_t *role_rows(director_at_t at) {
    return story_rows(at, STORY_ROLES).items;
}

static roster_t troupe_of(director_at_t at) {
    return roster_of(chain_of(at.state->program), at.block, at.lane);
}

static const roster_row_t *present_member(director_at_t at, member_id_t member) {
    const roster_row_t *row = find_member(troupe_of(at), member);
    return row && row->presence == MEMBER_PRESENT && block_of(at.state, row->agent) ? row : NULL;
}

const roster_row_t *wits_actor_of(director_at_t at, uint32_t role) {
    return role < story_rows(at, STORY_ROLES).count ? present_member(at, role_rows(at)[role].member) : NULL;
}

static bool need_role_rows(director_at_t at) {
    for (uint32_t role = story_rows(at, STORY_ROLES).count; role < at.story->role_count; role++) {
        role_row_t *row = wits_add_row(at.state, at.block, at.lane, at.story->directing->tables[STORY_ROLES]);
        if (!row) return false;
        row->role = text_key(story_noun(at.story, SORT_ROLE, role)->name);
    }
    return true;
}

// ---- In the director's turn

static void add_impression(direction_t *direction, impression_t impression) {
    impression_t *row = add_story_row(direction, STORY_IMPRESSIONS);
    if (row) *row = impression;
}

static member_id_t member_for(const direction_t *direction, uint32_t role) {
    return role < story_rows(direction->at, STORY_ROLES).count ? role_rows(direction->at)[role].member : 0;
}

static void introduce(direction_t *direction) {
    const story_t *story = direction->story;
    for (uint32_t who = 0; who < story->role_count; who++) {
        for (uint32_t other = 0; other < story->role_count; other++) {
            const role_row_t *rows = role_rows(direction->at);
            float liking = story->roles[who].likings[other];
            if ((rows[who].is_introduced && rows[other].is_introduced) || liking == 0) continue;
            add_impression(direction, (impression_t){rows[who].member, .other = rows[other].member, .amount = liking,
                                                     .kind = IMPRESS_SET_LIKING});
        }
    }
    for (uint32_t role = 0; role < story->role_count; role++) role_rows(direction->at)[role].is_introduced = true;
}

bool wits_gather_cast(direction_t *direction) {
    director_at_t at = direction->at;
    bool is_waiting = false, has_strangers = false;
    if (!need_role_rows(at)) {
        direction->think->out_of_memory = true;
        return false;
    }
    for (uint32_t role = 0; role < at.story->role_count; role++) {
        if (!member_for(direction, role)) {
            member_id_t member = wits_order_spawn(direction->think, at.story->roles[role].character);
            role_rows(at)[role].member = member;
        }
        const roster_row_t *row = find_member(troupe_of(at), member_for(direction, role));
        is_waiting |= row && row->presence != MEMBER_GONE && !row->entity;
        has_strangers |= !role_rows(at)[role].is_introduced;
    }
    if (!is_waiting && has_strangers) introduce(direction);
    return !is_waiting && !has_strangers;
}

void wits_impress_liking(direction_t *direction, const story_literal_t *effect, const uint32_t *values) {
    add_impression(direction,
                   (impression_t){member_for(direction, story_value(effect->terms[0], values)),
                                  .other = member_for(direction, story_value(effect->terms[1], values)),
                                  .amount = effect->number,
                                  .kind = effect->kind == STORY_SET_LIKING ? IMPRESS_SET_LIKING : IMPRESS_ADD_LIKING});
}

void wits_impress(direction_t *direction, const scene_t *scene, uint32_t outcome) {
    const story_rule_t *rule = rule_of(direction->story, scene);
    const float *worth = rule->outcomes[outcome].worth;
    bool has_doer = rule->kind == RULE_EVENT || rule->kind == RULE_CONSEQUENCE || rule->kind == RULE_DILEMMA;
    member_id_t doer = has_doer ? member_for(direction, scene->values[0]) : 0;
    uint64_t cause = text_key(rule->name);
    float merit = has_doer && wits_broken_principle(direction->situation, scene, outcome) != NONE ? -1 : 0;
    for (uint32_t i = has_doer; i < rule->variable_count; i++) {
        if (rule->variables[i].sort != SORT_ROLE || worth[i] == 0) continue;
        member_id_t affected = member_for(direction, scene->values[i]);
        float praise = has_doer ? CREDIT * worth[i] : 0;
        add_impression(direction, (impression_t){affected, 0, doer, cause, worth[i], .praise = praise});
        if (!has_doer) continue;
        add_impression(direction, (impression_t){doer, affected, 0, cause, .amount = worth[i]});
        merit += worth[i] * MAX(liking_in(direction->situation, scene->values[0], scene->values[i]), 0);
    }
    if (has_doer && (worth[0] != 0 || merit != 0))
        add_impression(direction, (impression_t){doer, 0, 0, cause, worth[0], .praise = merit});
}

// ---- Between the levels, when no agent is thinking

static bool has_role(director_at_t at, member_id_t member) {
    for (uint32_t role = 0; role < at.story->role_count; role++) {
        if (role_rows(at)[role].member == member) return true;
    }
    return false;
}

static bool suits(director_at_t at, const roster_row_t *row, uint32_t role, bool by_name) {
    const block_t *block = block_of(at.state, row->agent);
    uint32_t lane = (uint32_t)row->agent % LANES;
    if (by_name) return name_key_of(block, lane) == role_rows(at)[role].role;
    const character_t *character = character_at(at.state, block, lane);
    while (character && character != at.story->roles[role].character) character = character->parent;
    return character != NULL;
}

static void fill_roles(director_at_t at, bool by_name) {
    for (uint32_t role = 0; role < at.story->role_count; role++) {
        const roster_row_t *own = find_member(troupe_of(at), role_rows(at)[role].member);
        for (uint32_t place = 0; (!own || own->presence == MEMBER_GONE) && place < troupe_of(at).places; place++) {
            member_id_t member = member_at(troupe_of(at), place);
            const roster_row_t *row = present_member(at, member);
            if (!row || has_role(at, member) || !suits(at, row, role, by_name)) continue;
            role_rows(at)[role].member = member;
            role_rows(at)[role].is_introduced = false;
            own = row;
        }
    }
}

// So that a recording calls it by its role.
static bool name_actor(director_at_t at, uint32_t role) {
    const roster_row_t *actor = wits_actor_of(at, role);
    block_t *block = actor ? block_of(at.state, actor->agent) : NULL;
    if (!block || wits_rows(block, (uint32_t)actor->agent % LANES, NAME_TABLE).count) return true;
    uint32_t *name = wits_add_row(at.state, block, (uint32_t)actor->agent % LANES, NAME_TABLE);
    if (name) store_wide(name, role_rows(at)[role].role);
    return name != NULL;
}

void wits_look_at_cast(director_at_t at) {
    for (uint32_t role = 0; role < story_rows(at, STORY_ROLES).count; role++) {
        role_row_t *row = role_rows(at) + role;
        const roster_row_t *actor = wits_actor_of(at, role);
        const block_t *block = actor ? block_of(at.state, actor->agent) : NULL;
        wits_affect affect = {.octant = 0};
        if (block) wits_affect_at(at.state, block, (uint32_t)actor->agent % LANES, &affect);
        memcpy(row->feelings, affect.feelings, sizeof row->feelings);
        for (uint32_t other = 0; other < at.story->role_count; other++) {
            const roster_row_t *liked = block ? wits_actor_of(at, other) : NULL;
            row->likings[other] =
                liked ? wits_liking_at(at.state, block, (uint32_t)actor->agent % LANES, liked->entity) : 0;
        }
    }
}

static bool watch_cast(director_at_t at) {
    const story_head_t *head = story_rows(at, STORY_HEAD).items;
    if (head && (head->stage == STAGE_OVER || (head->next_at > at.state->time && !head->move.rule))) return true;
    if (!need_role_rows(at)) return false;
    fill_roles(at, true);
    fill_roles(at, false);
    for (uint32_t role = 0; role < at.story->role_count; role++) {
        if (!name_actor(at, role)) return false;
    }
    wits_look_at_cast(at);
    return true;
}

static bool make_impression(director_at_t at, impression_t impression) {
    const roster_row_t *who = present_member(at, impression.who), *other = present_member(at, impression.other);
    const roster_row_t *affected = present_member(at, impression.affected);
    if (!who || (impression.other && !other) || (impression.affected && !affected)) return true;
    feeler_t feeler = wits_feeler(at.state, block_of(at.state, who->agent), (uint32_t)who->agent % LANES, NULL);
    wits_appraisal event = {.utility = impression.amount,
                            .praise = impression.praise,
                            .affected = affected ? affected->entity : 0,
                            .other = other ? other->entity : 0};
    if (impression.kind == IMPRESS_APPRAISAL) return wits_judge_event(&feeler, event, impression.cause);
    float before =
        impression.kind == IMPRESS_ADD_LIKING ? wits_liking_at(at.state, feeler.block, feeler.lane, event.other) : 0;
    return wits_change_liking(&feeler, event.other, before + impression.amount);
}

static bool impress_cast(director_at_t at) {
    uint32_t count = story_rows(at, STORY_IMPRESSIONS).count;
    for (uint32_t i = 0; i < count; i++) {
        if (!make_impression(at, ((const impression_t *)story_rows(at, STORY_IMPRESSIONS).items)[i])) return false;
    }
    return !count || wits_resize_rows(at.state, at.block, at.lane, at.story->directing->tables[STORY_IMPRESSIONS], 0);
}

// One at level 0 has no cast.
static void visit_directors(wits_world *world, uint32_t level, bool (*visit)(director_at_t at)) {
    const state_t *state = &world->state;
    for (uint32_t number = 0; level && story_of(state->program) && number < state->count.blocks; number++) {
        for (uint64_t lanes = lanes_at_level(state->blocks.items[number], level); lanes; lanes &= lanes - 1) {
            director_at_t at;
            if (wits_find_director(state, number * LANES + lowest_bit(lanes), &at)) world->damaged |= !visit(at);
        }
    }
}

void wits_watch_casts(wits_world *world, uint32_t level) {
    visit_directors(world, level, watch_cast);
}

void wits_impress_casts(wits_world *world, uint32_t level) {
    visit_directors(world, level, impress_cast);
}
