// Impulses: triggers with a priority of their own.
//
//   impulse { STATEMENTS }    runs instant code and lets the choice go on, without halting what is running
//   redirect to PATH          runs, here, a statement that stands elsewhere in the tree
#include "mind/tree/tree.h"
#include "world/edits.h"

// ---- Instant impulses

const phrasing_t wits_fired_phrasing = {.text = "fired, and let the choice go on"};

// It hides its effects from the nodes above it, for which it is a child that could not run. Its clauses are inside it,
// so a cooldown does see them.
static wits_outcome start_aside(think_t *think, const node_t *node) {
    interruption_t interruption = think->interruption;
    uint32_t effects = think->effects;
    think->interruption.node = NULL;
    start_node(think, node + 1);
    think->interruption = interruption;
    if (think->effects == effects) return WITS_FAILURE;
    think->effects = effects;
    explain(think, node, &wits_fired_phrasing, NULL);
    // It may fire again with nothing changed, so the agent must not sleep through the next step.
    tick_again(think);
    return WITS_FAILURE;
}

static const runner_t aside_runner = {.name = "aside", start_aside, NULL, NULL, .is_barred = wits_first_is_barred};
static const runner_t impulse_runner = {
    .name = "impulse", wits_start_first, NULL, NULL, .is_barred = wits_first_is_barred};

static draft_t *set_aside(builder_t *builder, draft_t *inner) {
    draft_t *draft = wits_draft_part(builder, &aside_runner, NULL, inner);
    draft->outlook.gives_way = true;
    return draft;
}

static draft_t *build_impulse(builder_t *builder, phrase_t *phrase) {
    draft_t *draft = wits_draft(builder, &impulse_runner, NULL);
    wits_adopt(draft, wits_build_body(builder, wits_take_block(phrase)));
    if (draft->lasting.file)
        wits_report(
            phrase->reporter, draft->lasting, E_NOT_INSTANT,
            "an impulse must end at once, but this can last; use 'set' and actions that are declared 'instant'");
    draft->enclose = set_aside;
    return draft;
}

const node_kind_t wits_impulse_kind = {"impulse", build_impulse};

// ---- Redirects
//
// A running node's frame has one place, so a redirect is a copy of its target, as a call is of its behavior. What
// outlasts a run (cooldowns, what a choice has used) goes by the original's identity, so the two share it.

static const runner_t redirect_runner = {.name = "redirect",
                                         wits_start_first,
                                         wits_tick_first,
                                         wits_halt_first,
                                         .wraps = true,
                                         .adopt = wits_adopt_as_is,
                                         .is_barred = wits_first_is_barred};

static bool has_redirect(const statement_t *statement) {
    for (const term_t *term = statement->terms; term; term = term->next) {
        if (term_is(term, wits_redirect_kind.keyword)) return true;
    }
    for (const statement_t *child = statement->body; child; child = child->next) {
        if (has_redirect(child)) return true;
    }
    return false;
}

void wits_look_for_redirects(compiler_t *compiler) {
    for (uint32_t i = 0; i < compiler->symbols.count; i++)
        compiler->has_redirects |= has_redirect(compiler->symbols.items[i]->statement);
}

static const site_t *find_target(builder_t *builder, const term_t *path) {
    const survey_t *survey = builder->survey;
    const site_t *target = NULL;
    edit_search_t search = {0};
    const sites_t *sites = wits_map_get(&survey->sites, hash_text(0, path->text));
    uint32_t count = sites ? sites->all.count : 0;
    if (!wits_charge(builder->checker, path->span, count / 16)) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const site_t *site = sites->all.items[i];
        if (wits_try_path(builder->checker, path, site->place->parent, site->statement, &search)) target = site;
    }
    if (!wits_end_search(builder->checker, path, &search, &survey->places)) return NULL;
    for (const redirection_t *outer = builder->redirection; outer; outer = outer->outer) {
        if (outer->target != target) continue;
        wits_report(builder->checker->reporter, path->span, E_CYCLE, "'%s' leads back to this redirect", path->text);
        return NULL;
    }
    return target;
}

// A name that is kept in a frame has a value only while its behavior runs.
static bool needs_frames(const local_t *local) {
    while (local && (local->symbol || local->value->constant)) local = local->outer;
    return local != NULL;
}

static void build_copy(builder_t *builder, draft_t *draft, const term_t *path, const site_t *target) {
    checker_t *checker = builder->checker;
    const context_t *context = builder->at.contexts;
    while (context && context->names->identity != target->at.names->identity) context = context->outer;
    if (!context && needs_frames(target->locals)) {
        wits_report(checker->reporter, path->span, E_NOT_CONSTANT,
                    "'%s' may use the arguments or local memory of '%s', so only a redirect inside that can lead to it",
                    path->text, target->at.names->name);
        return;
    }
    position_t at = builder->at;
    const local_t *locals = checker->locals;
    redirection_t redirection = {at.place, target, builder->redirection};
    checker->locals = context ? context->locals : target->locals;
    builder->redirection = &redirection;
    builder->at.scope = at.place;
    builder->at.names = target->at.names;
    builder->at.twin = target->place->parent;
    builder->at.first_edit = target->at.first_edit;
    wits_adopt(draft, wits_build_statement(builder, target->statement));
    builder->redirection = redirection.outer;
    builder->at = at;
    checker->locals = locals;
    if (wits_end_as_first(draft)->lasting.file) draft->lasting = at.place->span;
}

static draft_t *build_redirect(builder_t *builder, phrase_t *phrase) {
    draft_t *draft = wits_draft(builder, &redirect_runner, NULL);
    wits_expect(phrase, "to");
    const term_t *path = wits_take_path(phrase);
    const site_t *target = path && !builder->only_checking ? find_target(builder, path) : NULL;
    if (target) build_copy(builder, draft, path, target);
    return draft;
}

const node_kind_t wits_redirect_kind = {"redirect", build_redirect};
