// BehaviorTree.CPP's own nodes, and what each becomes.
#include <strings.h>

#include "base/spelling.h"
#include "importer.h"

enum { MANY = INT32_MAX };

typedef struct reading_t {
    importer_t *importer;
    scope_t *scope;
    node_t *node;
    const struct builtin_t *builtin;
    texts_t ports; // that have been asked for
} reading_t;

typedef struct builtin_t {
    const char *id;
    const char *keyword; // null for a script
    uint32_t least, most;
    void (*read)(reading_t *reading);
    const char *port;
    kind_t kind;
} builtin_t;

// ---- Ports

// Null if it is left out or blank.
static const char *text_of(reading_t *reading, const char *port) {
    PUSH(reading->importer, reading->ports, port);
    const char *text = attribute_of(reading->node->element, port);
    return text && *text ? text : NULL;
}

static value_t *optional(reading_t *reading, const char *port) {
    const char *text = text_of(reading, port);
    return text ? read_port(reading->importer, reading->scope, reading->node->element, port, text) : NULL;
}

static value_t *or_blank(reading_t *reading, const char *port) {
    value_t *value = optional(reading, port);
    if (!value && !attribute_of(reading->node->element, port))
        refuse(reading->importer, reading->node->element, "%s needs the port '%s'", reading->builtin->id, port);
    return value ? value : make_literal(reading->importer, "", reading->node->element);
}

static value_t *required(reading_t *reading, const char *port) {
    value_t *value = optional(reading, port);
    if (!value) refuse(reading->importer, reading->node->element, "%s needs the port '%s'", reading->builtin->id, port);
    return value;
}

// For a port that names an entry, with or without braces.
static entry_t *named_entry(reading_t *reading, const char *port) {
    value_t *value = or_blank(reading, port);
    return value->entry ? value->entry : entry_in(reading->importer, reading->scope, value->text, value->element);
}

static void add_piece(reading_t *reading, const char *words, value_t *value, kind_t kind) {
    if (value) PUSH(reading->importer, reading->node->pieces, (piece_t){words, value, kind, false});
}

// Nothing is written for the value that the dialect assumes too.
static void add_option(reading_t *reading, const char *name, value_t *value, kind_t kind, const char *usual) {
    if (value && value->shape == LITERAL && same(value->text, usual)) return;
    add_piece(reading, FORMAT(reading->importer, "%s%s ", *name ? " " : "", name), value, kind);
}

static void add_status(reading_t *reading, const char *port, const char *name, const char *usual) {
    static const char *const statuses[] = {"success", "failure", "running", "skipped"};
    const char *text = text_of(reading, port);
    if (!text || !strcasecmp(text, usual)) return;
    for (uint32_t i = 0; i < COUNT_OF(statuses); i++) {
        if (strcasecmp(text, statuses[i]) != 0) continue;
        PUSH(reading->importer, reading->node->pieces,
             (piece_t){.words = FORMAT(reading->importer, " %s %s", name, statuses[i])});
        return;
    }
    refuse(reading->importer, reading->node->element,
           "'%s' must be written out as SUCCESS, FAILURE, RUNNING or SKIPPED, not '%s'", port, text);
}

// ---- Controls and decorators

static void read_count(reading_t *reading) {
    add_option(reading, "", required(reading, reading->builtin->port), INT, "-1");
}

static void read_time(reading_t *reading) {
    value_t *value = required(reading, reading->builtin->port);
    if (value) PUSH(reading->importer, reading->node->pieces, (piece_t){" ", value, INT, true});
}

static void read_run_once(reading_t *reading) {
    add_option(reading, "then_skip", optional(reading, "then_skip"), BOOL, "true");
}

static void read_try(reading_t *reading) {
    add_option(reading, "catch_on_halt", optional(reading, "catch_on_halt"), BOOL, "false");
}

static void read_parallel_all(reading_t *reading) {
    add_option(reading, "max_failures", optional(reading, "max_failures"), INT, "1");
}

static void read_parallel(reading_t *reading) {
    value_t *successes = optional(reading, "success_count"), *failures = optional(reading, "failure_count");
    if (!successes) successes = optional(reading, "success_threshold");
    if (!failures) failures = optional(reading, "failure_threshold");
    // The oldest form fails only when success is out of reach.
    if (!successes && (successes = optional(reading, "threshold")) != NULL && !failures)
        failures = make_literal(reading->importer, "-1", successes->element);
    add_option(reading, "success_count", successes, INT, "-1");
    add_option(reading, "failure_count", failures, INT, "1");
}

static void read_switch(reading_t *reading) {
    importer_t *importer = reading->importer;
    value_t *variable = optional(reading, "variable");
    for (uint32_t i = 1; i < reading->builtin->least; i++) {
        const char *port = FORMAT(importer, "case_%u", i);
        value_t *each = attribute_of(reading->node->element, port) ? or_blank(reading, port) : NULL;
        value_t *test = variable && each ? make_operation(importer, BINARY, "case", variable, each)
                                         : make_literal(importer, "false", reading->node->element);
        add_piece(reading, i > 1 ? ", " : " ", test, BOOL);
    }
}

