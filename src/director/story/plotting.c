// Planning the events that lead to a dilemma: means and ends, as one task of the planners' core.
//
//   task meet(scene) {
//     ready: when it can happen { }
//     prepare: for way in the events that give one of its unmet needs { choose; meet(way); play way; meet(scene) }
//   }
//
// Ever longer plans are searched for, each length within a limit of work.
#include "director/story/situation.h"

enum { WORK_PER_LENGTH = 6000 };
enum { TEST_READY, CALL_CHOOSE, CALL_PLAY };

static situation_t *situation_of(matcher_t *matcher) {
    return (situation_t *)matcher;
}

static scene_t scene_in(const uint32_t *words) {
    scene_t scene;
    memcpy(&scene, words, sizeof scene);
    return scene;
}

// ---- The events that would help

typedef struct ways_found_t {
    const scene_t *goal;
    plot_way_t items[MAX_PLOT_WAYS]; // cheapest first
    uint32_t count;
} ways_found_t;

static bool is_ruled_out(const situation_t *situation, const scene_t *scene) {
    const uint32_t *memory = situation->planner.matcher.facts.memory.items;
    uint32_t doer = scene->values[0];
    if (doer == situation->story->player || !(situation->present >> doer & 1)) return true;
    for (uint32_t i = 0; rule_of(situation->story, scene)->is_once && i < memory[PLOT_CHOSEN]; i++) {
        if (memory[PLOT_RULES + i] == scene->rule) return true;
    }
    for (uint32_t i = 0; i < situation->shunned_count; i++) {
        if (situation->shunned[i] == scene_key(situation->story, scene)) return true;
    }
    return false;
}

// Above zero if it is like the doer, and is good for those he likes.
static float likeness(const situation_t *situation, const scene_t *scene) {
    const story_t *story = situation->story;
    const story_rule_t *rule = rule_of(story, scene);
    uint32_t doer = scene->values[0];
    float sum = 0;
    for (uint32_t i = 0; i < story->trait_count; i++) sum += rule->outcomes->shows[i] * story->roles[doer].traits[i];
    for (uint32_t i = 1; i < rule->variable_count; i++) {
        if (rule->variables[i].sort == SORT_ROLE)
            sum += rule->outcomes->worth[i] * liking_in(situation, doer, scene->values[i]);
    }
    return CLAMP(sum, -1.0f, 1.0f);
}

static bool keep_way(matching_t *matching, effort_t effort) {
    situation_t *situation = matching->situation;
    ways_found_t *ways = matching->context;
    const scene_t *scene = &matching->scene;
    if (is_ruled_out(situation, scene)) return false;
    float whim = random_fraction(wits_hash_bytes(situation->salt, scene, sizeof *scene));
    float cost = (float)effort.guess + situation->weariness[scene->rule] + 0.6f * (whim - likeness(situation, scene));
    uint32_t at = 0;
    for (; at < ways->count && ways->items[at].cost <= cost; at++) {
        if (is_same_scene(&ways->items[at].scene, scene)) return false;
    }
    if (at == MAX_PLOT_WAYS) return false;
    ways->count = MIN(ways->count + 1, MAX_PLOT_WAYS);
    memmove(ways->items + at + 1, ways->items + at, (ways->count - 1 - at) * sizeof(plot_way_t));
    ways->items[at] = (plot_way_t){*scene, cost};
    return false;
}

static bool could_serve(const story_literal_t *effect, const story_literal_t *need) {
    if (need->kind != STORY_LIKING) return effect->kind == need->kind && effect->id == need->id;
    if (effect->kind == STORY_SET_LIKING) return true;
    return effect->kind == STORY_ADD_LIKING && (effect->number < 0) == (need->is_below != need->is_negated);
}

// Gives the effect's variables the values that the need asks for. Returns which are bound, or NONE if they clash.
static uint32_t unify(const story_literal_t *effect, uint32_t *values, const story_literal_t *need,
                      const uint32_t *needs_values) {
    uint32_t bound = 0;
    for (uint32_t i = 0; i < need->term_count; i++) {
        story_term_t term = effect->terms[i];
        if (term.kind == STORY_ANY || need->terms[i].kind == STORY_ANY) continue;
        uint32_t wanted = story_value(need->terms[i], needs_values);
        if (term.kind == STORY_VARIABLE && !(bound >> term.value & 1)) {
            values[term.value] = wanted;
            bound |= 1u << term.value;
        }
        if (story_value(term, values) != wanted) return NONE;
    }
    return bound;
}

