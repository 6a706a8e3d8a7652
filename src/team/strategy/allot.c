// The steps of an allotment, as Killzone 2 numbers them. Each changes only what it must.
#include "team/strategy/allot.h"

// In meters: what an exchange must save, for a bot who asks only to be nearer.
#define WORTHWHILE 10.0f
// In meters: what it costs for a human to be alone in a squad.
#define LONELY 1e5f

// ---- Squads' members

static void muster(allotment_t *allotment, allotted_squad_t *squad) {
    wits_vec3 sums[2] = {{0}}; // of the ready, and of all
    squad->size = squad->ready = 0;
    squad->human = NONE;
    for (uint32_t i = squad->first; i != NONE; i = allotment->bots[i].next) {
        const allotted_bot_t *bot = &allotment->bots[i];
        squad->size++;
        squad->ready += bot->is_ready;
        sums[1] = vec3_add(sums[1], bot->position);
        if (bot->is_ready) sums[0] = vec3_add(sums[0], bot->position);
        if (bot->is_human) squad->human = MIN(squad->human, i);
    }
    uint32_t count = squad->ready ? squad->ready : squad->size;
    squad->center = vec3_scale(sums[!squad->ready], 1 / (float)MAX(count, 1));
    if (!count || !vec3_is_finite(squad->center))
        squad->center = squad->aim == NONE ? (wits_vec3){0} : allotment->aims[squad->aim].place;
}

static void muster_all(allotment_t *allotment) {
    for (uint32_t i = 0; i < allotment->squad_count; i++) {
        allotment->squads[i].first = NONE;
        allotment->squads[i].change = SQUAD_KEPT;
    }
    for (uint32_t i = allotment->bot_count; i--;) {
        allotted_bot_t *bot = &allotment->bots[i];
        bot->placing = PLACED_FREE;
        if (bot->squad == NONE) continue;
        bot->next = allotment->squads[bot->squad].first;
        allotment->squads[bot->squad].first = i;
    }
    for (uint32_t i = 0; i < allotment->squad_count; i++) muster(allotment, &allotment->squads[i]);
}

static void release(allotment_t *allotment, uint32_t index) {
    allotted_bot_t *bot = &allotment->bots[index];
    allotted_squad_t *squad = &allotment->squads[bot->squad];
    uint32_t *link = &squad->first;
    while (*link != index) link = &allotment->bots[*link].next;
    *link = bot->next;
    bot->squad = NONE;
    bot->placing = PLACED_RELEASED;
    muster(allotment, squad);
}

// `absent` is a bot who does not count, or NONE.
static uint32_t count_alike(const allotment_t *allotment, uint32_t bot, uint32_t squad, uint32_t absent) {
    uint32_t count = 0;
    for (uint32_t i = allotment->squads[squad].first; i != NONE; i = allotment->bots[i].next)
        count += i != bot && i != absent && allotment->bots[i].kind == allotment->bots[bot].kind;
    return count;
}

static void enlist(allotment_t *allotment, uint32_t index, uint32_t number) {
    allotted_bot_t *bot = &allotment->bots[index];
    allotted_squad_t *squad = &allotment->squads[number];
    bot->gap = gap_between(bot->position, squad->center);
    bot->alike = count_alike(allotment, index, number, NONE);
    bot->squad = number;
    bot->next = squad->first;
    squad->first = index;
    muster(allotment, squad);
}

// ---- Steps 1 to 5: the squads of each aim

static uint32_t count_squads(const allotment_t *allotment, uint32_t aim) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < allotment->squad_count; i++) count += allotment->squads[i].aim == aim;
    return count;
}

// As many as it has, if its bots can be divided so.
static void choose_squad_count(allotment_t *allotment, uint32_t index) {
    aim_t *aim = &allotment->aims[index];
    uint32_t fewest = aim->ideal ? (aim->ideal - 1) / allotment->largest + 1 : 0, own = count_squads(allotment, index);
    aim->squads = CLAMP(own, fewest, MAX(fewest, aim->ideal / allotment->smallest));
    aim->smallest = aim->squads ? MIN(allotment->smallest, aim->ideal / aim->squads) : 0;
}

// A squad with a human is the last to be spared; then the smallest goes, and then the furthest.
static bool is_more_spare(const allotted_squad_t *a, const allotted_squad_t *b, wits_vec3 place) {
    if ((a->human == NONE) != (b->human == NONE)) return a->human == NONE;
    return a->size != b->size ? a->size < b->size : gap_between(a->center, place) > gap_between(b->center, place);
}

static void spare_squads(allotment_t *allotment, uint32_t index) {
    const aim_t *aim = &allotment->aims[index];
    for (uint32_t count = count_squads(allotment, index); count > aim->squads; count--) {
        allotted_squad_t *spare = NULL;
        for (uint32_t i = 0; i < allotment->squad_count; i++) {
            allotted_squad_t *squad = &allotment->squads[i];
            if (squad->aim == index && (!spare || is_more_spare(squad, spare, aim->place))) spare = squad;
        }
        if (spare) spare->aim = NONE;
    }
}

