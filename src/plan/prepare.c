// Preparing preconditions: from conjuncts to the matcher's operations.
#include "plan/ops.h"

// A negation that has been opened.
typedef struct supposition_t {
    uint32_t op, end; // `end` is the first conjunct after it
} supposition_t;

typedef struct preparer_t {
    bump_t *bump;
    const fact_shape_t *relations;
    match_op_t *ops;
    uint32_t op_count;
    ARRAY(supposition_t) open;
    uint32_t back, blame;
    uint32_t words;        // of the match, so far
    uint32_t spare_cursor; // shared by the patterns that are never retried; zero until one needs it
} preparer_t;

static match_op_t *emit(preparer_t *preparer, match_code_t code, const conjunct_t *conjunct) {
    match_op_t *op = &preparer->ops[preparer->op_count++];
    *op = (match_op_t){.code = (uint8_t)code, .back = preparer->back, .blame = preparer->blame, .conjunct = conjunct};
    if (conjunct) op->id = conjunct->id;
    return op;
}

static uint32_t take_words(preparer_t *preparer, uint32_t count) {
    preparer->words += count;
    return preparer->words - count;
}

// Makes the last operation the one that those after it go back to.
static void make_choice(preparer_t *preparer, uint32_t cursor_words) {
    preparer->back = preparer->op_count - 1;
    preparer->ops[preparer->back].cursor = take_words(preparer, cursor_words);
}

static bool is_bound_before(const plan_term_t *terms, uint32_t column) {
    for (uint32_t i = 0; i < column; i++) {
        if (terms[i].use == USE_BIND && terms[i].value == terms[column].value) return true;
    }
    return false;
}

static void sort_columns(preparer_t *preparer, match_op_t *op) {
    const plan_term_t *terms = op->conjunct->terms;
    match_column_t *columns = BUMP_NEW(preparer->bump, match_column_t, op->width);
    for (uint8_t i = 0; i < op->width; i++) {
        if (terms[i].use == USE_VARIABLE && is_bound_before(terms, i)) {
            op->repeats = true;
        } else if (terms[i].use == USE_VARIABLE || terms[i].use == USE_CONSTANT) {
            columns[op->key_count++] = (match_column_t){terms[i].value, i, terms[i].use == USE_VARIABLE};
            op->bits |= 1u << i;
        }
    }
    for (uint8_t i = 0; i < op->width; i++) {
        if (terms[i].use == USE_BIND)
            columns[op->key_count + op->bind_count++] = (match_column_t){terms[i].value, i, true};
    }
    op->columns = columns;
}

// A join always binds two columns: one twice if need be, or else into its own cursor, which is set afterwards.
static void make_join(match_op_t *op) {
    op->code = MATCH_JOIN;
    for (uint32_t i = 0; i < 2; i++) {
        if (i < op->key_count) op->keys[i] = op->columns[i];
        op->binds[i] = op->bind_count ? op->columns[op->key_count + i % op->bind_count]
                                      : (match_column_t){op->cursor - MATCH_VARIABLES, 0, true};
    }
}

static void emit_pattern(preparer_t *preparer, const conjunct_t *conjunct) {
    fact_shape_t shape = preparer->relations[conjunct->id];
    match_op_t *op = emit(preparer, MATCH_FLAG, conjunct);
    if (!shape.width) return;
    op->width = (uint8_t)shape.width;
    sort_columns(preparer, op);
    op->code = shape.indexed && op->key_count ? MATCH_LOOK_UP : MATCH_SCAN;
    if (op->code == MATCH_SCAN) {
        op->chunk_words = (uint8_t)(CHUNK_WORDS / shape.width * shape.width);
        op->bits = 0;
        for (uint32_t word = 0; word < op->chunk_words; word += shape.width) op->bits |= 1u << word;
    }
    if (op->bind_count) {
        make_choice(preparer, op->code == MATCH_SCAN ? 2 : 1);
    } else {
        if (!preparer->spare_cursor) preparer->spare_cursor = take_words(preparer, 2);
        op->cursor = preparer->spare_cursor;
    }
    if (op->code == MATCH_SCAN && op->key_count <= 2 && op->bind_count <= 2 && !op->repeats) make_join(op);
}

static void suppose(preparer_t *preparer, uint32_t end) {
    BUMP_PUSH(preparer->bump, preparer->open, (supposition_t){preparer->op_count, end});
    emit(preparer, MATCH_SUPPOSE, NULL);
    make_choice(preparer, 0);
}

static void refute(preparer_t *preparer) {
    match_op_t *opener = &preparer->ops[preparer->open.items[--preparer->open.count].op];
    preparer->back = opener->back;
    emit(preparer, MATCH_REFUTE, NULL);
    opener->id = preparer->op_count;
}

