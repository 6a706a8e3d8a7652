// Putting a system's root above what a dispatcher was written to run.
#include "world/chain/roots.h"

// ---- The source

static bool is_runs(const statement_t *line) {
    return !line->label && !line->brace.file && term_is(line->terms, "runs") && line->terms->next &&
           !line->terms->next->next && line->terms->next->kind != TERM_MARK;
}

static const statement_t *find_runs(const symbol_t *symbol) {
    const statement_t *line = symbol->statement->body;
    while (line && !is_runs(line)) line = line->next;
    return line;
}

// `runs X` becomes `runs ROOT(NAME, X)`, where the name is the declaration's own. X may be null.
static statement_t *runs_root(checker_t *checker, const symbol_t *symbol, const char *root, const term_t *runs) {
    term_t *terms = BUMP_NEW(checker->scratch, term_t, 3);
    span_t span = symbol->span;
    terms[0] = (term_t){TERM_NAME, span, span, "runs", .next = &terms[1]};
    terms[1] = (term_t){TERM_CALL, span, span, root, .count = runs ? 2 : 1, .operands = &terms[2]};
    terms[2] = (term_t){TERM_NAME, span, span, symbol->name, .next = (term_t *)runs};
    return wits_bump_copy(checker->scratch, &(statement_t){span, .terms = terms}, 1, sizeof(statement_t));
}

static const character_t *parent_of(checker_t *checker, const symbol_t *symbol) {
    const term_t *colon = symbol->statement->terms->next->next;
    symbol_t *parent =
        term_is(colon, ":") && colon->next ? wits_peek(checker, SPACE_CHARACTERS, colon->next->text) : NULL;
    return parent && !parent->busy && wits_resolve(checker, parent, symbol->span) ? wits_character_of(parent) : NULL;
}

// What the nearest ancestor that runs anything was written to run.
static const term_t *inherited_mind(const character_t *character) {
    while (character && !find_runs(character->symbol)) character = character->parent;
    const term_t *runs = character ? find_runs(character->symbol)->terms->next : NULL;
    return runs && strchr(runs->text, ' ') && runs->kind == TERM_CALL ? runs->operands->next : runs;
}

void wits_put_root(checker_t *checker, symbol_t *symbol, const char *root) {
    const statement_t *runs = find_runs(symbol);
    const term_t *mind = runs ? runs->terms->next : inherited_mind(parent_of(checker, symbol));
    statement_t *copy = wits_bump_copy(checker->scratch, symbol->statement, 1, sizeof *copy);
    statement_t *last = copy->body = runs_root(checker, symbol, root, mind);
    for (const statement_t *line = symbol->statement->body; line; line = line->next) {
        if (line != runs) last = last->next = wits_bump_copy(checker->scratch, line, 1, sizeof *line);
    }
    last->next = NULL;
    if (!copy->brace.file) copy->brace = symbol->span;
    symbol->statement = copy;
}

bool wits_says_what_it_runs(const character_t *character) {
    return find_runs(character->symbol) != NULL;
}

bool wits_is_written_to_run(const character_t *character) {
    while (character && !find_runs(character->symbol)) character = character->parent;
    return character != NULL;
}

bool wits_says_it_leads(const character_t *dispatcher, const character_t *character) {
    for (const statement_t *line = dispatcher->symbol->statement->body; line; line = line->next) {
        for (const term_t *term = term_is(line->terms, "leads") ? line->terms->next : NULL; term; term = term->next) {
            if (term_is(term, character->declared.name)) return true;
        }
    }
    return false;
}

// ---- A dispatcher's own behavior. Its frame is the running child.

static wits_outcome tick_mind(think_t *think, const node_t *node) {
    uint32_t was_running = *frame_of(think, node), effects = think->effects;
    bool is_running = (was_running ? tick_node(think, node + 1) : start_node(think, node + 1)) == WITS_RUNNING;
    *frame_of(think, node) = is_running;
    if (!is_running && (was_running || think->effects != effects)) tick_again(think);
    return WITS_RUNNING;
}

static wits_outcome start_mind(think_t *think, const node_t *node) {
    *frame_of(think, node) = 0;
    return tick_mind(think, node);
}

static const runner_t mind_runner = {.name = "own mind", start_mind, tick_mind, wits_halt_chosen};

draft_t *wits_build_own_mind(builder_t *builder, const term_t *runs) {
    draft_t *draft = wits_draft_part(builder, &mind_runner, NULL, NULL);
    wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
    builder->base = draft->end;
    // After `runs`, a behavior needs no brackets.
    term_t *call = wits_bump_copy(builder->checker->scratch, runs, 1, sizeof *runs);
    if (call->kind == TERM_NAME) call->kind = TERM_CALL;
    statement_t statement = {runs->span, .terms = call};
    wits_adopt(draft, wits_build_statement(builder,
                                           wits_bump_copy(builder->checker->scratch, &statement, 1, sizeof statement)));
    builder->base = draft->end;
    return draft;
}

// ---- A root's children

wits_outcome wits_run_each_child(think_t *think, const node_t *node, bool is_starting) {
    uint32_t *field = frame_of(think, node);
    for (const node_t *child = node + 1; child < node + node->size; child += child->size, field++) {
        wits_outcome outcome = is_starting || !*field ? start_node(think, child) : tick_node(think, child);
        *field = outcome == WITS_RUNNING ? (uint32_t)(child - node) : 0;
    }
    return WITS_RUNNING;
}

void wits_halt_each_child(think_t *think, const node_t *node) {
    const uint32_t *field = frame_of(think, node);
    for (const node_t *child = node + 1; child < node + node->size; child += child->size) {
        if (*field++) halt_node(think, child);
    }
}

void wits_add_child_fields(builder_t *builder, draft_t *draft) {
    for (const draft_t *child = draft->first; child; child = child->next) {
        wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
        wits_depend_on(draft, child->info.identity);
    }
    draft->lasting = draft->info.place->span;
}

const node_t *wits_find_root(const character_t *character, const runner_t *runner) {
    const tree_t *tree = character->tree;
    for (uint32_t at = 0; tree && at < tree->nodes->size; at++) {
        if (tree->nodes[at].runner == runner) return &tree->nodes[at];
    }
    return NULL;
}