static void read_loop(reading_t *reading) {
    importer_t *importer = reading->importer;
    const element_t *element = reading->node->element;
    kind_t kind = reading->builtin->kind;
    value_t *item = optional(reading, "value"), *queue = or_blank(reading, "queue");
    if (!item || !item->entry)
        item = make_reference(importer, entry_in(importer, reading->scope, "_unused_item", element), element);
    item->entry->is_written = item->entry->is_created = true;
    item->entry->given |= kind;
    if (queue->entry) {
        queue->entry->list = LIST | kind;
        PUSH(importer, reading->node->remarks,
             "The loop leaves the list as it is, where a SharedQueue would be emptied.");
    }
    add_piece(reading, " ", item, UNKNOWN);
    add_piece(reading, " in ", queue, LIST | kind);
    add_status(reading, "if_empty", "if_empty", "success");
}

static void read_precondition(reading_t *reading) {
    script_t script = parse_script(reading->importer, reading->scope, reading->node->element, "if");
    text_of(reading, "if");
    if (script.count != 1)
        refuse(reading->importer, reading->node->element, "a Precondition needs an 'if' that assigns nothing");
    add_piece(reading, " ", script.count ? script.items[script.count - 1] : NULL, BOOL);
    add_status(reading, "else", "else", "failure");
}

static void read_check(reading_t *reading) {
    value_t *a = or_blank(reading, "value_A"), *b = or_blank(reading, "value_B");
    if (a->entry) a->entry->wanted |= reading->builtin->kind;
    if (b->entry) b->entry->wanted |= reading->builtin->kind;
    value_t *test = make_operation(reading->importer, BINARY, "==", a, b);
    if (same(a->text, "*") || same(b->text, "*")) {
        bool is_text = reading->builtin->kind == TEXT;
        warn_of(reading->importer, a->element, "'*' is no wildcard in version 3, so this %s",
                is_text ? "matches only that text" : "never matches");
        if (!is_text) test = make_literal(reading->importer, "false", a->element);
    }
    add_piece(reading, " ", test, BOOL);
    add_status(reading, "return_on_mismatch", "else", "failure");
}

static void read_watcher(reading_t *reading) {
    entry_t *entry = named_entry(reading, "entry");
    entry->is_watched = true;
    add_piece(reading, " ",
              make_operation(reading->importer, UNARY, "updates",
                             make_reference(reading->importer, entry, reading->node->element), NULL),
              UNKNOWN);
}

// ---- Scripts

static void read_script(reading_t *reading) {
    node_t *node = reading->node;
    or_blank(reading, "code");
    node->script = parse_script(reading->importer, reading->scope, node->element, "code");
    value_t *last = node->script.count ? node->script.items[--node->script.count] : NULL;
    if (reading->builtin->kind != BOOL) return;
    node->condition = last;
    if (!last) refuse(reading->importer, node->element, "ScriptCondition needs the port 'code'");
}

static void read_set(reading_t *reading) {
    value_t *value = or_blank(reading, "value");
    entry_t *entry = named_entry(reading, "output_key");
    entry->is_created = true;
    PUSH(reading->importer, reading->node->script, make_assignment(reading->importer, entry, value));
}

static void read_unset(reading_t *reading) {
    importer_t *importer = reading->importer;
    entry_t *entry = named_entry(reading, "key");
    value_t *zero = MAKE(importer, value_t, NUMBER, .kind = UNKNOWN, .element = reading->node->element);
    entry->is_unset = true;
    PUSH(importer, reading->node->script, make_assignment(importer, entry, zero));
    PUSH(importer, reading->node->remarks, "UnsetBlackboard: a memory always has a value, so it is cleared.");
}

// ---- The table

#define CONTROL(id, keyword, ...) \
    { id, keyword, 1, MANY, __VA_ARGS__ }
#define DECORATOR(id, keyword, ...) \
    { id, keyword, 1, 1, __VA_ARGS__ }
#define LEAF(id, keyword, ...) \
    { id, keyword, 0, 0, __VA_ARGS__ }

