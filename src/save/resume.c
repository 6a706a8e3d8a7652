// Taking up what an agent was running, in a tree that may have changed.
//
// A node goes on if the save has one of its identity, kind and fingerprint. A node that does not, but has such nodes
// below it, adopts them if it knows how: that is a sequence put around a labeled branch, or a timeout added to it.
// Anything else that stands where a running node should is restarted, and the rest of the save is dropped.
#include "base/sort.h"
#include "save/loader.h"
#include "world/outbox.h"

static bool has_earlier_node(const void *a, const void *b, void *context) {
    (void)context;
    return (*(record_t *const *)a)->node < (*(record_t *const *)b)->node;
}

void wits_sort_records(loader_t *loader) {
    bool is_sorted = true; // as they are, unless statements have moved
    loader->heirs.count = 0;
    for (uint32_t i = 0; i < loader->records.count; i++) {
        record_t *record = &loader->records.items[i];
        if (!record->node) continue;
        is_sorted &= !loader->heirs.count || loader->heirs.items[loader->heirs.count - 1]->node <= record->node;
        BUMP_PUSH(&loader->bump, loader->heirs, record);
    }
    if (is_sorted) return;
    uint32_t count = loader->heirs.count;
    wits_sort(loader->heirs.items, BUMP_NEW(&loader->bump, record_t *, count), count, sizeof(record_t *),
              has_earlier_node, NULL);
}

// Of the node, or with `below` of any in its subtree.
static record_t *record_for(const loader_t *loader, const node_t *node, bool below) {
    uint32_t low = 0, high = loader->heirs.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (loader->heirs.items[middle]->node < node)
            low = middle + 1;
        else
            high = middle;
    }
    record_t *record = low < loader->heirs.count ? loader->heirs.items[low] : NULL;
    return record && record->node < node + (below ? node->size : 1) ? record : NULL;
}

const node_t *wits_node_now(const loader_t *loader, uint64_t identity, bool running) {
    const node_t *node = wits_map_get(&loader->matching->nodes, identity);
    const record_t *record = node && running ? record_for(loader, node, false) : NULL;
    return !running || (record && record->kept) ? node : NULL;
}

bool wits_is_unheard(const loader_t *loader, uint32_t serial) {
    return wits_map_get(&loader->unheard, ticket_key(loader, serial)) != NULL;
}

// ---- Reading

// Null at the end of the agent's nodes.
static const saved_node_t *read_saved_node(loader_t *loader) {
    reader_t *reader = &loader->reader;
    uint32_t number = read_below(reader, (uint64_t)loader->nodes.count + 2);
    if (number <= loader->nodes.count) return number ? loader->nodes.items[number - 1] : NULL;
    saved_node_t *saved = BUMP_NEW(&loader->bump, saved_node_t, 1);
    saved->identity = read_u64(reader);
    saved->statement = read_u64(reader);
    saved->fingerprint = read_u64(reader);
    const char *runner = read_text(reader, &loader->bump);
    saved->path = read_text(reader, &loader->bump);
    saved->action = read_below(reader, (uint64_t)loader->action_count + 1) - 1;
    saved->layout = wits_read_layout(loader, runner);
    BUMP_PUSH(&loader->bump, loader->nodes, saved);
    return saved;
}

const node_t *wits_heir_of(const loader_t *loader, const saved_node_t *saved) {
    const node_t *node = wits_node_now(loader, saved->identity, false);
    if (!node) return NULL;
    const node_info_t *info = node->info;
    bool same = node->runner->tick && !strcmp(saved->layout.name, node->runner->name) &&
                saved->fingerprint == info->fingerprint && saved->layout.count == info->field_count;
    for (uint32_t i = 0; same && i < info->field_count; i++)
        same = saved->layout.fields[i].role == info->fields[i].role;
    return same ? node : NULL;
}

static record_t read_record(loader_t *loader, const saved_node_t *saved) {
    reader_t *reader = &loader->reader;
    record_t record = {saved, .node = wits_heir_of(loader, saved)};
    const field_t *now = record.node ? record.node->info->fields : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; now && i < saved->layout.count; i++) count += now[i].type->words;
    uint32_t *words = BUMP_NEW(&loader->passing, uint32_t, count);
    record.words = words;
    for (uint32_t i = 0; i < saved->layout.count && !reader->failed; i++) {
        const field_t *field = &saved->layout.fields[i];
        if (is_child(field)) {
            record.child = read_u64(reader);
            record.before_child = record.child ? read_u64(reader) : 0;
            if (now) *words = record.child != 0;
        } else {
            wits_value value = wits_read_value(reader, field->type, &loader->passing);
            if (field->role == FIELD_TICKET) record.slot = (uint32_t)value.integer;
            reader->failed |= field->role == FIELD_TICKET &&
                              (!(record.slot >> OUTCOME_BITS) || (record.slot & OUTCOME_MASK) == WITS_RUNNING);
            if (now && !reader->failed && !wits_convert_value(loader, now[i].type, value, words)) record.node = NULL;
        }
        if (now) words += now[i].type->words;
    }
    return record;
}

