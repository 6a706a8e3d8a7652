// The root of a tree that has to do with mail. It hands each new letter to its handlers, and then runs the rest.
#include "world/fetch.h"
#include "world/mail/ahead.h"
#include "world/mail/post_office.h"

enum { LETTERS_AHEAD = 4 };

// The letters of one kind that have yet to be handled in this tick.
typedef struct queue_t {
    const subscription_t *subscription;
    letter_t head;
    uint32_t next, end;
} queue_t;

static void come_back(think_t *think, wits_duration time) {
    if (time == INT64_MAX) return;
    set_alarm(&think->machine, time);
    think->block->mailed |= think->bit;
}

// False if nothing is fresh and due.
static bool open_queue(think_t *think, const subscription_t *subscription, queue_t *queue) {
    const message_t *message = subscription->message;
    if (message->is_latest && !is_report(message)) wits_tidy_letters(think->state, think->block, think->lane, message);
    rows_t rows = rows_of(think, message->table);
    uint32_t next = subscription->is_kept ? wits_count_at_stage(rows, message, STAGE_HANDLED) : 0, end = rows.count;
    while (end > next && letter_at(rows, message, end - 1)->due > think->machine.now) end--;
    if (end < rows.count) come_back(think, letter_at(rows, message, end)->due);
    if (next < end) *queue = (queue_t){subscription, *letter_at(rows, message, next), next, end};
    return next < end;
}

// The letter is in the spare frames, which are the frames now.
static void handle(think_t *think, const node_t *root, const subscription_t *subscription) {
    const mailbox_t *mailbox = root->data;
    const letter_t *letter = (const letter_t *)think->machine.frames;
    member_id_t sender = letter->sender;
    if (UNLIKELY(think->trace) && (subscription->handler || !subscription->is_kept))
        wits_note_reading(think, root + subscription->handler, subscription->message, letter);
    for (uint32_t i = 0; i < subscription->natives.count; i++)
        subscription->natives.items[i].handler(think, letter, subscription->natives.items[i].data);
    if (subscription->handler) start_node(think, root + subscription->handler);
    if (subscription->message == mailbox->mail->notices[NOTICE_LEFT] && !subscription->is_kept)
        wits_forget_member(think->state, think->block, think->lane, sender);
}

// False when the queue is done.
static bool handle_next(think_t *think, const node_t *root, queue_t *queue) {
    const subscription_t *subscription = queue->subscription;
    const message_t *message = subscription->message;
    rows_t rows = rows_of(think, message->table);
    letter_t *letter = letter_at(rows, message, queue->next++);
    // A handler of a report mostly looks up its sender, who in a long roster is far from the last one, and often
    // those beside him.
    if (queue->next + LETTERS_AHEAD < queue->end && is_report(message))
        fetch_around_member(own_roster(think), letter_at(rows, message, queue->next + LETTERS_AHEAD)->sender);
    bool is_replaced = letter->stage & LETTER_REPLACED, has_more = queue->next < queue->end;
    // It is copied before it is marked, as a wide read must wait for a narrow write.
    letter_t *copy = (letter_t *)think->machine.frames;
    *copy = *letter;
    copy->stage = letter->stage |= !subscription->is_kept      ? STAGE_GONE
                                   : has_handler(subscription) ? STAGE_HANDLED
                                                               : STAGE_HANDLED | LETTER_UNSEEN;
    if (has_more) queue->head = *letter_at(rows, message, queue->next);
    copy_words(think->machine.frames + LETTER_WORDS, arguments_of(letter), message->call.argument_words);
    if (!subscription->is_kept && queue->next == rows.count)
        wits_clear_rows(think->block, think->lane, message->table);
    else if (!subscription->is_kept && !has_more)
        wits_tidy_letters(think->state, think->block, think->lane, message);
    if (!is_replaced) handle(think, root, subscription);
    return has_more;
}

// Nothing is delivered during a tick, and handlers take nothing, so the queues hold.
static void handle_all(think_t *think, const node_t *root, queue_t *queues, uint32_t count) {
    uint32_t *frames = think->machine.frames;
    commit(think);
    think->machine.frames = think->spare_frames;
    for (const subscription_t *last = NULL; count;) {
        queue_t *first = queues;
        for (queue_t *queue = queues + 1; queue < queues + count; queue++) {
            if (comes_before(&queue->head, &first->head)) first = queue;
        }
        if (first->subscription != last) think->scored_at = 0;
        last = first->subscription;
        if (!handle_next(think, root, first)) *first = queues[--count];
    }
    think->machine.frames = frames;
}

static NEVER_INLINE void read_mail(think_t *think, const node_t *root) {
    const mailbox_t *mailbox = root->data;
    const mail_part_t *mail = mailbox->mail;
    think->block->mailed &= ~think->bit;
    for (uint32_t i = 0; i < mail->delayed.count; i++)
        come_back(think, wits_release_reports(think, mail->delayed.items[i]));
    queue_t queues[MAX_SUBSCRIPTIONS];
    uint32_t count = 0;
    for (const subscription_t *each = mailbox->subscriptions; each < mailbox->subscriptions + mailbox->count; each++) {
        if (rows_of(think, each->message->table).count) count += open_queue(think, each, &queues[count]);
    }
    if (count) handle_all(think, root, queues, count);
}

static wits_outcome start_mailbox(think_t *think, const node_t *node) {
    if (think->block->mailed & think->bit) read_mail(think, node);
    return start_node(think, node + 1);
}

static wits_outcome tick_mailbox(think_t *think, const node_t *node) {
    if (is_large(think->state)) wits_fetch_in_tick(think);
    if (think->block->mailed & think->bit) read_mail(think, node);
    return tick_node(think, node + 1);
}

static wits_outcome run_lone_mailbox(think_t *think, const node_t *node) {
    if (think->block->mailed & think->bit) read_mail(think, node);
    return WITS_RUNNING;
}

const runner_t wits_mailbox_runner = {
    .name = "mailbox", start_mailbox, tick_mailbox, wits_halt_first, .wraps = true, .adopt = wits_adopt_as_is};
// For a character that has handlers and runs no behavior.
const runner_t wits_lone_mailbox_runner = {.name = "handlers", run_lone_mailbox, run_lone_mailbox, wits_halt_nothing};
