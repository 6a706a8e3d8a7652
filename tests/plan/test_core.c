// The planners' core against a plain reference: whole, in slices, from damaged saves, and short of memory.
#include "plan/scan.h"
#include "sample.h"

static uint64_t hash_nodes(const planner_t *planner) {
    uint64_t plan = 0;
    for (uint32_t at = 0; at != NONE; at = next_plan_node(planner, at)) {
        const plan_node_t *node = plan_node(planner, at);
        if (node->task == NONE && plan_subtask(planner, at)->kind == SUBTASK_CHOICE) continue;
        bool is_step = node->task == NONE;
        plan = hash_word(plan,
                         is_step ? plan_subtask(planner, at)->id : node->depth | node->task << 8 | node->branch << 16);
        uint32_t count =
            is_step ? plan_subtask(planner, at)->term_count : planner->domain->tasks[node->task].argument_words;
        for (uint32_t i = 0; i < count; i++) plan = hash_word(plan, plan_variables(planner, at)[i]);
    }
    return plan;
}

static void note_plan(planner_t *planner, findings_t *findings) {
    facts_t *facts = &planner->matcher.facts;
    uint64_t plan = hash_nodes(planner);
    for (uint32_t i = 0; i < RELATIONS; i++) {
        const fact_table_t *table = fact_table(facts, i);
        size_t width = table->width;
        for (uint32_t row = 0; row < table->count; row++) {
            if (is_fact_present(table, row))
                plan = wits_hash_bytes(plan + i, width ? table->words + row * width : &row, width * 4);
        }
    }
    findings->plans[findings->plan_count++] =
        wits_hash_bytes(plan, facts->memory.items, facts->memory.count * sizeof(uint32_t));
}

static void see_rejection(planner_t *planner) {
    const sample_t *sample = planner->matcher.facts.context;
    const plan_node_t *node = plan_node(planner, planner->current);
    uint32_t blamed = planner->matcher.stack.items[planner->current + PLAN_NODE_WORDS + MATCH_FURTHEST];
    note_rejection(sample->findings, node->depth, node->task, node->branch, blamed);
}

// Notes plans until there are enough, or the search gives something else.
static plan_result_t find_plans(planner_t *planner, findings_t *findings) {
    plan_result_t result = PLAN_FOUND;
    ((sample_t *)planner->matcher.facts.context)->findings = findings;
    planner->on_rejection = see_rejection;
    while (findings->plan_count < MOST_PLANS && (result = wits_plan(planner)) == PLAN_FOUND)
        note_plan(planner, findings);
    return result;
}

static void compare(const findings_t *found, const findings_t *expected, uint32_t seed) {
    require(found->plan_count == expected->plan_count && !memcmp(found->plans, expected->plans, sizeof found->plans),
            "seed %u: %u plans, which are not the reference's %u", seed, found->plan_count, expected->plan_count);
    require(found->rejections == expected->rejections, "seed %u: %u rejections, which are not the reference's %u", seed,
            found->rejection_count, expected->rejection_count);
}

// Runs the check on each sample that the reference can finish.
static void for_samples(uint32_t count, void (*check)(sample_t *, const findings_t *, uint32_t seed)) {
    uint32_t solved = 0, unsolved = 0;
    for (uint32_t seed = 1; seed <= count; seed++) {
        sample_t sample;
        findings_t expected;
        make_sample(&sample, seed);
        if (plan_by_reference(&sample, &expected)) {
            check(&sample, &expected, seed);
            *(expected.plan_count ? &solved : &unsolved) += 1;
        }
        free_sample(&sample);
        require(!sample.counted.live_bytes, "seed %u leaks", seed);
    }
    require(solved > count / 3 && unsolved > count / 20, "%u samples have plans and %u none", solved, unsolved);
}

static void check_whole(sample_t *sample, const findings_t *expected, uint32_t seed) {
    planner_t planner;
    attach_planner(&planner, sample, &sample->counted.allocator);
    size_t allocations = 0;
    for (uint32_t round = 0; round < 2; round++) {
        findings_t found = {.plan_count = 0};
        allocations = sample->counted.allocations;
        assert_true(begin_sample(&planner, sample));
        assert_int_equal(find_plans(&planner, &found), expected->plan_count < MOST_PLANS ? PLAN_NONE : PLAN_FOUND);
        compare(&found, expected, seed);
    }
    assert_int_equal(sample->counted.allocations, allocations);
    wits_free_planner(&planner);
}

