// Choosing duties: a squad's sub-objective, help for a squad in trouble, and a target for one bot.
#include "team/strategy/strategy.h"

// In meters: how far a place may drift before its holder is told.
#define DRIFT 1.0f

// Whoever is to have a duty.
typedef struct holder_t {
    charge_row_t *charge;
    uint32_t goal;   // or the count of the goals, for the reserve
    uint32_t human;  // a bot, or NONE
    wits_vec3 start; // of its route
} holder_t;

// ---- What a line sees

static void view_goal(review_t *review, const holder_t *holder) {
    strategy_frame_t *frame = frame_in(review);
    frame->duty = holder->charge->duty.kind;
    frame->gap = gap_between(frame->center, review->allotment.aims[holder->goal].place);
    if (holder->goal == review->allotment.aim_count) return;
    const bound_goal_t *bound = &review->bound[holder->goal];
    wits_use_binding(review, bound->objective->bindings, bound->binding);
}

// Its route starts from the member nearest to its center, as the center itself may be beyond a wall.
static holder_t view_squad(review_t *review, uint32_t index) {
    const allotment_t *allotment = &review->allotment;
    const allotted_squad_t *squad = &allotment->squads[index];
    holder_t holder = {&review->charges[index], squad->aim, NONE, squad->center};
    strategy_frame_t *frame = frame_in(review);
    *frame = (strategy_frame_t){.center = stored_vec3(squad->center), .size = squad->size, .ready = squad->ready};
    float nearest = INFINITY;
    for (uint32_t i = squad->first; i != NONE; i = allotment->bots[i].next) {
        const allotted_bot_t *bot = &allotment->bots[i];
        if (!bot->is_ready) continue;
        float gap = gap_between(bot->position, squad->center);
        frame->spread = MAX(frame->spread, gap);
        if (gap < nearest) nearest = gap, holder.start = bot->position;
        if (bot->is_human) holder.human = MIN(holder.human, i);
    }
    for (uint32_t i = 0; i < index; i++) frame->rank += allotment->squads[i].aim == squad->aim;
    view_goal(review, &holder);
    return holder;
}

// Null for the reserve.
static const objective_t *objective_of(const review_t *review, const holder_t *holder) {
    return holder->goal < review->allotment.aim_count ? review->bound[holder->goal].objective : NULL;
}

// ---- Help

static bool is_in_trouble(review_t *review, uint32_t index) {
    const strategy_frame_t *frame = frame_in(review);
    view_squad(review, index);
    return review->charges[index].calls ||
           word_or(review, review->commander->trouble, frame->ready && 2 * frame->ready <= frame->size);
}

static bool may_help(review_t *review, uint32_t index) {
    const charge_row_t *charge = &review->charges[index];
    const strategy_frame_t *frame = frame_in(review);
    if (!charge->member || charge->helped || review->allotment.squads[index].human != NONE ||
        is_in_trouble(review, index))
        return false;
    return frame->ready && word_or(review, review->commander->help, frame->duty != DUTY_ESCORT);
}

static void send_help(review_t *review, uint32_t index) {
    const allotment_t *allotment = &review->allotment;
    uint32_t helper = NONE;
    float nearest = strategy_number(review, STRATEGY_HELP_RANGE);
    for (uint32_t i = 0; i < allotment->squad_count; i++) {
        float gap = gap_between(allotment->squads[i].center, allotment->squads[index].center);
        if (i != index && gap < nearest && may_help(review, i)) nearest = gap, helper = i;
    }
    if (helper == NONE) return;
    review->charges[helper].helped = review->charges[index].member;
    review->charges[helper].help_until = review->charges[index].calm_until = strategy_time(review, STRATEGY_HELP_FOR);
}

static void arrange_help(review_t *review) {
    const allotment_t *allotment = &review->allotment;
    wits_duration now = review->think->machine.now;
    for (uint32_t i = 0; i < allotment->squad_count; i++) {
        charge_row_t *charge = &review->charges[i];
        uint32_t helped = index_of_squad(review, charge->helped);
        if (helped == NONE || !allotment->squads[helped].ready || now >= charge->help_until || charge->news)
            charge->helped = 0;
    }
    for (uint32_t i = 0; i < allotment->squad_count; i++) {
        const charge_row_t *charge = &review->charges[i];
        if (charge->member && now >= charge->calm_until && is_in_trouble(review, i)) send_help(review, i);
    }
    for (uint32_t i = 0; i < allotment->squad_count; i++) review->charges[i].calls = false;
}

// ---- Choosing a line

