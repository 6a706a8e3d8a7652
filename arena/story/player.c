// How each style of simulated player answers dilemmas, and when he acts unasked.
#include "player.h"

#include <string.h>

enum { MOVE_ACT, MOVE_REFRAIN, MOVE_WALK_AWAY, ANSWER_COUNT };
enum { CARE_SELF, CARE_FRIENDS, FIRST_TRAIT, MAX_CARES = FIRST_TRAIT + 16 };

const char *const play_style_names[STYLE_COUNT] = {"consistent", "ranked", "random", "idle", "meddler"};

// The chance that he thinks of doing something, each time that something has happened.
static const float initiatives[STYLE_COUNT] = {0.05f, 0.05f, 0.05f, 0, 0.7f};
// Of a meddler who is asked: the chance that he does something else first, and otherwise that he walks away.
#define DISTRACTION 0.3f
#define EVASION 0.2f

// How much more of each thing that he cares about there is in the first outcome than in the second.
typedef struct balance_t {
    const char *names[MAX_CARES];
    float amounts[MAX_CARES];
    uint32_t count;
} balance_t;

static void add_trait(balance_t *balance, const char *name, float amount) {
    uint32_t care = FIRST_TRAIT;
    while (care < balance->count && strcmp(balance->names[care], name) != 0) care++;
    if (care == MAX_CARES) return;
    if (care == balance->count) balance->names[balance->count++] = name;
    balance->amounts[care] += amount;
}

static balance_t balance_of(const replay_t *replay, const wits_entry *move) {
    balance_t balance = {{"own gain", "friends' gain"}, .count = FIRST_TRAIT};
    rule_t rule = rulebook_find(replay->book, move->name);
    uint32_t self = replay->book->player;
    for (const wits_clause *clause = rule.head; clause != rule.end; clause++) {
        float amount = clause->outcome ? -clause->number : clause->number;
        if (clause->kind == WITS_CLAUSE_TRAIT && clause->part == WITS_PART_GIVES)
            add_trait(&balance, clause->name, amount);
        if (clause->kind != WITS_CLAUSE_WORTH) continue;
        uint32_t role = value_of_term(clause->terms[0], move->values);
        if (role == self)
            balance.amounts[CARE_SELF] += amount;
        else if (role < replay->book->cast_count)
            balance.amounts[CARE_FRIENDS] += amount * replay->likings->of[self][role];
    }
    return balance;
}

// He may seek a trait or shun it, but he never wishes harm on himself or his friends.
static float taste_for(const player_t *player, const balance_t *balance, uint32_t care) {
    uint64_t random = digest_text(player->tastes, balance->names[care]);
    return care < FIRST_TRAIT ? roll(&random) : 2 * roll(&random) - 1;
}

// His reasons for and against acting, or an event.
typedef struct reasons_t {
    float pro, con;
    float deciding; // above zero if he is for it
} reasons_t;

static reasons_t weigh(const player_t *player, play_style_t style, const replay_t *replay, const wits_entry *move) {
    balance_t balance = balance_of(replay, move);
    reasons_t reasons = {0};
    float strongest = 0;
    for (uint32_t care = 0; care < balance.count; care++) {
        float taste = taste_for(player, &balance, care), pull = taste * balance.amounts[care];
        *(pull > 0 ? &reasons.pro : &reasons.con) += fabsf(pull);
        if (pull == 0 || fabsf(taste) <= strongest) continue;
        strongest = fabsf(taste);
        reasons.deciding = pull;
    }
    if (style != STYLE_RANKED) reasons.deciding = reasons.pro - reasons.con;
    return reasons;
}

bool player_stirs(player_t *player, play_style_t style, bool is_asked) {
    return is_asked ? style != STYLE_IDLE : roll(&player->random) < initiatives[style];
}

uint32_t player_choose(player_t *player, play_style_t style, const replay_t *replay, bool is_asked,
                       const wits_entry *moves, uint32_t count) {
    uint64_t *random = &player->random;
    bool has_tastes = style == STYLE_CONSISTENT || style == STYLE_RANKED;
    if (!is_asked) {
        uint32_t move = roll_below(random, count);
        return count && (!has_tastes || weigh(player, style, replay, &moves[move]).deciding >= 0) ? move : count;
    }
    if (count < ANSWER_COUNT) return count;
    if (has_tastes) {
        reasons_t reasons = weigh(player, style, replay, moves);
        player->weighed++;
        player->forgone += lesser(reasons.pro, reasons.con);
        return reasons.deciding > 0 ? MOVE_ACT : MOVE_REFRAIN;
    }
    if (style == STYLE_MEDDLER && count > ANSWER_COUNT && roll(random) < DISTRACTION)
        return ANSWER_COUNT + roll_below(random, count - ANSWER_COUNT);
    if (style == STYLE_MEDDLER && roll(random) < EVASION) return MOVE_WALK_AWAY;
    return roll(random) < 0.5f ? MOVE_ACT : MOVE_REFRAIN;
}