static const builtin_t builtins[] = {
    CONTROL("Sequence", "Sequence", .read = NULL),
    CONTROL("AsyncSequence", "AsyncSequence", .read = NULL),
    CONTROL("SequenceWithMemory", "SequenceWithMemory", .read = NULL),
    CONTROL("SequenceStar", "SequenceWithMemory", .read = NULL),
    CONTROL("ReactiveSequence", "ReactiveSequence", .read = NULL),
    CONTROL("Fallback", "Fallback", .read = NULL),
    CONTROL("FallbackStar", "Fallback", .read = NULL),
    CONTROL("AsyncFallback", "AsyncFallback", .read = NULL),
    CONTROL("ReactiveFallback", "ReactiveFallback", .read = NULL),
    CONTROL("Parallel", "Parallel", .read = read_parallel),
    CONTROL("ParallelAll", "ParallelAll", .read = read_parallel_all),
    {"IfThenElse", "IfThenElse", 2, 3, .read = NULL},
    {"WhileDoElse", "WhileDoElse", 2, 3, .read = NULL},
    {"TryCatch", "TryCatch", 2, MANY, .read = read_try},
    {"Switch2", "Switch", 3, 3, .read = read_switch},
    {"Switch3", "Switch", 4, 4, .read = read_switch},
    {"Switch4", "Switch", 5, 5, .read = read_switch},
    {"Switch5", "Switch", 6, 6, .read = read_switch},
    {"Switch6", "Switch", 7, 7, .read = read_switch},
    DECORATOR("Inverter", "Inverter", .read = NULL),
    DECORATOR("ForceSuccess", "ForceSuccess", .read = NULL),
    DECORATOR("ForceFailure", "ForceFailure", .read = NULL),
    DECORATOR("KeepRunningUntilFailure", "KeepRunningUntilFailure", .read = NULL),
    DECORATOR("Repeat", "Repeat", read_count, .port = "num_cycles"),
    DECORATOR("RetryUntilSuccessful", "RetryUntilSuccessful", read_count, .port = "num_attempts"),
    DECORATOR("RetryUntilSuccesful", "RetryUntilSuccessful", read_count,
              .port = "num_attempts"), // version 3's spelling
    DECORATOR("RunOnce", "RunOnce", .read = read_run_once),
    DECORATOR("Timeout", "Timeout", read_time, .port = "msec"),
    DECORATOR("Delay", "Delay", read_time, .port = "delay_msec"),
    DECORATOR("Precondition", "Precondition", .read = read_precondition),
    DECORATOR("LoopInt", "Loop", read_loop, .kind = INT),
    DECORATOR("LoopBool", "Loop", read_loop, .kind = BOOL),
    DECORATOR("LoopDouble", "Loop", read_loop, .kind = FLOAT),
    DECORATOR("LoopString", "Loop", read_loop, .kind = TEXT),
    DECORATOR("SkipUnlessUpdated", "SkipUnlessUpdated", .read = read_watcher),
    DECORATOR("WaitValueUpdate", "WaitValueUpdate", .read = read_watcher),
    DECORATOR("BlackboardCheckInt", "BlackboardCheck", read_check, .kind = INT),
    DECORATOR("BlackboardCheckBool", "BlackboardCheck", read_check, .kind = BOOL),
    DECORATOR("BlackboardCheckDouble", "BlackboardCheck", read_check, .kind = FLOAT),
    DECORATOR("BlackboardCheckString", "BlackboardCheck", read_check, .kind = TEXT),
    LEAF("AlwaysSuccess", "succeed", .read = NULL),
    LEAF("AlwaysFailure", "fail", .read = NULL),
    LEAF("Sleep", "Sleep", read_time, .port = "msec"),
    LEAF("WasEntryUpdated", "WasEntryUpdated", .read = read_watcher),
    LEAF("Script", NULL, .read = read_script),
    LEAF("ScriptCondition", NULL, read_script, .kind = BOOL),
    LEAF("SetBlackboard", NULL, .read = read_set),
    LEAF("UnsetBlackboard", NULL, .read = read_unset),
};

static const builtin_t *find_builtin(const char *id) {
    for (uint32_t i = 0; i < COUNT_OF(builtins); i++) {
        if (same(builtins[i].id, id)) return &builtins[i];
    }
    return NULL;
}

bool is_builtin(const char *id) {
    return find_builtin(id) != NULL;
}

const char *builtin_like(const char *id, uint32_t child_count) {
    near_miss_t miss = {.written = id};
    for (uint32_t i = 0; i < COUNT_OF(builtins); i++) {
        if (child_count >= builtins[i].least && child_count <= builtins[i].most)
            wits_consider_spelling(&miss, builtins[i].id);
    }
    // Further off than this are names of their own, such as Repair and Repeat.
    return miss.edits <= 1 + strlen(id) / 10 ? miss.best : NULL;
}

static void check_children(importer_t *importer, const builtin_t *builtin, const element_t *element) {
    uint32_t count = element->children.count, least = builtin->least, most = builtin->most;
    if (count >= least && count <= most) return;
    const char *range = least == most ? "" : most == MANY ? " or more" : FORMAT(importer, " or %u", most);
    refuse(importer, element, "%s has %u%s child%s, not %u", builtin->id, least, range, most == 1 ? "" : "ren", count);
}

bool read_builtin(importer_t *importer, scope_t *scope, node_t *node, const char *id) {
    reading_t reading = {importer, scope, node, .builtin = find_builtin(id)};
    const element_t *element = node->element;
    if (!reading.builtin) return false;
    node->keyword = reading.builtin->keyword;
    check_children(importer, reading.builtin, element);
    if (reading.builtin->read) reading.builtin->read(&reading);
    for (uint32_t i = 0; i < element->attributes.count; i++) {
        attribute_t each = element->attributes.items[i];
        bool known = is_common_attribute(each.name);
        for (uint32_t k = 0; k < reading.ports.count; k++) known |= same(each.name, reading.ports.items[k]);
        if (!known) refuse(importer, element, "%s has no port '%s'", id, each.name);
    }
    return true;
}
