// The row of time slicing in the table of systems: its tables, the parameter `thinking.every`, and `budget` in a test.
//
//   budget NUMBER    budget none
#include "world/slices/job.h"
#include "world/slices/slices.h"
#include "world/test_statement.h"

static void prepare(compiler_t *compiler) {
    wits_program *program = compiler->program;
    slices_part_t *part = program->parts[row_of(program, &wits_slices_system)] =
        BUMP_NEW(&program->bump, slices_part_t, 1);
    part->pace_table = wits_add_world_table(compiler, &wits_pace_table);
    part->rate_table = wits_add_world_table(compiler, &wits_rate_table);
    part->cursor_table = wits_add_world_table(compiler, &wits_cursor_table);
}

// ---- thinking.every

static bool term_mentions_period(const term_t *term) {
    if (term->kind == TERM_MEMBER && term_is(term->operands, "thinking")) return true;
    for (const term_t *operand = term->operands; operand; operand = operand->next) {
        if (term_mentions_period(operand)) return true;
    }
    return false;
}

static bool mentions_period(const statement_t *statement) {
    if (statement->brace.file && term_is(statement->terms, "thinking")) return true;
    for (const term_t *term = statement->terms; term; term = term->next) {
        if (term_mentions_period(term)) return true;
    }
    for (const statement_t *line = statement->body; line; line = line->next) {
        if (mentions_period(line)) return true;
    }
    return false;
}

// Declares the parameter for a source that uses it and has not.
static void survey(compiler_t *compiler) {
    static const char text[] = "params thinking { every: duration }";
    checker_t *checker = &compiler->checker;
    bool used = false;
    for (uint32_t i = 0; !used && i < compiler->symbols.count; i++)
        used = compiler->symbols.items[i]->statement && mentions_period(compiler->symbols.items[i]->statement);
    if (!used || wits_peek(checker, SPACE_VALUES, "thinking")) return;
    const statement_t *statement = wits_parse_built_in(compiler, "built-in", text, sizeof text - 1);
    if (!statement) return; // there are so many errors that nothing more is read
    symbol_t *symbol = wits_declare(checker, &wits_params_kind.symbol, statement->terms->next, statement);
    BUMP_PUSH(checker->scratch, compiler->symbols, symbol);
}

static void finish(compiler_t *compiler) {
    const variable_t *period = wits_map_get(&compiler->program->names, name_key(WITS_KIND_PARAMETER, "thinking.every"));
    if (period && period->declared.type != DURATION_TYPE)
        wits_report(&compiler->reporter, period->declared.span, E_TYPE,
                    "thinking.every sets a think rate, so it is a duration");
    else
        slices_of(compiler->program)->period = period;
}

// ---- In a test

enum { MAX_TEST_BUDGET = 100000 };

static const void *read_budget(test_reader_t *reader, phrase_t *phrase) {
    wits_refuse_label(phrase);
    if (wits_take(phrase, "none")) return NULL;
    const term_t *term = wits_take_term(phrase, "a number of work units");
    uint32_t errors = phrase->reporter->count;
    const uint32_t *work = wits_check_constant(reader->checker, term, INT_TYPE);
    if (!phrase->failed && phrase->reporter->count == errors && *work - 1 >= MAX_TEST_BUDGET)
        wits_report(phrase->reporter, term->span, E_RANGE, "a test's budget is 1 to %d, or 'none'", MAX_TEST_BUDGET);
    return work;
}

static wits_status play_budget(test_stage_t *stage, const void *data) {
    stage->world->slicing.budget = (wits_budget){.work = data ? *(const uint32_t *)data : 0, .quota = USUAL_QUOTA};
    return WITS_OK;
}

static const test_statement_t budget_statement = {.keyword = "budget", .read = read_budget, .play = play_budget};

// ---- The row

static void release(wits_world *world, void *part) {
    for (job_binding_t *binding = part, *next; binding; binding = next) {
        next = binding->next;
        RELEASE(&world->state.allocator, binding, 1);
    }
}

static const declaration_kind_t *const declarations[] = {&wits_job_kind, NULL};
static const phrasing_t *const phrasings[] = {&wits_working_phrasing, NULL};
static const test_statement_t *const test_statements[] = {&budget_statement, NULL};

const system_t wits_slices_system = {
    .declarations = declarations,
    .phrasings = phrasings,
    .test_statements = test_statements,
    .prepare = prepare,
    .survey = survey,
    .finish = finish,
    .release = release,
};
