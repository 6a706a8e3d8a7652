// Putting a director's reasons into words as it acts on them. docs/debugging.md shows them.
#include "director/story/explain.h"

#include <math.h>

#include "trace/stories.h"
#include "world/world.h"

// Less would be printed as nothing.
#define LEAST_TERM 0.005f

const char *wits_concern_name(const story_t *story, uint32_t concern) {
    static const char *const names[CONCERN_FIRST_KIND] = {"own gain", "others' gain", "friends' gain", "acting"};
    if (concern < CONCERN_FIRST_KIND) return names[concern];
    if (concern < CONCERN_FIRST_TRAIT) return wits_dilemma_kind_names[concern - CONCERN_FIRST_KIND];
    return concern - CONCERN_FIRST_TRAIT < story->trait_count ? story->traits[concern - CONCERN_FIRST_TRAIT] : NULL;
}

// Null unless the director is being recorded. The reason also concerns whoever does or decides `scene`, if that is
// given.
static buffer_t *begin_reason(const direction_t *direction, story_question_t question, const scene_t *scene) {
    if (LIKELY(!direction->think->trace)) return NULL;
    const roster_row_t *actor = scene ? wits_actor_of(direction->at, scene->values[0]) : NULL;
    buffer_t *text = &direction->think->trace->news;
    text->bytes.count = 0;
    put_number(text, question);
    put_number(text, actor ? actor->entity : 0);
    return text;
}

static void end_reason(const direction_t *direction, const buffer_t *text) {
    const think_t *think = direction->think;
    put_news(timeline_of(think->world, think->index / LANES), think->index, EVENT_STORY_REASON, text);
}

static void print_amount(buffer_t *text, const char *before, float amount) {
    int hundredths = fabsf(amount) < 1e6f ? (int)(fabsf(amount) * 100 + 0.5f) : 0;
    wits_print(text, "%s%s%d.%02d", before, amount < 0 && hundredths ? "-" : "", hundredths / 100, hundredths % 100);
}

// Those that count, the greatest first.
static void print_terms(buffer_t *text, const char *const *names, const float *terms, uint32_t count) {
    for (uint32_t shown = 0;;) {
        uint32_t next = NONE;
        for (uint32_t i = 0; i < count; i++) {
            if (!(shown >> i & 1) && fabsf(terms[i]) >= LEAST_TERM &&
                (next == NONE || fabsf(terms[i]) > fabsf(terms[next])))
                next = i;
        }
        if (next == NONE) return;
        wits_print(text, "%s%s", shown ? ", " : "", names[next]);
        print_amount(text, " ", terms[next]);
        shown |= 1u << next;
    }
}

static const char *value_name(const story_t *story, const scene_t *scene, uint32_t variable) {
    return story_noun(story, rule_of(story, scene)->variables[variable].sort, scene->values[variable])->name;
}

static void print_scene(buffer_t *text, const char *before, const story_t *story, const scene_t *scene) {
    const story_rule_t *rule = rule_of(story, scene);
    wits_print(text, "%s%s(", before, rule->name);
    for (uint32_t i = 0; i < rule->parameter_count; i++)
        wits_print(text, "%s%s", i ? ", " : "", value_name(story, scene, i));
    wits_print(text, ")");
}

// ---- Why this dilemma, and not those

static void print_prospect(buffer_t *text, const story_t *story, const char *fate,
                           const prospect_of_dilemma_t *prospect) {
    static const char *const names[APPEAL_TERM_COUNT] = {[APPEAL_PACE] = "pace",           [APPEAL_CAUSE] = "cause",
                                                         [APPEAL_VARIETY] = "variety",     [APPEAL_TURN] = "turn",
                                                         [APPEAL_CHALLENGE] = "challenge", [APPEAL_PROMISE] = "promise",
                                                         [APPEAL_ECONOMY] = "economy",     [APPEAL_WHIM] = "whim"};
    print_scene(text, "\n", story, &prospect->scene);
    wits_print(text, ": %s", fate);
    print_amount(text, "scoring ", prospect->score);
    wits_print(text, " (");
    print_terms(text, names, prospect->terms, APPEAL_TERM_COUNT);
    wits_print(text, ")");
}