static void take_in_news(review_t *review, charge_row_t *charge, const objective_t *objective) {
    uint64_t wording = objective ? objective->wording : 0;
    if (charge->wording != wording && charge->line < MAX_DUTY_LINES) charge->line = LINE_NONE;
    if (charge->wording != wording || review->think->machine.now >= charge->passed_until)
        charge->done = charge->failed = 0;
    charge->wording = wording;
    if (!charge->news || charge->line >= MAX_DUTY_LINES) return;
    *(charge->news == NEWS_DONE ? &charge->done : &charge->failed) |= 1u << charge->line;
    charge->passed_until = strategy_time(review, STRATEGY_RETRY);
}

static uint32_t first_line(const review_t *review, const objective_t *objective, uint32_t passed) {
    for (uint32_t i = 0; i < objective->lines.count; i++) {
        if (!(passed >> i & 1) && word_or(review, objective->lines.items[i].condition, true)) return i;
    }
    return LINE_NONE;
}

// A better line waits for the renewal, so that a squad at the edge of a condition does not go back and forth.
static uint32_t choose_line(const review_t *review, const holder_t *holder, bool is_renewal) {
    const charge_row_t *charge = holder->charge;
    const objective_t *objective = objective_of(review, holder);
    if (holder->human != NONE) return LINE_SUPPORT;
    if (charge->helped) return LINE_HELP;
    if (!objective) return LINE_NONE;
    if (!is_renewal && charge->line < objective->lines.count &&
        word_or(review, objective->lines.items[charge->line].condition, true))
        return charge->line;
    uint32_t line = first_line(review, objective, charge->done | charge->failed);
    if (line == LINE_NONE) line = first_line(review, objective, charge->failed);
    return line == LINE_NONE && charge->failed ? LINE_FALLBACK : line;
}

// ---- Giving a duty

// Sets its kind, its place and its entity. A regroup point that has been picked is kept.
static void fill_in(review_t *review, const holder_t *holder, uint32_t number, given_duty_t *duty) {
    static const duty_line_t fallback = {.kind = DUTY_REGROUP}, idle = {.kind = NO_DUTY};
    const charge_row_t *charge = holder->charge;
    duty->who = 0;
    if (number == LINE_SUPPORT) {
        duty->kind = DUTY_SUPPORT;
        duty->at = review->allotment.bots[holder->human].position;
        duty->who = find_member(own_roster(review->think), review->bots[holder->human])->entity;
    } else if (number == LINE_HELP) {
        duty->kind = DUTY_ATTACK;
        duty->at = view_squad(review, index_of_squad(review, charge->helped)).start;
        view_squad(review, (uint32_t)(charge - review->charges));
    } else {
        const duty_line_t *line = number == LINE_FALLBACK ? &fallback
                                  : number == LINE_NONE   ? &idle
                                                          : &objective_of(review, holder)->lines.items[number];
        duty->kind = line->kind;
        if (line->who) duty->who = load_wide(run_code(&review->think->machine, line->who));
        if (line->kind != DUTY_REGROUP || line->place)
            duty->at = place_or(review, line->place, duty->goal);
        else if (number != charge->line)
            duty->at = wits_pick_regroup_point(review, charge->member, duty->goal);
    }
}

static void post_duty(review_t *review, charge_row_t *charge, const given_duty_t *duty) {
    uint32_t words[sizeof *duty / 4];
    charge->duty = *duty;
    memcpy(words, duty, sizeof words);
    wits_post_command(review->think, charge->member, review->commander->strategy->messages[TELL_DUTY], words, 0);
}

static void give_duty(review_t *review, const holder_t *holder) {
    charge_row_t *charge = holder->charge;
    const objective_t *objective = objective_of(review, holder);
    const given_duty_t *old = &charge->duty;
    wits_duration now = review->think->machine.now;
    take_in_news(review, charge, objective);
    bool is_renewal = charge->news || now >= charge->renew_at;
    uint32_t line = choose_line(review, holder, is_renewal);
    given_duty_t duty = *old;
    duty.objective = objective ? text_key(objective->name) : 0;
    duty.number = objective ? review->goals[holder->goal].number : 0;
    duty.goal = objective ? review->goals[holder->goal].place : (wits_vec3){0};
    duty.is_help = line == LINE_HELP;
    fill_in(review, holder, line, &duty);
    bool is_new = line != charge->line || duty.kind != old->kind || duty.who != old->who ||
                  duty.objective != old->objective || duty.number != old->number;
    bool has_moved = gap_between(duty.at, old->at) > DRIFT;
    if (is_new) {
        duty.serial = ++review->head.serial;
        charge->given_at = now;
    }
    if (is_new || is_renewal) charge->renew_at = strategy_time(review, STRATEGY_RENEW);
    if (!duty.kind) duty.route = (duty_route_t){0};
    bool is_rerouted = duty.kind && (is_new || is_renewal || has_moved) &&
                       wits_pick_route(review, charge->member, holder->start, &duty, !is_new);
    charge->line = line;
    charge->news = NEWS_NONE;
    if (is_new || has_moved || is_rerouted || gap_between(duty.goal, old->goal) > DRIFT)
        post_duty(review, charge, &duty);
}

