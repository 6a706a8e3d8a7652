// Statements to drafts, and drafts to a flat tree.
#include "world/builder.h"

#include "world/edits.h"
#include "world/mail/mail.h"
#include "world/stimuli.h"
#include "world/styles.h"

// ---- Drafts

builder_t wits_builder(compiler_t *compiler, bool only_checking) {
    return (builder_t){compiler, &compiler->checker, only_checking ? &compiler->scratch : &compiler->program->bump,
                       .only_checking = only_checking};
}

// A label is named under the nearest label or call, so wrapping it in a plain composite does not change its path.
void wits_enter_place(builder_t *builder, const term_t *label, const char *name, span_t span) {
    const place_t *under = label ? builder->at.scope : builder->at.place;
    uint64_t key = place_key(under ? under->identity : 0, label != NULL, label ? label->text : name);
    const place_t *earlier = wits_map_get(&builder->paths, key);
    if (label && earlier)
        wits_report(builder->checker->reporter, label->span, E_DUPLICATE, "the label '%s' is already used at %s",
                    label->text, wits_place_text(builder->checker->reporter, earlier->span));
    if (label) note_declaration(builder->checker->reporter, label->text, "a label");
    uint32_t rank = label ? 0 : earlier ? earlier->rank + 1 : 1;
    place_t *place = KEEP(builder, (place_t){builder->at.place,
                                             under,
                                             label ? label->text : name,
                                             name,
                                             "",
                                             rank,
                                             0,
                                             hash_word(key, rank),
                                             span,
                                             {0, 0}});
    wits_program *program = builder->compiler->program;
    if (!builder->only_checking) place->number = BUMP_PUSH(builder->keep, program->places, place);
    wits_map_put(builder->checker->scratch, &builder->paths, key, place);
    builder->at.place = place;
    builder->at.depth++;
    if (label) builder->at.scope = place;
    if (builder->survey) wits_follow_survey(builder);
}

builder_t wits_trial_builder(compiler_t *compiler, const symbol_t *symbol, const signature_t *signature,
                             const expr_t **unknowns) {
    wits_make_unknowns(&compiler->checker, symbol->span, signature, unknowns);
    builder_t builder = wits_builder(compiler, true);
    wits_enter_place(&builder, NULL, symbol->name, symbol->span);
    return builder;
}

draft_t *wits_draft(builder_t *builder, const runner_t *runner, const void *data) {
    const place_t *place = builder->at.place;
    draft_t *draft = BUMP_NEW(builder->checker->scratch, draft_t, 1);
    *draft = (draft_t){
        {runner, .data = data, .size = 1}, {.place = place, .identity = place->identity}, .end = builder->base};
    draft->original = original_place(builder)->identity;
    if (builder->compiler->node_count++ == MAX_NODES)
        wits_report(builder->checker->reporter, place->span, E_LIMIT,
                    "a program may have at most %d nodes, once its calls are expanded", MAX_NODES);
    return draft;
}

draft_t *wits_draft_part(builder_t *builder, const runner_t *runner, const void *data, draft_t *inner) {
    draft_t *draft = wits_draft(builder, runner, data);
    draft->info.identity = hash_text(draft->info.identity, runner->name);
    if (inner) wits_adopt(draft, inner);
    return draft;
}

void wits_adopt(draft_t *parent, draft_t *child) {
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->child_count++;
    parent->node.size += child->node.size;
    parent->end = (extent_t){MAX(parent->end.frames, child->end.frames), MAX(parent->end.slots, child->end.slots)};
    if (!parent->lasting.file) parent->lasting = child->lasting;
    parent->outlook.cleans_up |= child->outlook.cleans_up;
    parent->outlook.writes |= child->outlook.writes;
    if (!parent->outlook.claims) parent->outlook.claims = child->outlook.claims;
    if (!parent->outlook.takes) parent->outlook.takes = child->outlook.takes;
}

uint32_t wits_add_field(builder_t *builder, draft_t *draft, field_role_t role, const char *name, const type_t *type) {
    uint32_t *end = role == FIELD_TICKET ? &draft->end.slots : &draft->end.frames, offset = *end;
    if (!draft->fields.count) draft->node.frame = offset;
    BUMP_PUSH(builder->checker->scratch, draft->fields, (field_t){name, type, offset, role});
    *end += type->words;
    if (offset <= MAX_STATE_WORDS && *end > MAX_STATE_WORDS)
        wits_report(builder->checker->reporter, draft->info.place->span, E_LIMIT,
                    "what runs at one time may take at most %d bytes", MAX_STATE_WORDS * 4);
    return offset;
}

// ---- Terms

const code_t *wits_take_code(builder_t *builder, phrase_t *phrase, const type_t *type, const char *what) {
    return wits_compile_expr(builder->compiler, wits_check_as(builder->checker, wits_take_term(phrase, what), type));
}

