// Finding things by name.
#include "names.h"

#include "base/spelling.h"

static void place(hddl_names_t *names, uint32_t number) {
    uint32_t slot = hddl_first_slot(names, names->words.items[number]);
    while (names->slots[slot]) slot = hddl_next_slot(names, slot);
    names->slots[slot] = number + 1;
}

const char *hddl_add_name(bump_t *bump, hddl_names_t *names, word_t word) {
    word.text = wits_bump_text(bump, word.text, word.length);
    uint32_t number = BUMP_PUSH(bump, names->words, word);
    if (names->words.count * 3 > UINT32_C(1) << names->bits) {
        names->bits += 2;
        names->slots = BUMP_NEW(bump, uint32_t, (size_t)1 << names->bits);
        for (uint32_t i = 0; i < number; i++) place(names, i);
    }
    place(names, number);
    return word.text;
}

const char *hddl_declare(const scanner_t *scanner, hddl_names_t *names, word_t word) {
    uint32_t earlier = hddl_find_exactly(names, word);
    if (earlier != NONE)
        hddl_fail(scanner, word, "duplicate", "the %s '%.*s' is declared on line %u too", names->what, SPELLED(word),
                  names->words.items[earlier].line);
    return hddl_add_name(scanner->bump, names, word);
}

uint32_t hddl_find(const scanner_t *scanner, const hddl_names_t *names, word_t word) {
    uint32_t found = hddl_find_exactly(names, word);
    if (found != NONE || !names->slots) return found;
    for (uint32_t slot = hddl_first_slot(names, word); names->slots[slot]; slot = hddl_next_slot(names, slot)) {
        const char *known = names->words.items[names->slots[slot] - 1].text;
        if (!hddl_is(word, known)) continue;
        if (found != NONE)
            hddl_fail(scanner, word, "ambiguous", "'%.*s' could be the %s '%s' or '%s'", SPELLED(word), names->what,
                      names->words.items[found].text, known);
        found = names->slots[slot] - 1;
    }
    return found;
}

uint32_t hddl_resolve(const scanner_t *scanner, const hddl_names_t *names, word_t word) {
    uint32_t found = hddl_find(scanner, names, word);
    if (found != NONE) return found;
    near_miss_t miss = {.written = wits_bump_format(scanner->bump, "%.*s", SPELLED(word))};
    for (uint32_t i = 0; i < names->words.count; i++) wits_consider_spelling(&miss, names->words.items[i].text);
    hddl_fail(scanner, word, "unknown-name", "there is no %s '%s'%s", names->what, miss.written,
              miss.best ? wits_bump_format(scanner->bump, "; did you mean '%s'?", miss.best) : "");
}