TEST(plans_and_rejections_are_those_of_the_reference) {
    for_samples(ROUNDS(2000), check_whole);
}

// Two planners take turns, each from the other's save.
static void check_slices(sample_t *sample, const findings_t *expected, uint32_t seed) {
    uint64_t whole_work = 0;
    plan_words_t saved = {0};
    for (uint32_t quota = 0; quota <= 8; quota++) {
        planner_t planners[2], *planner = planners;
        findings_t found = {.plan_count = 0};
        for (uint32_t i = 0; i < 2; i++) attach_planner(&planners[i], sample, &sample->counted.allocator);
        assert_true(begin_sample(planner, sample));
        for (;;) {
            if (quota) planner->matcher.work_limit = planner->matcher.work + quota;
            if (find_plans(planner, &found) != PLAN_PAUSED) break;
            assert_int_equal(planner->matcher.work, planner->matcher.work_limit);
            saved.count = 0;
            assert_true(wits_save_plan(planner, &saved));
            planner = planners + (planner == planners);
            require(wits_load_plan(planner, saved.items, saved.count) == PLAN_PAUSED, "seed %u is refused", seed);
        }
        compare(&found, expected, seed);
        uint64_t work = planners[0].matcher.work + planners[1].matcher.work;
        if (!quota) whole_work = work;
        assert_int_equal(work, whole_work);
        for (uint32_t i = 0; i < 2; i++) wits_free_planner(&planners[i]);
    }
    ARRAY_FREE(&sample->counted.allocator, saved);
}

TEST(a_search_can_be_saved_and_taken_up_anywhere) {
    for_samples(ROUNDS(200), check_slices);
}

static void check_damage(sample_t *sample, const findings_t *expected, uint32_t seed) {
    (void)expected;
    uint64_t random = seed;
    planner_t planner;
    plan_words_t saved = {0};
    attach_planner(&planner, sample, &sample->counted.allocator);
    assert_true(begin_sample(&planner, sample));
    planner.matcher.work_limit = 1 + pick(&random, 60);
    if (find_plans(&planner, &(findings_t){.plan_count = 0}) == PLAN_PAUSED)
        assert_true(wits_save_plan(&planner, &saved));
    for (uint32_t at = 0; at < saved.count; at++) {
        // Fresh memory each time, so that a sanitizer sees what strays from it.
        wits_free_planner(&planner);
        assert_int_equal(wits_load_plan(&planner, saved.items, at), PLAN_NONE);
        uint32_t word = saved.items[at], spoiled[] = {word + 1, word - 1, 0, NONE, pick(&random, 80), word ^ 1u << 31};
        saved.items[at] = spoiled[pick(&random, COUNT_OF(spoiled))];
        plan_result_t result = wits_load_plan(&planner, saved.items, saved.count);
        assert_true(result == PLAN_PAUSED || result == PLAN_NONE);
        planner.matcher.work_limit = planner.matcher.work + 200;
        assert_in_range(find_plans(&planner, &(findings_t){.plan_count = 0}), PLAN_NONE, result);
        saved.items[at] = word;
    }
    ARRAY_FREE(&sample->counted.allocator, saved);
    wits_free_planner(&planner);
}

TEST(a_damaged_save_is_refused_or_harmless) {
    for_samples(ROUNDS(300), check_damage);
}

static void check_shortage(sample_t *sample, const findings_t *expected, uint32_t seed) {
    for (size_t fail_at = 1, allocations = 1; fail_at <= allocations; fail_at++) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = fail_at;
        planner_t planner;
        plan_words_t saved = {0};
        findings_t found = {.plan_count = 0};
        attach_planner(&planner, sample, &counted.allocator);
        planner.matcher.work_limit = 20;
        plan_result_t result = begin_sample(&planner, sample) ? find_plans(&planner, &found) : PLAN_NO_MEMORY;
        planner.matcher.work_limit = UINT64_MAX;
        if (result == PLAN_PAUSED) {
            bool fits = wits_save_plan(&planner, &saved);
            wits_free_planner(&planner);
            result = fits ? wits_load_plan(&planner, saved.items, saved.count) : PLAN_NO_MEMORY;
        }
        if (result == PLAN_PAUSED) result = find_plans(&planner, &found);
        allocations = counted.allocations;
        require((result == PLAN_NO_MEMORY) == (fail_at <= allocations), "seed %u, allocation %zu", seed, fail_at);
        if (result == PLAN_NO_MEMORY) {
            found = (findings_t){.plan_count = 0};
            assert_true(begin_sample(&planner, sample));
            find_plans(&planner, &found);
            allocations++;
        }
        compare(&found, expected, seed);
        ARRAY_FREE(&counted.allocator, saved);
        wits_free_planner(&planner);
        assert_int_equal(counted.live_bytes, 0);
    }
}