const code_t *wits_take_pure_code(builder_t *builder, phrase_t *phrase, const type_t *type, const char *noun) {
    const code_t *code = wits_take_code(builder, phrase, type, noun);
    if (code->traits & DRAWS_RANDOM)
        wits_report(phrase->reporter, phrase->last->span, E_NOT_PURE,
                    "%s may be worked out any number of times, so it cannot be random; set a memory to one", noun);
    return code;
}

const expr_t *wits_take_test(builder_t *builder, phrase_t *phrase) {
    const term_t *term = wits_take_term(phrase, "a condition");
    if (term_is(phrase->next, "=")) {
        wits_end_phrase(phrase);
        return wits_make_error(builder->checker, term->span);
    }
    const expr_t *expr = wits_check_as(builder->checker, term, BOOL_TYPE);
    if (!(expr->traits & DRAWS_RANDOM)) return expr;
    return wits_refuse(
        builder->checker, expr->span, E_NOT_PURE,
        "a condition may be tested any number of times, so it cannot draw a random number; set a memory to one");
}

// ---- Statements

#define FOR_EACH_KIND(type, kind, builder, list)                                    \
    for (uint32_t row = 0; row < (builder)->compiler->program->system_count; row++) \
        for (const type *const *(kind) = (builder)->compiler->program->systems[row]->list; (kind) && *(kind); (kind)++)

bool wits_at_clauses(builder_t *builder, const phrase_t *phrase) {
    const term_t *term = phrase->next;
    if (!term) return true;
    // The author's own names come first, so that a later clause never changes what an earlier file means.
    if (wits_is_value(builder->checker, term->text)) return false;
    FOR_EACH_KIND (clause_kind_t, kind, builder, clauses) {
        if (term_is(term, (*kind)->keyword)) return true;
    }
    return term_is(term, "when") || term_is(term, "while") || term_is(term, "only") || term_is(term, "except");
}

static const node_kind_t *find_node_kind(builder_t *builder, const char *keyword, near_miss_t *miss) {
    FOR_EACH_KIND (node_kind_t, kind, builder, nodes) {
        if (!strcmp((*kind)->keyword, keyword)) return *kind;
        if (miss) wits_consider_spelling(miss, (*kind)->keyword);
    }
    return NULL;
}

static draft_t *build_call(builder_t *builder, const term_t *call) {
    checker_t *checker = builder->checker;
    symbol_t *symbol = NULL;
    bool declared = wits_peek(checker, SPACE_NODES, call->text) != NULL;
    if (!declared && find_node_kind(builder, call->text, NULL))
        wits_report(checker->reporter, call->word, E_SYNTAX, "'%s' is a keyword, and takes no brackets", call->text);
    else if (!declared && wits_peek(checker, SPACE_VALUES, call->text))
        wits_report(checker->reporter, call->word, E_SYNTAX, "'%s' is a value; to test it, put 'condition' before it",
                    call->text);
    else
        symbol = wits_look_up(checker, SPACE_NODES, call, "action or behavior");
    if (!symbol) return wits_draft(builder, NULL, NULL);
    draft_t *draft = ((const declaration_kind_t *)symbol->kind)->build(builder, symbol, call);
    const action_t *action = symbol->kind == &wits_action_kind.symbol ? symbol->data : NULL;
    draft->outlook.never_fails |= action && action->instant && !action->native;
    return draft;
}

static void refuse_head(builder_t *builder, const term_t *head) {
    reporter_t *reporter = builder->checker->reporter;
    near_miss_t miss = near_miss(reporter, head->text);
    find_node_kind(builder, head->text, &miss);
    if (term_is(head->next, "=") || term_is(head->next, "+=") || term_is(head->next, "-="))
        wits_report(reporter, head->span, E_SYNTAX, "to change a value, put 'set' before it");
    else if (head->kind == TERM_NAME && wits_peek(builder->checker, SPACE_NODES, head->text))
        wits_report(reporter, head->span, E_SYNTAX, "a call needs brackets that touch its name: %s()", head->text);
    else if (head->kind != TERM_NAME || head->in_parentheses || wits_is_value(builder->checker, head->text))
        wits_report(reporter, head->span, E_SYNTAX, "this is a value; to test it, put 'condition' before it");
    else if (wits_at_clauses(builder, &(phrase_t){.next = head}))
        wits_report(reporter, head->span, E_SYNTAX, "'%s' goes after a statement, on its line: sequence %s ... { }",
                    head->text, head->text);
    else
        wits_report(reporter, head->span, E_UNKNOWN_KEYWORD, "'%s' does not begin a statement%s", head->text,
                    wits_suggestion(reporter, &miss));
}

