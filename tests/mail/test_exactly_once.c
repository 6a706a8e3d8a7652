// Random spawns, deaths, migrations and think rates, against a model that keeps a list of what each agent is owed.
//
// Agents tell the game of each message as they post it and as they read it. The model alone says who should get what.
#include "support/game.h"
#include "wits/chain.h"
#include "wits/mail.h"
#include "wits/slices.h"
#include "world/mail/post_office.h"

static const char source[] =
    "enum topic { is_ping, is_pong, is_farewell, is_joined, is_left, is_thanks }\n"
    "action said(what: topic, whom: entity, number: int) instant\n"
    "action heard(what: topic, who: entity, number: int) instant\n"
    "report ping(who: entity, number: int)\n"
    "report pong(who: entity, number: int)\n"
    "report farewell()\n"
    "command thanks(who: entity, number: int)\n"
    "fact wanted: int\n"
    "memory sent: int\n"
    "behavior say_ping { set sent += 1; report ping(self, sent); said(is_ping, self, sent) }\n"
    "behavior say_pong { set sent += 1; report pong(self, sent); said(is_pong, self, sent) }\n"
    "behavior work {\n"
    "  on halt { report farewell(); said(is_farewell, self, 0) }\n"
    "  repeat {\n"
    "    wait until sent < wanted\n"
    "    say_ping(); say_pong()\n"
    "    force success { say_ping() when sent % 3 == 0 }\n"
    "  }\n"
    "}\n"
    "character worker { runs work; on thanks { heard(is_thanks, who, number) } }\n"
    "dispatcher listener {\n"
    "  leads worker\n"
    "  on joined { heard(is_joined, sender.entity, 0) }\n"
    "  on left { heard(is_left, sender.entity, if died then 1 else 0) }\n"
    "  on farewell { heard(is_farewell, sender.entity, 0) }\n"
    "  on ping {\n"
    "    heard(is_ping, sender.entity, number)\n"
    "    tell sender thanks(self, number) after (number % 3) * 150ms\n"
    "    said(is_thanks, sender.entity, number)\n"
    "  }\n"
    "}\n"
    "behavior plod { receive pong { heard(is_pong, who, number) } }\n"
    "dispatcher plodder { leads worker; runs plod }\n"
    "dispatcher relay { leads worker; on pong { heard(is_pong, sender.entity, number); say_ping() } }\n"
    "dispatcher chief { leads relay, worker; on ping { heard(is_ping, sender.entity, number) } }\n";

typedef enum topic_t { PING, PONG, FAREWELL, JOINED, LEFT, THANKS } topic_t;
typedef enum job_t { WORKER, LISTENER, PLODDER, RELAY, CHIEF, JOBS } job_t;

static const char *const job_names[JOBS] = {"worker", "listener", "plodder", "relay", "chief"};
static const uint32_t reads[JOBS] = {1 << THANKS, 1 << PING | 1 << FAREWELL | 1 << JOINED | 1 << LEFT, 1 << PONG,
                                     1 << PONG, 1 << PING};

enum { MAX_PEOPLE = 2048, MAX_BOSSES = 4, MAX_OWED = 1 << 16, FIRST_WORKERS = 600, BUSY_STEPS = 50, MAX_STEPS = 2000 };
enum { SEEDS = 2 };
#define STEP (WITS_SECOND / 10)

// Its entity is its place among the people, which is never given again.
typedef struct person_t {
    wits_agent agent; // zero once it is dead
    job_t job;
    uint32_t bosses[MAX_BOSSES], boss_count;
    int32_t wanted;
    uint32_t first_owed, last_owed;
} person_t;

typedef struct owed_t {
    topic_t topic;
    uint32_t from, next;
    int64_t number;
} owed_t;

typedef struct variant_t {
    uint32_t threads, flags, budget;
    bool restores, loads;
} variant_t;