static allotted_squad_t *nearest_spare_squad(allotment_t *allotment, wits_vec3 place) {
    allotted_squad_t *nearest = NULL;
    for (uint32_t i = 0; i < allotment->squad_count; i++) {
        allotted_squad_t *squad = &allotment->squads[i];
        if (squad->aim == NONE && (!nearest || gap_between(squad->center, place) < gap_between(nearest->center, place)))
            nearest = squad;
    }
    return nearest;
}

// A spare squad goes as a whole, so that bots who have fought together stay together.
static void supply_squads(allotment_t *allotment, uint32_t index) {
    const aim_t *aim = &allotment->aims[index];
    for (uint32_t count = count_squads(allotment, index); count < aim->squads; count++) {
        allotted_squad_t *squad = nearest_spare_squad(allotment, aim->place);
        if (squad) {
            squad->change = SQUAD_MOVED;
        } else {
            squad = &allotment->squads[allotment->squad_count++];
            *squad = (allotted_squad_t){.change = SQUAD_CREATED, .first = NONE};
        }
        squad->aim = index;
        muster(allotment, squad);
    }
}

static void remove_spare_squads(allotment_t *allotment) {
    for (uint32_t i = 0; i < allotment->squad_count; i++) {
        allotted_squad_t *squad = &allotment->squads[i];
        if (squad->aim != NONE) continue;
        squad->change = SQUAD_REMOVED;
        while (squad->first != NONE) release(allotment, squad->first);
    }
}

// ---- Step 6: releasing

// A human is the last to go, and one who is not ready the first. Then it is the one furthest from the aim.
static bool is_less_needed(const allotted_bot_t *a, const allotted_bot_t *b, wits_vec3 place) {
    if (a->is_human != b->is_human) return b->is_human;
    return a->is_ready != b->is_ready ? b->is_ready : gap_between(a->position, place) > gap_between(b->position, place);
}

static void release_one(allotment_t *allotment, const allotted_squad_t *squad) {
    uint32_t chosen = squad->first;
    for (uint32_t i = squad->first; i != NONE; i = allotment->bots[i].next) {
        if (is_less_needed(&allotment->bots[i], &allotment->bots[chosen], allotment->aims[squad->aim].place))
            chosen = i;
    }
    release(allotment, chosen);
}

// Leaves `actual` counting the places that its small squads have yet to fill, too.
static void release_extra_bots(allotment_t *allotment, uint32_t index) {
    aim_t *aim = &allotment->aims[index];
    for (;;) {
        const allotted_squad_t *largest = NULL;
        aim->actual = 0;
        for (uint32_t i = 0; i < allotment->squad_count; i++) {
            const allotted_squad_t *squad = &allotment->squads[i];
            if (squad->aim != index) continue;
            aim->actual += MAX(squad->size, aim->smallest);
            if (!largest || squad->size > largest->size) largest = squad;
        }
        if (!largest || (aim->actual <= aim->ideal && largest->size <= allotment->largest)) return;
        release_one(allotment, largest);
    }
}

// ---- Step 7: placing

typedef struct vacancy_t {
    uint32_t squad; // or NONE
    float cost;
} vacancy_t;

static bool has_vacancy(const allotment_t *allotment, uint32_t index) {
    const allotted_squad_t *squad = &allotment->squads[index];
    if (squad->aim == NONE) return false;
    const aim_t *aim = &allotment->aims[squad->aim];
    return squad->size < aim->smallest || (squad->size < allotment->largest && aim->actual < aim->ideal);
}

// A human there would have nobody to support him, and the aim no bot.
static bool is_lone_post(const allotment_t *allotment, uint32_t squad) {
    const aim_t *aim = &allotment->aims[allotment->squads[squad].aim];
    return aim->ideal == aim->squads;
}

static void consider(const allotment_t *allotment, uint32_t bot, uint32_t squad, vacancy_t *best) {
    if (!has_vacancy(allotment, squad)) return;
    float cost = gap_between(allotment->bots[bot].position, allotment->squads[squad].center) +
                 allotment->mix_cost * (float)count_alike(allotment, bot, squad, NONE);
    if (allotment->bots[bot].is_human && is_lone_post(allotment, squad)) cost += LONELY;
    if (best->squad == NONE || cost < best->cost || (cost == best->cost && squad < best->squad))
        *best = (vacancy_t){squad, cost};
}

