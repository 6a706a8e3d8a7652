// The director's loop: choose a dilemma, plan for it, have the events played, put it, and apply the choice.
//
// At most one thing happens in a turn, so each is judged by the feelings that the last one left.
#include "director/story/explain.h"

enum {
    MOST_SETBACKS = 8,      // before a scene is given up
    MOST_CONSEQUENCES = 32, // between two dilemmas
    MOST_FAILED_PLANS = 40, // for one aim; the rest of MAX_SHUNNED is for refusals
    PLANNING_WORK = 60000,  // after which no further plan is begun in the same turn
};

static wits_duration pacing_time(const direction_t *direction, uint32_t parameter) {
    return MAX((wits_duration)load_wide(pacing_of(direction, parameter)), 1);
}

static void go_on_at_once(direction_t *direction) {
    direction->head.next_at = direction->think->machine.now + 1;
}

static bool is_out_of_patience(const direction_t *direction) {
    return direction->think->machine.now - direction->head.since >= pacing_time(direction, PACING_PATIENCE);
}

static void empty_table(direction_t *direction, story_table_t table) {
    director_at_t at = direction->at;
    if (story_rows(at, table).count)
        wits_resize_rows(at.state, at.block, at.lane, direction->directing->tables[table], 0);
}

// It is not tried again until the next dilemma, or the next aim.
static void shun(direction_t *direction, const scene_t *scene) {
    uint64_t *row =
        story_rows(direction->at, STORY_SHUNNED).count < MAX_SHUNNED ? add_story_row(direction, STORY_SHUNNED) : NULL;
    if (row) *row = scene_key(direction->story, scene);
}

// ---- The first and the last turn

static void tell_each(direction_t *direction, story_rule_kind_t kind, wits_entry_kind entry) {
    for (uint32_t i = 0; i < direction->story->rules.count; i++) {
        const story_rule_t *rule = &direction->story->rules.items[i];
        scene_t scene;
        if (rule->kind != kind || random_fraction(hash_word(direction->situation->salt, rule->key)) >= rule->chance ||
            !wits_draw_scene(direction, rule, NONE, &scene))
            continue;
        wits_tell_scene(direction, entry, &scene, OUTCOME_ACT);
        if (kind == RULE_ENDING) return;
    }
}

// Each is told once for every value of its first variable for which it holds.
static void tell_epilogues(direction_t *direction) {
    const story_t *story = direction->story;
    for (const story_rule_t *rule = story->rules.items; rule < story->rules.items + story->rules.count; rule++) {
        if (rule->kind != RULE_EPILOGUE) continue;
        uint32_t count = rule->variable_count ? story->sorts.items[rule->variables->sort]->nouns.count : 1;
        for (uint32_t first = 0; first < count; first++) {
            scene_t scene;
            if (!wits_draw_scene(direction, rule, rule->variable_count ? first : NONE, &scene)) continue;
            wits_tell_scene(direction, WITS_ENTRY_ENDING, &scene, OUTCOME_ACT);
            if (rule->is_once) break;
        }
    }
}

static void open_story(direction_t *direction) {
    direction->head.stage = STAGE_CHOOSING;
    direction->head.began_at = direction->think->machine.now;
    wits_announce_act(direction);
    tell_each(direction, RULE_OPENING, WITS_ENTRY_OPENING);
}

static void close_story(direction_t *direction) {
    direction->head.stage = STAGE_OVER;
    direction->head.act = ACT_RESOLUTION;
    tell_each(direction, RULE_ENDING, WITS_ENTRY_ENDING);
    tell_epilogues(direction);
}

// ---- The plan

// False if a reload has taken part of it away.
static bool recall_plot(const direction_t *direction, plot_t *plot, scene_t *goal) {
    rows_t rows = story_rows(direction->at, STORY_PLOT);
    for (plot->count = 0; plot->count < MIN(rows.count, MAX_PLOT_EVENTS); plot->count++) {
        scene_t *event = &plot->events[plot->count];
        if (!wits_recall_scene(direction->story, (const kept_scene_t *)rows.items + plot->count, event)) return false;
        story_rule_kind_t kind = rule_of(direction->story, event)->kind;
        if ((kind != RULE_EVENT && kind != RULE_CONSEQUENCE) || event->values[0] == direction->story->player)
            return false;
    }
    return wits_recall_scene(direction->story, &direction->head.goal, goal) &&
           rule_of(direction->story, goal)->kind == RULE_DILEMMA;
}