static void emit_sort(preparer_t *preparer, const conjunct_t *conjunct) {
    uint32_t cursor = take_words(preparer, 1), sort = preparer->op_count + 1;
    emit(preparer, MATCH_KEEP, conjunct)->cursor = cursor;
    for (uint32_t i = 1; i < sort; i++) {
        if (!preparer->ops[i].back) preparer->ops[i].back = sort;
    }
    preparer->back = 0;
    emit(preparer, MATCH_SORT, conjunct)->cursor = cursor;
    emit(preparer, MATCH_SORTED, conjunct);
    make_choice(preparer, 2);
}

static void emit_conjunct(preparer_t *preparer, const conjunct_t *conjunct, uint32_t after) {
    switch (conjunct->kind) {
    case CONJUNCT_FACT: emit_pattern(preparer, conjunct); break;
    case CONJUNCT_NO_FACT:
        suppose(preparer, after);
        emit_pattern(preparer, conjunct);
        break;
    case CONJUNCT_EQUAL: emit(preparer, MATCH_EQUAL, conjunct); break;
    case CONJUNCT_UNEQUAL: emit(preparer, MATCH_UNEQUAL, conjunct); break;
    case CONJUNCT_CALL: emit(preparer, MATCH_CALL, conjunct); break;
    case CONJUNCT_ROWS:
        emit(preparer, MATCH_ROWS, conjunct);
        make_choice(preparer, 3);
        break;
    case CONJUNCT_SORT: emit_sort(preparer, conjunct); break;
    case CONJUNCT_NONE: suppose(preparer, after + conjunct->id); break;
    }
}

static bool binds_variable(const match_op_t *first, const match_op_t *end, match_column_t key) {
    for (const match_op_t *op = first; op < end && key.is_variable; op++) {
        for (uint32_t i = 0; i < op->bind_count; i++) {
            if (op->binds[i].value == key.value) return true;
        }
    }
    return false;
}

// Puts the join on the chain that begins at `first` and ends just before it, if it fits there.
static bool link_join(const match_op_t *first, match_op_t *op) {
    if (op->code != MATCH_JOIN || !op->key_count) return false;
    if (op->key_count == 2 && binds_variable(first, op, op->keys[1])) {
        match_column_t other = op->keys[0];
        op->keys[0] = op->keys[1];
        op->keys[1] = other;
    }
    if (!binds_variable(first, op, op->keys[0]) || binds_variable(first, op, op->keys[1])) return false;
    const match_op_t *before = op - 1;
    for (uint32_t i = 0; i < (uint32_t)before->key_count + before->bind_count; i++) {
        if (!before->columns[i].is_variable || before->columns[i].value != op->keys[0].value) continue;
        op->link = before->columns[i].column;
        return true;
    }
    return false;
}

static void find_chains(match_op_t *ops, uint32_t count) {
    for (match_op_t *first = ops; first < ops + count; first += 1 + first->followers) {
        while (first->code == MATCH_JOIN && first->followers < UINT8_MAX &&
               link_join(first, first + 1 + first->followers))
            first->followers++;
    }
}

static uint32_t count_ops(const precondition_t *precondition) {
    uint32_t count = 2;
    for (uint32_t i = 0; i < precondition->conjunct_count; i++) {
        conjunct_kind_t kind = precondition->conjuncts[i].kind;
        count += kind == CONJUNCT_NO_FACT || kind == CONJUNCT_SORT ? 3 : kind == CONJUNCT_NONE ? 2 : 1;
    }
    return count;
}

void wits_prepare_precondition(bump_t *bump, precondition_t *precondition, const fact_shape_t *relations) {
    preparer_t preparer = {.bump = bump,
                           .relations = relations,
                           .ops = BUMP_NEW(bump, match_op_t, count_ops(precondition)),
                           .words = MATCH_VARIABLES + precondition->variable_words};
    emit(&preparer, MATCH_EXHAUSTED, NULL);
    for (uint32_t i = 0; i < precondition->conjunct_count; i++) {
        if (!preparer.open.count) preparer.blame = i;
        emit_conjunct(&preparer, &precondition->conjuncts[i], i + 1);
        while (preparer.open.count && preparer.open.items[preparer.open.count - 1].end <= i + 1) refute(&preparer);
    }
    preparer.blame = precondition->conjunct_count;
    emit(&preparer, MATCH_HOLDS, NULL);
    find_chains(preparer.ops, preparer.op_count);
    precondition->ops = preparer.ops;
    precondition->op_count = preparer.op_count;
    precondition->match_words = preparer.words;
}

void wits_prepare_domain(bump_t *bump, plan_domain_t *domain) {
    for (uint32_t i = 0; i < domain->task_count; i++) {
        for (uint32_t k = 0; k < domain->tasks[i].branch_count; k++)
            wits_prepare_precondition(bump, &domain->tasks[i].branches[k].precondition, domain->relations);
    }
}