typedef struct model_t {
    const wits_program *program;
    wits_world *world;
    uint64_t random;
    person_t people[MAX_PEOPLE];
    owed_t owed[MAX_OWED];
    uint32_t people_count, owed_count, unread, read[THANKS + 1];
} model_t;

// ---- The model

static void owe(model_t *model, uint32_t reader, topic_t topic, uint32_t from, int64_t number) {
    person_t *person = &model->people[reader];
    if (!person->agent || !(reads[person->job] >> topic & 1)) return;
    require(model->owed_count + 1 < MAX_OWED, "the model is full");
    uint32_t at = ++model->owed_count;
    model->owed[at] = (owed_t){topic, from, 0, number};
    *(person->first_owed ? &model->owed[person->last_owed].next : &person->first_owed) = at;
    person->last_owed = at;
    model->unread++;
}

// One sender's reports come in order, whatever their kinds. Thanks are delayed, so they come in any.
static void pay(model_t *model, uint32_t reader, topic_t topic, uint32_t from, int64_t number) {
    person_t *person = &model->people[reader];
    uint32_t *link = &person->first_owed, before = 0;
    while (*link && (model->owed[*link].from != from || (topic == THANKS && model->owed[*link].number != number)))
        link = &model->owed[before = *link].next;
    require(*link, "%u read topic %d from %u, which it was not owed", reader, topic, from);
    const owed_t *owed = &model->owed[*link];
    require(owed->topic == topic && owed->number == number, "%u read topic %d from %u out of order", reader, topic,
            from);
    if (person->last_owed == *link) person->last_owed = before;
    *link = owed->next;
    model->unread--;
    model->read[topic]++;
}

static void hear_requests(model_t *model) {
    static struct {
        uint32_t reader, from;
        topic_t topic;
        int64_t number;
    } readings[MAX_OWED];
    uint32_t count = 0;
    wits_id said = id_of(model->program, WITS_KIND_ACTION, "said");
    for (wits_request request; wits_read_requests(model->world, &request, sizeof request, 1);) {
        assert_int_equal(request.kind, WITS_REQUEST_INSTANT);
        uint32_t self = (uint32_t)request.entity, other = (uint32_t)request.arguments[1].entity;
        topic_t topic = (topic_t)request.arguments[0].integer;
        int64_t number = request.arguments[2].integer;
        if (request.action != said) {
            readings[count].reader = self;
            readings[count].from = other;
            readings[count].topic = topic;
            readings[count++].number = number;
        } else if (topic == THANKS) {
            owe(model, other, topic, self, number);
        } else {
            for (uint32_t i = 0; i < model->people[self].boss_count; i++)
                owe(model, model->people[self].bosses[i], topic, self, number);
        }
    }
    // A command can be read in the step in which it was given, by an agent whose requests come first.
    for (uint32_t i = 0; i < count; i++)
        pay(model, readings[i].reader, readings[i].topic, readings[i].from, readings[i].number);
}

static void note_joining(model_t *model, uint32_t who, uint32_t boss) {
    model->people[who].bosses[model->people[who].boss_count++] = boss;
    owe(model, boss, JOINED, who, 0);
}

static void note_leaving(model_t *model, uint32_t who, uint32_t place, bool died) {
    person_t *person = &model->people[who];
    owe(model, person->bosses[place], LEFT, who, died);
    person->bosses[place] = person->bosses[--person->boss_count];
}

// ---- What the game does

// Zero if it finds none.
static uint32_t pick_person(model_t *model, bool wants_dispatcher) {
    for (uint32_t tries = 0; tries < 200; tries++) {
        uint32_t who = 1 + pick(&model->random, model->people_count);
        if (model->people[who].agent && (model->people[who].job != WORKER) == wants_dispatcher) return who;
    }
    return 0;
}

static bool can_join(const model_t *model, uint32_t who, uint32_t boss) {
    const person_t *person = &model->people[who];
    for (uint32_t i = 0; i < person->boss_count; i++) {
        if (person->bosses[i] == boss) return false;
    }
    return who && boss && (person->job == WORKER || (person->job == RELAY && model->people[boss].job == CHIEF));
}

