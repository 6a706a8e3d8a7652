// Position queries, as the rest of the engine sees them.
#ifndef WITS_SPACE_QUERY_QUERY_H
#define WITS_SPACE_QUERY_QUERY_H

#include "world/builder.h"

extern const system_t wits_query_system;

bool wits_calls_query(checker_t *checker, const term_t *term);
// Of a term that calls a query: whether that claims its winner.
bool wits_query_claims(checker_t *checker, const term_t *call);
// The job that runs the query and assigns its winner. Either target may be null, and both are copied. Null, with no
// error, if the term calls no query.
draft_t *wits_build_query(builder_t *builder, const term_t *term, const target_t *spot, const target_t *heading);

// ---- A query's best few, at once and with no claim (best.c)

enum { BEST_FEW = 4 };

// The query that the term calls, and its arguments side by side.
const struct query_t *wits_check_query(checker_t *checker, const term_t *call, const expr_t **arguments);
// Returns how many, best first, and adds to `*work`. It moves the agent's rows, and leaves them as they were.
uint32_t wits_find_best_few(think_t *think, const struct query_t *query, const uint32_t *arguments,
                            wits_vec3 points[BEST_FEW], uint64_t *work);

#endif
