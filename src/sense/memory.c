// Memory per prop, and forgetting.
//
//   memory NAME: TYPE [= CONSTANT] per prop    set PROP.NAME = VALUE    forget PROP
#include "sense/members.h"
#include "world/builder.h"

// ---- Declaring and reading

static const expr_t *refuse_use(checker_t *checker, symbol_t *symbol, const term_t *term) {
    (void)symbol;
    return wits_refuse(checker, term->span, E_TYPE, "each prop has its own '%s'; say whose, as in target.%s",
                       term->text, term->text);
}

static const symbol_kind_t memory_kind = {"a memory per prop", SPACE_VALUES, NULL, refuse_use, false};

static void declare(checker_t *checker, symbol_t *symbol, const type_t *type, const uint32_t *preset) {
    perception_t *perception = wits_need_perception(checker, symbol->span);
    const char *field = wits_bump_format(checker->keep, "my %s", symbol->name);
    uint32_t offset = perception ? wits_add_prop_field(compiler_of(checker), symbol->span, field, type, preset) : 0;
    if (perception) BUMP_PUSH(checker->keep, perception->memories, symbol->name);
    prop_member_t member = {symbol->name, type, wits_read_field, NEWS, .detail = offset};
    symbol->kind = &memory_kind;
    symbol->data = wits_bump_copy(checker->scratch, &member, 1, sizeof member);
}

// A behavior's own is `prop.name` inside it, and `prop.behavior.name` anywhere.
const prop_member_t *wits_find_prop_memory(checker_t *checker, const term_t *term) {
    const local_t *local = wits_find_local(checker, term->text);
    symbol_t *symbol = term->operands->kind == TERM_MEMBER ? wits_peek_inside(checker, term) : NULL;
    if (!symbol && local && local->symbol && local->symbol->kind == &memory_kind) symbol = local->symbol;
    if (!symbol) symbol = wits_peek(checker, SPACE_VALUES, term->text);
    if (!symbol || (symbol->kind != &memory_kind && symbol->kind != &wits_memory_kind.symbol)) return NULL;
    symbol = wits_look_up(checker, SPACE_VALUES, &(term_t){TERM_NAME, term->word, term->word, .text = symbol->name},
                          "memory");
    if (!symbol || symbol->kind != &memory_kind) return NULL;
    note_use(checker->reporter, term->text, symbol->name);
    return symbol->data;
}

// ---- Setting

// Something that has never been sensed gets a prop, just to hold the memory.
static void store(think_t *think, const target_t *target, const uint32_t *words) {
    uint32_t value[MAX_VALUE_WORDS]; // the words may be registers, which finding the prop will use
    copy_words(value, words, target->type->words);
    wits_entity entity = load_wide(run_code(&think->machine, target->subject));
    beliefs_t beliefs;
    wits_open_beliefs(&beliefs, target->data, think);
    uint32_t index = entity ? find_prop(&beliefs, entity) : NONE;
    if (entity && index == NONE) index = wits_admit(&beliefs, entity);
    if (index == NONE) return;
    prop_t *prop = prop_at(&beliefs, index);
    if (!(prop->flags & PROP_SENSED)) prop->sensed_at = think->machine.now;
    prop->flags |= PROP_HAS_MEMORY;
    uint32_t *own = (uint32_t *)prop + target->offset;
    if (memcmp(own, value, target->type->words * sizeof *own) != 0) beliefs.changes |= 1 << NEWS;
    copy_words(own, value, target->type->words);
    wits_close_beliefs(&beliefs);
}

static const target_t *check_target(checker_t *checker, const term_t *term) {
    const prop_member_t *memory = wits_find_prop_memory(checker, term);
    if (!memory) {
        wits_report(checker->reporter, term->span, E_NOT_WRITABLE,
                    "only a whole memory, a writable fact, or a memory per prop or member can be set");
        return NULL;
    }
    bool names_behavior = term->operands->kind == TERM_MEMBER && wits_peek_inside(checker, term);
    const expr_t *subject =
        wits_check_as(checker, names_behavior ? term->operands->operands : term->operands, ENTITY_TYPE);
    if (subject->traits & DRAWS_RANDOM)
        subject = wits_refuse(checker, subject->span, E_NOT_PURE, "the prop to set cannot be a random one");
    target_t target = {memory->name,
                       memory->type,
                       NULL,
                       store,
                       memory->detail,
                       wits_compile_expr(compiler_of(checker), subject),
                       perception_of(compiler_of(checker)->program)};
    return wits_bump_copy(checker->keep, &target, 1, sizeof target);
}

const memory_keeper_t wits_prop_memory = {&memory_kind, declare, check_target};

// ---- Forgetting

static wits_outcome forget(think_t *think, const node_t *node) {
    commit(think);
    wits_entity entity = load_wide(run_code(&think->machine, node->data));
    beliefs_t beliefs;
    wits_open_beliefs(&beliefs, perception_of(think->state->program), think);
    if (entity) wits_forget_entity(&beliefs, entity);
    wits_close_beliefs(&beliefs);
    return WITS_SUCCESS;
}

static const runner_t forget_runner = {.name = "forget", forget, NULL, NULL};

static draft_t *build_forget(builder_t *builder, phrase_t *phrase) {
    wits_need_perception(builder->checker, phrase->last->span);
    return wits_draft(builder, &forget_runner, wits_take_code(builder, phrase, ENTITY_TYPE, "a prop"));
}

const node_kind_t wits_forget_kind = {"forget", build_forget};
