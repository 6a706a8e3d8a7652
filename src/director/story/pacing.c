// Freytag's pyramid: which act a story is in, and what stakes that calls for.
//
// Only the order of an author's stakes counts. The highest are kept back, and the climax must pass all that came
// before.
#include "director/story/director.h"

// The share of the dilemmas that is kept for the climax.
#define RESERVED 0.2f
// The rank of stakes below which a dilemma has no place at the end of the rise.
#define TRIFLING 0.2f
// The share of the tension that outlasts the next event or dilemma.
#define LINGERING 0.5f
// Past any stakes.
#define NO_CEILING 2.0f
#define NO_FLOOR (-1.0f)

// A story that has run dry with fewer dilemmas than this breaks the rules of pacing to get more.
enum { FEWEST_DILEMMAS = 5, SHORT_HORIZON = 2, USUAL_HORIZON = 4, FALLING_SCENES = 3, MOST_ENCORES = 3 };

// ---- While compiling

static bool has_fact_of(story_literals_t literals, story_literal_kind_t kind, uint32_t relation) {
    for (uint32_t i = 0; i < literals.count; i++) {
        if (literals.items[i].kind == kind && literals.items[i].id == relation) return true;
    }
    return false;
}

// It gives the fact that the consequence uses up.
static bool sets_off(const story_rule_t *rule, const story_rule_t *consequence) {
    for (uint32_t outcome = 0; outcome < rule->outcome_count; outcome++) {
        story_literals_t gives = rule->outcomes[outcome].gives;
        for (uint32_t i = 0; i < gives.count; i++) {
            if (gives.items[i].kind == STORY_FACT && has_fact_of(consequence->needs, STORY_FACT, gives.items[i].id) &&
                has_fact_of(consequence->outcomes->gives, STORY_NO_FACT, gives.items[i].id))
                return true;
        }
    }
    return false;
}

static float weight_of(const story_t *story, const story_rule_t *rule) {
    float weight = rule->stakes;
    for (uint32_t i = 0; i < story->rules.count; i++) {
        const story_rule_t *other = &story->rules.items[i];
        if (other->kind == RULE_CONSEQUENCE && other->stakes > weight && sets_off(rule, other)) weight = other->stakes;
    }
    return weight;
}

// The share of the dilemmas whose stakes are lower.
static float rank_of(const story_t *story, float stakes) {
    uint32_t lower = 0, count = 0;
    for (uint32_t i = 0; i < story->rules.count; i++) {
        count += story->rules.items[i].kind == RULE_DILEMMA;
        lower += story->rules.items[i].kind == RULE_DILEMMA && story->rules.items[i].stakes < stakes;
    }
    return count ? (float)lower / (float)count : 0;
}

static bool may_be_climax(const story_rule_t *rule) {
    return rule->kind == RULE_DILEMMA && rule->acts >> ACT_CLIMAX & 1;
}

void wits_work_out_paces(bump_t *bump, const story_t *story, directing_t *directing) {
    const story_rule_t *rules = story->rules.items;
    float needed_earlier = NO_FLOOR; // by a dilemma that the author wants before the climax and not in it
    directing->paces = BUMP_NEW(bump, rule_pace_t, story->rules.count);
    for (uint32_t i = 0; i < story->rules.count; i++) {
        directing->paces[i] = (rule_pace_t){weight_of(story, &rules[i]), rank_of(story, rules[i].stakes)};
        if (may_be_climax(&rules[i]))
            directing->top = MAX(directing->top, rules[i].stakes);
        else if (rules[i].kind == RULE_DILEMMA && rules[i].acts & ((1u << ACT_CLIMAX) - 1))
            needed_earlier = MAX(needed_earlier, directing->paces[i].weight);
    }
    directing->reserve = rank_of(story, directing->top) > 0 ? directing->top : NO_CEILING;
    for (uint32_t i = 0; i < story->rules.count; i++) {
        if (may_be_climax(&rules[i]) && directing->paces[i].rank >= 1 - RESERVED && rules[i].stakes > needed_earlier)
            directing->reserve = MIN(directing->reserve, rules[i].stakes);
    }
}

