// Putting an agent's last choice among alternatives into words: each runnable action, and its score by motive.
#include "trace/history.h"
#include "trace/scores.h"
#include "world/codec.h"

typedef struct told_option_t {
    uint32_t first; // of those that begin with the same action
    const char *goal, *ability;
    wits_entity whom, target;
    float score, own_score;
    reader_t rest; // its steps and its factors
    bool is_told;
} told_option_t;

typedef struct score_teller_t {
    buffer_t *text;
    const history_t *history;
    const char **names;
    uint32_t name_count, count, best, combination;
    told_option_t *options;
} score_teller_t;

static const char *read_name(const score_teller_t *teller, reader_t *reader) {
    uint32_t number = read_below(reader, teller->name_count);
    return reader->failed ? "" : teller->names[number];
}

static float read_score(reader_t *reader) {
    const uint8_t *bytes = read_span(reader, 4, 1);
    uint32_t bits = 0;
    for (uint32_t i = 0; bytes && i < 4; i++) bits |= (uint32_t)bytes[i] << 8 * i;
    float score = float_from_bits(bits);
    return isfinite(score) && score > 0 ? score : 0;
}

static told_option_t read_option(const score_teller_t *teller, reader_t *news) {
    told_option_t option = {.first = read_below(news, teller->count), .ability = ""};
    option.goal = read_name(teller, news);
    option.whom = wits_read_number(news);
    option.target = wits_read_number(news);
    option.score = read_score(news);
    option.own_score = read_score(news);
    option.rest = *news;
    for (uint32_t i = 0, steps = read_count(news); i < steps; i++) {
        const char *name = read_name(teller, news);
        if (!i) option.ability = name;
    }
    for (uint32_t factors = read_count(news); factors--;) {
        read_name(teller, news);
        read_score(news);
    }
    return option;
}

static void print_score(buffer_t *text, float score) {
    wits_print_number(text, score >= 0.1F && score < 100 ? (int32_t)((double)score * 1e4 + 0.5) / 1e4 : score);
}

static void print_entity(const score_teller_t *teller, wits_entity entity) {
    wits_print_named_value(teller->text, &(wits_value){WITS_TYPE_ENTITY, .entity = entity}, 0, &teller->history->names);
}

static void print_alternative(const score_teller_t *teller, const told_option_t *option) {
    reader_t rest = option->rest;
    wits_print(teller->text, "    %s", option->goal);
    if (option->whom) {
        wits_print(teller->text, " for ");
        print_entity(teller, option->whom);
    }
    for (uint32_t i = 0, steps = read_count(&rest); i < steps; i++)
        wits_print(teller->text, "%s%s", i ? " > " : " by ", read_name(teller, &rest));
    wits_print(teller->text, ": ");
    print_score(teller->text, option->own_score);
    for (uint32_t i = 0, factors = read_count(&rest); i < factors; i++) {
        const char *before = teller->combination ? (i ? ", " : " from ") : (i ? " x " : " = ");
        wits_print(teller->text, "%s%s ", before, read_name(teller, &rest));
        print_score(teller->text, read_score(&rest));
    }
    wits_print(teller->text, "\n");
}

static void print_action(const score_teller_t *teller, const told_option_t *leader) {
    wits_print(teller->text, "  %s(", leader->ability);
    if (leader->target) print_entity(teller, leader->target);
    wits_print(teller->text, "): ");
    print_score(teller->text, leader->score);
    if (leader->score > leader->own_score) wits_print(teller->text, " for its goals together");
    wits_print(teller->text, "%s\n",
               leader == teller->options + teller->best ? ", chosen"
               : leader->score > 0                      ? ""
                                                        : ", forbidden");
    print_alternative(teller, leader);
    for (told_option_t *option = teller->options; option < teller->options + teller->count; option++) {
        if (option->first != leader->first) continue;
        if (option != leader) print_alternative(teller, option);
        option->is_told = true;
    }
}

// The chosen one, and then from the highest score down. Null when all have been told.
static const told_option_t *next_leader(const score_teller_t *teller) {
    const told_option_t *leader = NULL;
    if (teller->best < teller->count && !teller->options[teller->best].is_told) return &teller->options[teller->best];
    for (const told_option_t *option = teller->options; option < teller->options + teller->count; option++) {
        if (!option->is_told && (!leader || option->score > leader->score)) leader = option;
    }
    return leader;
}

void wits_print_scores(buffer_t *text, const history_t *history, bump_t *bump) {
    if (!history->choice.step) return;
    reader_t part = history->program.parts[EVENT_SCORES], news = history->choice.news;
    score_teller_t teller = {text, history, .name_count = read_count(&part)};
    teller.names = BUMP_NEW(bump, const char *, teller.name_count);
    for (uint32_t i = 0; i < teller.name_count; i++) teller.names[i] = read_text(&part, bump);
    wits_read_number(&news);
    uint32_t personality = read_below(&news, (uint64_t)teller.name_count + 1);
    teller.combination = read_below(&news, UINT32_MAX);
    uint32_t best = read_below(&news, UINT32_MAX);
    teller.count = read_count(&news);
    teller.best = best && best <= teller.count ? best - 1 : teller.count;
    teller.options = BUMP_NEW(bump, told_option_t, teller.count);
    for (uint32_t i = 0; i < teller.count; i++) teller.options[i] = read_option(&teller, &news);
    if (news.failed || !teller.count) return;
    wits_print(text, "Runnable actions at step %llu", (unsigned long long)history->choice.step->number);
    if (personality) wits_print(text, ", as %s", teller.names[personality - 1]);
    wits_print(text, ":\n");
    for (const told_option_t *leader; (leader = next_leader(&teller)) != NULL;) print_action(&teller, leader);
}