TEST(a_lack_of_memory_is_reported_and_the_planner_can_begin_again) {
    for_samples(ROUNDS(200), check_shortage);
}

TEST(endless_recursion_shows_its_loop) {
    sample_t sample;
    make_sample(&sample, 1);
    // 0 calls 1, which calls 2, which calls 3, which calls 1.
    subtask_t calls[4];
    plan_branch_t branches[4];
    plan_task_t tasks[4];
    for (uint32_t i = 0; i < 4; i++) {
        calls[i] = (subtask_t){.kind = SUBTASK_TASK, .id = i % 3 + 1};
        branches[i] = (plan_branch_t){.subtasks = &calls[i], .subtask_count = 1};
        tasks[i] = (plan_task_t){.branches = &branches[i], .branch_count = 1};
    }
    sample.domain.tasks = tasks;
    sample.domain.task_count = 4;
    wits_prepare_domain(&sample.bump, &sample.domain);
    planner_t planner;
    attach_planner(&planner, &sample, &sample.counted.allocator);
    planner.depth_limit = 100000;
    assert_true(begin_sample(&planner, &sample));
    assert_int_equal(wits_plan(&planner), PLAN_TOO_DEEP);
    uint32_t again, first = wits_find_plan_loop(&planner, &again);
    assert_int_equal(again, planner.last);
    assert_int_equal(plan_node(&planner, again)->depth, 100000);
    assert_int_equal(plan_node(&planner, first)->depth, 100000 - 3);
    wits_free_planner(&planner);
    free_sample(&sample);
}

TEST(an_index_agrees_with_a_grid_through_changes_and_undoing) {
    enum { SIDE = 40, ROUND = 500 };
    static const fact_shape_t shape = {2, true};
    counted_t counted;
    counted_init(&counted);
    facts_t facts = {.allocator = &counted.allocator};
    assert_true(wits_reset_facts(&facts, &shape, 1));
    bool grid[SIDE][SIDE] = {{0}}, marked[SIDE][SIDE];
    uint64_t random = 1;
    for (uint32_t round = 0; round < 12; round++) {
        uint32_t mark = facts.trail.count;
        uint64_t hash = facts.hash;
        memcpy(marked, grid, sizeof grid);
        for (uint32_t i = 0; i < ROUND; i++) {
            uint32_t row[2] = {pick(&random, SIDE), pick(&random, SIDE)}, count = 0;
            plan_term_t cell[2] = {{USE_VARIABLE, 0}, {USE_VARIABLE, 1}}, column[2] = {{USE_ANY, 0}, {USE_VARIABLE, 1}};
            bool adds = grid[row[0]][row[1]] = pick(&random, 3);
            assert_true(adds ? wits_add_fact(&facts, 0, row) : wits_remove_facts(&facts, 0, cell, row));
            for (uint32_t x = 0; x < SIDE; x++) count += grid[x][row[1]];
            assert_int_equal(wits_count_facts(&facts, 0, column, row), count);
        }
        assert_int_not_equal(facts.hash, hash);
        if (round % 2) continue;
        wits_undo_facts(&facts, mark);
        memcpy(grid, marked, sizeof grid);
        assert_int_equal(facts.hash, hash);
    }
    wits_free_facts(&facts);
    assert_int_equal(counted.live_bytes, 0);
}

TEST(a_scan_finds_each_word_at_every_length) {
    for (uint32_t count = 1; count <= 32; count++) {
        for (uint32_t at = 0; at < 32; at++) {
            uint32_t words[32] = {0};
            words[at] = 0x80010000;
            assert_int_equal(equal_words(words, count, words[at]), at < count ? 1u << at : 0);
        }
    }
}

RUN_TESTS(CASE(plans_and_rejections_are_those_of_the_reference), CASE(a_search_can_be_saved_and_taken_up_anywhere),
          CASE(a_damaged_save_is_refused_or_harmless),
          CASE(a_lack_of_memory_is_reported_and_the_planner_can_begin_again), CASE(endless_recursion_shows_its_loop),
          CASE(an_index_agrees_with_a_grid_through_changes_and_undoing), CASE(a_scan_finds_each_word_at_every_length))
