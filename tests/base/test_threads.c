// The parallel loop, on the built-in pool and on hostile job systems.
#include <pthread.h>

#include "base/parallel.h"
#include "support/test.h"

enum { ITEMS = 300 };

static void count_visit(void *context, uint32_t item, uint32_t worker) {
    (void)worker;
    ((int *)context)[item]++;
}

static bool visits_each_item_once(const wits_jobs *jobs, uint32_t count) {
    int visits[ITEMS] = {0};
    wits_parallel_for(jobs, MAX_THREADS, count, count_visit, visits);
    for (uint32_t i = 0; i < ITEMS; i++) {
        if (visits[i] != (i < count)) return false;
    }
    return true;
}

static void *loop_often(void *jobs) {
    for (uint32_t count = 0; count < ITEMS; count++) {
        if (!visits_each_item_once(jobs, count)) return NULL;
    }
    return jobs;
}

TEST(several_callers_share_one_pool) {
    counted_t counted;
    counted_init(&counted);
    wits_pool *pool;
    assert_ok(wits_pool_create(4, &counted.allocator, &pool));
    pthread_t callers[3];
    for (int i = 0; i < 3; i++) pthread_create(&callers[i], NULL, loop_often, (void *)wits_pool_jobs(pool));
    for (int i = 0; i < 3; i++) {
        void *passed;
        pthread_join(callers[i], &passed);
        assert_non_null(passed);
    }
    wits_pool_destroy(pool);
    assert_int_equal(counted.live_bytes, 0);
}

static void *never_run(void *context, wits_task *task, void *argument) {
    (void)context, (void)task;
    return argument;
}

static void withdraw(void *context, void *handle) {
    (void)context, (void)handle;
}

TEST(a_starved_job_system_cannot_stall_the_loop) {
    assert_true(visits_each_item_once(&(wits_jobs){sizeof(wits_jobs), 8, NULL, never_run, withdraw}, ITEMS));
}

TEST(a_pool_refuses_impossible_sizes) {
    wits_pool *pool;
    assert_int_equal(wits_pool_create(0, NULL, &pool), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_pool_create(MAX_THREADS + 1, NULL, &pool), WITS_ERROR_ARGUMENT);
    assert_null(pool);
}

RUN_TESTS(CASE(several_callers_share_one_pool), CASE(a_starved_job_system_cannot_stall_the_loop),
          CASE(a_pool_refuses_impossible_sizes))
