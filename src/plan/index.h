// Hash indexes of a relation's rows, each by one set of columns.
#ifndef WITS_PLAN_INDEX_H
#define WITS_PLAN_INDEX_H

#include "plan/facts.h"

// The rows that share a key form a ring in rising order, absent ones too. So they come in the order of a scan, and a
// row's number is cursor enough however the index grows or is rebuilt.
typedef struct fact_index_t {
    uint32_t columns; // a bit for each
    uint32_t key_count;
    plan_words_t slots; // open addressing: the last row of each key, or NONE
    plan_words_t next;  // for each row entered so far
} fact_index_t;

// Made, or brought up to date, if need be. Null if memory runs out. It moves when the table gets another.
const fact_index_t *wits_fact_index(facts_t *facts, fact_table_t *table, uint32_t columns);
// `key` is a row of which only the index's columns are read. NONE if no row has them.
uint32_t wits_first_with_key(const fact_table_t *table, const fact_index_t *index, const uint32_t *key);

static inline uint32_t next_with_key(const fact_index_t *index, uint32_t row) {
    return index->next.items[row] > row ? index->next.items[row] : NONE;
}

static inline bool columns_agree(const uint32_t *a, const uint32_t *b, uint32_t columns) {
    for (; columns; columns &= columns - 1) {
        if (a[lowest_bit(columns)] != b[lowest_bit(columns)]) return false;
    }
    return true;
}

// Not for a relation of no columns, which may have no words.
static inline const uint32_t *fact_row(const fact_table_t *table, uint32_t row) {
    return table->words + (size_t)row * table->width;
}

#endif