// ---- Positions

// The position at which each part begins.
typedef struct pyramid_t {
    uint32_t incident, climax, fall, end;
} pyramid_t;

static pyramid_t pyramid_of(const direction_t *direction) {
    int32_t wanted = (int32_t)*pacing_of(direction, PACING_LENGTH);
    uint32_t length = (uint32_t)CLAMP(wanted, 1, MAX_STORY_LENGTH);
    uint32_t fall = length - length / 5, climax = fall - (length >= 10 ? 2 : 1);
    return (pyramid_t){MIN((length + 3) / 8, 3), climax, fall, length};
}

static void move_to(direction_t *direction, uint32_t position) {
    direction->head.position = position;
    direction->head.attempt = 0;
}

void wits_pass_scene(direction_t *direction) {
    story_head_t *head = &direction->head;
    head->overtime += head->is_overtime;
    move_to(direction, head->position + !head->is_overtime);
    head->is_overtime = false;
}

// ---- Tension. Middling scenes in a row can be tenser than a great one that errands lead up to.

void wits_feel_stakes(direction_t *direction, float stakes) {
    story_head_t *head = &direction->head;
    head->told++;
    head->tension = LINGERING * head->tension + (1 - LINGERING) * stakes;
    if (head->tension <= head->tensest) return;
    head->tensest = head->tension;
    head->tensest_told = head->told;
}

// Even after that many more events and dilemmas.
static bool is_late(const story_head_t *head, uint32_t told, uint32_t more) {
    return (uint64_t)told * 10 >= ((uint64_t)head->told + more) * 7;
}

// Early on it is held well below what a climax can reach. Toward the climax, scenes that follow hard on each other win.
float wits_judge_tension(const direction_t *direction, const story_aim_t *aim, uint32_t events, float stakes) {
    const story_head_t *head = &direction->head;
    float top = direction->directing->top, tension = head->tension;
    if (aim->act > ACT_CLIMAX || top <= 0) return 0;
    for (uint32_t i = 0; i <= MIN(events, MAX_PLOT_EVENTS); i++) tension *= LINGERING;
    tension = (tension + (1 - LINGERING) * stakes) / top;
    if (aim->act == ACT_CLIMAX || head->position + 2 >= pyramid_of(direction).climax)
        return is_late(head, head->tensest_told, 2 * FALLING_SCENES) ? 0
                                                                     : MIN(2 * (tension - head->tensest / top), 0.2f);
    return -CLAMP(4 * (tension - 0.45f), 0.0f, 1.0f);
}

// ---- Aims. Each position has a few, which ask for less and less. These are false when there is none left.

static float highest_stakes_below(const direction_t *direction, float rank) {
    float stakes = NO_FLOOR;
    for (uint32_t i = 0; i < direction->story->rules.count; i++) {
        const story_rule_t *rule = &direction->story->rules.items[i];
        if (rule->kind == RULE_DILEMMA && direction->directing->paces[i].rank < rank)
            stakes = MAX(stakes, rule->stakes);
    }
    return stakes;
}

static story_aim_t rising_aim(const direction_t *direction, float progress, bool may_repeat) {
    float highest = rank_of(direction->story, direction->directing->reserve);
    return (story_aim_t){ACT_RISE,           NO_FLOOR,      direction->directing->reserve,
                         highest * progress, USUAL_HORIZON, .may_repeat = may_repeat};
}

static bool aim_to_rise(const direction_t *direction, pyramid_t pyramid, story_aim_t *aim) {
    const story_head_t *head = &direction->head;
    *aim = rising_aim(direction, (float)head->position / (float)pyramid.climax, head->attempt >= 2);
    if (!head->attempt && head->position <= pyramid.incident && head->act <= ACT_INCIDENT) {
        aim->act = head->position < pyramid.incident ? ACT_EXPOSITION : ACT_INCIDENT;
        aim->rank = aim->act == ACT_INCIDENT ? 0.4f : 0;
    }
    if (head->attempt) aim->horizon = MAX_PLOT_EVENTS;
    // An early climax is better than a trifle just before it.
    if (4 * head->position >= 3 * pyramid.climax && head->dilemmas >= FEWEST_DILEMMAS) {
        aim->floor = highest_stakes_below(direction, TRIFLING);
        return head->attempt < 2;
    }
    if (head->attempt == 3) aim->ceiling = direction->directing->top;
    if (head->attempt == 4) aim->ceiling = NO_CEILING;
    return head->attempt < 3 || (head->attempt < 5 && head->dilemmas + 1 < FEWEST_DILEMMAS);
}

