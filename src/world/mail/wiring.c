// Warnings of messages that have nobody at their other end.
//
// Several dispatchers may run one statement, as when one is only a parent of others. It is in doubt only if it is so in
// all of them.
#include "world/mail/post_office.h"

typedef struct wire_t {
    mention_t mention;
    const character_t *dispatcher; // the first that has it
    bool is_connected;
} wire_t;

typedef struct wiring_t {
    compiler_t *compiler;
    map_t by_place;
    ARRAY(wire_t *) wires;
} wiring_t;

static bool mentions(const mentions_t *all, const message_t *message) {
    for (uint32_t i = 0; i < all->count; i++) {
        if (all->items[i].message == message) return true;
    }
    return false;
}

static bool runs_native(const tree_t *tree) {
    for (const node_t *node = tree->nodes; node < tree->nodes + tree->nodes->size; node++) {
        if (node->runner == &wits_native_runner) return true;
    }
    return false;
}

// One with no mind is played by the game. A native says what it reads, but not what it posts.
static bool may_be_other_end(const character_t *member, const message_t *message) {
    if (!member->tree) return true;
    if (!is_report(message)) return wits_reads_message(member, message);
    const mailbox_t *mailbox = mailbox_of(member);
    return (mailbox && mentions(&mailbox->postings, message)) || runs_native(member->tree);
}

static void trace_wire(wiring_t *wiring, const character_t *dispatcher, mention_t mention) {
    const wits_program *program = wiring->compiler->program;
    bump_t *scratch = &wiring->compiler->scratch;
    uint64_t key =
        hash_word(hash_word(hash_word(0, mention.span.file->index), mention.span.at), mention.message->index);
    wire_t *wire = wits_map_get(&wiring->by_place, key);
    if (!wire) {
        wire = wits_bump_copy(scratch, &(wire_t){mention, dispatcher, false}, 1, sizeof *wire);
        wits_map_put(scratch, &wiring->by_place, key, wire);
        BUMP_PUSH(scratch, wiring->wires, wire);
    }
    for (uint32_t i = 0; !wire->is_connected && i < program->characters.count; i++) {
        const character_t *member = program->characters.items[i];
        wire->is_connected = wits_leads(dispatcher, member) && may_be_other_end(member, mention.message);
    }
}

static void trace_dispatcher(wiring_t *wiring, const character_t *dispatcher, const mailbox_t *mailbox) {
    for (uint32_t i = 0; i < mailbox->postings.count; i++) {
        if (!is_report(mailbox->postings.items[i].message)) trace_wire(wiring, dispatcher, mailbox->postings.items[i]);
    }
    for (uint32_t i = 0; i < mailbox->count; i++) {
        const message_t *message = mailbox->subscriptions[i].message;
        span_t span = mailbox->subscriptions[i].span;
        if (span.file && is_report(message) && !message->is_notice && !mentions(&mailbox->mail->rehearsed, message))
            trace_wire(wiring, dispatcher, (mention_t){message, span});
    }
}

static void doubt_wire(compiler_t *compiler, const wire_t *wire) {
    const message_t *message = wire->mention.message;
    wits_doubt(compiler, wire->mention.span,
               wits_bump_format(&compiler->scratch,
                                "no character that '%s' leads %s '%s'; if the game does, put 'allow suspect' in this "
                                "file",
                                wire->dispatcher->declared.name, is_report(message) ? "reports" : "reads",
                                message->call.declared.name));
}

static void check_question(compiler_t *compiler, mention_t question) {
    const wits_program *program = compiler->program;
    for (uint32_t i = 0; i < program->characters.count; i++) {
        const character_t *member = program->characters.items[i];
        if (!wits_answer_of(mail_of(program), member, question.message)) continue;
        for (uint32_t k = 0; k < program->characters.count; k++) {
            if (wits_leads(program->characters.items[k], member)) return;
        }
    }
    wits_doubt(compiler, question.span,
               wits_bump_format(&compiler->scratch,
                                "no character that has a dispatcher answers '%s', so this is always zero or false",
                                question.message->call.declared.name));
}

void wits_check_wiring(compiler_t *compiler) {
    const wits_program *program = compiler->program;
    const mail_part_t *mail = mail_of(program);
    if (!mail || compiler->reporter.count) return;
    wiring_t wiring = {.compiler = compiler};
    for (uint32_t i = 0; i < program->characters.count; i++) {
        const character_t *character = program->characters.items[i];
        const mailbox_t *mailbox = character->dispatcher_kind ? mailbox_of(character) : NULL;
        if (mailbox) trace_dispatcher(&wiring, character, mailbox);
    }
    for (uint32_t i = 0; i < wiring.wires.count; i++) {
        if (!wiring.wires.items[i]->is_connected) doubt_wire(compiler, wiring.wires.items[i]);
    }
    for (uint32_t i = 0; i < mail->questions.count; i++) check_question(compiler, mail->questions.items[i]);
}
