// Edits: how a character changes the tree that it runs.
//
//   [LABEL:] insert STATEMENT (before | after) PATH [CLAUSES] [BLOCK]
//   [LABEL:] on STIMULUS insert STATEMENT (before | after) PATH for DURATION [CLAUSES] [BLOCK]
//   [LABEL:] replace PATH with STATEMENT [BLOCK]
//   remove PATH
//
// Each block is edited just before it is built, so no kind of node knows of edits, and what they put in is named, saved
// and reloaded as if it had been written there.
#include "world/edits.h"

#include "world/stimuli.h"

// ---- Reading

bool wits_is_edit(const statement_t *line) {
    const term_t *first = line->terms, *third = first->next ? first->next->next : NULL;
    if (term_is(first, "on") && (third ? term_is(third, "when") : line->brace.file != NULL)) return false; // a handler
    return first->next && first->next->kind != TERM_MARK &&
           (term_is(first, "insert") || term_is(first, "on") || term_is(first, "replace") || term_is(first, "remove"));
}

static uint64_t hash_terms(uint64_t hash, const term_t *term) {
    for (; term; term = term->next) {
        hash = hash_text(hash_word(hash, (uint64_t)term->kind << 32 | float_bits(term->number)), term->text);
        hash = hash_text(hash_word(hash, (uint64_t)term->integer), term->label ? term->label->text : "");
        hash = hash_terms(hash, term->operands);
    }
    return scramble(hash + 1);
}

static uint64_t hash_statement(uint64_t hash, const statement_t *statement) {
    hash = hash_terms(hash_text(hash, statement->label ? statement->label->text : ""), statement->terms);
    for (const statement_t *child = statement->body; child; child = child->next) hash = hash_statement(hash, child);
    return scramble(hash + 1);
}

// The statement's terms stand on both sides of the place, so those before it are copied and joined to the rest.
static void read_insertion(checker_t *checker, phrase_t *phrase, edit_t *edit, bool is_timed) {
    term_t *last = wits_bump_copy(checker->scratch, wits_take_term(phrase, "a statement"), 1, sizeof *last);
    edit->statement.terms = last;
    for (; phrase->next && !term_is(phrase->next, "before") && !term_is(phrase->next, "after");
         phrase->next = phrase->next->next) {
        last = last->next = wits_bump_copy(checker->scratch, phrase->next, 1, sizeof *last);
        phrase->last = phrase->next;
    }
    edit->kind = wits_take_either(phrase, "before", "after") ? EDIT_BEFORE : EDIT_AFTER;
    edit->path = wits_take_path(phrase);
    if (is_timed) {
        wits_expect(phrase, "for");
        edit->length = wits_take_term(phrase, "a duration");
    } else if (term_is(phrase->next, "for")) {
        wits_report(phrase->reporter, phrase->next->span, E_SYNTAX,
                    "only a stimulus inserts for a while; write 'on STIMULUS insert ...'");
        phrase->failed = true;
    }
    last->next = (term_t *)phrase->next;
}

void wits_read_edit(checker_t *checker, const statement_t *line, edits_t *edits) {
    edit_t *edit = BUMP_NEW(checker->scratch, edit_t, 1);
    *edit = (edit_t){.number = edits->all.count, .statement = *line};
    edit->statement.edit = edit;
    phrase_t phrase = wits_phrase(checker->reporter, line);
    if (wits_take(&phrase, "remove")) {
        edit->kind = EDIT_REMOVE;
        edit->path = wits_take_path(&phrase);
        wits_refuse_label(&phrase);
        wits_end_phrase(&phrase);
    } else if (wits_take(&phrase, "replace")) {
        edit->kind = EDIT_REPLACE;
        edit->path = wits_take_path(&phrase);
        wits_expect(&phrase, "with");
        edit->statement.terms = wits_take_term(&phrase, "a statement");
    } else {
        bool is_timed = wits_take(&phrase, "on");
        if (is_timed) edit->stimulus = wits_find_stimulus(checker, wits_take_name(&phrase, "the name of a stimulus"));
        phrase.failed |= is_timed && !edit->stimulus;
        wits_expect(&phrase, "insert");
        read_insertion(checker, &phrase, edit, is_timed);
    }
    if (phrase.failed || !edit->path) return;
    BUMP_PUSH(checker->scratch, edits->all, edit);
    edits->meaning = hash_statement(edits->meaning, line);
}