// The first that no cast could be brought to, along with those before it; or null. Its work is not counted.
static const story_literal_t *unreachable_need(situation_t *situation, const story_rule_t *rule, uint32_t horizon) {
    uint64_t work = *work_in(situation);
    uint32_t met = 0;
    for (; met < rule->needs.count; met++) {
        matching_t matching = {situation,
                               {rule->needs.items, met + 1},
                               .is_hopeful = true,
                               .horizon = horizon,
                               .scene = {.rule = rule->number}};
        if (!wits_match_literals(&matching, 0)) break;
    }
    *work_in(situation) = work;
    return met < rule->needs.count ? &rule->needs.items[met] : NULL;
}

static bool is_shortlisted(const shortlist_t *shortlist, uint32_t rule) {
    for (uint32_t i = 0; i < shortlist->count; i++) {
        if (shortlist->items[i].scene.rule == rule) return true;
    }
    return false;
}

static void print_rejected(buffer_t *text, const direction_t *direction, const story_aim_t *aim,
                           const shortlist_t *shortlist, verdict_on_dilemma_t verdict) {
    static const char *const headings[] = {
        [DILEMMA_FITS] = "scoring less",          [DILEMMA_USED_UP] = "used up",
        [DILEMMA_WRONG_ACT] = "not for this act", [DILEMMA_TOO_HIGH] = "stakes too high",
        [DILEMMA_TOO_LOW] = "stakes too low",     [DILEMMA_TOO_SOON] = "put too lately"};
    const story_t *story = direction->story;
    for (uint32_t i = 0, count = 0; i < story->rules.count; i++) {
        const story_rule_t *rule = &story->rules.items[i];
        if (rule->kind != RULE_DILEMMA || shortlist->verdicts[i] != verdict || is_shortlisted(shortlist, i)) continue;
        if (verdict != DILEMMA_OUT_OF_REACH) {
            if (!count++) wits_print(text, "\n%s:", direction->head.wish.rule ? "not asked for" : headings[verdict]);
            wits_print(text, "%s %s", count > 1 ? "," : "", rule->name);
            continue;
        }
        const story_literal_t *need = unreachable_need(direction->situation, rule, aim->horizon);
        if (need)
            wits_print(text, "\n%s: no cast gets as far as %s within %u events", rule->name, need->text, aim->horizon);
        else
            wits_print(text, "\n%s: each cast has had it, has had no plan, or is barred from it", rule->name);
    }
}

void wits_explain_goal(const direction_t *direction, const story_aim_t *aim, const shortlist_t *shortlist,
                       uint32_t failed, bool is_taken) {
    buffer_t *text = begin_reason(direction, WHY_THIS_DILEMMA, NULL);
    if (!text) return;
    if (is_taken)
        print_scene(text, "chose ", direction->story, &shortlist->items[failed].scene);
    else
        wits_print(text, "found no dilemma");
    wits_print(text, " for the %s", wits_act_names[aim->act]);
    if (aim->floor >= 0) print_amount(text, ", with stakes above ", aim->floor);
    if (aim->ceiling <= 1) print_amount(text, aim->floor >= 0 ? " and below " : ", with stakes below ", aim->ceiling);
    wits_print(text, ":");
    for (uint32_t i = 0; i < shortlist->count; i++)
        print_prospect(text, direction->story,
                       i < failed                ? "no plan, "
                       : i == failed && is_taken ? "chosen, "
                                                 : "",
                       &shortlist->items[i]);
    for (verdict_on_dilemma_t verdict = DILEMMA_FITS; verdict <= DILEMMA_OUT_OF_REACH; verdict++)
        print_rejected(text, direction, aim, shortlist, verdict);
    end_reason(direction, text);
}

// ---- Plans

void wits_explain_plot(const direction_t *direction, const plot_t *plot, const scene_t *goal) {
    buffer_t *text = begin_reason(direction, WHY_THESE_EVENTS, NULL);
    if (!text) return;
    print_scene(text, "planned for ", direction->story, goal);
    wits_print(text, plot->count ? ":" : ":\nit holds already");
    for (uint32_t i = 0; i < plot->count; i++) print_scene(text, "\n", direction->story, &plot->events[i]);
    end_reason(direction, text);
}

