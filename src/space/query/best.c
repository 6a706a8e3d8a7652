// Running a query from start to end, for a caller that wants its best few candidates and claims none.
#include "space/query/search.h"

// Its rows are gone before anyone can look for this node.
#define NO_NODE UINT64_MAX

const query_t *wits_check_query(checker_t *checker, const term_t *call, const expr_t **arguments) {
    const symbol_t *symbol = wits_look_up(checker, SPACE_NODES, call, "query");
    const query_t *query = symbol ? symbol->data : NULL;
    *arguments = query ? wits_make_tuple(checker, call->span, wits_check_arguments(checker, call, &query->signature),
                                         query->signature.count)
                       : wits_make_error(checker, call->span);
    return query;
}

uint32_t wits_find_best_few(think_t *think, const query_t *query, const uint32_t *arguments, wits_vec3 points[BEST_FEW],
                            uint64_t *work) {
    uint32_t frame[sizeof(progress_t) / 4 + 2 * (size_t)MAX_FACTORS + MAX_INPUT_WORDS], count = 0;
    uint32_t *frames = think->machine.frames;
    size_t inputs = sizeof(progress_t) / 4 + 2 * (size_t)query->factor_count;
    memset(frame, 0, (inputs + query->inputs.words) * sizeof *frame);
    copy_words(frame + inputs, arguments, query->inputs.given_words);
    think->machine.frames = frame;

    inquiry_t search;
    wits_open_search(&search, think, query, NO_NODE, 0);
    search.wanted = BEST_FEW;
    wits_capture_inputs(&search);
    for (uint32_t attempt = 0; !count && attempt < query->attempts.count; attempt++) {
        wits_begin_attempt(&search, attempt);
        wits_search(&search, UINT32_MAX, STAGE_DONE);
        count = search.progress->choice_count;
    }
    for (uint32_t i = 0; i < count; i++) points[i] = candidate_at(&search, search.progress->choices[i])->position;
    wits_drop_search(think, query, NO_NODE);
    think->machine.frames = frames;
    *work += search.work;
    return count;
}
