// The second half of a review: each rider's aim, the level that his distance from it calls for, and his skills.
#include "director/race/race.h"

// What is the same for every rider.
typedef struct race_script_t {
    float range, scale, lowest, highest, stride, last_stretch;
    uint32_t group_ends[MAX_RACE_GROUPS]; // the last seat of each
} race_script_t;

static void read_script(const race_review_t *review, race_script_t *script) {
    const race_t *race = review->race;
    float scale = race_number(review, race->terms[RACE_SCALE], 50);
    float lowest = race_number(review, race->terms[RACE_LOWEST], 0);
    float highest = race_number(review, race->terms[RACE_HIGHEST], 1);
    float rate = race_number(review, race->terms[RACE_RATE], 0.1f);
    script->range = race_number(review, race->terms[RACE_RANGE], 0.25f);
    script->scale = MAX(scale, 0.001f);
    script->lowest = CLAMP(lowest, 0, 1);
    script->highest = CLAMP(highest, script->lowest, 1);
    script->stride = MAX(rate, 0) * (float)((double)review->elapsed / WITS_SECOND);
    script->last_stretch = race_number(review, race->terms[RACE_LAST_STRETCH], 2);
    uint32_t last_seat = 0, end = 0;
    for (uint32_t i = 0; i < review->field.count; i++) last_seat = MAX(last_seat, review->field.items[i].racer->seat);
    for (uint32_t i = 0; i < race->groups.count; i++) {
        int32_t riders = (int32_t)race_word(review, race->groups.items[i].riders, 0);
        end += i + 1 == race->groups.count ? last_seat - end : MIN((uint32_t)MAX(riders, 0), last_seat - end);
        script->group_ends[i] = end;
    }
}

// ---- Aims

static float aim_at(const race_review_t *review, const race_group_t *group, float share) {
    float meters = 0, from = 0;
    for (uint32_t i = 0; i < group->aims.count; i++) {
        float next = race_number(review, group->aims.items[i].meters, 0);
        float until = race_number(review, group->aims.items[i].share, 0);
        if (share < until) return i ? meters + (next - meters) * (share - from) / (until - from) : next;
        meters = next;
        from = until;
    }
    return meters;
}

// `player` may be null.
static void give_aim(const race_review_t *review, const race_script_t *script, racer_t *racer, const racer_t *player) {
    uint32_t index = 0;
    while (racer->seat > script->group_ends[index]) index++;
    racer->group = index + 1;
    if (!player) return;
    const race_group_t *group = &review->race->groups.items[index];
    float middle = ((float)(index ? script->group_ends[index - 1] : 0) + 1 + (float)script->group_ends[index]) / 2;
    racer->aim = tame(aim_at(review, group, share_done(review->head, player)) +
                      race_number(review, group->spacing, 0) * (middle - (float)racer->seat));
    racer->pull = tame(script->range * CLAMP((racer->aim - racer->gap) / script->scale, -1, 1));
}

// ---- Levels

// The last restraint that makes a difference is the one that `why` names.
static float restrain(racer_t *racer, float level, float low, float high, restraint_t restraint) {
    if (level < low || level > high) racer->restraint = restraint;
    return CLAMP(level, low, high);
}

static void move_level(const race_review_t *review, const race_script_t *script, racer_t *racer,
                       const racer_t *player) {
    const race_t *race = review->race;
    uint32_t bonuses = race->lap_bonuses.count;
    racer->difficulty = race_number(review, race->terms[RACE_DIFFICULTY], 0.5f);
    racer->bonus = race_number(review, bonuses ? race->lap_bonuses.items[MIN(racer->lap, bonuses) - 1] : NULL, 0);
    float usual = racer->difficulty + racer->bonus;
    float before = racer->has_level ? CLAMP(tame(racer->level), 0, 1) : CLAMP(usual, script->lowest, script->highest);
    float stride = racer->has_level ? script->stride : 0;
    racer->restraint = UNRESTRAINED;
    float level = restrain(racer, usual + racer->pull, script->lowest, script->highest, BY_LIMITS);
    level = restrain(racer, level, before - stride, before + stride, BY_RATE);
    if (share_done(review->head, racer) >= script->last_stretch)
        level = restrain(racer, level, 0, before, BY_LAST_STRETCH);
    // What a player does past the line means nothing.
    if (player && player->state == RACER_FINISHED) racer->restraint = BY_FINISHED_PLAYER;
    racer->level = tame(racer->restraint == BY_FINISHED_PLAYER ? before : level);
    racer->has_level = true;
}

// ---- Skills

// They are compared with what the rider has, so whatever else has written them is put right.
static void post_skills(const race_review_t *review, const entrant_t *entrant) {
    const skill_set_t *set = review->race->skill_set;
    const block_t *block = member_block(review->think, entrant->row);
    uint32_t words[MAX_RACE_SKILLS], differences = 0;
    for (uint32_t i = 0; block && i < set->skills.count; i++) {
        float offset = race_number(review, review->race->offsets[i], 0);
        *offset_in(set->skills.items[i], entrant->row) = offset;
        words[i] = stored_float(skill_from(entrant->racer->level, offset, review->head->boost));
        uint32_t held = 0;
        read_variable(block, (uint32_t)entrant->row->agent % LANES, set->skills.items[i]->memory, &held);
        differences |= held ^ words[i];
    }
    if (differences) wits_post_command(review->think, entrant->member, set->message, words, 0);
}

void wits_give_skills(race_review_t *review) {
    race_script_t script = {0};
    read_script(review, &script);
    for (uint32_t i = 0; i < review->field.count; i++) {
        const entrant_t *entrant = &review->field.items[i];
        racer_t *racer = entrant->racer;
        racer->group = 0;
        racer->aim = racer->pull = 0;
        if (racer->is_player || !review->head->is_enabled) {
            racer->has_level = false;
            continue;
        }
        const racer_t *player =
            placed_racer(review->race->races, find_member(own_roster(review->think), load_wide(racer->rival)));
        if (review->race->groups.count) give_aim(review, &script, racer, player);
        if (racer->state != RACER_RACING) continue;
        look_at(review, entrant);
        move_level(review, &script, racer, player);
        post_skills(review, entrant);
    }
}