static void print_need(buffer_t *text, const story_t *story, const scene_t *scene, const story_literal_t *need) {
    wits_print(text, "it needs %s", need->text);
    for (uint32_t i = 0, count = 0; i < need->term_count; i++) {
        uint32_t variable = need->terms[i].value;
        if (need->terms[i].kind == STORY_VARIABLE)
            wits_print(text, ", %s%s = %s", count++ ? "" : "with ", rule_of(story, scene)->variables[variable].name,
                       value_name(story, scene, variable));
    }
}

void wits_explain_setback(const direction_t *direction, setback_t setback, const scene_t *blamed,
                          const story_literal_t *need) {
    buffer_t *text = begin_reason(direction, WHY_PLAN_DROPPED, blamed);
    if (!text) return;
    print_scene(text, "dropped a plan:\n", direction->story, blamed);
    wits_print(text, ": ");
    if (need)
        print_need(text, direction->story, blamed, need);
    else if (setback == SETBACK_REFUSED || setback == SETBACK_TOO_SLOW)
        wits_print(text, "%s %s", value_name(direction->story, blamed, 0),
                   setback == SETBACK_REFUSED ? "reported that it failed" : "did not report in time");
    else
        wits_print(text, "somebody in it is gone, or it is now against a principle");
    end_reason(direction, text);
}

// ---- Choices

static void print_sides(buffer_t *text, const story_t *story, const float *terms) {
    const char *names[CONCERN_COUNT];
    for (uint32_t i = 0; i < CONCERN_COUNT; i++) names[i] = wits_concern_name(story, i);
    for (uint32_t outcome = OUTCOME_ACT; outcome <= OUTCOME_REFRAIN; outcome++) {
        float side[CONCERN_COUNT], most = 0;
        for (uint32_t i = 0; i < CONCERN_COUNT; i++) {
            side[i] = names[i] ? MAX(outcome == OUTCOME_ACT ? terms[i] : -terms[i], 0) : 0;
            most = MAX(most, side[i]);
        }
        wits_print(text, "\nfor %s: %s", outcome == OUTCOME_ACT ? "acting" : "refraining",
                   most < LEAST_TERM ? "nothing" : "");
        print_terms(text, names, side, CONCERN_COUNT);
    }
}

void wits_explain_decision(const direction_t *direction, const scene_t *scene, uint32_t outcome) {
    buffer_t *text = begin_reason(direction, WHY_CHOSEN_SO, scene);
    if (!text) return;
    const story_t *story = direction->story;
    situation_t *situation = direction->situation;
    wits_print(text, "%s chose to %s", value_name(story, scene, 0), outcome == OUTCOME_ACT ? "act" : "refrain");
    print_scene(text, " in ", story, scene);
    wits_print(text, ":");
    uint64_t work = *work_in(situation);
    uint32_t principle = wits_broken_principle(situation, scene, !outcome);
    *work_in(situation) = work;
    if (principle != NONE) {
        wits_print(text, "\n%s would break the principle %s", outcome == OUTCOME_ACT ? "refraining" : "acting",
                   story->principles[principle]);
    } else {
        quandary_t quandary;
        float terms[CONCERN_COUNT];
        wits_frame_quandary(situation, scene, &quandary);
        wits_weigh_quandary(&quandary, story->roles[scene->values[0]].traits, story->trait_count, terms);
        print_sides(text, story, terms);
    }
    end_reason(direction, text);
}

void wits_explain_forecast(const direction_t *direction, const scene_t *scene) {
    buffer_t *text = begin_reason(direction, WHY_PREDICTED_SO, scene);
    if (!text) return;
    const player_model_t *model = wits_player_model(direction->at);
    quandary_t quandary;
    wits_frame_quandary(direction->situation, scene, &quandary);
    forecast_t forecast = wits_forecast_choice(model, &quandary);
    wits_print(text, "expected %s to %s", value_name(direction->story, scene, 0),
               forecast.chance > 0.5f ? "act" : "refrain");
    print_scene(text, " in ", direction->story, scene);
    print_amount(text, ":\nchance of acting ", forecast.chance);
    print_amount(text, ", hardness ", forecast.hardness);
    wits_print(text, "; choices predicted so far: %u of %u", model->foreseen, model->decisions);
    float terms[CONCERN_COUNT];
    for (uint32_t i = 0; i < CONCERN_COUNT; i++) terms[i] = wits_concern_weight(model, i) * quandary.pulls[i];
    print_sides(text, direction->story, terms);
    end_reason(direction, text);
}
