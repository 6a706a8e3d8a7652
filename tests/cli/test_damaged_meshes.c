// A damaged mesh ends a command with a message, whatever it does to Assimp.
#include <ctype.h>
#include <signal.h>
#include <sys/stat.h>

#include "cli/readers/apart.h"
#include "meshes.h"

#define STARTER (SOURCE_DIR "/examples/starter")
#define BUFFER "\"uri\":\"square.bin\","

enum { COMMAND_COUNT = 6 };

static ran_t run_on(const char *mesh, uint32_t command, const char *scale) {
    switch (command) {
    case 0: return RUN_WITS("bake", mesh, "--scale", scale, "-o", scratch_path("out.nav"), "--threads", "1");
    case 1: return RUN_WITS("terrain", mesh, "--scale", scale);
    case 2: return RUN_WITS("path", mesh, "--queries", scratch_file("rows.txt", "0 0 0 1 0 1\n"));
    case 3: return RUN_WITS("check", STARTER, "--level", mesh, "--scale", scale);
    case 4: return RUN_WITS("run", STARTER, "--level", mesh, "--scale", scale, "--steps", "1", "--threads", "2");
    default: return RUN_WITS("sweep", STARTER, "--level", mesh, "--scale", scale, "--steps", "1", "--seeds", "1..1");
    }
}

