// A behavior's own memory.
//
//   memory NAME: TYPE [= CONSTANT] [per prop]    lasts, and is the same one wherever the behavior is called
//   local NAME: TYPE [= VALUE]                   is in its frame, and begins anew with each call
#include "mind/tree/tree.h"

enum { MAX_OWN_NAMES = 1024 };

typedef struct own_memory_t {
    const char *name;
    symbol_t *symbol;   // of one that lasts
    const type_t *type; // of a local, with its first value or null
    const term_t *value;
} own_memory_t;

typedef struct memories_t {
    ARRAY(own_memory_t) all;
} memories_t;

// ---- Running

// The first value of each of the node's fields.
typedef struct locals_t {
    ARRAY(const code_t *) values;
} locals_t;

static void set_first_values(think_t *think, const node_t *node) {
    const locals_t *locals = node->data;
    for (uint32_t i = 0; i < locals->values.count; i++) {
        const code_t *code = locals->values.items[i];
        const uint32_t *words = evaluate(think, code);
        copy_words(think->machine.frames + node->info->fields[i].offset, words, code->type->words);
    }
}

static wits_outcome start_locals(think_t *think, const node_t *node) {
    set_first_values(think, node);
    return start_node(think, node + 1);
}

static const runner_t locals_runner = {
    .name = "locals", start_locals, wits_tick_first, wits_halt_first, .wraps = true, .adopt = set_first_values};

// A frame has no signal, so an agent that changes one looks again at whatever has read it.
static void store_local(think_t *think, const target_t *target, const uint32_t *words) {
    uint32_t *own = think->machine.frames + target->offset;
    if (memcmp(own, words, target->type->words * sizeof *own) != 0) tick_again(think);
    copy_words(own, words, target->type->words);
}

// ---- Reading

static bool read_local(checker_t *checker, const statement_t *statement, own_memory_t *memory) {
    phrase_t phrase = wits_phrase(checker->reporter, statement);
    wits_refuse_label(&phrase);
    wits_take_name(&phrase, "a keyword");
    wits_take_name(&phrase, "a name");
    if (phrase.failed) return false;
    wits_expect(&phrase, ":");
    memory->type = wits_check_type(checker, wits_take_term(&phrase, "a type"));
    if (wits_take(&phrase, "=")) memory->value = wits_take_term(&phrase, "a value");
    wits_end_phrase(&phrase);
    return true;
}

static bool is_taken(const map_t *names, const signature_t *signature, const char *name) {
    bool taken = wits_map_get(names, hash_text(0, name)) != NULL;
    for (uint32_t i = 0; i < signature->count; i++) taken |= !strcmp(signature->parameters[i].name, name);
    return taken;
}

const memories_t *wits_take_memories(checker_t *checker, const symbol_t *owner, const signature_t *signature,
                                     const statement_t **statements) {
    memories_t memories = {0};
    map_t names = {0};
    statement_t *others = NULL, **end = &others;
    for (const statement_t *each = *statements; each; each = each->next) {
        bool lasts = term_is(each->terms, wits_stray_memory_kind.keyword);
        if (!lasts && !term_is(each->terms, wits_stray_local_kind.keyword)) {
            *end = wits_bump_copy(checker->scratch, each, 1, sizeof *each);
            end = &(*end)->next;
            *end = NULL;
            continue;
        }
        const term_t *name = each->terms->next;
        own_memory_t memory = {.name = name ? name->text : ""};
        if (memories.all.count == MAX_OWN_NAMES)
            wits_report(checker->reporter, owner->span, E_LIMIT, "a behavior may have at most %d memories and locals",
                        MAX_OWN_NAMES);
        else if (name && is_taken(&names, signature, name->text))
            wits_report(checker->reporter, name->span, E_DUPLICATE, "'%s' already has a '%s'", owner->name, name->text);
        else if (lasts ? (memory.symbol = wits_declare_memory_of(checker, owner, each)) != NULL
                       : read_local(checker, each, &memory)) {
            BUMP_PUSH(checker->scratch, memories.all, memory);
            wits_map_put(checker->scratch, &names, hash_text(0, memory.name), &memories);
        }
    }
    *statements = others;
    return memories.all.count ? wits_bump_copy(checker->scratch, &memories, 1, sizeof memories) : NULL;
}

// ---- Building

static void add_local(builder_t *builder, draft_t *draft, const own_memory_t *memory) {
    checker_t *checker = builder->checker;
    span_t span = draft->info.place->span;
    const expr_t *first = memory->value ? wits_check_as(checker, memory->value, memory->type)
                                        : wits_make_constant(checker, span, memory->type, NULL);
    BUMP_PUSH(builder->keep, ((locals_t *)draft->node.data)->values, wits_compile_expr(builder->compiler, first));
    uint32_t offset = wits_add_field(builder, draft, FIELD_VALUE, memory->name, memory->type);
    uint64_t meaning = hash_text(0, memory->name);
    wits_depend_on(draft, meaning);
    const expr_t *value =
        wits_make_expr(checker, (expr_t){OP_LOCAL, memory->type, span, .place = offset, .meaning = meaning});
    wits_add_local(checker, memory->name, value)->target =
        KEEP(builder, (target_t){memory->name, memory->type, .store = store_local, .offset = offset});
}

draft_t *wits_build_remembering(builder_t *builder, const memories_t *memories, const statement_t *statements) {
    draft_t *draft = NULL;
    for (uint32_t i = 0; memories && i < memories->all.count; i++) {
        const own_memory_t *memory = &memories->all.items[i];
        if (memory->symbol) {
            wits_add_local(builder->checker, memory->name, NULL)->symbol = memory->symbol;
            continue;
        }
        if (!draft) draft = wits_draft_part(builder, &locals_runner, BUMP_NEW(builder->keep, locals_t, 1), NULL);
        add_local(builder, draft, memory);
    }
    if (!draft) return wits_build_body(builder, statements);
    builder->base = draft->end;
    wits_adopt(draft, wits_build_body(builder, statements));
    return wits_end_as_first(draft);
}

static draft_t *refuse_stray(builder_t *builder, phrase_t *phrase) {
    wits_report(phrase->reporter, phrase->last->span, E_SYNTAX,
                "'%s' stands directly in a behavior, not in one of its blocks", phrase->last->text);
    phrase->failed = true;
    return wits_draft(builder, NULL, NULL);
}

const node_kind_t wits_stray_memory_kind = {"memory", refuse_stray};
const node_kind_t wits_stray_local_kind = {"local", refuse_stray};
