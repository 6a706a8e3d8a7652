// Reading the lines of a plan.
#include "base/hash.h"
#include "base/map.h"
#include "verifier.h"

typedef struct lister_t {
    scanner_t *in;
    const hddl_model_t *model;
    hddl_names_t objects, tasks, methods;
    listing_t listing;
} lister_t;

// Planners print their logs before the plan, and those may hold anything.
static void find_beginning(scanner_t *in) {
    const char *at = in->text;
    for (; at < in->end && strncmp(at, "==>", 3) != 0; at++) in->next.line += *at == '\n';
    if (at == in->end)
        hddl_fail(in, (word_t){.text = in->text, .line = 1}, "syntax", "there is no plan here: one begins with '==>'");
    in->next.text = at + 3;
    hddl_advance(in);
}

// Whether the line has another name. Some planners put tasks in parentheses.
static bool goes_on(scanner_t *in, word_t first) {
    while (in->next.line == first.line && (in->next.kind == WORD_OPEN || in->next.kind == WORD_CLOSE)) hddl_advance(in);
    return in->next.line == first.line && in->next.kind == WORD_NAME;
}

static word_t take_on_line(scanner_t *in, word_t first, const char *what) {
    if (!goes_on(in, first)) hddl_fail(in, first, "syntax", "this line ends without %s", what);
    return take_word(in, WORD_NAME, what);
}

static uint64_t number_of(const scanner_t *in, word_t word) {
    uint64_t number = 0;
    for (uint32_t i = 0; i < word.length; i++) {
        if (word.text[i] < '0' || word.text[i] > '9' || i == 18)
            hddl_fail(in, word, "syntax", "expected a task's number, found '%.*s'", SPELLED(word));
        number = number * 10 + (uint64_t)(word.text[i] - '0');
    }
    return number;
}

static void note_children(scanner_t *in, entry_t *entry) {
    entry->first_child = in->next;
    while (goes_on(in, entry->id)) {
        number_of(in, take_word(in, WORD_NAME, "a number"));
        entry->child_count++;
    }
}

static void read_task(lister_t *lister, entry_t *entry, bool is_action) {
    scanner_t *in = lister->in;
    entry->task = hddl_resolve(in, &lister->tasks, entry->name);
    const hddl_task_t *task = &lister->model->tasks.items[entry->task];
    if (task->primitive != is_action)
        hddl_fail(in, entry->name, "type",
                  is_action ? "'%s' is not an action, so it belongs after the 'root' line, with a method"
                            : "'%s' is an action, so it belongs before the 'root' line",
                  task->name);
    uint32_t count = task->scope.parameter_count, given = 0, *objects = BUMP_NEW(in->bump, uint32_t, count);
    for (; goes_on(in, entry->id) && !hddl_is(in->next, "->"); given++) {
        word_t word = take_word(in, WORD_NAME, "an object");
        uint32_t object = hddl_resolve(in, &lister->objects, word);
        if (given >= count) continue;
        const hddl_variable_t *parameter = &task->scope.variables.items[given];
        const hddl_type_t *type = &lister->model->types.items[parameter->type];
        if (!hddl_has_object(type, object))
            hddl_fail(in, word, "type", "%s of '%s' is of type %s, and %.*s is not", parameter->name, task->name,
                      type->name, SPELLED(word));
        objects[given] = object;
    }
    if (given != count)
        hddl_fail(in, entry->name, "arguments", "'%s' takes %u argument%s, not %u", task->name, count,
                  count == 1 ? "" : "s", given);
    entry->objects = objects;
}

// A planner may give the problem's tasks a parent of its own, which the competition's verifier knows as `__top`.
static bool is_stand_in(const lister_t *lister, word_t name) {
    return hddl_is(name, "__top") && hddl_find(lister->in, &lister->tasks, name) == NONE;
}

