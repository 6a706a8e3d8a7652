// What `wits check` makes sure of in a story: that dilemmas fit their kinds, that it ends, and that its rules can
// happen.
#include "director/story/reader.h"

// ---- Dilemmas

static int gain_by_acting(const story_rule_t *rule, uint32_t variable) {
    float acting = rule->outcomes[OUTCOME_ACT].worth[variable];
    float refraining = rule->outcomes[OUTCOME_REFRAIN].worth[variable];
    return (acting > refraining) - (acting < refraining);
}

static bool check_gain(story_reader_t *reader, const story_rule_t *rule, uint32_t variable, int wanted) {
    static const char *const words[] = {"worse than", "the same as", "better than"};
    int gain = gain_by_acting(rule, variable);
    if (gain != wanted)
        COMPLAIN(reader, rule->span, E_TYPE,
                 "in a %s, acting is %s refraining for '%s', but by its 'worth' it is %s that",
                 wits_dilemma_kind_names[rule->dilemma_kind], words[wanted + 1], rule->variables[variable].name,
                 words[gain + 1]);
    return gain == wanted;
}

static void check_dilemma(story_reader_t *reader, const story_rule_t *rule) {
    // For the decider and for the other, by kind.
    static const int gains[DILEMMA_KIND_COUNT][2] = {{1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {0, 0}};
    const int *wanted = gains[rule->dilemma_kind];
    if (!rule->question.count || !rule->outcomes[OUTCOME_ACT].label.count ||
        !rule->outcomes[OUTCOME_REFRAIN].label.count)
        COMPLAIN(reader, rule->span, E_SYNTAX, "a dilemma needs an 'ask', an 'act' and a 'refrain'");
    else if (!check_gain(reader, rule, 0, wanted[0]))
        return;
    else if (rule->dilemma_kind != DILEMMA_FAVOR)
        check_gain(reader, rule, 1, wanted[1]);
    else if (gain_by_acting(rule, 1) * gain_by_acting(rule, 2) >= 0)
        COMPLAIN(
            reader, rule->span, E_TYPE,
            "in a favor, acting is better than refraining for one of '%s' and '%s' and worse for the other, but by "
            "its 'worth' it is not",
            rule->variables[1].name, rule->variables[2].name);
}

// ---- Consequences

// Whether the effect is sure to add or remove what the need asks about.
static bool covers(const story_literal_t *effect, const story_literal_t *need) {
    for (uint32_t i = 0; i < need->term_count; i++) {
        const story_term_t *wide = effect->kind == STORY_NO_FACT ? &effect->terms[i] : &need->terms[i];
        bool is_same = effect->terms[i].kind == need->terms[i].kind && effect->terms[i].value == need->terms[i].value;
        if (wide->kind != STORY_ANY && !is_same) return false;
    }
    return true;
}

static bool undoes_a_need(const story_rule_t *rule) {
    story_literals_t gives = rule->outcomes[0].gives;
    for (uint32_t i = 0; i < rule->needs.count; i++) {
        const story_literal_t *need = &rule->needs.items[i];
        if (need->kind != STORY_FACT && need->kind != STORY_NO_FACT) continue;
        story_literal_kind_t opposite = need->kind == STORY_FACT ? STORY_NO_FACT : STORY_FACT;
        for (uint32_t j = 0; j < gives.count; j++) {
            const story_literal_t *effect = &gives.items[j];
            if (effect->kind == opposite && effect->id == need->id && covers(effect, need)) return true;
        }
    }
    return false;
}

void wits_check_story_rule(story_reader_t *reader, const story_rule_t *rule) {
    static const char *const wants[] = {"", "parameter must be the role that does it",
                                        "two parameters must be roles: who decides, and the other",
                                        "three parameters must be roles: who decides, and the two others"};
    uint32_t roles = rule->kind == RULE_DILEMMA ? 2u + (rule->dilemma_kind == DILEMMA_FAVOR)
                                                : rule->kind == RULE_EVENT || rule->kind == RULE_CONSEQUENCE;
    for (uint32_t i = 0; i < roles; i++) {
        if (i < rule->parameter_count && rule->variables[i].sort == SORT_ROLE) continue;
        COMPLAIN(reader, rule->span, E_TYPE, "its first %s", wants[roles]);
        return;
    }
    if (rule->kind == RULE_DILEMMA) check_dilemma(reader, rule);
    if (rule->kind == RULE_CONSEQUENCE && !rule->is_once && !undoes_a_need(rule))
        COMPLAIN(reader, rule->span, E_CYCLE,
                 "'%s' would happen for ever; have it undo one of its needs, or say 'once'", rule->name);
}

// ---- The whole

// The members that can come to stand in each column of a relation.
typedef struct givable_t {
    bool is_given;
    uint64_t members[MAX_STORY_COLUMNS][(MAX_SORT_MEMBERS + 63) / 64];
} givable_t;

static void note_gifts(givable_t *givables, story_literals_t gives) {
    for (uint32_t i = 0; i < gives.count; i++) {
        const story_literal_t *effect = &gives.items[i];
        if (effect->kind != STORY_FACT) continue;
        givables[effect->id].is_given = true;
        for (uint32_t j = 0; j < effect->term_count; j++) {
            uint64_t *members = givables[effect->id].members[j];
            if (effect->terms[j].kind == STORY_CONSTANT)
                members[effect->terms[j].value / 64] |= (uint64_t)1 << effect->terms[j].value % 64;
            else
                memset(members, 0xFF, sizeof givables->members[j]);
        }
    }
}

// Null if there is none.
static const story_literal_t *unmet_need(const givable_t *givables, const story_rule_t *rule) {
    for (uint32_t i = 0; i < rule->needs.count; i++) {
        const story_literal_t *need = &rule->needs.items[i];
        if (need->kind != STORY_FACT) continue;
        if (!givables[need->id].is_given) return need;
        for (uint32_t j = 0; j < need->term_count; j++) {
            uint32_t member = need->terms[j].value;
            if (need->terms[j].kind == STORY_CONSTANT &&
                !(givables[need->id].members[j][member / 64] >> member % 64 & 1))
                return need;
        }
    }
    return NULL;
}

// As if nothing were ever removed and every other condition held, so what is not reached here never is.
static void warn_of_unreachable(compiler_t *compiler, const story_t *story) {
    givable_t *givables = BUMP_NEW(&compiler->scratch, givable_t, story->relations.count);
    bool *is_reached = BUMP_NEW(&compiler->scratch, bool, story->rules.count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < story->rules.count; i++) {
            const story_rule_t *rule = &story->rules.items[i];
            if (is_reached[i] || unmet_need(givables, rule)) continue;
            is_reached[i] = has_grown = true;
            for (uint32_t j = 0; j < COUNT_OF(rule->outcomes); j++) note_gifts(givables, rule->outcomes[j].gives);
        }
    }
    for (uint32_t i = 0; i < story->rules.count; i++) {
        const story_literal_t *need = unmet_need(givables, &story->rules.items[i]);
        if (need)
            wits_warn(&compiler->reporter, need->span, E_UNREACHABLE,
                      wits_bump_format(&compiler->scratch, "'%s' can never happen: nothing that can happen gives %s",
                                       story->rules.items[i].name, need->text));
    }
}

void wits_check_whole_story(compiler_t *compiler, const story_t *story) {
    const story_rule_t *sure = NULL;
    for (uint32_t i = 0; i < story->rules.count; i++) {
        const story_rule_t *rule = &story->rules.items[i];
        if (rule->kind != RULE_ENDING) continue;
        if (sure)
            wits_warn(&compiler->reporter, rule->span, E_UNREACHABLE,
                      wits_bump_format(&compiler->scratch, "'%s' is never told: '%s', before it, always holds",
                                       rule->name, sure->name));
        else if (!rule->needs.count)
            sure = rule;
    }
    if (!sure)
        wits_report(&compiler->reporter, story->symbol->span, E_SYNTAX,
                    "'%s' might never end; give it a last 'ending' with no parameters and no needs", story->name);
    warn_of_unreachable(compiler, story);
}