static void join(model_t *model, uint32_t who) {
    uint32_t boss = pick_person(model, true);
    if (!can_join(model, who, boss) || model->people[who].boss_count == MAX_BOSSES) return;
    assert_ok(wits_join(model->world, model->people[who].agent, model->people[boss].agent));
    note_joining(model, who, boss);
}

static void migrate(model_t *model, uint32_t who) {
    const person_t *person = &model->people[who];
    if (!person->boss_count) return;
    uint32_t place = pick(&model->random, person->boss_count), to = pick_person(model, true);
    wits_agent from = model->people[person->bosses[place]].agent;
    bool moves = can_join(model, who, to) && pick(&model->random, 4);
    assert_ok(moves ? wits_transfer(model->world, person->agent, from, model->people[to].agent)
                    : wits_withdraw(model->world, person->agent, from));
    note_leaving(model, who, place, false);
    if (moves) note_joining(model, who, to);
}

static void pace(model_t *model, uint32_t who) {
    wits_duration period = pick(&model->random, 2) ? 0 : (wits_duration)pick(&model->random, 8) * STEP;
    if (who) assert_ok(wits_set_think_periods(model->world, &model->people[who].agent, &period, 1));
}

static void spawn(model_t *model, job_t job) {
    uint32_t who = ++model->people_count;
    require(who < MAX_PEOPLE, "the model is full");
    model->people[who].job = job;
    assert_ok(wits_spawn(model->world, id_of(model->program, WITS_KIND_CHARACTER, job_names[job]), &(wits_entity){who},
                         &model->people[who].agent, 1));
    pace(model, who);
    for (uint32_t i = 0; i < 3; i++) join(model, who);
}

static void end_life(model_t *model, uint32_t who) {
    person_t *person = &model->people[who];
    if (!who) return;
    assert_ok(wits_despawn(model->world, person->agent));
    hear_requests(model);
    person->agent = 0;
    while (person->boss_count) note_leaving(model, who, 0, true);
    for (; person->first_owed; person->first_owed = model->owed[person->first_owed].next) model->unread--;
    for (uint32_t member = 1; member <= model->people_count; member++) {
        for (uint32_t i = model->people[member].boss_count; i--;) {
            if (model->people[member].bosses[i] == who) note_leaving(model, member, i, false);
        }
    }
}

static void stir(model_t *model) {
    wits_id wanted = id_of(model->program, WITS_KIND_FACT, "wanted");
    for (uint32_t i = 0; i < 40; i++) {
        person_t *person = &model->people[pick_person(model, false)];
        person->wanted += 2;
        assert_ok(wits_set_ints(model->world, wanted, &person->agent, &person->wanted, 1));
    }
    for (uint32_t i = 0; i < 30; i++) {
        uint32_t who = pick_person(model, pick(&model->random, 8) == 0);
        switch (pick(&model->random, 5)) {
        case 0: spawn(model, who ? model->people[who].job : WORKER); break;
        case 1: end_life(model, who); break;
        case 2: join(model, who); break;
        case 3: migrate(model, who); break;
        default: pace(model, who);
        }
    }
}

// ---- A run

static void assert_nothing_is_left(const model_t *model) {
    const state_t *state = &model->world->state;
    const mail_part_t *mail = mail_of(state->program);
    for (uint32_t who = 1; who <= model->people_count; who++) {
        const block_t *block = block_of(state, model->people[who].agent);
        if (!block) continue;
        uint32_t lane = (uint32_t)model->people[who].agent % LANES;
        assert_int_equal(block->mail.count, 0);
        for (uint32_t i = 0; i < mail->messages.count; i++)
            assert_int_equal(wits_rows(block, lane, mail->messages.items[i]->table).count, 0);
        roster_t roster = roster_of(chain_of(state->program), block, lane);
        for (uint32_t place = 0; place < roster.places; place++)
            assert_int_not_equal(roster_row(roster, place)->presence, MEMBER_GONE);
    }
}