static draft_t *build_head(builder_t *builder, phrase_t *phrase) {
    const term_t *head = wits_take_term(phrase, "a statement");
    builder->phrase = phrase;
    if (head->kind == TERM_CALL) return build_call(builder, head);
    bool is_word = head->kind == TERM_NAME && !head->in_parentheses;
    const node_kind_t *kind = is_word ? find_node_kind(builder, head->text, NULL) : NULL;
    if (kind) return kind->build(builder, phrase);
    if (!phrase->statement->broken) refuse_head(builder, head);
    phrase->failed = true;
    draft_t *draft = wits_draft(builder, NULL, NULL);
    for (const statement_t *child = phrase->statement->body; child; child = child->next) {
        if (!term_is(child->terms, "on")) wits_adopt(draft, wits_build_statement(builder, child));
    }
    return draft;
}

// Steps past the clause's keyword, if it is next. `seen` maps the statement's clauses so far to what they read.
static bool take_clause(builder_t *builder, phrase_t *phrase, const char *keyword, map_t *seen) {
    if (!wits_take(phrase, keyword)) return false;
    if (wits_map_get(seen, hash_text(0, keyword)))
        wits_report(phrase->reporter, phrase->last->span, E_DUPLICATE, "this statement has '%s' already", keyword);
    wits_map_put(builder->checker->scratch, seen, hash_text(0, keyword), phrase);
    return true;
}

static draft_t *apply_clauses(builder_t *builder, phrase_t *phrase, draft_t *draft) {
    const expr_t *entry = NULL, *hold = NULL;
    const mask_t *mask = draft->mask; // that of the behavior that it calls
    draft->mask = NULL;
    map_t seen = {0};
    for (const term_t *before = NULL; phrase->next && phrase->next != before;) {
        before = phrase->next;
        wits_take_mask(builder->checker, phrase, &mask);
        if (take_clause(builder, phrase, "when", &seen)) entry = wits_take_test(builder, phrase);
        if (take_clause(builder, phrase, "while", &seen)) hold = wits_take_test(builder, phrase);
        FOR_EACH_KIND (clause_kind_t, kind, builder, clauses) {
            if (!take_clause(builder, phrase, (*kind)->keyword, &seen)) continue;
            wits_map_put(builder->checker->scratch, &seen, hash_text(0, (*kind)->keyword),
                         (void *)(*kind)->read(builder, phrase));
        }
    }
    FOR_EACH_KIND (clause_kind_t, kind, builder, clauses) {
        const void *data = seen.count ? wits_map_get(&seen, hash_text(0, (*kind)->keyword)) : NULL;
        if (data) draft = (*kind)->apply(builder, data, draft);
    }
    if (is_redirected(builder)) entry = NULL;
    if (hold) draft->node.entry = draft->node.hold = wits_make_condition(builder, hold);
    if (hold && entry)
        entry = wits_make_expr(builder->checker,
                               (expr_t){OP_AND, BOOL_TYPE, phrase->statement->span, OPERANDS(entry, hold)});
    if (entry) draft->node.entry = wits_make_condition(builder, entry);
    return wits_apply_bans(builder, wits_bans_here(builder), wits_apply_mask(builder, mask, draft));
}

// From the inside out: the statement's own node, its clauses, its tags, the stimulus that inserts it, its enclosure.
static draft_t *build_layers(builder_t *builder, const statement_t *statement) {
    const edit_t *edit = statement->edit;
    const local_t *locals = builder->checker->locals;
    extent_t base = builder->base;
    if (builder->survey) wits_survey_statement(builder, statement);
    if (edit) builder->at.first_edit = edit->number + 1;
    draft_t *reaction = edit && edit->stimulus ? wits_begin_reaction(builder, edit->stimulus, edit->length) : NULL;
    phrase_t phrase = wits_phrase(builder->checker->reporter, wits_edit_statement(builder, statement));
    draft_t *head = build_head(builder, &phrase), *draft = apply_clauses(builder, &phrase, head);
    wits_end_phrase(&phrase);
    if (reaction) {
        wits_adopt(reaction, draft);
        draft = reaction;
        builder->checker->locals = locals;
        builder->base = base;
    }
    return head->enclose ? head->enclose(builder, draft) : draft;
}

draft_t *wits_build_statement(builder_t *builder, const statement_t *statement) {
    position_t outer = builder->at;
    wits_enter_place(builder, statement->label, statement->terms->text, statement->span);
    ((place_t *)builder->at.place)->wording = statement->wording;
    draft_t *draft;
    if (builder->at.depth > MAX_DEPTH || builder->compiler->node_count > MAX_NODES ||
        !wits_charge(builder->checker, statement->span, 0)) {
        if (builder->at.depth > MAX_DEPTH)
            wits_report(builder->checker->reporter, statement->span, E_LIMIT,
                        "a tree may be at most %d deep, counting its calls", MAX_DEPTH);
        draft = wits_draft(builder, NULL, NULL);
    } else {
        draft = build_layers(builder, statement);
    }
    builder->at = outer;
    return draft;
}

