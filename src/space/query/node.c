// The node that runs a query: a job that searches, checks its choices against the present, and claims one.
#include "space/claims/positions.h"
#include "space/query/search.h"
#include "world/slices/job.h"

// The frame, after the job's own words.
enum { CAPTURED_IN = JOB_BEGAN + 2, RESTARTS = CAPTURED_IN + 2, SEARCH };

// A search whose answer has gone stale this often is run to its end at once, or it might never have one.
enum { MAX_RESTARTS = 2 };

typedef struct query_call_t {
    job_t job;
    const query_t *query;
    const code_t *arguments;
    const target_t *spot, *heading; // either may be null
} query_call_t;

// What a search has come to, in a tick.
typedef struct answer_t {
    uint32_t count;
    wits_vec3 points[RANKED_CHOICES], facings[RANKED_CHOICES];
} answer_t;

static void open_search(inquiry_t *search, think_t *think, const node_t *node) {
    const query_call_t *call = node->data;
    wits_open_search(search, think, call->query, node->info->identity, node->frame + SEARCH);
}

static wits_outcome work_on_query(think_t *think, const node_t *node, uint32_t quota, uint32_t *work) {
    inquiry_t search;
    open_search(&search, think, node);
    wits_search(&search, quota, STAGE_DONE);
    wits_close_search(&search);
    *work = search.work;
    return search.progress->stage >= STAGE_DONE ? WITS_SUCCESS : WITS_RUNNING;
}

// Attempt zero begins the whole query anew, from the arguments in its frame.
static NEVER_INLINE void prepare_attempt(think_t *think, const node_t *node, uint32_t attempt) {
    uint32_t *frame = frame_of(think, node);
    inquiry_t search;
    open_search(&search, think, node);
    if (!attempt) {
        wits_capture_inputs(&search);
        copy_words(search.inputs, search.locals + LOCAL_INPUTS, search.query->inputs.words);
        store_wide(frame + CAPTURED_IN, think->state->steps);
    }
    wits_begin_attempt(&search, attempt);
    if (frame[RESTARTS] >= MAX_RESTARTS)
        wits_search(&search, UINT32_MAX, STAGE_DONE);
    else if (search.attempt->reads_maps)
        wits_search(&search, UINT32_MAX, STAGE_MEASURE);
    wits_close_search(&search);
}

static wits_outcome begin_attempt(think_t *think, const node_t *node, uint32_t attempt) {
    uint32_t *frame = frame_of(think, node);
    prepare_attempt(think, node, attempt);
    if (frame[RESTARTS] < MAX_RESTARTS) return wits_begin_job(think, node);
    frame[JOB_OUTCOME] = WITS_SUCCESS;
    return wits_tick_job(think, node);
}

static wits_outcome start_query(think_t *think, const node_t *node) {
    const query_call_t *call = node->data;
    const inputs_t *inputs = &call->query->inputs;
    commit(think);
    const uint32_t *arguments = run_code(&think->machine, call->arguments);
    uint32_t *frame = frame_of(think, node);
    size_t words = SEARCH + sizeof(progress_t) / 4 + 2 * (size_t)call->query->factor_count;
    memset(frame, 0, (words + inputs->words) * sizeof *frame);
    copy_words(frame + words, arguments, inputs->given_words);
    return begin_attempt(think, node, 0);
}

static void halt_query(think_t *think, const node_t *node) {
    const query_t *query = ((const query_call_t *)node->data)->query;
    if (!query->is_unclaimed) wits_withdraw_claim(think, node);
    wits_drop_search(think, query, node->info->identity);
}

// ---- Concluding

// The frame keeps the inputs that the scores were made from.
static NEVER_INLINE void drop_stale_choices(think_t *think, const node_t *node) {
    inquiry_t search;
    open_search(&search, think, node);
    wits_capture_inputs(&search);
    progress_t *progress = search.progress;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < progress->choice_count; i++) {
        if (wits_is_still_fit(&search, progress->choices[i])) progress->choices[kept++] = progress->choices[i];
    }
    progress->choice_count = kept;
    wits_close_search(&search);
}

static NEVER_INLINE answer_t read_answer(think_t *think, const node_t *node) {
    inquiry_t search;
    open_search(&search, think, node);
    answer_t answer = {.count = search.progress->choice_count};
    for (uint32_t i = 0; i < answer.count; i++) {
        answer.points[i] = candidate_at(&search, search.progress->choices[i])->position;
        answer.facings[i] = candidate_at(&search, search.progress->choices[i])->facing;
    }
    wits_close_search(&search);
    return answer;
}

// The choices above that rank were lost to others.
static NEVER_INLINE void report(think_t *think, const node_t *node, uint32_t rank) {
    if (!think->trace) return;
    inquiry_t search;
    open_search(&search, think, node);
    wits_report_search(&search, node, rank);
    wits_close_search(&search);
}