static void keep_plot(direction_t *direction, const plot_t *plot) {
    empty_table(direction, STORY_PLOT);
    for (uint32_t i = 0; i < plot->count; i++) {
        kept_scene_t *row = add_story_row(direction, STORY_PLOT);
        if (row) *row = wits_keep_scene(direction->story, &plot->events[i]);
    }
}

static void end_scene(direction_t *direction) {
    story_head_t *head = &direction->head;
    head->stage = STAGE_CHOOSING;
    head->goal = (kept_scene_t){0};
    head->setbacks = head->consequences = 0;
    empty_table(direction, STORY_PLOT);
    empty_table(direction, STORY_SHUNNED);
    wits_pass_scene(direction);
}

static bool post_to_doer(direction_t *direction, const scene_t *scene, uint32_t message, const uint32_t *arguments) {
    const role_row_t *roles = story_rows(direction->at, STORY_ROLES).items;
    return wits_post_command(direction->think, roles[scene->values[0]].member, direction->directing->messages[message],
                             arguments, 0);
}

// The goal is kept, so that it is planned for again before any other. `need` may be null.
static void drop_plot(direction_t *direction, setback_t setback, const scene_t *blamed, const story_literal_t *need) {
    wits_explain_setback(direction, setback, blamed, need);
    story_head_t *head = &direction->head;
    if (setback == SETBACK_REFUSED || setback == SETBACK_TOO_SLOW) shun(direction, blamed);
    head->stage = STAGE_CHOOSING;
    head->replans++;
    empty_table(direction, STORY_PLOT);
    if (++head->setbacks >= MOST_SETBACKS) end_scene(direction);
    if (head->setbacks % 3 == 2) head->goal = (kept_scene_t){0};
    go_on_at_once(direction);
}

// ---- Choosing

static bool try_goal(direction_t *direction, const story_aim_t *aim, const scene_t *goal) {
    story_head_t *head = &direction->head;
    plot_t plot;
    if (!wits_plan_plot(direction->situation, direction->directing->domain, goal, aim->horizon, &plot)) return false;
    wits_explain_plot(direction, &plot, goal);
    keep_plot(direction, &plot);
    head->goal = wits_keep_scene(direction->story, goal);
    head->stage = STAGE_PLOTTING;
    head->is_overtime = aim->is_overtime;
    head->act = MAX(head->act, (uint32_t)aim->act);
    return true;
}

static void choose_goal(direction_t *direction) {
    story_head_t *head = &direction->head;
    story_aim_t aim;
    scene_t goal;
    shortlist_t shortlist;
    if (!wits_take_aim(direction, &aim)) {
        close_story(direction);
        return;
    }
    go_on_at_once(direction);
    wits_survey_means(direction, &aim);
    if (wits_recall_scene(direction->story, &head->goal, &goal) &&
        rule_of(direction->story, &goal)->kind == RULE_DILEMMA && try_goal(direction, &aim, &goal))
        return;
    head->goal = (kept_scene_t){0};
    wits_shortlist_dilemmas(direction, &aim, &shortlist);
    uint64_t limit = *work_in(direction->situation) + PLANNING_WORK;
    uint32_t failed = 0;
    while (failed < shortlist.count && *work_in(direction->situation) < limit &&
           !try_goal(direction, &aim, &shortlist.items[failed].scene))
        shun(direction, &shortlist.items[failed++].scene);
    wits_explain_goal(direction, &aim, &shortlist, failed, head->goal.rule != 0);
    if (head->goal.rule) return;
    if (shortlist.count && story_rows(direction->at, STORY_SHUNNED).count < MOST_FAILED_PLANS) return;
    head->attempt += !head->wish.rule;
    head->wish = (kept_scene_t){0};
    empty_table(direction, STORY_SHUNNED);
}

// ---- Dilemmas