static void find_ways_to(situation_t *situation, const story_literal_t *need, ways_found_t *ways) {
    const story_t *story = situation->story;
    const uint32_t *memory = facts_in(situation)->memory.items;
    uint32_t spare = situation->length - memory[PLOT_CHOSEN] - 1;
    for (uint32_t number = 0; number < story->rules.count; number++) {
        const story_rule_t *rule = &story->rules.items[number];
        for (uint32_t i = 0; situation->is_usable[number] && i < rule->outcomes->gives.count; i++) {
            const story_literal_t *effect = &rule->outcomes->gives.items[i];
            if (!could_serve(effect, need)) continue;
            // The last event that there is room for must be able to happen as things are.
            matching_t matching = {situation,
                                   rule->needs,
                                   keep_way,
                                   ways,
                                   spare > 0,
                                   spare ? memory[PLOT_DONE] + spare : 0,
                                   .scene = {.rule = number}};
            uint32_t bound = unify(effect, matching.scene.values, need, ways->goal->values);
            if (bound != NONE) wits_match_literals(&matching, bound);
        }
    }
}

static void yield_ways(matcher_t *matcher, uint32_t id, const void *data, const uint32_t *variables) {
    (void)id, (void)data;
    situation_t *situation = situation_of(matcher);
    scene_t goal = scene_in(variables);
    story_literals_t needs = rule_of(situation->story, &goal)->needs;
    if (matcher->facts.memory.items[PLOT_CHOSEN] >= situation->length) return;
    ways_found_t ways = {.goal = &goal};
    for (uint32_t i = 0; i < needs.count; i++) {
        if (!wits_literal_holds(situation, &needs.items[i], goal.values))
            find_ways_to(situation, &needs.items[i], &ways);
    }
    for (uint32_t i = 0; i < ways.count; i++) {
        uint32_t *row = wits_yield_row(matcher, SCENE_WORDS);
        if (row) memcpy(row, &ways.items[i].scene, sizeof(scene_t));
    }
}

// ---- The domain. A branch's variables are the scene, and then the way.

static void count_up(facts_t *facts, uint32_t at) {
    uint32_t count = facts->memory.items[at] + 1;
    wits_assign_memory(facts, at, &count, 1);
}

static bool call_host(matcher_t *matcher, uint32_t id, const void *data, uint32_t *variables) {
    (void)data;
    facts_t *facts = &matcher->facts;
    scene_t scene = scene_in(id == TEST_READY ? variables : variables + SCENE_WORDS);
    if (id == TEST_READY) return can_happen(situation_of(matcher), &scene);
    if (id == CALL_PLAY)
        wits_suppose(situation_of(matcher), &scene, OUTCOME_ACT);
    else
        wits_assign_memory(facts, PLOT_RULES + facts->memory.items[PLOT_CHOSEN], &scene.rule, 1);
    count_up(facts, id == CALL_PLAY ? PLOT_DONE : PLOT_CHOSEN);
    return true;
}

static const plan_term_t *scene_terms(bump_t *bump, plan_use_t use, uint32_t first) {
    plan_term_t *terms = BUMP_NEW(bump, plan_term_t, SCENE_WORDS);
    for (uint32_t i = 0; i < SCENE_WORDS; i++) terms[i] = (plan_term_t){use, first + i};
    return terms;
}

