// Recording each choice among alternatives, with every score split by motive.
#include "mind/motive/personality.h"
#include "trace/scores.h"
#include "trace/witness.h"
#include "world/world.h"

static bool has_names(const wits_program *program) {
    const personality_part_t *part = personality_part_of(program);
    return part && part->names.count;
}

// The built-in motives come first.
static void describe_names(buffer_t *buffer, const state_t *state) {
    const personality_part_t *part = personality_part_of(state->program);
    put_number(buffer, BUILT_IN_MOTIVES + (uint64_t)part->names.count);
    for (uint32_t i = 0; i < BUILT_IN_MOTIVES; i++) put_text(buffer, wits_motive_words[i]);
    for (uint32_t i = 0; i < part->names.count; i++) put_text(buffer, part->names.items[i]->text);
}

const witness_t wits_scores_witness = {EVENT_SCORES, has_names, .describe = describe_names};

static void put_name(buffer_t *news, const motive_name_t *name) {
    put_number(news, BUILT_IN_MOTIVES + (uint64_t)name->index);
}

static void put_score(buffer_t *news, float score) {
    put_little(news, float_bits(score), sizeof score);
}

// Only those that are not neutral.
static void put_factors(buffer_t *news, const personality_t *personality, const weighing_t *weighing) {
    uint32_t shown = weighing->motives, count = 0;
    for (uint32_t motive = 0; motive < MAX_MOTIVES; motive++) {
        if (weighing->factors[motive] == 1) shown &= ~(1U << motive);
        count += shown >> motive & 1;
    }
    put_number(news, count);
    for (; shown; shown &= shown - 1) {
        uint32_t motive = lowest_bit(shown);
        if (motive < BUILT_IN_MOTIVES)
            put_number(news, motive);
        else
            put_name(news, personality->own_names[motive - BUILT_IN_MOTIVES]);
        put_score(news, weighing->factors[motive]);
    }
}

// The factors are worked out a second time, so that an agent that is not recorded keeps none.
void wits_record_choice(think_t *think, const node_t *node, const personality_t *personality, const option_t *options,
                        uint32_t count, const option_t *best) {
    weighing_t *weighing = wits_scratch_of(think, &wits_weighing_kind);
    buffer_t *news = &think->trace->news;
    news->bytes.count = 0;
    put_number(news, node->info->place->number);
    put_number(news, personality->name ? BUILT_IN_MOTIVES + (uint64_t)personality->name->index + 1 : 0);
    put_number(news, personality->combination);
    put_number(news, best ? (uint64_t)(best - options) + 1 : 0);
    put_number(news, count);
    for (uint32_t i = 0; i < count; i++) {
        const option_t *option = &options[i];
        uint32_t first = 0;
        while (!begin_alike(&options[first], option)) first++;
        put_number(news, first);
        put_name(news, option->goal);
        put_number(news, option->whom);
        put_number(news, option->target);
        put_score(news, option->score);
        put_score(news, option->own_score);
        put_number(news, option->step_count);
        for (uint32_t step = 0; step < option->step_count; step++) put_name(news, option->steps[step]);
        wits_weigh_option(think, personality, weighing, option);
        put_factors(news, personality, weighing);
    }
    put_news(timeline_of(think->world, think->index / LANES), think->index, EVENT_SCORES, news);
}