static void put_dilemma(direction_t *direction, const scene_t *goal) {
    story_head_t *head = &direction->head;
    head->stage = STAGE_ASKING;
    head->since = direction->think->machine.now;
    if (head->wish.rule == head->goal.rule) head->wish = (kept_scene_t){0};
    head->dilemmas++;
    if (goal->values[0] == direction->story->player) {
        head->players_dilemmas++;
        head->prediction = wits_foresee(direction, goal).chance;
        wits_explain_forecast(direction, goal);
    }
    if (head->act <= ACT_CLIMAX && (rule_of(direction->story, goal)->stakes > head->peak || head->act < ACT_CLIMAX)) {
        head->climax_at = head->since;
        head->climax_told = head->told + 1;
    }
    wits_tell_scene(direction, WITS_ENTRY_DILEMMA, goal, 0);
}

// `outcome` is NONE if it is left undecided.
static void settle_dilemma(direction_t *direction, const scene_t *goal, uint32_t outcome) {
    story_head_t *head = &direction->head;
    bool holds = can_happen(direction->situation, goal), is_decided = holds && outcome != NONE;
    if (!is_decided) outcome = holds && rule_of(direction->story, goal)->has_ignored ? OUTCOME_IGNORED : 0;
    if (goal->values[0] == direction->story->player) {
        head->lapses = is_decided ? 0 : head->lapses + 1;
        if (is_decided) wits_learn_from(direction, goal, outcome);
    }
    wits_tell_scene(direction, is_decided ? WITS_ENTRY_CHOICE : WITS_ENTRY_LAPSE, goal, outcome);
    end_scene(direction);
}

static void await_answer(direction_t *direction, const scene_t *goal) {
    if (goal->values[0] != direction->story->player)
        settle_dilemma(direction, goal, wits_decide_for(direction, goal));
    else if (is_out_of_patience(direction) || !can_happen(direction->situation, goal))
        settle_dilemma(direction, goal, NONE);
}

// ---- Events

static void play_first(direction_t *direction, plot_t *plot) {
    wits_tell_scene(direction, WITS_ENTRY_EVENT, plot->events, OUTCOME_ACT);
    memmove(plot->events, plot->events + 1, --plot->count * sizeof(scene_t));
    keep_plot(direction, plot);
    direction->head.stage = STAGE_PLOTTING;
}

// False if the doer's mind takes no cues.
static bool give_cue(direction_t *direction, const scene_t *scene) {
    const story_rule_t *rule = rule_of(direction->story, scene);
    const state_t *state = direction->at.state;
    wits_agent doer = wits_actor_of(direction->at, scene->values[0])->agent;
    const character_t *character = character_at(state, block_of(state, doer), (uint32_t)doer % LANES);
    if (!wits_reads_message(character, direction->directing->messages[TELL_CUE])) return false;
    uint32_t arguments[6] = {0};
    store_wide(arguments, text_key(rule->name));
    for (uint32_t i = rule->variable_count; --i;) {
        const roster_row_t *other =
            rule->variables[i].sort == SORT_ROLE ? wits_actor_of(direction->at, scene->values[i]) : NULL;
        if (other) store_wide(arguments + 2, other->entity);
        if (rule->variables[i].sort == SORT_PLACE)
            store_wide(arguments + 4, text_key(story_noun(direction->story, SORT_PLACE, scene->values[i])->name));
    }
    direction->head.stage = STAGE_CUED;
    direction->head.answer = CUE_UNANSWERED;
    direction->head.since = direction->think->machine.now;
    return post_to_doer(direction, scene, TELL_CUE, arguments);
}

// False if the plan had to be dropped.
static bool check_plot(direction_t *direction, const plot_t *plot, const scene_t *goal) {
    const story_literal_t *need;
    uint32_t hole = wits_find_plot_hole(direction->situation, plot, goal, &need);
    if (hole != NONE)
        drop_plot(direction, need ? SETBACK_UPSET : SETBACK_UNCAST, hole < plot->count ? &plot->events[hole] : goal,
                  need);
    return hole == NONE;
}