static void expect_refusal(ran_t ran, const char *words) {
    assert_contains(ran.err, words);
    assert_int_equal(ran.status, 1);
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    require(at, "there is no %s", old);
    return text_of("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

TEST(each_kind_of_damage_is_named) {
    const char *gltf = gltf_text(BUFFER), *pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\n";
    scratch_bytes("square.bin", square, sizeof square);
    scratch_file("pointer.bin", pointer);
    assert_int_equal(mkfifo(scratch_path("pipe.bin"), 0600), 0);
    // The floats of the buffer, taken for indices, are 0 and over a billion.
    const char *indexed =
        replaced(replaced(gltf, "\"attributes\"", "\"indices\":1,\"attributes\""), "[1,0,1]}",
                 "[1,0,1]},{\"bufferView\":0,\"componentType\":5125,\"count\":6,\"type\":\"SCALAR\"}");
    const char *const cases[][3] = {
        {"a.obj", "v 1 2\n" FLOOR, "line 1: a vertex needs three numbers"},
        {"a.obj", "# a\n\nv 1,2,3\n" FLOOR, "line 3: '1,2,3' is not a number"},
        {"a.obj", "v \\\n0 0 0\nv -1.#IND 0 0\n" FLOOR, "line 3: '-1.#IND' is not a number"},
        {"a.obj", FLOOR "f 0 1 2\n", "line 6: '0' is not a vertex's number"},
        {"a.obj", FLOOR "f 1 2 4294967297\n", "line 6: index out of range"},
        {"a.obj", FLOOR "f -1 -2 -5\n", "a face has vertex -5, and there are 4"},
        {"a.obj", FLOOR "f 1 2", "cut short"},
        {"a.obj", "v 0 0 0\nv 0 0 1e30\nv 1e30 0 0\nf 1 2 3\n", "check the scale"},
        {"a.fbx", pointer, "Git LFS pointer"},
        {"a.gltf", replaced(gltf, "square", "pointer"), "pointer.bin: it is only a Git LFS pointer"},
        {"a.gltf", replaced(gltf, "square", "pipe"), "pipe.bin: it is not a plain file"},
        {"a.gltf", text_of("%.100s", gltf), "damaged at line 1, column 100"},
        {"a.glb", FLOOR, "its JSON is damaged"},
        {"a.gltf", replaced(gltf, "\"count\":6", "\"count\":300000000"), "cannot import"},
        {"a.gltf", indexed, "index out of range"},
        {"a.gltf", replaced(gltf, "{", "{\"extensionsRequired\":[\"KHR_mesh_quantization\"],"),
         "KHR_mesh_quantization"},
        {"a.gltf", replaced(gltf, "{", "{\"extras\":\"caf\xE9\",\"extensionsUsed\":[\"EXT_mesh_gpu_instancing\"],"),
         "EXT_mesh_gpu_instancing"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(run_on(scratch_file(cases[i][0], cases[i][1]), 0, "1"), cases[i][2]);
    expect_refusal(run_on(scratch_bytes("a.obj", FLOOR, sizeof FLOOR), 0, "1"), "zero byte");
}

// Assimp 5.2 follows the brackets until its stack runs out.
TEST(every_command_outlives_assimp) {
    static char deep[300000];
    for (size_t i = 0; i < sizeof deep; i++) deep[i] = "A:{"[i % 3];
    const char *mesh = scratch_bytes("deep.fbx", deep, sizeof deep);
    for (uint32_t command = 0; command < COMMAND_COUNT; command++)
        expect_refusal(run_on(mesh, command, "1"), "cannot import");
}

static size_t damage(uint64_t *random, char *bytes, size_t size) {
    static const char *const numbers[] = {"0", "-1", "99999", "400000000", "4294967295", "1e38", "-1e999", "nan"};
    size_t at = pick(random, (uint32_t)size), end;
    uint32_t way = pick(random, 4);
    if (way == 0) return at;
    if (way == 1) {
        bytes[at] = (char)pick(random, 256);
        return size;
    }
    while (!isdigit((unsigned char)bytes[at])) at = (at + 1) % size;
    for (end = at; end < size && isdigit((unsigned char)bytes[end]);) end++;
    const char *number = numbers[pick(random, COUNT_OF(numbers))];
    size_t length = strlen(number);
    memmove(bytes + at + length, bytes + end, size - end);
    copy_bytes(bytes + at, number, length);
    return size - (end - at) + length;
}

TEST(random_damage_is_read_or_refused) {
    scratch_bytes("square.bin", square, sizeof square);
    const char *const names[] = {"a.obj", "a.gltf", "a.fbx", "a.glb"};
    size_t glb_size;
    const char *const whole[] = {FLOOR, gltf_text(BUFFER), fbx_text, glb_bytes(&glb_size)};
    uint64_t random = 13;
    for (uint32_t round = 0; round < ROUNDS(48); round++) {
        uint32_t format = round % COUNT_OF(names), command = pick(&random, COMMAND_COUNT);
        char bytes[2048];
        size_t size = format == 3 ? glb_size : strlen(whole[format]);
        size = damage(&random, memcpy(bytes, whole[format], size), size);
        // `path` takes no scale, and in centimeters the floor would be slow to bake.
        bool is_fbx = format == 2;
        ran_t ran = run_on(scratch_bytes(names[format], bytes, size), is_fbx && command == 2 ? 0 : command,
                           is_fbx ? "0.01" : "1");
        require(ran.status == 0 || (ran.status == 1 && *ran.err), "round %u: exit %d: %s", round, ran.status, ran.err);
    }
}

// ---- The process itself

static product_t behave(const void *context) {
    const char *how = context;
    if (!strcmp(how, "crash")) raise(SIGKILL);
    if (!strcmp(how, "refuse")) fail_apart("not %d", 7);
    if (!strcmp(how, "ask too much")) must_resize(NULL, SIZE_MAX, 2);
    if (!strcmp(how, "ask for more")) allow_more((allowance_t){64, 0});
    for (volatile bool loops = !strcmp(how, "loop"); loops;) continue;
    if (!strcmp(how, "eat") || !strcmp(how, "ask for more")) {
        volatile char *memory = must_allocate(32 << 20, 1);
        for (size_t i = 0; i < 32 << 20; i += 1024) memory[i] = 1;
        for (volatile bool loops = true; loops;) continue;
    }
    return (product_t){(void *)text_of("%200000s", "made"), 200001};
}

TEST(work_apart_is_stopped_at_its_allowance) {
    static const struct {
        const char *how;
        uint32_t milliseconds;
        const char *problem;
    } cases[] = {
        {"crash", 9000, "it crashed"}, {"refuse", 9000, "not 7"},         {"ask too much", 9000, "out of memory"},
        {"loop", 50, "after 0.05 s"},  {"eat", 9000, "took over 16 MiB"}, {"ask for more", 100, "after 0.1 s"},
    };
    product_t product;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        char *problem = run_apart("it", behave, cases[i].how, (allowance_t){16, cases[i].milliseconds}, &product);
        assert_non_null(problem);
        assert_contains(problem, cases[i].problem);
        free(problem);
    }
    signal(SIGCHLD, SIG_IGN); // as a program that starts ours may leave it
    assert_null(run_apart("it", behave, "well", (allowance_t){16, 9000}, &product));
    signal(SIGCHLD, SIG_DFL);
    assert_int_equal(product.size, 200001);
    assert_string_equal((char *)product.bytes + 199996, "made");
    free(product.bytes);
}

RUN_TESTS(CASE(each_kind_of_damage_is_named), CASE(every_command_outlives_assimp),
          CASE(random_damage_is_read_or_refused), CASE(work_apart_is_stopped_at_its_allowance))
