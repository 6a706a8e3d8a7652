// Reading commands and reports.
//
//   on NAME [when CONDITION] { STATEMENTS }        in a character
//   (receive | await) NAME [where CONDITION] [{ STATEMENTS }]
#include "mind/tree/tree.h"
#include "world/mail/mail.h"

// Builds the block, with names for the letter, as the draft's child. Its `when` is taken from `phrase`, if that is
// given.
static void build_with_letter(builder_t *builder, draft_t *draft, const message_t *message, const statement_t *body,
                              phrase_t *phrase) {
    const local_t *locals = builder->checker->locals;
    extent_t base = builder->base;
    position_t at = builder->at;
    wits_bind_letter(builder, draft, message, at.place->span);
    builder->base = draft->end;
    if (phrase && wits_take(phrase, "when"))
        draft->node.entry = wits_make_condition(builder, wits_take_test(builder, phrase));
    wits_adopt(draft, wits_build_body(builder, body));
    builder->checker->locals = locals;
    builder->base = base;
    builder->at = at;
}

// ---- Handlers

static const runner_t handler_runner = {.name = "handler", wits_start_first, NULL, NULL};

static draft_t *build_handler(builder_t *builder, const message_t *message, const statement_t *statement) {
    phrase_t phrase = wits_phrase(builder->checker->reporter, statement);
    wits_take(&phrase, "on");
    wits_take_name(&phrase, "a command or a report");
    draft_t *draft = wits_draft(builder, &handler_runner, NULL);
    build_with_letter(builder, draft, message, statement->body, &phrase);
    wits_take_block(&phrase);
    wits_end_phrase(&phrase);
    if (draft->lasting.file)
        wits_report(phrase.reporter, draft->lasting, E_NOT_INSTANT,
                    "a handler must end at once, but this can last; set a memory for the tree to act on, or take the "
                    "message in the tree with 'receive %s { }'",
                    statement->terms->next->text);
    return draft;
}

static void read_handler(compiler_t *compiler, character_t *character, phrase_t *phrase) {
    const term_t *name = wits_take_name(phrase, "a command or a report, with no brackets");
    const message_t *message = wits_find_message(&compiler->checker, name);
    if (wits_take(phrase, "when")) wits_take_term(phrase, "a condition");
    wits_take_block(phrase);
    if (message && !phrase->failed)
        wits_give_written_handler(compiler, character, message, phrase->statement, build_handler);
}

const character_line_t wits_on_line = {"on", read_handler, NULL};

// ---- Nodes

static bool has_no_letter(think_t *think, const node_t *node) {
    const message_t *message = node->data;
    if (wits_peek_letter(think, message)) return false;
    explain(think, node, &message->absent, NULL);
    return true;
}

static wits_outcome take_one(think_t *think, const node_t *node) {
    if (has_no_letter(think, node)) return WITS_FAILURE;
    wits_take_letter(think, node, node->data);
    return WITS_SUCCESS;
}

static wits_outcome start_receive(think_t *think, const node_t *node) {
    if (has_no_letter(think, node)) return WITS_FAILURE;
    wits_store_letter(think, node->data, wits_peek_letter(think, node->data), node->frame);
    wits_take_letter(think, node, node->data);
    return start_node(think, node + 1);
}

static wits_outcome await_one(think_t *think, const node_t *node) {
    return take_one(think, node) == WITS_SUCCESS ? WITS_SUCCESS : WITS_RUNNING;
}

// Its frame is its child, if that is running, and then the letter.
static wits_outcome start_await(think_t *think, const node_t *node) {
    const message_t *message = node->data;
    bool waits = has_no_letter(think, node);
    *frame_of(think, node) = !waits;
    if (waits) {
        memset(frame_of(think, node) + 1, 0, bound_words(message) * sizeof(uint32_t));
        return WITS_RUNNING;
    }
    wits_store_letter(think, message, wits_peek_letter(think, message), node->frame + 1);
    wits_take_letter(think, node, message);
    return start_node(think, node + 1);
}