// ---- Taking up

// For a node that runs one child at a time: the one that holds what was running, or else that stands in its place.
static const node_t *choose_child(const loader_t *loader, const node_t *node, const record_t *record) {
    const node_t *end = node + node->size, *same = NULL, *next = record && !record->before_child ? node + 1 : NULL;
    for (const node_t *child = node + 1; child < end; child += child->size) {
        if (record_for(loader, child, true) || child->size + 1 == node->size) return child;
        if (record && saved_identity(loader->matching, child->info->place) == record->child) same = child;
        if (record && saved_identity(loader->matching, child->info->place) == record->before_child &&
            child + child->size < end)
            next = child + child->size;
    }
    return same ? same : next;
}

static void resume_child(loader_t *loader, think_t *think, const node_t *child) {
    if (!wits_take_up(loader, think, child) && !loader->is_trial) wits_mark_restart(think, child);
}

bool wits_take_up(loader_t *loader, think_t *think, const node_t *node) {
    const field_t *fields = node->info->fields, *end = fields + node->info->field_count;
    record_t *record = record_for(loader, node, false);
    if (!record && !(node->runner->adopt && record_for(loader, node, true))) return false;
    uint32_t child_fields = 0;
    for (const field_t *field = fields; field < end; field++) child_fields += is_child(field);
    const node_t *chosen = child_fields == 1 ? choose_child(loader, node, record) : NULL;
    if (child_fields == 1 && !chosen) return false;

    const uint32_t *words = record ? record->words : NULL;
    const node_t *nth = node + 1;
    for (const field_t *field = fields; field < end; field++) {
        uint32_t *to = (field->role == FIELD_TICKET ? think->slots : think->machine.frames) + field->offset;
        for (uint32_t i = 0; i < field->type->words; i++) to[i] = words ? *words++ : 0;
        if (!is_child(field)) continue;
        bool runs = *to || !record || field->role == FIELD_CHILD;
        *to = runs ? (uint32_t)((chosen ? chosen : nth) - node) : 0;
        nth += nth->size;
    }
    if (record)
        record->kept = true;
    else if (!loader->is_trial)
        node->runner->adopt(think, node);
    if (node->runner->wraps) resume_child(loader, think, node + 1);
    for (const field_t *field = fields; field < end; field++) {
        if (is_child(field) && think->machine.frames[field->offset])
            resume_child(loader, think, node + think->machine.frames[field->offset]);
    }
    return true;
}

// ---- Telling the game

static void drop(loader_t *loader, think_t *think, const record_t *record) {
    const saved_node_t *saved = record->saved;
    const action_t *action = saved->action != NONE && record->slot ? wits_action_now(loader, saved->action) : NULL;
    if (action && !wits_is_unheard(loader, record->slot >> OUTCOME_BITS))
        post_cancel(think, record->slot & OUTCOME_MASK ? WITS_REQUEST_DROPPED : WITS_REQUEST_CANCEL, action,
                    record->slot >> OUTCOME_BITS);
    if (saved->identity != saved->statement) return;
    if (wits_node_now(loader, saved->identity, false))
        wits_remark(loader, "%s was running, and is restarted, as it or a node above it has changed", saved->path);
    else
        wits_remark(loader, "%s was running, and is gone", saved->path);
}

void wits_resume_agent(loader_t *loader, think_t *think, const tree_t *tree) {
    loader->records.count = 0;
    loader->matching = wits_match_tree(loader, tree);
    for (const saved_node_t *saved; !loader->reader.failed && (saved = read_saved_node(loader)) != NULL;) {
        record_t record = read_record(loader, saved);
        BUMP_PUSH(&loader->bump, loader->records, record);
    }
    wits_sort_records(loader);
    if (loader->reader.failed) return;
    if (tree && wits_take_up(loader, think, tree->nodes)) think->block->running |= think->bit;
    for (uint32_t i = 0; i < loader->records.count; i++) {
        const record_t *record = &loader->records.items[i];
        if (loader->load->kept) put_little(loader->load->kept, record->kept, 1);
        if (!record->kept)
            drop(loader, think, record);
        else if (loader->load->announces && record->node->info->action &&
                 !wits_map_get(&loader->unread, ticket_key(loader, record->slot >> OUTCOME_BITS)))
            wits_post_resume(think, record->node);
    }
}
