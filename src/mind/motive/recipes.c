// A closer bound on what a subgoal costs, for domains in which things are made from other things.
//
// A slot's recipe is what all the offers that raise it have in common. Following recipes down from a subgoal counts how
// often each must be used, as in a bill of materials. No offer belongs to two recipes, so their costs may be added.
#include "mind/motive/problem.h"

enum { MOST_PASSES = MAX_CHAIN }; // recipes may form a ring, and every pass gives a true bound

typedef struct ingredient_t {
    uint32_t slot;
    float needed, spent;
} ingredient_t;

typedef struct recipe_t {
    float floor;       // no chain takes the slot below it
    float yield, cost; // the most and the least of one use; no yield if nothing raises the slot
    uint32_t ingredients, ingredient_count;
    // The rest is the bill in hand.
    uint32_t is_listed, next;
    float uses, peak, left, spent; // the slot must reach `peak` at some time, and end at `left`
} recipe_t;

static const slot_change_t *effects_of(const chain_bench_t *bench, const ground_offer_t *offer) {
    return ITEMS(bench, PART_EFFECTS, slot_change_t) + offer->effects;
}

static ingredient_t ingredient_of(const chain_bench_t *bench, const ground_offer_t *offer, uint32_t slot) {
    ingredient_t ingredient = {slot, -UNBOUNDED, 0};
    for (uint32_t i = 0; i < offer->need_count; i++) {
        bound_t need = ITEMS(bench, PART_NEEDS, bound_t)[offer->needs + i];
        if (need.slot == slot) ingredient.needed = MAX(ingredient.needed, need.low);
    }
    for (uint32_t i = 0; i < offer->effect_count; i++) {
        slot_change_t change = effects_of(bench, offer)[i];
        if (change.slot == slot && change.is_relative) ingredient.spent = MAX(-change.value, 0);
    }
    return ingredient;
}

static void lower_floors(const chain_bench_t *bench, const ground_offer_t *offer) {
    for (uint32_t i = 0; i < offer->effect_count; i++) {
        slot_change_t change = effects_of(bench, offer)[i];
        recipe_t *recipe = ITEMS(bench, PART_RECIPES, recipe_t) + change.slot;
        if (change.is_relative && change.value >= 0) continue;
        float from = change.is_relative ? ingredient_of(bench, offer, change.slot).needed : 0;
        recipe->floor = MAX(MIN(recipe->floor, from + change.value), -UNBOUNDED);
    }
}

static void begin_recipe(chain_bench_t *bench, recipe_t *recipe, const ground_offer_t *offer) {
    recipe->cost = offer->deed.cost;
    recipe->ingredients = COUNT(bench, PART_INGREDIENTS, ingredient_t);
    const bound_t *needs = ITEMS(bench, PART_NEEDS, bound_t);
    for (uint32_t i = offer->needs; i < offer->needs + offer->need_count; i++) {
        uint32_t first = offer->needs;
        while (needs[first].slot != needs[i].slot) first++;
        ingredient_t ingredient = ingredient_of(bench, offer, needs[i].slot);
        if (first == i) APPEND(bench, PART_INGREDIENTS, ingredient);
    }
    recipe->ingredient_count = COUNT(bench, PART_INGREDIENTS, ingredient_t) - recipe->ingredients;
}

static void widen_recipe(const chain_bench_t *bench, recipe_t *recipe, const ground_offer_t *offer) {
    recipe->cost = MIN(recipe->cost, offer->deed.cost);
    for (uint32_t i = 0; i < recipe->ingredient_count; i++) {
        ingredient_t *common = ITEMS(bench, PART_INGREDIENTS, ingredient_t) + recipe->ingredients + i;
        ingredient_t own = ingredient_of(bench, offer, common->slot);
        *common = (ingredient_t){own.slot, MIN(common->needed, own.needed), MIN(common->spent, own.spent)};
    }
}

static bool is_ever_possible(const chain_bench_t *bench, const ground_offer_t *offer) {
    for (uint32_t i = 0; i < offer->need_count; i++) {
        bound_t need = ITEMS(bench, PART_NEEDS, bound_t)[offer->needs + i];
        if (least_cost_of(ITEMS(bench, PART_SLOTS, problem_slot_t), need) == UNBOUNDED) return false;
    }
    return true;
}