// ---- Trees

static node_t *flatten(bump_t *keep, const draft_t *draft, const draft_t *parent, node_t *node) {
    node_info_t *info = wits_bump_copy(keep, &draft->info, 1, sizeof *info);
    info->runner = draft->node.runner;
    info->fields = wits_bump_copy(keep, draft->fields.items, draft->fields.count, sizeof(field_t));
    info->field_count = draft->fields.count;
    info->outermost = !parent || parent->info.place != info->place;
    if (parent && info->outermost && parent->node.runner->waits)
        ((place_t *)info->place)->waits = parent->node.runner->waits;
    *node = draft->node;
    node->guard = NONE;
    node++->info = info;
    for (const draft_t *child = draft->first; child; child = child->next) node = flatten(keep, child, draft, node);
    return node;
}

static draft_t *build_root(builder_t *builder, const term_t *call, const edits_t *edits, survey_t *survey) {
    builder->edits = edits;
    builder->searches = edits ? BUMP_NEW(builder->checker->scratch, edit_search_t, edits->all.count) : NULL;
    builder->survey = survey;
    wits_enter_place(builder, call, call->text, call->span);
    draft_t *root = build_call(builder, call);
    const mask_t *mask = root->mask;
    root->mask = NULL;
    root = wits_apply_bans(builder, wits_bans_here(builder), wits_apply_mask(builder, mask, root));
    return builder->around_root ? builder->around_root(builder, root) : root;
}

// A redirect may lead to a statement that is yet to be built, so the tree is first built without them.
static survey_t *survey_tree(compiler_t *compiler, const term_t *call, const edits_t *edits) {
    builder_t builder = wits_builder(compiler, true);
    survey_t *survey = BUMP_NEW(&compiler->scratch, survey_t, 1);
    uint32_t node_count = compiler->node_count;
    build_root(&builder, call, edits, survey);
    if (!compiler->reporter.count) compiler->node_count = node_count;
    return survey;
}

static tree_t *build_tree(compiler_t *compiler, const character_t *character, const term_t *call,
                          const edits_t *edits) {
    builder_t builder = wits_builder(compiler, false);
    tree_t *tree = BUMP_NEW(builder.keep, tree_t, 1);
    if (call && call->kind != TERM_NAME && call->kind != TERM_CALL) {
        if (call->kind != TERM_ERROR)
            wits_report(&compiler->reporter, call->span, E_SYNTAX, "expected the name of a behavior");
        return tree;
    }
    draft_t *root = NULL;
    if (call) {
        root = build_root(&builder, call, edits, compiler->has_redirects ? survey_tree(compiler, call, edits) : NULL);
        if (edits && root->first) wits_check_edits(&builder);
        wits_judge_tree(compiler, root);
        wits_judge_styles(compiler, tree, root);
    } else {
        wits_enter_place(&builder, NULL, character->declared.name, character->declared.span);
    }
    builder.survey = NULL; // a handler has no part in redirects
    root = wits_add_mailbox(&builder, character, root);
    if (compiler->reporter.count) return tree;
    node_t *nodes = BUMP_NEW(builder.keep, node_t, root->node.size);
    flatten(builder.keep, root, NULL, nodes);
    node_t *shadows = wits_bump_copy(builder.keep, nodes, nodes->size, sizeof *nodes);
    for (uint32_t i = 0; i < nodes->size; i++) shadows[i].runner = &wits_shadow_runner;
    BUMP_PUSH(&compiler->scratch, compiler->roots, nodes);
    *tree = (tree_t){nodes, shadows, root->end.frames, root->end.slots};
    compiler->program->frame_words = MAX(compiler->program->frame_words, tree->frame_words);
    return tree;
}

// Drafts and expressions take more room than the nodes that come of them, and each edited character has a tree of its
// own. So they are freed with each tree, unless a system has declared something among them, or an editor is listening.
tree_t *wits_build_tree(compiler_t *compiler, const character_t *character, const term_t *call, const edits_t *edits) {
    checker_t *checker = &compiler->checker;
    checker->scratch = BUMP_NEW(&compiler->scratch, bump_t, 1);
    *checker->scratch = (bump_t){compiler->scratch.allocator, .escape = compiler->scratch.escape};
    BUMP_PUSH(&compiler->scratch, compiler->tree_scratches, checker->scratch);
    checker->needs_scratch = compiler->reporter.listener != NULL;
    tree_t *tree = build_tree(compiler, character, call, edits);
    if (!checker->needs_scratch) wits_bump_free(checker->scratch);
    checker->scratch = &compiler->scratch;
    return tree;
}
