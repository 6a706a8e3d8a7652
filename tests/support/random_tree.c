// Making random trees, and writing them as source.
#include "support/random_tree.h"

static int below(uint64_t *random, int bound) {
    return (int)pick(random, (uint32_t)bound);
}

static test_t random_test(uint64_t *random) {
    test_t test = {(test_kind_t)(1 + below(random, TEST_KINDS - 1))};
    test.a = below(random, FACT_COUNT);
    test.b = below(random, FACT_COUNT);
    test.limit = 1 + below(random, FACT_RANGE - 1);
    return test;
}

static shape_t *grow(random_tree_t *tree, uint64_t *random, shape_t *parent, int depth, bool instant) {
    shape_t *shape = &tree->shapes[tree->count];
    *shape = (shape_t){.id = tree->count++, .parent = parent};
    bool leaf = parent && (depth >= 5 || tree->count > MAX_SHAPES / 2 || below(random, 4) == 0);
    shape->kind = (shape_kind_t)(leaf ? below(random, instant ? ACT : SEQUENCE)
                                      : SEQUENCE + below(random, (instant ? REPEAT : SHAPE_KINDS) - SEQUENCE));
    if (!instant && below(random, 3) == 0) shape->kind = leaf ? ACT : PRIORITY;
    shape->number = below(random, 4);
    shape->test = random_test(random);
    if (parent && below(random, 4) == 0) shape->when = random_test(random);
    if (parent && below(random, 4) == 0) shape->hold = random_test(random);
    if (below(random, 8) == 0) shape->timeout = 1 + below(random, 8);
    if (parent && below(random, 8) == 0) shape->cooldown = 1 + below(random, 12);
    shape->per_fact = below(random, 3) == 0;
    if (leaf) return shape;
    shape->child_count = shape->kind <= PARALLEL ? 2 + below(random, 3) : 1 + below(random, 2);
    if (shape->kind == PARALLEL) shape->number = MIN(shape->number, shape->child_count);
    for (int i = 0; i < shape->child_count; i++) shape->children[i] = grow(tree, random, shape, depth + 1, instant);
    if (!instant && below(random, 4) == 0) shape->on_halt = grow(tree, random, shape, 4, true);
    return shape;
}

static void write_test(text_t *text, const char *before, test_t test) {
    if (test.kind) append(text, "%s", before);
    if (test.kind == BELOW) append(text, "f%d < %d", test.a, test.limit);
    if (test.kind == EITHER) append(text, "f%d >= %d or not f%d != tuning.one", test.a, test.limit, test.b);
    if (test.kind == SUM_ABOVE) append(text, "f%d + f%d > %d", test.a, test.b, test.limit);
    if (test.kind == ARGUMENT_IS) append(text, "argument != f%d", test.a);
    if (test.kind == AGE_ABOVE) append(text, "since(stamp) > %d * 250ms", test.limit);
}

static void write_head(text_t *text, const shape_t *shape) {
    int number = shape->number;
    switch (shape->kind) {
    case NOTE: append(text, "note(%d, argument + 10 * f0)", shape->id); break;
    case ACT: append(text, "act(%d, argument + 10 * f0)", shape->id); break;
    case CONDITION: write_test(text, "condition ", shape->test); break;
    case SET_FACT: append(text, "set f0 = (f0 + %d) %% %d", number, FACT_RANGE); break;
    case STAMP: append(text, "set stamp = now"); break;
    case WAIT: append(text, "wait %d * 250ms", number); break;
    case WAIT_UNTIL: write_test(text, "wait until ", shape->test); break;
    case SELECTOR: append(text, "selector"); break;
    case PRIORITY: append(text, "priority retry_after %d * 250ms", number); break;
    case PARALLEL: append(text, number ? "parallel %d" : "parallel first", number); break;
    case INVERT: append(text, "invert"); break;
    case FORCE: append(text, number % 2 ? "force success" : "force failure"); break;
    case REPEAT: append(text, number ? "repeat %d" : "repeat", number); break;
    case RETRY: append(text, number ? "retry %d" : "retry", number); break;
    case CALL: append(text, "b%d(f%d)", shape->id, number); break;
    default: append(text, "sequence");
    }
}

static void write_statement(text_t *text, const shape_t *shape);

static void write_block(text_t *text, const shape_t *shape) {
    append(text, " {\n");
    if (shape->kind == BRACKET) append(text, "enter(%d, f1)\n", shape->id);
    for (int i = 0; i < shape->child_count; i++) write_statement(text, shape->children[i]);
    if (shape->on_halt) {
        append(text, "on halt {\n");
        write_statement(text, shape->on_halt);
        append(text, "}\n");
    }
    if (shape->kind == BRACKET) append(text, "on exit { leave(%d, 0) }\n", shape->id);
    append(text, "}");
}

static void write_statement(text_t *text, const shape_t *shape) {
    write_head(text, shape);
    write_test(text, " when ", shape->when);
    if (shape->timeout && shape->id % 2) append(text, " timeout %d * 250ms", shape->timeout);
    if (shape->cooldown) append(text, " cooldown %d * 250ms%s", shape->cooldown, shape->per_fact ? " per f1" : "");
    write_test(text, " while ", shape->hold);
    if (shape->timeout && shape->id % 2 == 0) append(text, " timeout %d * 250ms", shape->timeout);
    if (shape->child_count && shape->kind != CALL) write_block(text, shape);
    append(text, "\n");
}

void make_random_tree(random_tree_t *tree, uint64_t seed) {
    tree->count = 0;
    tree->source = (text_t){0};
    grow(tree, &seed, NULL, 0, false);
    text_t *text = &tree->source;
    append(text, "fact f0: int writable; fact f1: int; fact f2: int; fact f3: int; memory stamp: duration\n"
                 "params tuning { one: int = 1 }\naction act(node: int, value: int)\n"
                 "action note(node: int, value: int) instant\naction enter(node: int, value: int) instant\n"
                 "action leave(node: int, value: int) instant\n"
                 "character someone { runs main(2) }\nbehavior main(argument: int) {\n");
    write_statement(text, tree->shapes);
    append(text, "}\n");
    for (int i = 0; i < tree->count; i++) {
        if (tree->shapes[i].kind != CALL) continue;
        append(text, "behavior b%d(argument: int)", i);
        write_block(text, &tree->shapes[i]);
        append(text, "\n");
    }
}
