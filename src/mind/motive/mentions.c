// The abilities and goals that personalities name. One that is missing is no error, but may be a slip of the hand.
#include "mind/motive/personality.h"
#include "mind/motive/rules.h"

const motive_name_t *wits_mention_faculty(checker_t *checker, const term_t *name) {
    compiler_t *compiler = compiler_of(checker);
    personality_part_t *part = wits_need_personality_part(compiler);
    uint32_t at = 0;
    while (at < part->mentions.count && part->mentions.items[at] != name) at++;
    if (at == part->mentions.count) BUMP_PUSH(checker->keep, part->mentions, name);
    return wits_motive_name(compiler, name->text);
}

static void consider_faculties(near_miss_t *miss, const faculties_t *faculties) {
    for (uint32_t i = 0; i < faculties->count; i++) wits_consider_spelling(miss, faculties->items[i]->name);
}

void wits_warn_of_misspelt_faculties(compiler_t *compiler) {
    const personality_part_t *part = personality_part_of(compiler->program);
    const motive_part_t *declared = motives_of(compiler->program);
    for (uint32_t i = 0; part && declared && i < part->mentions.count; i++) {
        const term_t *name = part->mentions.items[i];
        near_miss_t miss = near_miss(&compiler->reporter, name->text);
        consider_faculties(&miss, &declared->abilities);
        consider_faculties(&miss, &declared->goals);
        if (miss.best) is_use_of(&compiler->reporter, name->text, miss.best);
        // Two letters off may well be meant, as 'lock' is in a level that has only 'unlock'.
        if (!miss.best || miss.edits > 1 || !strcmp(miss.best, name->text)) continue;
        wits_warn(&compiler->reporter, name->span, E_SUSPECT,
                  wits_bump_format(compiler->reporter.bump, "this program has no ability or goal '%s'%s", name->text,
                                   wits_suggestion(&compiler->reporter, &miss)));
    }
}
