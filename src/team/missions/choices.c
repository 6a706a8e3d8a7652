// Finding every way to bind the variables of a method, or of a `for each`.
#include "team/missions/sketch.h"

// Of the bindings that are tried, for each that may be kept. It bounds the time of one refinement.
enum { TRIES_PER_CHOICE = 256 };

typedef struct chooser_t {
    drafting_t *drafting;
    uint32_t *board;
    const choice_clause_t *clause;
    words_t *found;
    uint32_t first, count; // where its rows begin in `found`, and how many there are
    uint32_t tries;
    uint32_t unmet, unmet_rank;
} chooser_t;

static void note_unmet(chooser_t *chooser, uint32_t rank, uint32_t text) {
    if (rank < chooser->unmet_rank) return;
    chooser->unmet_rank = rank;
    chooser->unmet = text;
}

static bool meets_needs(chooser_t *chooser, uint32_t level) {
    const needs_t *needs = &chooser->clause->needs;
    for (uint32_t i = 0; i < needs->count; i++) {
        const need_t *need = &needs->items[i];
        if (need->level != level || *run_on(chooser->drafting->think, need->code, chooser->board)) continue;
        note_unmet(chooser, level * (needs->count + 1) + i, need->text);
        return false;
    }
    return true;
}

// With `by`, each row has its score after it, and goes before all that have a lower one.
static bool keep_row(chooser_t *chooser) {
    const choice_clause_t *clause = chooser->clause;
    words_t *found = chooser->found;
    uint32_t row[MAX_LOCAL_WORDS + 1], words = clause->words, at = chooser->count++;
    copy_words(row, chooser->board + clause->place, words);
    if (clause->score) row[words++] = *run_on(chooser->drafting->think, clause->score, chooser->board);
    if (!wits_append_words(chooser->drafting, found, row, words)) return false;
    if (!clause->score) return chooser->count <= MAX_CHOICES;
    uint32_t *rows = found->items + chooser->first;
    for (; at && float_from_bits(rows[at * words - 1]) < float_from_bits(row[words - 1]); at--)
        copy_words(rows + (size_t)at * words, rows + (size_t)(at - 1) * words, words);
    copy_words(rows + (size_t)at * words, row, words);
    chooser->count = MIN(chooser->count, clause->keep);
    found->count = chooser->first + chooser->count * words;
    return chooser->count <= MAX_CHOICES;
}

// Its values go on top of `spare`, as the next source will need the registers.
static bool list_values(chooser_t *chooser, const choice_source_t *source) {
    drafting_t *drafting = chooser->drafting;
    if (source->code) {
        const uint32_t *value = run_on(drafting->think, source->code, chooser->board);
        return source->code->type->item
                   ? wits_append_words(drafting, &drafting->spare, value + 1, *value * source->words)
                   : wits_append_words(drafting, &drafting->spare, value, source->words);
    }
    for (uint32_t unit = 1; unit < chooser->board[drafting->doctrine->units_at]; unit++) {
        const uint32_t *row = chooser->board + unit_offset(drafting->doctrine, unit);
        if (load_wide(row) && !wits_append_words(drafting, &drafting->spare, row, MEMBER_WORDS)) return false;
    }
    return true;
}

// False if there are too many, or memory runs out.
static bool bind_from(chooser_t *chooser, uint32_t level) {
    const choice_clause_t *clause = chooser->clause;
    if (++chooser->tries > MAX_CHOICES * TRIES_PER_CHOICE) return false;
    if (!meets_needs(chooser, level)) return true;
    if (level == clause->sources.count) return keep_row(chooser);
    const choice_source_t *source = &clause->sources.items[level];
    words_t *spare = &chooser->drafting->spare;
    uint32_t first = spare->count;
    bool goes_on = list_values(chooser, source);
    if (spare->count == first)
        note_unmet(chooser, level * (clause->needs.count + 1) + clause->needs.count, source->text);
    for (uint32_t at = first; goes_on && at < spare->count; at += source->words) {
        copy_words(chooser->board + source->place, spare->items + at, source->words);
        goes_on = bind_from(chooser, level + 1);
    }
    spare->count = first;
    return goes_on;
}

uint32_t wits_find_choices(drafting_t *drafting, uint32_t *board, const choice_clause_t *clause, words_t *found,
                           uint32_t *unmet) {
    chooser_t chooser = {drafting, board, clause, found, .first = found->count};
    bool is_whole = bind_from(&chooser, 0);
    *unmet = chooser.unmet;
    for (uint32_t i = 1; is_whole && clause->score && i < chooser.count; i++) {
        uint32_t *rows = found->items + chooser.first;
        copy_words(rows + (size_t)i * clause->words, rows + (size_t)i * (clause->words + 1), clause->words);
    }
    found->count = chooser.first + (is_whole ? chooser.count * clause->words : 0);
    return is_whole ? chooser.count : NONE;
}
