// Chaining offers backwards from each goal, cheapest first.
//
// A subgoal is what must hold for the rest of a chain to meet the goal. One that holds now is the start of an
// alternative. This is A*, so the first alternative is the cheapest; but it goes on, and comes to a subgoal again by
// other sets of abilities, as a character may prefer those. A search that grows large begins again with recipes,
// whose estimates are dearer to make and much closer. If that runs out of room too, it begins a last time and
// trusts them more than it should.
#include "mind/motive/problem.h"

enum {
    BUCKETS = 128,
    MOST_WAYS = 4,                // by which one subgoal is expanded
    MOST_CHAINS = 32,             // for one goal
    MOST_SUBGOALS = 1 << 15,      // for one goal
    MOST_PLAIN_SUBGOALS = 1 << 9, // before it turns to recipes
    MOST_MORE_SUBGOALS = 1 << 9   // once it has an alternative
};

#define HASTE 2.0f // by which a hasty search multiplies what is left to do

typedef struct subgoal_t {
    uint32_t parent, offer, depth;
    uint32_t bounds, bound_count; // in the order of their slots
    float cost, estimate;
    uint32_t abilities[2]; // a hash of the set
    uint32_t key[2];       // a hash of the bounds
    uint32_t next;         // among those of its bucket that have been expanded
} subgoal_t;

typedef struct chaining_t {
    uint32_t goal, goals_served;       // the offer at work; and how many before it have alternatives
    uint32_t first_chain, chain_count; // that goal's, in PART_FOUND
    uint32_t most_subgoals, was_cut_short;
    uint32_t is_hasty; // it has run out of room once, and will take a chain that is not the cheapest
    uint32_t buckets[BUCKETS];
} chaining_t;

static subgoal_t *subgoal_at(const chain_bench_t *bench, uint32_t index) {
    return ITEMS(bench, PART_SUBGOALS, subgoal_t) + index;
}

static const ground_offer_t *offer_at(const chain_bench_t *bench, uint32_t index) {
    return ITEMS(bench, PART_OFFERS, ground_offer_t) + index;
}

static bound_t *bound_at(const chain_bench_t *bench, uint32_t index) {
    return ITEMS(bench, PART_BOUNDS, bound_t) + index;
}

static bool has_recipes(const chain_bench_t *bench) {
    return bench->parts[PART_RECIPES].count != 0;
}

// ---- The heap

static bool comes_first(const chain_bench_t *bench, uint32_t a, uint32_t b) {
    const subgoal_t *first = subgoal_at(bench, a), *second = subgoal_at(bench, b);
    if (first->estimate != second->estimate) return first->estimate < second->estimate;
    if (first->depth == second->depth) return a < b;
    // With close estimates every order of the same steps ties, and one of them is enough.
    return has_recipes(bench) ? first->depth > second->depth : first->depth < second->depth;
}