// It belongs to the first slot that it raises. Any other is a by-product, and so may come free.
static void add_to_recipes(chain_bench_t *bench, const ground_offer_t *offer) {
    static const ground_offer_t gift = {.is_goal = false};
    for (uint32_t i = 0, raised = 0; i < offer->effect_count; i++) {
        slot_change_t change = effects_of(bench, offer)[i];
        recipe_t *recipe = ITEMS(bench, PART_RECIPES, recipe_t) + change.slot;
        if (!(change.value > (change.is_relative ? 0 : recipe->floor))) continue;
        const ground_offer_t *source = raised++ ? &gift : offer;
        if (recipe->yield > 0)
            widen_recipe(bench, recipe, source);
        else
            begin_recipe(bench, recipe, source);
        recipe->yield = MAX(recipe->yield, change.is_relative ? change.value : UNBOUNDED);
    }
}

void wits_write_recipes(chain_bench_t *bench) {
    for (uint32_t i = 0; i < COUNT(bench, PART_SLOTS, problem_slot_t); i++)
        APPEND(bench, PART_RECIPES, (recipe_t){.floor = ITEMS(bench, PART_SLOTS, problem_slot_t)[i].value});
    const ground_offer_t *offers = ITEMS(bench, PART_OFFERS, ground_offer_t);
    uint32_t count = COUNT(bench, PART_OFFERS, ground_offer_t);
    for (uint32_t i = 0; i < count && !bench->failed; i++) lower_floors(bench, &offers[i]);
    for (uint32_t i = 0; i < count && !bench->failed; i++) {
        if (is_ever_possible(bench, &offers[i])) add_to_recipes(bench, &offers[i]);
    }
}

// ---- The bill

typedef struct bill_t {
    recipe_t *recipes;
    uint32_t first, *end;
} bill_t;

static recipe_t *list_slot(bill_t *bill, uint32_t slot) {
    recipe_t *recipe = &bill->recipes[slot];
    if (recipe->is_listed) return recipe;
    recipe->is_listed = true;
    recipe->next = NONE;
    recipe->uses = recipe->spent = 0;
    recipe->peak = recipe->left = recipe->floor;
    *bill->end = slot;
    bill->end = &recipe->next;
    return recipe;
}

// Rounding errs toward fewer.
static float uses_needed(const recipe_t *recipe, float present) {
    float lack = MAX(recipe->peak, recipe->left + recipe->spent * 0.9999f) - present;
    if (!(lack > 0 && recipe->yield > 0)) return 0;
    return (float)(uint32_t)MIN(lack / recipe->yield * 0.999f, (float)MAX_CHAIN) + 1;
}

// Says whether any count rose.
static bool extend_bill(const chain_bench_t *bench, bill_t *bill) {
    bool has_risen = false;
    for (uint32_t slot = bill->first; slot != NONE; slot = bill->recipes[slot].next) {
        recipe_t *recipe = &bill->recipes[slot];
        float more = uses_needed(recipe, ITEMS(bench, PART_SLOTS, problem_slot_t)[slot].value) - recipe->uses;
        if (more <= 0) continue;
        has_risen = true;
        recipe->uses += more;
        for (uint32_t i = 0; i < recipe->ingredient_count; i++) {
            ingredient_t ingredient = ITEMS(bench, PART_INGREDIENTS, ingredient_t)[recipe->ingredients + i];
            recipe_t *source = list_slot(bill, ingredient.slot);
            source->peak = MAX(source->peak, ingredient.needed);
            source->spent += more * ingredient.spent;
        }
    }
    return has_risen;
}

float wits_cost_by_recipes(chain_bench_t *bench, uint32_t bounds, uint32_t bound_count) {
    bill_t bill = {ITEMS(bench, PART_RECIPES, recipe_t), .first = NONE};
    bill.end = &bill.first;
    for (uint32_t i = 0; i < bound_count; i++) {
        bound_t bound = ITEMS(bench, PART_BOUNDS, bound_t)[bounds + i];
        recipe_t *recipe = list_slot(&bill, bound.slot);
        recipe->left = MAX(recipe->left, bound.low);
    }
    uint32_t passes = 0;
    while (passes < MOST_PASSES && extend_bill(bench, &bill)) passes++;
    float cost = 0;
    for (uint32_t slot = bill.first; slot != NONE; slot = bill.recipes[slot].next) {
        cost += bill.recipes[slot].uses * bill.recipes[slot].cost;
        bill.recipes[slot].is_listed = false;
    }
    return cost;
}
