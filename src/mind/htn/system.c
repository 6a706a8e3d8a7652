// Tasks in the language, and the planner's row in the table of systems.
//
//   task NAME[(PARAMETERS)] { BRANCHES }
//   TASK(ARGUMENTS)    plan TASK(ARGUMENTS) [every DURATION] [retry_after DURATION]
//   running(NAME)      running(TASK.BRANCH)
#include "mind/binding/pace.h"
#include "mind/htn/build.h"
#include "mind/htn/htn.h"
#include "mind/htn/witness.h"

htn_part_t *wits_htn_part(const wits_program *program) {
    return program->parts[row_of(program, &wits_htn_system)];
}

// ---- Tasks

static void resolve_task(checker_t *checker, symbol_t *symbol) {
    task_source_t *source = BUMP_NEW(checker->scratch, task_source_t, 1);
    phrase_t phrase = wits_declaration_phrase(checker, symbol, &source->signature);
    source->body = wits_take_block(&phrase);
    wits_end_phrase(&phrase);
    if (!source->body && !phrase.failed)
        wits_report(checker->reporter, symbol->statement->brace, E_SYNTAX,
                    "a task needs a branch, such as 'idle: wait'");
    symbol->data = source;
}

static const expr_t **check_call(checker_t *checker, const symbol_t *symbol, const term_t *call) {
    return wits_check_arguments(checker, call, &((const task_source_t *)symbol->data)->signature);
}

static draft_t *build_call(builder_t *builder, symbol_t *symbol, const term_t *call) {
    return wits_build_planner(builder, symbol, check_call(builder->checker, symbol, call), NULL, NULL);
}

// One that no character reaches is built anyway, for its errors.
static void check_unreached(compiler_t *compiler, symbol_t *symbol) {
    const task_source_t *source = symbol->data;
    if (source->is_built) return;
    const expr_t *unknowns[MAX_ARGUMENTS];
    builder_t builder = wits_trial_builder(compiler, symbol, &source->signature, unknowns);
    wits_build_planner(&builder, symbol, unknowns, NULL, NULL);
}

const declaration_kind_t wits_task_kind = {
    {"a task", SPACE_NODES, resolve_task, NULL, false}, "task", check_unreached, build_call};

// ---- Statements and functions

static draft_t *build_plan(builder_t *builder, phrase_t *phrase) {
    const term_t *call = wits_take_term(phrase, "a call of a task");
    symbol_t *symbol = wits_peek_task(builder->checker, call);
    if (!symbol && !phrase->failed)
        wits_report(phrase->reporter, call->span, E_TYPE, "expected a call of a task, as in 'plan attack(foe)'");
    planner_pace_t pace = wits_take_planner_pace(builder, phrase);
    if (!symbol) return wits_draft(builder, NULL, NULL);
    return wits_build_planner(builder, symbol, check_call(builder->checker, symbol, call), pace.period,
                              pace.retry_after);
}

static draft_t *refuse_stray(builder_t *builder, phrase_t *phrase) {
    wits_report(phrase->reporter, phrase->last->span, E_SYNTAX,
                "'%s' is for the planner, so it must stand directly in a branch of a task", phrase->last->text);
    phrase->failed = true;
    return wits_draft(builder, NULL, NULL);
}

static const expr_t *use_running(checker_t *checker, const term_t *term) {
    htn_builder_t *htn = wits_htn_part(compiler_of(checker)->program)->building;
    const term_t *path = term->operands, *first = path->kind == TERM_MEMBER ? path->operands : path;
    if (!htn) return wits_refuse(checker, term->span, E_SYNTAX, "'running' belongs in the 'when' of a task's branch");
    if (first->kind != TERM_NAME)
        return wits_refuse(checker, path->span, E_SYNTAX, "expected a task, a branch, or TASK.BRANCH");
    plan_sought_t *sought = BUMP_NEW(checker->keep, plan_sought_t, 1);
    BUMP_PUSH(checker->scratch, htn->mentions, (htn_mention_t){path, htn->task, sought});
    return wits_make_expr(checker, (expr_t){OP_HOOK, BOOL_TYPE, term->span, .hook = {wits_is_running_hook, sought},
                                            .meaning = hash_text(hash_text(0, first->text), path->text)});
}

// ---- The row

static void prepare(compiler_t *compiler) {
    wits_program *program = compiler->program;
    program->parts[row_of(program, &wits_htn_system)] = BUMP_NEW(&program->bump, htn_part_t, 1);
}

static void finish(compiler_t *compiler) {
    const wits_program *program = compiler->program;
    htn_part_t *part = wits_htn_part(program);
    if (part->has_planners) wits_add_plan_phrasings(compiler);
    part->source = compiler->wording;
}

static const node_kind_t plan_kind = {"plan", build_plan};
static const node_kind_t stray_assume_kind = {"assume", refuse_stray}, stray_later_kind = {"later", refuse_stray};
static const function_t running_function = {"running", 1, use_running};

static const declaration_kind_t *const declarations[] = {&wits_task_kind, NULL};
static const node_kind_t *const nodes[] = {&plan_kind, &stray_assume_kind, &stray_later_kind, NULL};
static const function_t *const functions[] = {&running_function, NULL};
static const phrasing_t *const phrasings[] = {
    &wits_branch_banned_phrasing,
    &wits_branch_resting_phrasing,
    &wits_branch_cooling_phrasing,
    &wits_branch_lapsed_phrasing,
    &wits_nothing_to_continue_phrasing,
    &wits_subtask_failed_phrasing,
    &wits_vain_phrasing,
    NULL,
};
static const witness_t *const witnesses[] = {&wits_plan_witness, NULL};

const system_t wits_htn_system = {
    .declarations = declarations,
    .nodes = nodes,
    .functions = functions,
    .phrasings = phrasings,
    .witnesses = witnesses,
    .prepare = prepare,
    .finish = finish,
    .mend = wits_mend_plans,
    .recast = wits_recast_plans,
};
