// What styles forbid: a node around each such statement, and the check that something is left to do.
#include "world/styles.h"

// ---- Running

static uint32_t word_of(const think_t *think, const variable_t *variable) {
    return think->machine.columns[(size_t)variable->place * LANES];
}

bool wits_is_banned(think_t *think, const node_t *node, const bans_t *bans) {
    if (!bans) return false;
    const styling_t *styling = think->state->program->styling;
    uint32_t style = word_of(think, styling->in_force), order = word_of(think, styling->orders.given);
    if (bans->styles >> style & 1) {
        explain(think, node, order ? &styling->banned_by_order : &styling->banned, (uint32_t[]){style, order});
        return true;
    }
    for (uint32_t i = 0; i < bans->rules.count; i++) {
        const prohibition_t *rule = bans->rules.items[i];
        think->signals.watched[rule->in_force->index] |= think->bit;
        if (!word_of(think, rule->in_force)) continue;
        explain(think, node, order ? &rule->banned_by_order : &rule->banned, &order);
        return true;
    }
    return false;
}

static wits_outcome start(think_t *think, const node_t *node) {
    return wits_is_banned(think, node, node->data) ? WITS_FAILURE : start_node(think, node + 1);
}

static wits_outcome tick(think_t *think, const node_t *node) {
    if (!wits_is_banned(think, node, node->data)) return tick_node(think, node + 1);
    halt_node(think, node + 1);
    return WITS_FAILURE;
}

static bool is_barred(think_t *think, const node_t *node) {
    return wits_is_banned(think, node, node->data) || wits_first_is_barred(think, node);
}

static const runner_t ban_runner = {
    .name = "ban", start, tick, wits_halt_first, .wraps = true, .adopt = wits_adopt_as_is, .is_barred = is_barred};

// ---- Building

static bool goes_by(const place_t *place, const char *name) {
    return !strcmp(place->name, name) || !strcmp(place->keyword, name);
}

static bool matches(const term_t *path, const place_t *place) {
    if (!goes_by(place, path->text)) return false;
    for (place = place->parent; place && path->kind == TERM_MEMBER; place = place->parent) {
        if (goes_by(place, path->operands->text)) path = path->operands;
    }
    return path->kind != TERM_MEMBER;
}

static bool forbids_here(builder_t *builder, const style_t *style) {
    const place_t *place = original_place(builder);
    // Comparing a name is a small part of the work of checking one.
    if (!wits_charge(builder->checker, place->span, style->bans.count / 16)) return false;
    bool forbids = false;
    for (uint32_t i = 0; i < style->bans.count; i++) {
        ban_t *ban = style->bans.items[i];
        if (!matches(ban->path, place)) continue;
        ban->has_matched = true;
        forbids = ban->forbids;
    }
    return forbids;
}

const bans_t *wits_bans_here(builder_t *builder) {
    const styling_t *styling = builder->compiler->program->styling;
    if (!styling) return NULL;
    bans_t bans = {0};
    for (uint32_t i = 0; i < MIN(styling->styles.all.count, MAX_STYLES); i++)
        bans.styles |= (uint64_t)forbids_here(builder, styling->styles.all.items[i]) << (i + 1);
    for (uint32_t i = 0; i < styling->rules.count; i++) {
        const prohibition_t *rule = styling->rules.items[i];
        if (forbids_here(builder, &rule->style)) BUMP_PUSH(builder->keep, bans.rules, rule);
    }
    return bans.styles || bans.rules.count ? KEEP(builder, bans) : NULL;
}

draft_t *wits_apply_bans(builder_t *builder, const bans_t *bans, draft_t *inner) {
    if (!bans) return inner;
    draft_t *draft = wits_draft_part(builder, &ban_runner, bans, inner);
    draft->outlook.never_succeeds = wits_never_succeeds(inner);
    return draft;
}

// ---- What is left

// For each style, and in bit 0 for none: whether a node can do something at all, and whatever its conditions say.
typedef struct leeway_t {
    uint64_t ever, always;
} leeway_t;

static leeway_t leeway_of(const draft_t *draft);