static void advance_plot(direction_t *direction, plot_t *plot, const scene_t *goal) {
    wits_trim_plot(direction->situation, plot, goal);
    keep_plot(direction, plot);
    if (!check_plot(direction, plot, goal)) return;
    if (!plot->count)
        put_dilemma(direction, goal);
    else if (!give_cue(direction, plot->events))
        play_first(direction, plot);
}

// What has been done counts if it could be, even though the rest of the plan no longer holds.
static void await_doer(direction_t *direction, plot_t *plot, const scene_t *goal) {
    uint32_t answer = direction->head.answer;
    if (answer == CUE_DONE && can_happen(direction->situation, plot->events)) {
        play_first(direction, plot);
    } else if (answer == CUE_FAILED) {
        drop_plot(direction, SETBACK_REFUSED, plot->events, NULL);
    } else if (check_plot(direction, plot, goal) && is_out_of_patience(direction)) {
        drop_plot(direction, SETBACK_TOO_SLOW, plot->events, NULL);
    }
    if (answer == CUE_UNANSWERED && direction->head.stage != STAGE_CUED)
        post_to_doer(direction, plot->events, TELL_CUE_CANCELED, NULL);
}

static bool play_consequence(direction_t *direction) {
    story_head_t *head = &direction->head;
    for (uint32_t i = 0; head->consequences < MOST_CONSEQUENCES && i < direction->story->rules.count; i++) {
        const story_rule_t *rule = &direction->story->rules.items[i];
        scene_t scene;
        if (rule->kind != RULE_CONSEQUENCE || !wits_is_available(direction, rule, (story_act_t)head->act) ||
            !wits_draw_scene(direction, rule, NONE, &scene))
            continue;
        head->consequences++;
        wits_tell_scene(direction, WITS_ENTRY_EVENT, &scene, OUTCOME_ACT);
        return true;
    }
    return false;
}

// ---- A turn

static void play_move(direction_t *direction) {
    story_head_t *head = &direction->head;
    kept_scene_t move = head->move;
    scene_t scene;
    head->move = (kept_scene_t){0};
    if (!wits_recall_scene(direction->story, &move, &scene) || scene.values[0] != direction->story->player) return;
    const story_rule_t *rule = rule_of(direction->story, &scene);
    if (rule->kind == RULE_EVENT && can_happen(direction->situation, &scene)) {
        wits_tell_scene(direction, WITS_ENTRY_EVENT, &scene, OUTCOME_ACT);
    } else if (rule->kind == RULE_DILEMMA && head->stage == STAGE_ASKING && !memcmp(&move, &head->goal, sizeof move)) {
        settle_dilemma(direction, &scene, head->move_kind == WITS_ENTRY_CHOICE ? head->move_outcome : NONE);
        head->next_at = add_durations(direction->think->machine.now, pacing_time(direction, PACING_BEAT));
    }
}

static void go_on(direction_t *direction) {
    story_head_t *head = &direction->head;
    plot_t plot;
    scene_t goal;
    if (head->stage == STAGE_CHOOSING)
        choose_goal(direction);
    else if (!recall_plot(direction, &plot, &goal) || (head->stage == STAGE_CUED && !plot.count))
        head->stage = STAGE_CHOOSING;
    else if (head->stage == STAGE_ASKING)
        await_answer(direction, &goal);
    else if (head->stage == STAGE_CUED)
        await_doer(direction, &plot, &goal);
    else
        advance_plot(direction, &plot, &goal);
}

void wits_direct(direction_t *direction) {
    story_head_t *head = &direction->head;
    wits_duration now = direction->think->machine.now;
    scene_t goal;
    // A player who is never still gets every other turn, so that the story goes on. Another's choice comes first.
    bool is_others_choice = head->stage == STAGE_ASKING && !wits_is_asking(direction->at, &goal);
    head->has_moved = head->move.rule && !is_others_choice && (now < head->next_at || !head->has_moved);
    if (head->has_moved) {
        play_move(direction);
        return;
    }
    head->next_at = add_durations(now, pacing_time(direction, PACING_BEAT));
    if (!wits_gather_cast(direction) && head->stage == STAGE_CASTING)
        go_on_at_once(direction);
    else if (head->stage == STAGE_CASTING)
        open_story(direction);
    else if (!play_consequence(direction))
        go_on(direction);
}