// The world goes astray for two steps, and is brought back.
static void go_back(model_t *model, variant_t variant) {
    wits_world *world = model->world;
    wits_snapshot *snapshot = NULL;
    text_t save = variant.loads ? save_of(world) : (text_t){0};
    if (variant.restores) assert_ok(wits_snapshot_take(world, &snapshot));
    for (uint32_t i = 0; i < 2; i++) assert_ok(wits_step(world, STEP));
    assert_ok(snapshot ? wits_snapshot_restore(world, snapshot) : wits_load(world, save.bytes, save.length, NULL));
    wits_snapshot_destroy(snapshot);
    clear(&save);
}

// Returns a digest of the hashes along the way.
static uint64_t run(const wits_program *program, uint64_t seed, variant_t variant) {
    counted_t counted;
    counted_init(&counted);
    wits_pool *pool = NULL;
    if (variant.threads) assert_ok(wits_pool_create(variant.threads, NULL, &pool));
    model_t *model = calloc(1, sizeof *model);
    require(model, "out of memory");
    model->program = program;
    model->random = seed;
    wits_world_desc desc = {sizeof desc, variant.flags, program, seed, &counted.allocator, wits_pool_jobs(pool)};
    assert_ok(wits_world_create(&desc, &model->world, NULL));
    if (variant.budget)
        assert_ok(wits_set_budget(model->world, &(wits_budget){sizeof(wits_budget), .work = variant.budget}));
    for (uint32_t i = 0; i < FIRST_WORKERS; i++) spawn(model, i % 10 ? WORKER : 1 + i / 10 % (JOBS - 1));

    uint64_t digest = 0;
    for (uint32_t step = 0, quiet = 0; quiet < 20; step++) {
        require(step < MAX_STEPS, "seed %llu: %u messages were never read", (unsigned long long)seed, model->unread);
        if (step < BUSY_STEPS) stir(model);
        if (step % 16 == 7 && (variant.restores || variant.loads)) go_back(model, variant);
        assert_ok(wits_step(model->world, STEP));
        hear_requests(model);
        if (step % 8 == 0) digest = hash_word(digest, hash_of(model->world));
        quiet = step < BUSY_STEPS || model->unread ? 0 : quiet + 1;
    }
    for (uint32_t topic = 0; topic <= THANKS; topic++)
        require(model->read[topic] > 20, "topic %u was read only %u times", topic, model->read[topic]);
    assert_nothing_is_left(model);
    wits_world_destroy(model->world);
    wits_pool_destroy(pool);
    free(model);
    assert_int_equal(counted.live_bytes, 0);
    return digest;
}

TEST(each_living_subscriber_reads_each_report_once) {
    static const variant_t variants[] = {{.threads = 2},
                                         {.threads = 5, .restores = true},
                                         {.flags = WITS_WORLD_NO_SLEEP},
                                         {.threads = 3, .loads = true}};
    wits_program *program = compile_text(source);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t digest = run(program, seed, (variant_t){0});
        for (uint32_t i = 0; i < COUNT_OF(variants); i++)
            require(run(program, seed, variants[i]) == digest, "seed %llu: variant %u differs",
                    (unsigned long long)seed, i);
    }
    wits_program_destroy(program);
}

TEST(and_so_it_is_under_a_budget) {
    wits_program *program = compile_text(source);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint32_t budget = 30 + 20 * (uint32_t)(seed % 8);
        uint64_t digest = run(program, seed, (variant_t){.budget = budget});
        assert_int_equal(run(program, seed, (variant_t){4, WITS_WORLD_NO_SLEEP, budget, .restores = true}), digest);
        assert_int_equal(run(program, seed, (variant_t){2, 0, budget, .loads = true}), digest);
    }
    wits_program_destroy(program);
}

RUN_TESTS(CASE(each_living_subscriber_reads_each_report_once), CASE(and_so_it_is_under_a_budget))