const plan_domain_t *wits_make_plot_domain(bump_t *bump, const fact_shape_t *shapes, uint32_t relation_count) {
    const plan_term_t *scene = scene_terms(bump, USE_VARIABLE, 0), *way = scene_terms(bump, USE_VARIABLE, SCENE_WORDS);
    const conjunct_t tests[] = {
        {CONJUNCT_CALL, .id = TEST_READY},
        {CONJUNCT_ROWS, .terms = scene_terms(bump, USE_BIND, SCENE_WORDS), .term_count = SCENE_WORDS},
    };
    const subtask_t steps[] = {
        {SUBTASK_CALL, .id = CALL_CHOOSE},
        {SUBTASK_TASK, .terms = way, .term_count = SCENE_WORDS},
        {SUBTASK_CALL, .id = CALL_PLAY},
        {SUBTASK_STEP, .terms = way, .term_count = SCENE_WORDS},
        {SUBTASK_TASK, .terms = scene, .term_count = SCENE_WORDS},
    };
    const conjunct_t *kept = wits_bump_copy(bump, tests, COUNT_OF(tests), sizeof *tests);
    plan_branch_t *branches = BUMP_NEW(bump, plan_branch_t, 2);
    branches[0].precondition = (precondition_t){kept, 1, .variable_words = SCENE_WORDS};
    branches[1] = (plan_branch_t){{kept + 1, 1, .variable_words = 2 * SCENE_WORDS},
                                  wits_bump_copy(bump, steps, COUNT_OF(steps), sizeof *steps),
                                  .subtask_count = COUNT_OF(steps)};
    plan_task_t *meet = BUMP_NEW(bump, plan_task_t, 1);
    *meet = (plan_task_t){branches, 2, .argument_words = SCENE_WORDS};
    plan_domain_t *domain = BUMP_NEW(bump, plan_domain_t, 1);
    *domain = (plan_domain_t){meet, 1, shapes, relation_count};
    wits_prepare_domain(bump, domain);
    return domain;
}

// ---- Searching

static bool plan_within(situation_t *situation, const scene_t *goal, uint32_t length, plot_t *plot) {
    planner_t *planner = &situation->planner;
    facts_t *facts = facts_in(situation);
    uint32_t mark = facts->trail.count, arguments[SCENE_WORDS];
    memcpy(arguments, goal, sizeof arguments);
    situation->length = length;
    planner->matcher.work_limit = planner->matcher.work + WORK_PER_LENGTH;
    plan_result_t result = wits_begin_plan(planner, 0, arguments) ? wits_plan(planner) : PLAN_NO_MEMORY;
    facts->failed |= result == PLAN_NO_MEMORY;
    plot->count = 0;
    for (uint32_t at = 0; result == PLAN_FOUND && at != NONE; at = next_plan_node(planner, at)) {
        if (plan_node(planner, at)->task == NONE) plot->events[plot->count++] = scene_in(plan_variables(planner, at));
    }
    wits_undo_facts(facts, mark);
    return result == PLAN_FOUND;
}

bool wits_plan_plot(situation_t *situation, const plan_domain_t *domain, const scene_t *goal, uint32_t horizon,
                    plot_t *plot) {
    static const plan_host_t host = {call_host, yield_ways};
    situation->planner.matcher.host = &host;
    situation->planner.domain = domain;
    situation->planner.depth_limit = NONE; // each level uses up an event
    for (uint32_t length = 0; length <= MIN(horizon, MAX_PLOT_EVENTS); length++) {
        if (!plan_within(situation, goal, length, plot)) continue;
        wits_trim_plot(situation, plot, goal);
        return true;
    }
    return false;
}

uint32_t wits_find_plot_hole(situation_t *situation, const plot_t *plot, const scene_t *goal,
                             const story_literal_t **need) {
    uint32_t mark = facts_in(situation)->trail.count, hole = NONE;
    for (uint32_t i = 0; i <= plot->count && hole == NONE; i++) {
        const scene_t *scene = i < plot->count ? &plot->events[i] : goal;
        *need = wits_unmet_need(situation, scene);
        if (*need || !wits_is_playable(situation, scene))
            hole = i;
        else if (i < plot->count)
            wits_suppose(situation, scene, OUTCOME_ACT);
    }
    wits_undo_facts(facts_in(situation), mark);
    return hole;
}

// Tries every subset of the events, which are few. Dropping one may take others with it, such as a walk there and back.
void wits_trim_plot(situation_t *situation, plot_t *plot, const scene_t *goal) {
    const plot_t whole = *plot;
    for (uint32_t kept = 0; kept + 1 < 1u << whole.count; kept++) {
        plot_t part = {.count = 0};
        const story_literal_t *need;
        for (uint32_t i = 0; i < whole.count; i++) {
            if (kept >> i & 1) part.events[part.count++] = whole.events[i];
        }
        if (part.count < plot->count && wits_find_plot_hole(situation, &part, goal, &need) == NONE) *plot = part;
    }
}
