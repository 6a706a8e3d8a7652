// Reading the subtasks of a method or a problem, and putting them in their one order.
#include "reader.h"

typedef struct subtask_t {
    hddl_call_t call;
    word_t word; // its label, or else its task's name
    ARRAY(uint32_t) later;
    uint32_t waiting_for;
} subtask_t;

typedef struct network_t {
    ARRAY(subtask_t) subtasks;
    hddl_names_t labels;
    ARRAY(uint32_t) labeled; // the subtask of each label
} network_t;

static hddl_call_t read_arguments(hddl_reader_t *reader, word_t open, word_t name) {
    uint32_t task = hddl_resolve(reader->in, &reader->tasks, name);
    return (hddl_call_t){task,
                         hddl_read_terms(reader, open, name, reader->model->tasks.items[task].scope.parameter_count)};
}

hddl_call_t hddl_read_call(hddl_reader_t *reader) {
    word_t open = take_word(reader->in, WORD_OPEN, "'(' and a task");
    return read_arguments(reader, open, take_word(reader->in, WORD_NAME, "a task"));
}

static void read_subtask(hddl_reader_t *reader, network_t *network, word_t open) {
    scanner_t *in = reader->in;
    subtask_t subtask = {.word = take_word(in, WORD_NAME, "a task, or a label for one")};
    if (in->next.kind == WORD_OPEN) {
        hddl_declare(in, &network->labels, subtask.word);
        BUMP_PUSH(reader->bump, network->labeled, network->subtasks.count);
        subtask.call = hddl_read_call(reader);
        hddl_close(in, open);
    } else {
        subtask.call = read_arguments(reader, open, subtask.word);
    }
    BUMP_PUSH(reader->bump, network->subtasks, subtask);
}

static void put_before(hddl_reader_t *reader, network_t *network, uint32_t first, uint32_t second) {
    BUMP_PUSH(reader->bump, network->subtasks.items[first].later, second);
    network->subtasks.items[second].waiting_for++;
}

static uint32_t read_label(hddl_reader_t *reader, const network_t *network) {
    if (!network->labeled.items)
        hddl_fail(reader->in, reader->in->next, "unknown-name",
                  "an ordering needs labels on the subtasks, as in (first (draw))");
    uint32_t label = hddl_resolve(reader->in, &network->labels, take_word(reader->in, WORD_NAME, "a subtask's label"));
    return network->labeled.items[label];
}

// `(< a b)`, or `(a < b)` as the first description of HDDL had it.
static void read_order(hddl_reader_t *reader, network_t *network, word_t open) {
    bool prefixed = take_keyword(reader->in, "<");
    if (!prefixed && hddl_is(reader->in->next, ">")) hddl_expected(reader->in, "'<'");
    uint32_t first = read_label(reader, network);
    if (!prefixed && !take_keyword(reader->in, "<")) hddl_expected(reader->in, "'<'");
    put_before(reader, network, first, read_label(reader, network));
    hddl_close(reader->in, open);
}

// `()`, one item, or `(and ITEM...)`.
static void read_items(hddl_reader_t *reader, network_t *network, word_t start,
                       void (*read_item)(hddl_reader_t *, network_t *, word_t)) {
    scanner_t *in = reader->in;
    if (!start.text) return;
    in->next = start;
    word_t open = take_word(in, WORD_OPEN, "'('");
    if (hddl_closes(in, open)) return;
    if (!take_keyword(in, "and")) {
        read_item(reader, network, open);
        return;
    }
    while (!hddl_closes(in, open)) read_item(reader, network, take_word(in, WORD_OPEN, "'(' or ')'"));
}

// The order is total if, at each point, just one subtask waits for no other.
static void take_as_next(const hddl_reader_t *reader, const network_t *network, uint32_t *next, uint32_t index) {
    const subtask_t *subtask = &network->subtasks.items[index];
    if (subtask->waiting_for) return;
    if (*next != NONE)
        hddl_fail(reader->in, subtask->word, "unsupported",
                  "Wits does not plan with partial order: nothing says whether '%.*s' comes before or after '%.*s'",
                  SPELLED(subtask->word), SPELLED(network->subtasks.items[*next].word));
    *next = index;
}

void hddl_read_network(hddl_reader_t *reader, hddl_method_t *method, word_t subtasks, bool ordered, word_t ordering) {
    network_t network = {.labels = {.what = "label"}};
    read_items(reader, &network, subtasks, read_subtask);
    for (uint32_t i = 1; ordered && i < network.subtasks.count; i++) put_before(reader, &network, i - 1, i);
    read_items(reader, &network, ordering, read_order);

    uint32_t next = NONE;
    for (uint32_t i = 0; i < network.subtasks.count; i++) take_as_next(reader, &network, &next, i);
    while (next != NONE) {
        const subtask_t *subtask = &network.subtasks.items[next];
        BUMP_PUSH(reader->bump, method->subtasks, subtask->call);
        next = NONE;
        for (uint32_t i = 0; i < subtask->later.count; i++) {
            network.subtasks.items[subtask->later.items[i]].waiting_for--;
            take_as_next(reader, &network, &next, subtask->later.items[i]);
        }
    }
    if (method->subtasks.count < network.subtasks.count)
        hddl_fail(reader->in, ordering, "cycle", "this ordering puts a subtask before itself");
}