// Only the squad that was filled last has become cheaper or dearer, and no vacancy ever opens.
static void update_vacancy(const allotment_t *allotment, uint32_t bot, uint32_t filled, vacancy_t *best) {
    if (filled != NONE && best->squad != filled && best->squad != NONE && has_vacancy(allotment, best->squad)) {
        consider(allotment, bot, filled, best);
        return;
    }
    *best = (vacancy_t){NONE, 0};
    for (uint32_t squad = 0; squad < allotment->squad_count; squad++) consider(allotment, bot, squad, best);
}

// Humans go first, while there is still a choice, and then the cheapest pair.
static bool is_placed_before(const allotment_t *allotment, const vacancy_t *vacancies, uint32_t a, uint32_t b) {
    if (allotment->bots[a].is_human != allotment->bots[b].is_human) return allotment->bots[a].is_human;
    return vacancies[a].cost < vacancies[b].cost;
}

static void place_free_bots(allotment_t *allotment) {
    vacancy_t vacancies[MAX_COMMANDED_BOTS];
    for (uint32_t filled = NONE;;) {
        uint32_t chosen = NONE;
        for (uint32_t i = 0; i < allotment->bot_count; i++) {
            if (allotment->bots[i].squad != NONE) continue;
            update_vacancy(allotment, i, filled, &vacancies[i]);
            if (vacancies[i].squad != NONE && (chosen == NONE || is_placed_before(allotment, vacancies, i, chosen)))
                chosen = i;
        }
        if (chosen == NONE) return;
        filled = vacancies[chosen].squad;
        aim_t *aim = &allotment->aims[allotment->squads[filled].aim];
        aim->actual += allotment->squads[filled].size >= aim->smallest;
        enlist(allotment, chosen, filled);
    }
}

// ---- Pleas. A bot changes places with another, which leaves every head count as it was.

// For the bot to be where `absent` is. He would pull a center toward himself, so it is that of the ready others.
static float cost_in_place_of(const allotment_t *allotment, uint32_t bot, uint32_t absent) {
    uint32_t squad = allotment->bots[absent].squad, count = 0;
    wits_vec3 sum = {0};
    for (uint32_t i = allotment->squads[squad].first; i != NONE; i = allotment->bots[i].next) {
        if (i != absent && allotment->bots[i].is_ready) sum = vec3_add(sum, allotment->bots[i].position), count++;
    }
    wits_vec3 center = count ? vec3_scale(sum, 1 / (float)count) : allotment->aims[allotment->squads[squad].aim].place;
    return gap_between(allotment->bots[bot].position, center) +
           allotment->mix_cost * (float)count_alike(allotment, bot, squad, absent);
}

static void hear_plea(allotment_t *allotment, uint32_t asker) {
    allotted_bot_t *bots = allotment->bots;
    uint32_t own = bots[asker].squad, chosen = NONE;
    float least = bots[asker].plea == PLEA_IF_NEARER ? -WORTHWHILE : INFINITY;
    float present = own == NONE ? 0 : cost_in_place_of(allotment, asker, asker);
    for (uint32_t i = 0; i < allotment->bot_count; i++) {
        uint32_t other = bots[i].squad;
        if (other == own || other == NONE || bots[i].is_human || bots[i].placing == PLACED_AS_ASKED) continue;
        float change = cost_in_place_of(allotment, asker, i) + cost_in_place_of(allotment, i, asker) - present -
                       cost_in_place_of(allotment, i, i);
        if (change < least) least = change, chosen = i;
    }
    if (chosen == NONE) return;
    uint32_t other = bots[chosen].squad;
    release(allotment, asker);
    release(allotment, chosen);
    enlist(allotment, asker, other);
    enlist(allotment, chosen, own);
    bots[asker].placing = PLACED_AS_ASKED;
    bots[chosen].placing = bots[chosen].plea ? PLACED_AS_ASKED : PLACED_IN_EXCHANGE;
    bots[chosen].plea = PLEA_NONE;
}

void wits_allot(allotment_t *allotment) {
    uint32_t aims = allotment->aim_count + 1;
    muster_all(allotment);
    wits_spread_bots(allotment);
    for (uint32_t i = 0; i < aims; i++) choose_squad_count(allotment, i);
    for (uint32_t i = 0; i < aims; i++) spare_squads(allotment, i);
    for (uint32_t i = 0; i < aims; i++) supply_squads(allotment, allotment->ranking[i]);
    remove_spare_squads(allotment);
    for (uint32_t i = 0; i < aims; i++) release_extra_bots(allotment, i);
    // One who has been released has been heard.
    for (uint32_t i = 0; i < allotment->bot_count; i++) {
        if (allotment->bots[i].squad == NONE) allotment->bots[i].plea = PLEA_NONE;
    }
    place_free_bots(allotment);
    for (uint32_t i = 0; i < allotment->bot_count; i++) {
        if (allotment->bots[i].plea) hear_plea(allotment, i);
        allotment->bots[i].plea = PLEA_NONE;
    }
}