// A sequence gets going if all that comes up to its first lasting step does.
static leeway_t leeway_of_children(const draft_t *draft) {
    flow_t flow = draft->outlook.flow;
    if (flow == FLOW_CLEANUP) return leeway_of(draft->first);
    bool needs_all = flow == FLOW_SEQUENCE || flow == FLOW_TRY;
    leeway_t all = {UINT64_MAX, UINT64_MAX}, any = {0, 0};
    for (const draft_t *child = draft->first; child; child = child->next) {
        leeway_t own = leeway_of(child);
        all = (leeway_t){all.ever & own.ever, all.always & own.always};
        if (child->lasting.file || !draft->lasting.file) any = (leeway_t){any.ever | own.ever, any.always | own.always};
        if (needs_all && child->lasting.file) break;
    }
    return needs_all ? all : any;
}

static leeway_t leeway_of(const draft_t *draft) {
    const runner_t *runner = draft->node.runner;
    leeway_t leeway = draft->first ? leeway_of_children(draft) : (leeway_t){UINT64_MAX, UINT64_MAX};
    uint64_t allowed = runner == &ban_runner ? ~((const bans_t *)draft->node.data)->styles : UINT64_MAX;
    bool has_condition = (draft->node.entry && !draft->node.entry->code->constant) ||
                         (runner->is_barred && !draft->first) || draft->outlook.gives_way;
    return (leeway_t){leeway.ever & allowed, has_condition ? 0 : leeway.always & allowed};
}

static uint64_t key_of(const tree_t *tree) {
    return scramble((uintptr_t)tree);
}

void wits_judge_styles(compiler_t *compiler, const tree_t *tree, const draft_t *root) {
    styling_t *styling = compiler->program->styling;
    if (!styling) return;
    leeway_t leeway = leeway_of(root);
    wits_map_put(&compiler->scratch, &styling->verdicts, key_of(tree),
                 wits_bump_copy(&compiler->scratch, &leeway, 1, sizeof leeway));
}

// A tree is judged once, for the first character that runs it.
static void check_character(compiler_t *compiler, const styling_t *styling, const character_t *character) {
    leeway_t *leeway = wits_map_get(&styling->verdicts, key_of(character->tree));
    const char *message = NULL;
    for (uint32_t i = 0; leeway && i < styling->styles.all.count; i++) {
        const style_t *style = styling->styles.all.items[i];
        bool is_idle = leeway->ever & 1 && !(leeway->ever >> style->number & 1);
        if (!is_idle && !(leeway->always & 1 && !(leeway->always >> style->number & 1))) continue;
        message = wits_bump_format(&compiler->scratch, "%s%sthe style '%s' leaves '%s' nothing to do%s",
                                   message ? message : "", message ? "; " : "", style->name, character->declared.name,
                                   is_idle ? "" : " when none of its conditions holds");
    }
    if (message) wits_doubt(compiler, character->declared.span, message);
    if (leeway) *leeway = (leeway_t){0, 0};
}

// ---- Names that match nothing

static void refuse_path(compiler_t *compiler, const term_t *whole) {
    const wits_program *program = compiler->program;
    for (const term_t *part = whole; part; part = part->kind == TERM_MEMBER ? part->operands : NULL) {
        near_miss_t miss = {.written = part->text};
        uint32_t at = 0;
        for (; at < program->places.count && !goes_by(program->places.items[at], part->text); at++) {
            wits_consider_spelling(&miss, program->places.items[at]->name);
            wits_consider_spelling(&miss, program->places.items[at]->keyword);
        }
        if (at < program->places.count) continue;
        wits_report(&compiler->reporter, part->word, E_UNKNOWN_NAME, "no tree has a statement named '%s'%s", part->text,
                    wits_suggestion(&compiler->reporter, &miss));
        return;
    }
    wits_report(&compiler->reporter, whole->span, E_UNKNOWN_NAME,
                "no tree has this path: each name must be inside the one before it");
}

static void check_paths(compiler_t *compiler, const style_t *style) {
    for (uint32_t i = 0; i < style->bans.count && !compiler->reporter.overflowed; i++) {
        const ban_t *ban = style->bans.items[i];
        if (!ban->has_matched && !ban->path->span.file->is_library) refuse_path(compiler, ban->path);
    }
}

void wits_check_styles(compiler_t *compiler) {
    const wits_program *program = compiler->program;
    const styling_t *styling = program->styling;
    // After an error, a tree may not have been built whole.
    if (!styling || compiler->reporter.count) return;
    for (uint32_t i = 0; i < styling->styles.all.count; i++) check_paths(compiler, styling->styles.all.items[i]);
    for (uint32_t i = 0; i < styling->rules.count; i++) check_paths(compiler, &styling->rules.items[i]->style);
    for (uint32_t i = 0; i < program->characters.count; i++)
        check_character(compiler, styling, program->characters.items[i]);
}