static wits_outcome succeed(think_t *think, const node_t *node, const answer_t *answer, uint32_t rank) {
    const query_call_t *call = node->data;
    report(think, node, rank);
    uint32_t *words = frame_of(think, node) + SEARCH; // which it needs no longer
    store_vec3(words, answer->points[rank]);
    store_vec3(words + 3, answer->facings[rank]);
    wits_drop_search(think, call->query, node->info->identity);
    if (call->spot) assign(think, call->spot, words);
    if (call->heading) assign(think, call->heading, words + 3);
    return WITS_SUCCESS;
}

// Those who won the choices now hold them, so the next search finds others.
static wits_outcome await_claim(think_t *think, const node_t *node) {
    uint32_t rank = 0;
    wits_vec3 point;
    wits_outcome outcome = wits_await_position(think, node, &rank, &point);
    if (outcome == WITS_RUNNING) return outcome;
    answer_t answer = read_answer(think, node);
    if (outcome == WITS_SUCCESS && rank < answer.count) return succeed(think, node, &answer, rank);
    report(think, node, RANKED_CHOICES);
    return begin_attempt(think, node, 0);
}

static wits_outcome fall_back(think_t *think, const node_t *node) {
    const query_t *query = ((const query_call_t *)node->data)->query;
    uint32_t attempt = ((const progress_t *)(frame_of(think, node) + SEARCH))->attempt;
    report(think, node, RANKED_CHOICES);
    if (attempt < query->attempts.count - 1) return begin_attempt(think, node, attempt + 1);
    wits_drop_search(think, query, node->info->identity);
    return WITS_FAILURE;
}

static wits_outcome conclude_query(think_t *think, const node_t *node) {
    const query_t *query = ((const query_call_t *)node->data)->query;
    if (!query->is_unclaimed && wits_is_claiming(think, node)) return await_claim(think, node);
    commit(think);
    answer_t answer = read_answer(think, node);
    if (!answer.count) return fall_back(think, node);
    if (load_wide(frame_of(think, node) + CAPTURED_IN) != think->state->steps) {
        drop_stale_choices(think, node);
        answer = read_answer(think, node);
    }
    if (answer.count && query->is_unclaimed) return succeed(think, node, &answer, 0);
    if (answer.count) return wits_claim_position(think, node, answer.points, answer.count);
    report(think, node, RANKED_CHOICES);
    explain(think, node, &wits_stale_phrasing, NULL);
    frame_of(think, node)[RESTARTS]++;
    return begin_attempt(think, node, 0);
}

static const runner_t query_runner = {.name = "query", start_query, wits_tick_job, halt_query};

// ---- Building

bool wits_calls_query(checker_t *checker, const term_t *term) {
    const symbol_t *symbol = term->kind == TERM_CALL ? wits_peek(checker, SPACE_NODES, term->text) : NULL;
    return symbol && symbol->kind == &wits_query_kind.symbol;
}

static const query_t *query_called(checker_t *checker, const term_t *call) {
    return wits_look_up(checker, SPACE_NODES, call, "query")->data;
}

bool wits_query_claims(checker_t *checker, const term_t *call) {
    return !query_called(checker, call)->is_unclaimed;
}

static const target_t *keep_target(builder_t *builder, draft_t *draft, const term_t *call, const target_t *target) {
    wits_depend_on(draft, hash_text(0, target ? target->name : ""));
    if (!target) return NULL;
    if (target->type != VEC3_TYPE && target->type != ERROR_TYPE)
        wits_report(builder->checker->reporter, call->span, E_TYPE, "the answer of '%s' is vec3, but '%s' is %s",
                    call->text, target->name, target->type->name);
    if (target->variable) draft->outlook.writes |= UINT64_C(1) << target->variable->index % 64;
    return KEEP(builder, *target);
}

draft_t *wits_build_query(builder_t *builder, const term_t *term, const target_t *spot, const target_t *heading) {
    checker_t *checker = builder->checker;
    if (!wits_calls_query(checker, term)) return NULL;
    const query_t *query = query_called(checker, term);
    const expr_t **arguments = wits_check_arguments(checker, term, &query->signature);
    const expr_t *tuple = wits_make_tuple(checker, term->span, arguments, query->signature.count);
    query_call_t *call = KEEP(builder, (query_call_t){{work_on_query, conclude_query},
                                                      query,
                                                      .arguments = wits_compile_expr(builder->compiler, tuple)});
    draft_t *draft = wits_draft_job(builder, &query_runner, &call->job);
    wits_depend_on(draft, hash_word(query->meaning, tuple->meaning));
    call->spot = keep_target(builder, draft, term, spot);
    call->heading = keep_target(builder, draft, term, heading);
    wits_add_field(builder, draft, FIELD_VALUE, "captured in", &wits_bits_type);
    wits_add_field(builder, draft, FIELD_VALUE, "restarts", INT_TYPE);
    wits_add_search_fields(builder, draft, query);
    return draft;
}
