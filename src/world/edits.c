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

static statement_t *copy_of(builder_t *builder, const statement_t *statement, statement_t *next) {
    statement_t *copy = wits_bump_copy(builder->checker->scratch, statement, 1, sizeof *copy);
    copy->next = next;
    return copy;
}

// The list with the edit made at `target`. A behaviour's statements serve all its calls, so they are never changed.
static const statement_t *make_edit(builder_t *builder, const edit_t *edit, const statement_t *list,
                                    const statement_t *target) {
    statement_t *first = NULL, **link = &first, *rest = target->next;
    for (; list != target; list = list->next, link = &(*link)->next) *link = copy_of(builder, list, NULL);
    if (edit->kind == EDIT_BEFORE) rest = (statement_t *)target;
    if (edit->kind != EDIT_REMOVE) rest = copy_of(builder, &edit->statement, rest);
    if (edit->kind == EDIT_REPLACE && !rest->label) rest->label = target->label;
    *link = edit->kind == EDIT_AFTER ? copy_of(builder, target, rest) : rest;
    return first;
}

static void note_shift(builder_t *builder, const edit_t *edit, const statement_t *target) {
    if (edit->kind == EDIT_REPLACE || term_is(target->terms, "on")) return;
    const statement_t *next = target->next;
    while (next && term_is(next->terms, "on")) next = next->next; // clean-up is no child
    builder->shift = edit;
    if (!next && edit->kind != EDIT_BEFORE) builder->shift_of_last = edit;
}

const statement_t *wits_edit_block(builder_t *builder, const statement_t *statements) {
    const edits_t *edits = builder->edits;
    builder->shift = builder->shift_of_last = NULL;
    if (!edits) return statements;
    // Comparing a name is a small part of the work of checking one.
    for (const statement_t *each = statements; each; each = each->next) {
        if (!wits_charge(builder->checker, each->span, edits->all.count / 16)) return statements;
    }
    for (uint32_t i = builder->at.first_edit; statements && i < edits->all.count; i++) {
        const edit_t *edit = edits->all.items[i];
        // A redirect's copy gets the edits of its original, and is no second match for them.
        edit_search_t *search = builder->at.twin ? NULL : &builder->searches[i];
        const statement_t *target = NULL;
        for (const statement_t *each = statements; each; each = each->next) {
            if (wits_try_path(builder->checker, edit->path, original_place(builder), each, search)) target = each;
        }
        const statement_t *edited = target ? make_edit(builder, edit, statements, target) : statements;
        if (target) note_shift(builder, edit, target);
        builder->searches[i].would_empty |= !edited;
        if (edited) statements = edited;
    }
    return statements;
}

const statement_t *wits_edit_statement(builder_t *builder, const statement_t *statement) {
    const statement_t *body = wits_edit_block(builder, statement->body);
    if (body == statement->body) return statement;
    statement_t *copy = copy_of(builder, statement, statement->next);
    copy->body = (statement_t *)body;
    return copy;
}

// An inherited edit was checked in its own character's tree. Here a later one may have removed what it was for.
void wits_check_edits(builder_t *builder) {
    const edits_t *edits = builder->edits;
    for (uint32_t i = edits->inherited; i < edits->all.count; i++) {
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