static void push(chain_bench_t *bench, uint32_t index) {
    uint32_t at = APPEND(bench, PART_HEAP, index), *heap = bench->parts[PART_HEAP].items;
    if (bench->failed) return;
    for (; at && comes_first(bench, index, heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = index;
}

static uint32_t pop(chain_bench_t *bench) {
    uint32_t *heap = bench->parts[PART_HEAP].items, count = --bench->parts[PART_HEAP].count;
    uint32_t first = heap[0], last = heap[count], at = 0;
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && comes_first(bench, heap[child + 1], heap[child])) child++;
        if (!comes_first(bench, heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

// ---- Making subgoals. The bounds of the one in hand are the last of their part.

static void require(chain_bench_t *bench, subgoal_t *subgoal, bound_t bound) {
    // What holds now and can never cease to would only invite needless steps.
    const problem_slot_t *slot = ITEMS(bench, PART_SLOTS, problem_slot_t) + bound.slot;
    if (slot->value >= bound.low && slot->fall == UNBOUNDED) bound.low = -UNBOUNDED;
    if (slot->value <= bound.high && slot->rise == UNBOUNDED) bound.high = UNBOUNDED;
    if (bound.low == -UNBOUNDED && bound.high == UNBOUNDED) return;
    uint32_t at = subgoal->bound_count;
    while (at && bound_at(bench, subgoal->bounds + at - 1)->slot > bound.slot) at--;
    bound_t *same = at ? bound_at(bench, subgoal->bounds + at - 1) : NULL;
    if (same && same->slot == bound.slot) {
        *same = (bound_t){bound.slot, MAX(same->low, bound.low), MIN(same->high, bound.high)};
        return;
    }
    APPEND(bench, PART_BOUNDS, bound);
    if (bench->failed) return;
    bound_t *bounds = bound_at(bench, subgoal->bounds);
    memmove(bounds + at + 1, bounds + at, (subgoal->bound_count++ - at) * sizeof bound);
    bounds[at] = bound;
}

static bool asks_as_much(const chain_bench_t *bench, const subgoal_t *subgoal, const subgoal_t *other) {
    for (uint32_t i = 0, at = 0; i < other->bound_count; i++) {
        const bound_t *theirs = bound_at(bench, other->bounds + i);
        while (at < subgoal->bound_count && bound_at(bench, subgoal->bounds + at)->slot < theirs->slot) at++;
        const bound_t *own = at < subgoal->bound_count ? bound_at(bench, subgoal->bounds + at) : NULL;
        if (!own || own->slot != theirs->slot || own->low < theirs->low || own->high > theirs->high) return false;
    }
    return true;
}

static bool holds_now(const chain_bench_t *bench, const subgoal_t *subgoal) {
    for (uint32_t i = 0; i < subgoal->bound_count; i++) {
        bound_t bound = *bound_at(bench, subgoal->bounds + i);
        if (!is_within(ITEMS(bench, PART_SLOTS, problem_slot_t)[bound.slot].value, bound)) return false;
    }
    return true;
}

// Whether it is the last one again by another binding, as when any of many trees gives wood. It would never be
// expanded.
static bool is_twin_of_last(const chain_bench_t *bench, const subgoal_t *subgoal) {
    if (!subgoal->depth) return false;
    const subgoal_t *last = subgoal_at(bench, COUNT(bench, PART_SUBGOALS, subgoal_t) - 1);
    return load_wide(last->key) == load_wide(subgoal->key) && last->parent == subgoal->parent &&
           load_wide(last->abilities) == load_wide(subgoal->abilities) && last->cost <= subgoal->cost &&
           !holds_now(bench, subgoal);
}

// Adds its offer's needs, and keeps it unless it is hopeless or has gone round in a circle.
static bool add_subgoal(chain_bench_t *bench, subgoal_t subgoal) {
    const ground_offer_t *offer = offer_at(bench, subgoal.offer);
    for (uint32_t i = 0; i < offer->need_count; i++)
        require(bench, &subgoal, ITEMS(bench, PART_NEEDS, bound_t)[offer->needs + i]);
    float rest = 0;
    uint64_t key = 0, abilities = load_wide(subgoal.abilities);
    for (uint32_t i = 0; i < subgoal.bound_count; i++) {
        bound_t bound = *bound_at(bench, subgoal.bounds + i);
        rest = MAX(rest, least_cost_of(ITEMS(bench, PART_SLOTS, problem_slot_t), bound));
        key = hash_word(key + bound.slot, (uint64_t)stored_float(bound.low) << 32 | stored_float(bound.high));
    }
    if (rest == UNBOUNDED) return false;
    bool is_new_ability = true;
    for (uint32_t at = subgoal.parent; at != NONE; at = subgoal_at(bench, at)->parent) {
        const subgoal_t *later = subgoal_at(bench, at);
        if (asks_as_much(bench, &subgoal, later)) return false;
        is_new_ability &= !later->depth || offer_at(bench, later->offer)->deed.ability != offer->deed.ability;
    }
    store_wide(subgoal.key, key);
    store_wide(subgoal.abilities,
               subgoal.depth && is_new_ability ? abilities + scramble(offer->deed.ability + 1) : abilities);
    if (has_recipes(bench) && !bench->failed) {
        if (is_twin_of_last(bench, &subgoal)) return false;
        float billed = wits_cost_by_recipes(bench, subgoal.bounds, subgoal.bound_count);
        rest = MAX(rest, billed) * (ITEMS(bench, PART_PROGRESS, chaining_t)->is_hasty ? HASTE : 1);
    }
    subgoal.estimate = subgoal.cost + rest;
    uint32_t index = COUNT(bench, PART_SUBGOALS, subgoal_t);
    APPEND(bench, PART_SUBGOALS, subgoal);
    if (!bench->failed) push(bench, index);
    return true;
}

static const slot_change_t *change_of(const chain_bench_t *bench, const ground_offer_t *offer, uint32_t slot) {
    for (uint32_t i = 0; i < offer->effect_count; i++) {
        const slot_change_t *change = ITEMS(bench, PART_EFFECTS, slot_change_t) + offer->effects + i;
        if (change->slot == slot) return change;
    }
    return NULL;
}

// Whether it does something for the subgoal, and spoils none of it.
static bool helps(const chain_bench_t *bench, const ground_offer_t *offer, const subgoal_t *subgoal) {
    bool is_useful = false;
    for (uint32_t i = 0; i < subgoal->bound_count; i++) {
        bound_t bound = *bound_at(bench, subgoal->bounds + i);
        const slot_change_t *change = change_of(bench, offer, bound.slot);
        if (!change) continue;
        if (!change->is_relative && !is_within(change->value, bound)) return false;
        is_useful |= !change->is_relative || (change->value > 0 && bound.low > -UNBOUNDED) ||
                     (change->value < 0 && bound.high < UNBOUNDED);
    }
    return is_useful;
}

static float shifted(float limit, float change) {
    return limit == UNBOUNDED || limit == -UNBOUNDED ? limit : MIN(MAX(limit - change, -UNBOUNDED), UNBOUNDED);
}

// Returns the work that it took.
static uint32_t expand(chain_bench_t *bench, uint32_t index) {
    const subgoal_t parent = *subgoal_at(bench, index);
    uint32_t count = COUNT(bench, PART_OFFERS, ground_offer_t), work = count / 8;
    for (uint32_t i = 0; i < count && !bench->failed; i++) {
        const ground_offer_t *offer = offer_at(bench, i);
        if (!helps(bench, offer, &parent)) continue;
        uint32_t mark = bench->parts[PART_BOUNDS].count;
        subgoal_t subgoal = {index, i, parent.depth + 1, COUNT(bench, PART_BOUNDS, bound_t),
                             .cost = parent.cost + offer->deed.cost};
        copy_words(subgoal.abilities, parent.abilities, 2);
        for (uint32_t k = 0; k < parent.bound_count; k++) {
            bound_t bound = *bound_at(bench, parent.bounds + k);
            const slot_change_t *change = change_of(bench, offer, bound.slot);
            if (change && !change->is_relative) continue;
            if (change)
                bound = (bound_t){bound.slot, shifted(bound.low, change->value), shifted(bound.high, change->value)};
            require(bench, &subgoal, bound);
        }
        if (!add_subgoal(bench, subgoal)) bench->parts[PART_BOUNDS].count = mark;
        work += has_recipes(bench) ? 6 : 2;
    }
    return work;
}

// False if it has been expanded often enough, or by the same abilities.
static bool close_subgoal(chain_bench_t *bench, chaining_t *progress, uint32_t index) {
    subgoal_t *subgoal = subgoal_at(bench, index);
    uint32_t *bucket = &progress->buckets[subgoal->key[0] % BUCKETS], ways = 0;
    for (uint32_t at = *bucket; at != NONE; at = subgoal_at(bench, at)->next) {
        const subgoal_t *other = subgoal_at(bench, at);
        if (load_wide(other->key) != load_wide(subgoal->key) || other->cost > subgoal->cost) continue;
        // Until there is one alternative, other ways to the same subgoal are not worth running out of room for.
        bool is_pressed = !progress->chain_count && has_recipes(bench);
        if (is_pressed || ++ways == MOST_WAYS || load_wide(other->abilities) == load_wide(subgoal->abilities))
            return false;
    }
    subgoal->next = *bucket;
    *bucket = index;
    return true;
}

// ---- Chains

static bool are_met(const chain_bench_t *bench, const ground_offer_t *offer, const problem_slot_t *world) {
    for (uint32_t i = 0; i < offer->need_count; i++) {
        bound_t need = ITEMS(bench, PART_NEEDS, bound_t)[offer->needs + i];
        if (!is_within(world[need.slot].value, need)) return false;
    }
    return true;
}

// Whether the goal is still met without that step, and without those that then cannot be taken.
static bool is_needless(chain_bench_t *bench, uint32_t first, uint32_t step) {
    bench->parts[PART_WORLD].count = 0;
    wits_append_to_part(bench, PART_WORLD, bench->parts[PART_SLOTS].items, bench->parts[PART_SLOTS].count);
    problem_slot_t *world = ITEMS(bench, PART_WORLD, problem_slot_t);
    if (bench->failed) return true;
    uint32_t at = first;
    for (; subgoal_at(bench, at)->depth; at = subgoal_at(bench, at)->parent) {
        const ground_offer_t *offer = offer_at(bench, subgoal_at(bench, at)->offer);
        if (at == step || !are_met(bench, offer, world)) continue;
        for (uint32_t i = 0; i < offer->effect_count; i++) {
            slot_change_t change = ITEMS(bench, PART_EFFECTS, slot_change_t)[offer->effects + i];
            world[change.slot].value = change.value + (change.is_relative ? world[change.slot].value : 0);
        }
    }
    return are_met(bench, offer_at(bench, subgoal_at(bench, at)->offer), world);
}

static bool is_worth_keeping(chain_bench_t *bench, const chaining_t *progress, uint32_t first, uint64_t signature) {
    for (uint32_t i = 0, at = progress->first_chain; i < progress->chain_count; i++) {
        const chain_head_t *head = (const chain_head_t *)(bench->parts[PART_FOUND].items + at);
        if (load_wide(head->signature) == signature) return false;
        at += head->words;
    }
    for (uint32_t at = first; progress->chain_count && subgoal_at(bench, at)->depth;
         at = subgoal_at(bench, at)->parent) {
        if (is_needless(bench, first, at)) return false;
    }
    return true;
}

static void append_values(chain_bench_t *bench, uint32_t offer) {
    uint32_t begin = offer_at(bench, offer)->deed.values;
    bool is_last = offer + 1 == COUNT(bench, PART_OFFERS, ground_offer_t);
    uint32_t end = is_last ? bench->parts[PART_VALUES].count : offer_at(bench, offer + 1)->deed.values;
    if (end > begin) wits_append_to_part(bench, PART_FOUND, bench->parts[PART_VALUES].items + begin, end - begin);
}

static void keep_chain(chain_bench_t *bench, chaining_t *progress, uint32_t first) {
    const subgoal_t *start = subgoal_at(bench, first);
    const chain_step_t *goal = &offer_at(bench, progress->goal)->deed;
    uint64_t signature = hash_word(load_wide(start->abilities), start->offer);
    if (!is_worth_keeping(bench, progress, first, signature)) return;
    plan_words_t *found = &bench->parts[PART_FOUND];
    chain_head_t head = {0, goal->ability, {goal->action[0], goal->action[1]}, start->depth, .cost = start->cost};
    head.is_first = !progress->chain_count;
    store_wide(head.signature, signature);
    uint32_t begin = APPEND(bench, PART_FOUND, head);
    uint32_t deeds = found->count;
    for (const subgoal_t *each = start; each->depth; each = subgoal_at(bench, each->parent))
        APPEND(bench, PART_FOUND, offer_at(bench, each->offer)->deed);
    append_values(bench, progress->goal);
    for (const subgoal_t *each = start; each->depth && !bench->failed; each = subgoal_at(bench, each->parent)) {
        chain_step_t *deed = (chain_step_t *)(found->items + deeds) + (start->depth - each->depth);
        deed->values = found->count - begin;
        head.seconds += deed->seconds;
        append_values(bench, each->offer);
    }
    if (bench->failed) return;
    head.words = found->count - begin;
    memcpy(found->items + begin, &head, sizeof head);
    ITEMS(bench, PART_FOUND, findings_t)->chain_count++;
    if (!progress->chain_count++)
        progress->most_subgoals = COUNT(bench, PART_SUBGOALS, subgoal_t) * 2 + MOST_MORE_SUBGOALS;
}

// ---- The whole

uint64_t wits_hash_problem(const chain_bench_t *bench) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < PART_PROGRESS; i++) {
        const plan_words_t *part = &bench->parts[i];
        hash = part->count ? wits_hash_bytes(hash, part->items, part->count * sizeof *part->items) : scramble(hash + 1);
    }
    return hash;
}

static bool is_open_goal(const chain_bench_t *bench, uint32_t index) {
    const ground_offer_t *offer = offer_at(bench, index);
    return offer->is_goal && !are_met(bench, offer, ITEMS(bench, PART_SLOTS, problem_slot_t));
}

void wits_begin_chaining(chain_bench_t *bench, uint64_t problem) {
    findings_t findings = {.open_goals = 0};
    store_wide(findings.problem, problem);
    for (uint32_t i = 0; i < COUNT(bench, PART_OFFERS, ground_offer_t); i++)
        findings.open_goals += is_open_goal(bench, i);
    APPEND(bench, PART_FOUND, findings);
    APPEND(bench, PART_PROGRESS, (chaining_t){.goal = NONE});
}

static void begin_search(chain_bench_t *bench, chaining_t *progress) {
    memset(progress->buckets, 0xFF, sizeof progress->buckets);
    bench->parts[PART_SUBGOALS].count = bench->parts[PART_BOUNDS].count = bench->parts[PART_HEAP].count = 0;
    progress->was_cut_short = false;
    add_subgoal(bench, (subgoal_t){NONE, .offer = progress->goal});
}

// False if there are no more.
static bool begin_next_goal(chain_bench_t *bench, chaining_t *progress) {
    uint32_t count = COUNT(bench, PART_OFFERS, ground_offer_t), goal = progress->goal + 1;
    if (goal && !progress->chain_count) {
        uint32_t number = offer_at(bench, progress->goal)->deed.ability;
        ITEMS(bench, PART_FOUND, findings_t)->unserved[number / 32] |= 1u << number % 32;
        ITEMS(bench, PART_FOUND, findings_t)->was_cut_short |= progress->was_cut_short;
    }
    while (goal < count && !is_open_goal(bench, goal)) goal++;
    if (goal >= count) return false;
    *progress = (chaining_t){goal, progress->goals_served + (progress->chain_count != 0),
                             bench->parts[PART_FOUND].count, .most_subgoals = MOST_SUBGOALS};
    if (progress->goals_served == MAX_OPEN_GOALS) return false;
    bench->parts[PART_RECIPES].count = bench->parts[PART_INGREDIENTS].count = 0;
    begin_search(bench, progress);
    return true;
}

bool wits_chain_abilities(chain_bench_t *bench, uint32_t quota, uint32_t *work) {
    if (bench->failed) return true;
    chaining_t *progress = ITEMS(bench, PART_PROGRESS, chaining_t);
    uint32_t goals = ITEMS(bench, PART_FOUND, findings_t)->open_goals, done = 0;
    uint32_t most_chains = MIN(MOST_CHAINS, MAX_ALTERNATIVES / MIN(MAX(goals, 1), MAX_OPEN_GOALS));
    bool is_whole = false;
    for (; done < quota && !is_whole && !bench->failed; done++) {
        if (progress->chain_count == most_chains) bench->parts[PART_HEAP].count = 0;
        if (!bench->parts[PART_HEAP].count) {
            is_whole = !begin_next_goal(bench, progress);
            continue;
        }
        uint32_t subgoals = COUNT(bench, PART_SUBGOALS, subgoal_t);
        uint32_t room = has_recipes(bench) ? MOST_SUBGOALS : MOST_PLAIN_SUBGOALS;
        if (subgoals >= room && !progress->chain_count && !progress->is_hasty) {
            progress->is_hasty = has_recipes(bench);
            if (!progress->is_hasty) wits_write_recipes(bench);
            begin_search(bench, progress);
            done += COUNT(bench, PART_OFFERS, ground_offer_t);
            continue;
        }
        uint32_t index = pop(bench);
        const subgoal_t *subgoal = subgoal_at(bench, index);
        if (holds_now(bench, subgoal))
            keep_chain(bench, progress, index);
        else if (subgoal->depth == MAX_CHAIN || subgoals >= progress->most_subgoals)
            progress->was_cut_short = true;
        else if (close_subgoal(bench, progress, index))
            done += expand(bench, index);
    }
    *work += done;
    return is_whole || bench->failed;
}