// ---- Applying

// The numbers of the edits whose paths end in one name, in order.
typedef struct namesakes_t {
    ARRAY(uint32_t) numbers;
} namesakes_t;

void wits_index_edits(checker_t *checker, edits_t *edits) {
    for (uint32_t i = 0; i < edits->all.count; i++) {
        uint64_t key = hash_text(0, edits->all.items[i]->path->text);
        namesakes_t *namesakes = wits_map_get(&edits->by_name, key);
        if (!namesakes) namesakes = BUMP_NEW(checker->scratch, namesakes_t, 1);
        wits_map_put(checker->scratch, &edits->by_name, key, namesakes);
        BUMP_PUSH(checker->scratch, namesakes->numbers, i);
    }
}

// A statement of the block that is being edited. It waits with the next edit that names it, so that the work grows
// with the edits and the statements, and not with their product.
typedef struct edited_line_t {
    statement_t statement; // a copy, as a behavior's statements serve all its calls
    struct edited_line_t *before, *after;
    struct edited_line_t *next; // that waits with the same edit
} edited_line_t;

typedef struct editor_t {
    builder_t *builder;
    edited_line_t ends; // the list is a ring through this
    uint32_t waiting, soonest;
} editor_t;

// The first edit from `first` on whose path ends in one of the statement's names; or NONE.
static uint32_t next_edit_for(const edits_t *edits, const statement_t *statement, uint32_t first) {
    const char *names[2];
    wits_names_of(statement, names);
    uint32_t next = NONE;
    for (uint32_t i = 0; i < 2; i++) {
        const namesakes_t *namesakes = wits_map_get(&edits->by_name, hash_text(0, names[i]));
        if (!namesakes) continue;
        uint32_t low = 0, high = namesakes->numbers.count;
        while (low < high) {
            uint32_t middle = low + (high - low) / 2;
            if (namesakes->numbers.items[middle] < first)
                low = middle + 1;
            else
                high = middle;
        }
        if (low < namesakes->numbers.count) next = MIN(next, namesakes->numbers.items[low]);
    }
    return next;
}

static void await_edit(editor_t *editor, edited_line_t *candidate, uint32_t first) {
    uint32_t number = next_edit_for(editor->builder->edits, &candidate->statement, first);
    if (number == NONE) return;
    candidate->next = editor->builder->searches[number].candidates;
    editor->builder->searches[number].candidates = candidate;
    editor->waiting++;
    editor->soonest = MIN(editor->soonest, number);
}

static edited_line_t *put_before(editor_t *editor, edited_line_t *after, const statement_t *statement) {
    edited_line_t *own = BUMP_NEW(editor->builder->checker->scratch, edited_line_t, 1);
    *own = (edited_line_t){*statement, after->before, after, NULL};
    return after->before = own->before->after = own;
}

static void note_shift(editor_t *editor, const edit_t *edit, const edited_line_t *target) {
    if (edit->kind == EDIT_REPLACE || term_is(target->statement.terms, "on")) return;
    const edited_line_t *next = target->after;
    while (next != &editor->ends && term_is(next->statement.terms, "on")) next = next->after; // clean-up is no child
    editor->builder->shift = edit;
    if (next == &editor->ends && edit->kind != EDIT_BEFORE) editor->builder->shift_of_last = edit;
}