static entry_t read_entry(lister_t *lister, bool is_action) {
    scanner_t *in = lister->in;
    entry_t entry = {.id = take_word(in, WORD_NAME, "a task's number"), .task = NONE, .method = NONE};
    number_of(in, entry.id);
    entry.name = take_on_line(in, entry.id, "a task");
    if (is_action || !is_stand_in(lister, entry.name)) read_task(lister, &entry, is_action);
    if (is_action) {
        if (goes_on(in, entry.id)) hddl_fail(in, in->next, "syntax", "an action has no method");
        return entry;
    }
    word_t arrow = take_on_line(in, entry.id, "'->' and a method");
    if (!hddl_is(arrow, "->")) hddl_fail(in, arrow, "arguments", "'__top' takes no arguments");
    word_t method = take_on_line(in, entry.id, "a method");
    if (entry.task != NONE) entry.method = hddl_resolve(in, &lister->methods, method);
    note_children(in, &entry);
    return entry;
}

static void read_entries(lister_t *lister) {
    scanner_t *in = lister->in;
    listing_t *listing = &lister->listing;
    bool has_root = false;
    while (in->next.kind != WORD_END && !hddl_is(in->next, "<==")) {
        entry_t entry = {.id = in->next, .name = in->next, .task = NONE, .method = NONE};
        if (take_keyword(in, "root")) {
            if (has_root) hddl_fail(in, entry.id, "duplicate", "a plan has one 'root' line");
            has_root = true;
            listing->action_count = listing->entries.count;
            note_children(in, &entry);
        } else {
            entry = read_entry(lister, !has_root);
        }
        BUMP_PUSH(in->bump, listing->entries, entry);
    }
    if (!has_root) hddl_fail(in, in->next, "syntax", "the plan ends without a 'root' line");
    listing->root = &listing->entries.items[listing->action_count];
}

static void link_children(scanner_t *in, const map_t *numbered, entry_t *entry) {
    entry->children = BUMP_NEW(in->bump, entry_t *, entry->child_count);
    in->next = entry->first_child;
    for (uint32_t i = 0; i < entry->child_count; i++) {
        word_t word = take_on_line(in, entry->id, "a number");
        entry_t *child = wits_map_get(numbered, scramble(number_of(in, word)));
        if (!child) hddl_fail(in, word, "unknown-name", "no line has the number %.*s", SPELLED(word));
        if (child->parent)
            hddl_fail(in, word, "duplicate", "%.*s is already a subtask on line %u", SPELLED(word),
                      child->parent->id.line);
        child->parent = entry;
        entry->children[i] = child;
    }
}

static void link_entries(scanner_t *in, listing_t *listing) {
    map_t numbered = {0};
    entry_t *end = listing->entries.items + listing->entries.count;
    for (entry_t *entry = listing->entries.items; entry < end; entry++) {
        if (entry == listing->root) continue;
        uint64_t key = scramble(number_of(in, entry->id));
        const entry_t *other = wits_map_get(&numbered, key);
        if (other)
            hddl_fail(in, entry->id, "duplicate", "line %u has the number %.*s too", other->id.line,
                      SPELLED(entry->id));
        wits_map_put(in->bump, &numbered, key, entry);
    }
    for (entry_t *entry = listing->root; entry < end; entry++) link_children(in, &numbered, entry);
    if (listing->root->child_count == 1 && listing->root->children[0]->task == NONE)
        listing->root = listing->root->children[0];
}

listing_t hddl_read_listing(scanner_t *in, const hddl_model_t *model) {
    lister_t lister = {in, model, .objects = {.what = "object"}, .tasks = {.what = "task or action"},
                       .methods = {.what = "method"}};
    for (uint32_t i = 0; i < model->objects.count; i++)
        hddl_add_name(in->bump, &lister.objects, hddl_word_of(model->objects.items[i]));
    for (uint32_t i = 0; i < model->tasks.count; i++)
        hddl_add_name(in->bump, &lister.tasks, hddl_word_of(model->tasks.items[i].name));
    for (uint32_t i = 0; i < model->methods.count; i++)
        hddl_add_name(in->bump, &lister.methods, hddl_word_of(model->methods.items[i].name));
    find_beginning(in);
    read_entries(&lister);
    link_entries(in, &lister.listing);
    return lister.listing;
}
