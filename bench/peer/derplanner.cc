// Times derplanner on the domain and facts of `wits-bench htn`. It is not part of the build: see docs/performance.md.
#include <algorithm>
#include <cinttypes>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

#include "derplanner/runtime/database.h"
#include "derplanner/runtime/planning.h"
#include "htn.h" // what derplanner's compiler makes of the domain

extern "C" {
#include "../htn_domain.h"
}

static double thread_seconds() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return double(now.tv_sec) + double(now.tv_nsec) * 1e-9;
}

static void fill(plnnr::Fact_Database *facts, uint32_t seed, uint32_t agent) {
    for (uint32_t relation = 0; relation < HTN_RELATIONS; relation++) {
        int32_t rows[HTN_ROWS][2];
        make_htn_rows(seed, agent, relation, rows);
        plnnr::Fact_Table *table = plnnr::find_table(facts, ("r" + std::to_string(relation)).c_str());
        for (const auto &row : rows) plnnr::add_entry(table, row[0], row[1]);
    }
}

static uint64_t checksum_of_plan(const plnnr::Planning_State *state, const plnnr::Domain_Info *domain) {
    plnnr::Plan plan = plnnr::get_plan(state);
    uint64_t checksum = 0;
    for (uint32_t step = 0; step < plan.length; step++) {
        plnnr::Param_Layout layout = plnnr::get_task_param_layout(domain, plan.tasks[step].task_type);
        for (uint32_t i = 0; i < layout.num_params; i++)
            checksum = add_to_checksum(checksum, uint64_t(plnnr::as_Int32(plan.tasks[step].arguments, layout, i)));
    }
    return checksum;
}

// Takes ROUNDS and SEED, as `wits-bench htn` does.
int main(int count, char **words) {
    uint32_t rounds = uint32_t(std::max(count > 1 ? atoi(words[1]) : 99, 1)), seed = count > 2 ? atoi(words[2]) : 1;
    htn_init_domain_info();
    const plnnr::Domain_Info *domain = htn_get_domain_info();

    // Its tables have room for 128 rows unless told otherwise, which would cost it cache misses.
    std::vector<uint32_t> sizes(HTN_RELATIONS, HTN_ROWS);
    plnnr::Database_Format format = domain->database_req;
    format.size_hints = sizes.data();
    plnnr::Memory_Default memory;
    std::vector<plnnr::Fact_Database> agents(HTN_AGENTS);
    for (uint32_t i = 0; i < HTN_AGENTS; i++) {
        plnnr::init(&agents[i], &memory, &format);
        fill(&agents[i], seed, i);
    }

    plnnr::Planning_State_Config limits = {64, 64, HTN_RELATIONS, 1 << 14, 1 << 14};
    plnnr::Planning_State state;
    plnnr::init(&state, &memory, &limits);
    plnnr::bind(&state, domain, &agents[0]);
    uint64_t checksum = 0;
    for (auto &agent : agents) {
        if (plnnr::find_plan(&state, &agent, domain) != plnnr::Find_Plan_Succeeded) return 1;
        checksum = add_to_checksum(checksum, checksum_of_plan(&state, domain));
    }

    std::vector<double> times(rounds);
    for (double &time : times) {
        double began = thread_seconds();
        for (auto &agent : agents) plnnr::find_plan(&state, &agent, domain);
        time = thread_seconds() - began;
    }
    std::sort(times.begin(), times.end());
    printf("derplanner plans_per_second=%.0f checksum=%016" PRIx64 "\n", HTN_AGENTS / times[rounds / 2], checksum);
}