// Whether the target stays.
static bool make_edit(editor_t *editor, const edit_t *edit, edited_line_t *target) {
    note_shift(editor, edit, target);
    if (edit->kind != EDIT_REMOVE) {
        edited_line_t *added = put_before(editor, edit->kind == EDIT_AFTER ? target->after : target, &edit->statement);
        if (edit->kind == EDIT_REPLACE && !added->statement.label) added->statement.label = target->statement.label;
        await_edit(editor, added, edit->number + 1);
    }
    bool is_alone = target->before == target->after;
    editor->builder->searches[edit->number].would_empty |= is_alone;
    if (is_alone || edit->kind == EDIT_BEFORE || edit->kind == EDIT_AFTER) return true;
    target->before->after = target->after;
    target->after->before = target->before;
    return false;
}

static void try_edit(editor_t *editor, const edit_t *edit) {
    builder_t *builder = editor->builder;
    edit_search_t *search = &builder->searches[edit->number];
    edited_line_t *first = NULL, *target = NULL;
    uint32_t count = 0;
    for (edited_line_t *each; (each = search->candidates) != NULL; count++) { // back into the order of their coming
        search->candidates = each->next;
        each->next = first;
        first = each;
    }
    editor->waiting -= count;
    if (!wits_charge(builder->checker, edit->path->span, count / 4)) return;
    // A redirect's copy gets the edits of its original, and is no second match for them.
    for (edited_line_t *each = first; each; each = each->next) {
        if (wits_try_path(builder->checker, edit->path, original_place(builder), &each->statement,
                          builder->at.twin ? NULL : search))
            target = each;
    }
    for (edited_line_t *each = first, *next; each; each = next) {
        next = each->next;
        if (each != target || make_edit(editor, edit, target)) await_edit(editor, each, edit->number + 1);
    }
}

const statement_t *wits_edit_block(builder_t *builder, const statement_t *statements) {
    const edits_t *edits = builder->edits;
    builder->shift = builder->shift_of_last = NULL;
    const statement_t *named = edits ? statements : NULL;
    while (named && next_edit_for(edits, named, builder->at.first_edit) == NONE) named = named->next;
    if (!named) return statements;
    editor_t editor = {builder, {.before = &editor.ends, .after = &editor.ends}, .soonest = NONE};
    for (const statement_t *each = statements; each; each = each->next)
        await_edit(&editor, put_before(&editor, &editor.ends, each), builder->at.first_edit);
    for (uint32_t i = editor.soonest; editor.waiting; i++) {
        if (builder->searches[i].candidates) try_edit(&editor, edits->all.items[i]);
    }
    for (edited_line_t *each = editor.ends.after; each != &editor.ends; each = each->after)
        each->statement.next = each->after == &editor.ends ? NULL : &each->after->statement;
    return &editor.ends.after->statement;
}

const statement_t *wits_edit_statement(builder_t *builder, const statement_t *statement) {
    const statement_t *body = wits_edit_block(builder, statement->body);
    if (body == statement->body) return statement;
    statement_t *copy = wits_bump_copy(builder->checker->scratch, statement, 1, sizeof *copy);
    copy->body = (statement_t *)body;
    return copy;
}

// An inherited edit was checked in its own character's tree. Here a later one may have removed what it was for.
void wits_check_edits(builder_t *builder) {
    const edits_t *edits = builder->edits;
    for (uint32_t i = edits->inherited; i < edits->all.count && !builder->checker->reporter->overflowed; i++) {
        const term_t *path = edits->all.items[i]->path;
        const edit_search_t *search = &builder->searches[i];
        const edit_t *earlier = NULL;
        for (uint32_t k = 0; !search->count && k < i; k++) {
            if (edits->all.items[k]->kind == EDIT_REMOVE && !strcmp(edits->all.items[k]->path->text, path->text))
                earlier = edits->all.items[k];
        }
        if (earlier)
            wits_report(builder->checker->reporter, path->span, E_UNKNOWN_NAME, "'%s' has been removed, at %s",
                        path->text, wits_place_text(builder->checker->reporter, earlier->path->span));
        else if (wits_end_search(builder->checker, path, search, &builder->paths) && search->would_empty)
            wits_report(builder->checker->reporter, path->span, E_SYNTAX,
                        "'%s' is all that its block has; remove the block, or replace this", path->text);
    }
}
