// Changing a relation, in a tree or in a test.
//
//   add NAME(VALUE, ...)    remove NAME(VALUE or _, ...)    clear NAME
#include "base/status.h"
#include "mind/relations/relations.h"
#include "world/test_statement.h"
#include "world/world.h"

// `clear` is a removal that knows no word.
typedef struct row_change_t {
    row_pattern_t pattern;
    const code_t *row;
    bool adds;
} row_change_t;

static addition_t make_change(think_t *think, const row_change_t *change) {
    const uint32_t *row = run_code(&think->machine, change->row);
    if (change->adds)
        return wits_add_to_relation(think->state, think->block, think->lane, change->pattern.relation, row);
    wits_remove_from_relation(think->state, think->block, think->lane, &change->pattern, row);
    return ROW_ADDED;
}

// The phrase stands after the keyword. Returns the row.
static const expr_t *read_change(checker_t *checker, phrase_t *phrase, row_change_t *change) {
    const term_t *keyword = phrase->last, *term;
    const relation_t *relation = change->pattern.relation = wits_take_relation(checker, phrase, &term);
    change->adds = term_is(keyword, "add");
    if (!relation) return wits_make_error(checker, term->span);
    if (relation->keeper)
        wits_report(checker->reporter, term->word, E_NOT_WRITABLE, "only the daemon '%s' may change '%s'",
                    relation->keeper, term->text);
    if (!term_is(keyword, "clear")) return wits_check_row(checker, &change->pattern, term, !change->adds);
    if (term->kind == TERM_CALL)
        return wits_refuse(checker, term->span, E_SYNTAX,
                           "'clear' takes no brackets; to drop some rows, write 'remove'");
    return wits_make_constant(checker, term->span, INT_TYPE, NULL);
}

// ---- In trees

static wits_outcome run_change(think_t *think, const node_t *node) {
    const row_change_t *change = node->data;
    commit(think);
    addition_t addition = make_change(think, change);
    think->out_of_memory |= addition == ROW_NO_MEMORY;
    if (addition == ROW_NO_ROOM) explain(think, node, &change->pattern.relation->full, NULL);
    return addition == ROW_ADDED ? WITS_SUCCESS : WITS_FAILURE;
}

static const runner_t change_runner = {.name = "rows", run_change, NULL, NULL};

static draft_t *build_change(builder_t *builder, phrase_t *phrase) {
    row_change_t *change = BUMP_NEW(builder->keep, row_change_t, 1);
    change->row = wits_compile_expr(builder->compiler, read_change(builder->checker, phrase, change));
    draft_t *draft = wits_draft(builder, &change_runner, change);
    draft->outlook.never_fails = !change->adds;
    return draft;
}

const node_kind_t wits_add_row_kind = {"add", build_change};
const node_kind_t wits_remove_rows_kind = {"remove", build_change};
const node_kind_t wits_clear_rows_kind = {"clear", build_change};

// ---- In tests

static const void *read_in_test(test_reader_t *reader, phrase_t *phrase) {
    row_change_t *change = BUMP_NEW(reader->checker->keep, row_change_t, 1);
    const expr_t *row = read_change(reader->checker, phrase, change);
    change->row = wits_compile_expr(reader->compiler, wits_admit_to_test(reader, row));
    return change;
}

static wits_status play_in_test(test_stage_t *stage, const void *data) {
    const row_change_t *change = data;
    addition_t addition = make_change(wits_enter_agent(stage->world->work.thinkers[0], (uint32_t)stage->agent), change);
    if (addition == ROW_NO_ROOM)
        return FAIL(&stage->world->error, WITS_ERROR_LIMIT, "%s", change->pattern.relation->full.text);
    return addition == ROW_ADDED ? WITS_OK : FAIL(&stage->world->error, WITS_ERROR_MEMORY, "out of memory");
}

const test_statement_t wits_add_row_statement = {"add", read_in_test, play_in_test, true, true};
const test_statement_t wits_remove_rows_statement = {"remove", read_in_test, play_in_test, true, true};
const test_statement_t wits_clear_rows_statement = {"clear", read_in_test, play_in_test, true, true};