// If nothing greater than the story so far can be reached, it rises for longer in the hope that something will be.
static bool aim_to_peak(const direction_t *direction, pyramid_t pyramid, story_aim_t *aim) {
    const story_head_t *head = &direction->head;
    float top = direction->directing->top, floor = MIN(head->peak, top - 0.001f);
    bool may_wait = head->act < ACT_CLIMAX && head->overtime < (pyramid.end + 1) / 2;
    *aim = (story_aim_t){ACT_CLIMAX, floor, NO_CEILING, 1, MAX_PLOT_EVENTS, .may_repeat = head->attempt > 0};
    if (head->position > pyramid.climax) {
        bool is_needed = !is_late(head, head->tensest_told, 0);
        aim->floor = is_needed ? head->tension : floor - 0.001f;
        aim->is_overtime = is_needed && head->overtime < MOST_ENCORES;
        return !head->attempt || (head->attempt == 1 && (is_needed || head->dilemmas < FEWEST_DILEMMAS));
    }
    if (head->attempt == 2 && may_wait) {
        *aim = rising_aim(direction, 1, true);
        aim->is_overtime = true;
    } else if (head->attempt >= 2) {
        aim->floor = head->attempt == 4 ? NO_FLOOR : floor - 0.001f;
    }
    return head->attempt < 5;
}

// The climax is to stay in the last third, by the clock and by the count of scenes.
static bool has_room_to_fall(const direction_t *direction) {
    const story_head_t *head = &direction->head;
    uint32_t peak =
        is_late(head, head->tensest_told, 0) ? MIN(head->tensest_told, head->climax_told) : head->climax_told;
    return head->dilemmas < FEWEST_DILEMMAS ||
           (is_late(head, peak, FALLING_SCENES) &&
            direction->think->machine.now - head->climax_at <= (head->climax_at - head->began_at) / 3);
}

static bool aim_to_fall(const direction_t *direction, pyramid_t pyramid, story_aim_t *aim) {
    const story_head_t *head = &direction->head;
    float left = (float)(pyramid.end - head->position) / (float)(pyramid.end - pyramid.fall + 1);
    *aim = (story_aim_t){ACT_FALL,    NO_FLOOR,      MIN(head->peak, direction->directing->reserve),
                         0.5f * left, SHORT_HORIZON, .may_repeat = head->attempt > 0};
    return !head->attempt || (head->attempt == 1 && head->dilemmas < FEWEST_DILEMMAS);
}

bool wits_take_aim(direction_t *direction, story_aim_t *aim) {
    const story_head_t *head = &direction->head;
    pyramid_t pyramid = pyramid_of(direction);
    if (head->wish.rule) {
        *aim = (story_aim_t){(story_act_t)head->act, NO_FLOOR, NO_CEILING, 0, MAX_PLOT_EVENTS, .may_repeat = true};
        return true;
    }
    if (head->position < pyramid.incident && head->attempt) move_to(direction, pyramid.incident);
    if (head->position < pyramid.climax) {
        if (head->act < ACT_CLIMAX && aim_to_rise(direction, pyramid, aim)) return true;
        move_to(direction, pyramid.climax);
    }
    if (head->position < pyramid.fall) {
        if (head->act < ACT_FALL &&
            (head->position == pyramid.climax || is_late(head, head->climax_told, FALLING_SCENES) ||
             head->dilemmas < FEWEST_DILEMMAS) &&
            aim_to_peak(direction, pyramid, aim))
            return true;
        move_to(direction, pyramid.fall);
    }
    return head->position < pyramid.end && has_room_to_fall(direction) && aim_to_fall(direction, pyramid, aim);
}