static wits_outcome tick_await(think_t *think, const node_t *node) {
    return *frame_of(think, node) ? tick_node(think, node + 1) : start_await(think, node);
}

static const runner_t take_runner = {.name = "receive", take_one, NULL, NULL, .is_barred = has_no_letter};
static const runner_t receive_runner = {.name = "receive block",
                                        start_receive,
                                        wits_tick_first,
                                        wits_halt_first,
                                        .wraps = true,
                                        .is_barred = has_no_letter};
static const runner_t await_runner = {.name = "await", await_one, await_one, wits_halt_nothing};
static const runner_t await_block_runner = {.name = "await block", start_await, tick_await, wits_halt_chosen};

// ---- With `where`, they take the oldest letter that fits. The frame is as an await's.

typedef struct picker_t {
    const message_t *message;
    const code_t *fits;
    bool waits;
} picker_t;

static wits_outcome start_picker(think_t *think, const node_t *node) {
    const picker_t *picker = node->data;
    const letter_t *letter;
    *frame_of(think, node) = 0;
    for (uint32_t row = 0; (letter = wits_next_due_letter(think, picker->message, &row)) != NULL;) {
        wits_store_letter(think, picker->message, letter, node->frame + 1);
        if (!*evaluate(think, picker->fits)) continue;
        wits_take_picked_letter(think, node, picker->message, letter);
        if (node->size == 1) return WITS_SUCCESS;
        *frame_of(think, node) = 1;
        return start_node(think, node + 1);
    }
    memset(frame_of(think, node) + 1, 0, bound_words(picker->message) * sizeof(uint32_t));
    explain(think, node, &picker->message->absent, NULL);
    return picker->waits ? WITS_RUNNING : WITS_FAILURE;
}

static wits_outcome tick_picker(think_t *think, const node_t *node) {
    return *frame_of(think, node) ? tick_node(think, node + 1) : start_picker(think, node);
}

static const runner_t picker_runner = {.name = "letter picker", start_picker, tick_picker, wits_halt_chosen};

static draft_t *build_picker(builder_t *builder, phrase_t *phrase, const message_t *message, bool waits) {
    picker_t *picker = KEEP(builder, (picker_t){message, .waits = waits});
    draft_t *draft = wits_draft(builder, &picker_runner, picker);
    const local_t *locals = builder->checker->locals;
    extent_t base = builder->base;
    if (waits) draft->lasting = phrase->statement->span;
    wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
    wits_bind_letter(builder, draft, message, builder->at.place->span);
    builder->base = draft->end;
    picker->fits = wits_take_pure_code(builder, phrase, BOOL_TYPE, "a condition");
    if (phrase->statement->brace.file) wits_adopt(draft, wits_build_body(builder, wits_take_block(phrase)));
    builder->checker->locals = locals;
    builder->base = base;
    return draft;
}

static draft_t *build_reader(builder_t *builder, phrase_t *phrase) {
    bool waits = term_is(phrase->last, wits_await_kind.keyword), has_block = phrase->statement->brace.file;
    const term_t *name = wits_take_name(phrase, "a command or a report, with no brackets");
    const message_t *message = wits_find_message(builder->checker, name);
    if (message) wits_keep_letters(builder, message, name->span);
    if (wits_take(phrase, "where")) {
        if (message) return build_picker(builder, phrase, message, waits);
        wits_take_term(phrase, "a condition");
    }
    const statement_t *body = has_block ? wits_take_block(phrase) : NULL;
    if (!message) return wits_draft(builder, NULL, NULL);
    const runner_t *with = waits ? &await_block_runner : &receive_runner,
                   *without = waits ? &await_runner : &take_runner;
    draft_t *draft = wits_draft(builder, has_block ? with : without, message);
    if (waits) draft->lasting = phrase->statement->span;
    if (waits && has_block) wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
    if (has_block) build_with_letter(builder, draft, message, body, NULL);
    return draft;
}

const node_kind_t wits_receive_kind = {"receive", build_reader};
const node_kind_t wits_await_kind = {"await", build_reader};
