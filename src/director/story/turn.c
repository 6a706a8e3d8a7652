// A director's root, which runs its own behavior and takes a turn when one is due, and its handlers.
#include "director/story/director.h"
#include "world/chain/roots.h"
#include "world/slices/job.h"

// Of the story's own units of work, for one of a step's budget.
enum { WORK_PER_UNIT = 8 };

// ---- Reading how things stand

static void read_facts(direction_t *direction) {
    facts_t *facts = facts_in(direction->situation);
    for (uint32_t number = 0; number < direction->story->relations.count; number++) {
        const relation_t *relation = direction->story->relations.items[number];
        rows_t rows = rows_of(direction->think, relation->table);
        for (uint32_t i = 0; i < rows.count; i++) {
            const uint32_t *row = (const uint32_t *)rows.items + (size_t)i * relation->row_words;
            uint32_t fact = 0;
            for (uint32_t column = 0; column < relation->call.signature.count; column++)
                fact |= row[column] << 8 * column;
            wits_add_fact(facts, number, &fact);
        }
    }
    facts->trail.count = 0;
}

static void read_cast(direction_t *direction) {
    situation_t *situation = direction->situation;
    rows_t rows = story_rows(direction->at, STORY_ROLES);
    for (uint32_t role = 0; role < rows.count; role++) {
        const role_row_t *row = (const role_row_t *)rows.items + role;
        const roster_row_t *actor = wits_actor_of(direction->at, role);
        if (actor && row->is_introduced) situation->present |= 1u << role;
        if (actor)
            memcpy(facts_in(situation)->memory.items + PLOT_LIKINGS + (size_t)role * MAX_STORY_ROLES, row->likings,
                   sizeof row->likings);
        for (uint32_t i = 0; i < WITS_EMOTION_COUNT; i++) situation->feelings[role][i] = actor ? row->feelings[i] : 0;
    }
}

static void read_tallies(direction_t *direction) {
    for (uint32_t i = 0; i < direction->story->rules.count; i++) {
        const story_rule_t *rule = &direction->story->rules.items[i];
        if (rule->is_once && (rule->kind == RULE_EVENT || rule->kind == RULE_CONSEQUENCE))
            direction->situation->is_spent[i] = wits_tally_of(direction->at, rule->key).count != 0;
    }
}

bool wits_open_direction(think_t *think, direction_t *direction) {
    static const scratch_kind_t scratch_kind = {sizeof(situation_t), wits_free_situation};
    const story_t *story = story_of(think->state->program);
    *direction = (direction_t){think,
                               {think->state, story, think->block, think->lane},
                               story,
                               story->directing,
                               .situation = wits_scratch_of(think, &scratch_kind)};
    if (!direction->situation ||
        !wits_clear_situation(direction->situation, &think->world->state.allocator, story, story->directing->shapes))
        return false;
    const story_head_t *head = story_rows(direction->at, STORY_HEAD).items;
    if (head) direction->head = *head;
    direction->situation->salt = 0;
    read_facts(direction);
    read_cast(direction);
    read_tallies(direction);
    return !facts_in(direction->situation)->failed;
}

// ---- Handlers

static void note_answer(think_t *think, const letter_t *letter, cue_answer_t answer) {
    const story_t *story = story_of(think->state->program);
    director_at_t at = {think->state, story, think->block, think->lane};
    story_head_t *head = story_rows(at, STORY_HEAD).items;
    const kept_scene_t *first = story_rows(at, STORY_PLOT).items;
    rows_t roles = story_rows(at, STORY_ROLES);
    scene_t event;
    if (!head || head->stage != STAGE_CUED || letter->sent_at < head->since || !story_rows(at, STORY_PLOT).count ||
        !wits_recall_scene(story, first, &event) || event.values[0] >= roles.count)
        return;
    if (letter->sender != ((const role_row_t *)roles.items)[event.values[0]].member ||
        load_wide(arguments_of(letter)) != text_key(rule_of(story, &event)->name))
        return;
    head->answer = answer;
    // Not in this turn, for which the cast's feelings may not have been copied.
    head->next_at = MIN(head->next_at, think->machine.now + 1);
}

static void note_done(think_t *think, const letter_t *letter, const void *data) {
    (void)data;
    note_answer(think, letter, CUE_DONE);
}

static void note_failure(think_t *think, const letter_t *letter, const void *data) {
    (void)data;
    note_answer(think, letter, CUE_FAILED);
}

// ---- The root

static void take_turn(think_t *think, const directing_t *directing) {
    direction_t direction;
    commit(think);
    if (!wits_open_direction(think, &direction)) {
        think->out_of_memory = true;
        return;
    }
    situation_t *situation = direction.situation;
    situation->salt = wits_peek_random(think, directing->draws);
    wits_spend_random(think, directing->draws);
    wits_direct(&direction);
    think->signals.changed[directing->signal->index] |= think->bit;
    count_job_work(think, (uint32_t)(*work_in(situation) / WORK_PER_UNIT));
    think->out_of_memory |= facts_in(situation)->failed || situation->text.failed;
    story_head_t *head = story_rows(direction.at, STORY_HEAD).items;
    if (head || (head = add_story_row(&direction, STORY_HEAD))) *head = direction.head;
}

static bool is_turn_due(think_t *think, const directing_t *directing) {
    const story_head_t *head = rows_of(think, directing->tables[STORY_HEAD]).items;
    return !head || (head->stage != STAGE_OVER && (head->move.rule || is_due(think, head->next_at)));
}

static wits_outcome run_director(think_t *think, const node_t *node, bool is_starting) {
    const directing_t *directing = node->data;
    if (is_turn_due(think, directing)) {
        take_turn(think, directing);
        if (is_turn_due(think, directing)) tick_again(think);
    }
    wits_run_each_child(think, node, is_starting);
    return WITS_RUNNING;
}

static wits_outcome start_director(think_t *think, const node_t *node) {
    return run_director(think, node, true);
}

static wits_outcome tick_director(think_t *think, const node_t *node) {
    return run_director(think, node, false);
}

draft_t *wits_build_director(builder_t *builder, const term_t *runs) {
    static const runner_t runner = {.name = "director", start_director, tick_director, wits_halt_each_child};
    const directing_t *directing = story_of(builder->compiler->program)->directing;
    wits_add_handler(builder, directing->messages[REPORT_CUE_DONE], note_done, NULL);
    wits_add_handler(builder, directing->messages[REPORT_CUE_FAILED], note_failure, NULL);
    draft_t *root = wits_draft(builder, &runner, directing);
    extent_t base = builder->base;
    if (runs) wits_adopt(root, wits_build_own_mind(builder, runs));
    builder->base = base;
    wits_add_child_fields(builder, root);
    return root;
}