// ---- Solo objectives

// Of one who is fit for a solo objective, and has none yet; or NONE.
static uint32_t find_free_bot(const review_t *review, member_id_t member) {
    for (uint32_t i = review->allotment.squad_count; i < review->charge_count; i++) {
        if (review->charges[i].member == member) return NONE;
    }
    for (uint32_t i = 0; i < review->allotment.bot_count; i++) {
        const allotted_bot_t *bot = &review->allotment.bots[i];
        if (review->bots[i] == member) return bot->is_ready && !bot->is_human ? i : NONE;
    }
    return NONE;
}

static bool wants_a_bot(const goal_row_t *goal) {
    return goal->is_solo && goal->weight > 0 && !goal->actual;
}

static void give_solo_duty(review_t *review, const charge_row_t *charge, uint32_t goal, uint32_t bot) {
    holder_t holder = {&review->charges[review->charge_count++], goal, NONE, review->allotment.bots[bot].position};
    *holder.charge = *charge;
    holder.charge->helped = 0;
    *frame_in(review) = (strategy_frame_t){.center = holder.start, .size = 1, .ready = 1};
    review->goals[goal].actual = 1;
    view_goal(review, &holder);
    give_duty(review, &holder);
}

// Any report ends his turn, and he is not asked again for a while.
static void review_solo_bot(review_t *review, charge_row_t charge) {
    uint32_t goal = 0, bot = find_free_bot(review, charge.member);
    while (goal < review->allotment.aim_count && review->goals[goal].identity != charge.goal) goal++;
    bool is_wanted = goal < review->allotment.aim_count && wants_a_bot(&review->goals[goal]);
    if (is_wanted && charge.news) {
        review->goals[goal].shunned = charge.member;
        review->goals[goal].shunned_until = strategy_time(review, STRATEGY_RETRY);
    }
    if (is_wanted && bot != NONE && !charge.news)
        give_solo_duty(review, &charge, goal, bot);
    else
        post_duty(review, &charge, &(given_duty_t){0});
}

static void pick_solo_bot(review_t *review, uint32_t index) {
    const goal_row_t *goal = &review->goals[index];
    const bound_goal_t *bound = &review->bound[index];
    uint32_t best = NONE;
    float highest = 0;
    wits_use_binding(review, bound->objective->bindings, bound->binding);
    for (uint32_t i = 0; i < review->allotment.bot_count; i++) {
        frame_in(review)->bot = review->bots[i];
        if ((review->bots[i] == goal->shunned && review->think->machine.now < goal->shunned_until) ||
            find_free_bot(review, review->bots[i]) == NONE)
            continue;
        float gap = gap_between(review->allotment.bots[i].position, goal->place);
        float score = number_or(review, bound->objective->preference, -gap);
        if (best == NONE || score > highest) highest = score, best = i;
    }
    if (best == NONE) return;
    charge_row_t charge = {review->bots[best], .goal = goal->identity, .line = LINE_NONE, .is_solo = true};
    charge.gap = gap_between(review->allotment.bots[best].position, goal->place);
    give_solo_duty(review, &charge, index, best);
}

// The heaviest goes first.
static void give_solo_duties(review_t *review) {
    uint32_t table = review->commander->strategy->charge_table;
    for (uint32_t i = 0; i < rows_of(review->think, table).count; i++) {
        const charge_row_t *charge = (const charge_row_t *)rows_of(review->think, table).items + i;
        if (charge->is_solo) review_solo_bot(review, *charge);
    }
    for (uint64_t tried = 0;;) {
        uint32_t best = NONE;
        for (uint32_t i = 0; i < review->allotment.aim_count; i++) {
            goal_row_t *goal = &review->goals[i];
            if (goal->is_solo) goal->ideal = goal->weight > 0;
            if (!(tried >> i & 1) && wants_a_bot(goal) && (best == NONE || goal->weight > review->goals[best].weight))
                best = i;
        }
        if (best == NONE) return;
        tried |= UINT64_C(1) << best;
        pick_solo_bot(review, best);
    }
}

void wits_give_duties(review_t *review) {
    arrange_help(review);
    for (uint32_t i = 0; i < review->allotment.squad_count; i++) {
        if (!review->charges[i].member) continue;
        holder_t holder = view_squad(review, i);
        give_duty(review, &holder);
    }
    give_solo_duties(review);
}
