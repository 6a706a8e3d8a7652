// `wits bake`, on meshes as tools and people save them.
#include <math.h>

#include "meshes.h"
#include "support/outcome.h"

#define BAKE(mesh, ...) RUN_WITS("bake", mesh, "-o", scratch_path("out.nav"), __VA_ARGS__)

static void expect_area(ran_t ran, double wanted) {
    require(ran.status == 0 && ran.json && !*ran.err, "exit %d: %s", ran.status, ran.err);
    double area = json_number_value(json_object_get(ran.json, "area"));
    require(fabs(area - wanted) < 0.01, "the area is %g, not %g", area, wanted);
}

static void expect_ground_at(const char *point) {
    const char *table = scratch_file("point.txt", text_of("%s %s\n", point, point));
    assert_contains(RUN_WITS("path", scratch_path("out.nav"), "--queries", table).out, "1 of 1 found");
}

TEST(it_reports_what_it_baked) {
    const char *mesh = scratch_file("floor.obj", FLOOR);
    ran_t ran = BAKE(mesh, "--json");
    expect_area(ran, FLOOR_AREA);
    assert_int_equal(json_integer_value(json_object_get(ran.json, "polygons")), 1);
    assert_true(json_number_value(json_object_get(ran.json, "bake_ms")) > 0);
    assert_contains(BAKE(mesh, "--up", "y").out, "134.6 square meters of ground, in 1 polygon on 1 island");
    assert_contains(RUN_WITS("bake", "--help").out, "--cell-height S");
}

TEST(options_reach_the_bake) {
    const char *mesh = scratch_file("floor.obj", FLOOR);
    expect_area(BAKE(mesh, "--json", "--scale", "2"), 22.2 * 28.2);
    expect_area(BAKE(mesh, "--json", "--radius", "0", "--climb", "0"), 11.4 * 14.4);
    expect_area(BAKE(mesh, "--json", "--radius=1", "--cell=0.5"), 9 * 12);
    const char *upright = scratch_file("z.obj", "v 0 0 3\nv 12 0 3\nv 12 15 3\nv 0 15 3\nf 1 2 3 4\n");
    expect_refused_run(BAKE(upright, "--json"), 1, "the floors seem to face z");
    expect_area(BAKE(upright, "--json", "--up", "Z"), FLOOR_AREA);
    expect_ground_at("6 7 3");
    const char *roofed = scratch_file("roofed.obj", FLOOR "v 0 3 0\nv 0 3 15\nv 12 3 15\nv 12 3 0\nf 5 6 7 8\n");
    expect_area(BAKE(roofed, "--json"), 2 * FLOOR_AREA);
    expect_area(BAKE(roofed, "--json", "--height", "3.5"), FLOOR_AREA);
    expect_area(BAKE(roofed, "--json", "--cell-height", "1.5"), FLOOR_AREA);
    const char *ramp = scratch_file("ramp.obj", "v 0 0 0\nv 0 0 15\nv 12 6 15\nv 12 6 0\nf 1 2 3 4\n");
    expect_area(BAKE(ramp, "--json"), FLOOR_AREA);
    expect_refused_run(BAKE(ramp, "--slope", "20"), 1, "flatter than 20 degrees");
}

TEST(tiles_and_threads_are_chosen) {
    const char *mesh = scratch_file("floor.obj", FLOOR);
    ran_t ran = BAKE(mesh, "--json", "--tile", "16", "--threads", "1");
    expect_area(ran, FLOOR_AREA);
    assert_int_equal(json_integer_value(json_object_get(ran.json, "tiles")), 3 * 4);
    size_t size, other_size;
    const char *bytes = contents_of(scratch_path("out.nav"), &size);
    expect_area(BAKE(mesh, "--json", "--tile", "16", "--threads", "3"), FLOOR_AREA);
    const char *other = contents_of(scratch_path("out.nav"), &other_size);
    assert_int_equal(other_size, size);
    assert_memory_equal(other, bytes, size);
    expect_refused_run(BAKE(mesh, "--tile", "4"), 2, "16");
}

TEST(a_stray_is_left_out_and_named) {
    ran_t ran = BAKE(scratch_file("stray.obj", FLOOR "v 1e6 0 0\nv 1e6 0 1\nv 1e6 1 0\nf 5 6 7\n"), "--json");
    assert_int_equal(ran.status, 0);
    assert_contains(ran.err, "left out 1 stray triangle, far from the rest. The first has corners at (1e+06, 0, 0)");
    assert_int_equal(json_integer_value(json_object_get(ran.json, "strays")), 1);
}

TEST(a_vast_level_is_asked_for_its_scale) {
    const char *mesh = scratch_file("cm.obj", "v 0 0 0\nv 0 0 3000\nv 3000 0 3000\nv 3000 0 0\nf 1 2 3 4\n");
    ran_t ran = BAKE(mesh, "--cell", "30");
    assert_int_equal(ran.status, 0);
    assert_contains(ran.err, "9.0 square km of floor. If its unit is not the meter, give --scale");
    assert_string_equal(BAKE(mesh, "--scale", "0.01").err, "");
}

TEST(pictures_are_written_but_not_over_the_mesh) {
    const char *mesh = scratch_file("floor.obj", FLOOR), *obj = scratch_path("a.obj"), *svg = scratch_path("a.svg");
    expect_area(BAKE(mesh, "--json", "--obj", obj, "--svg", svg), FLOOR_AREA);
    assert_contains(contents_of(obj, NULL), "\nf ");
    assert_contains(contents_of(svg, NULL), "<svg");
    expect_refused_run(BAKE(mesh, "--obj", mesh), 2, "would replace");
}

static ran_t bake_with_marks(const char *marks) {
    const char *mesh = scratch_file("two.obj", "usemtl stone\n" FLOOR "usemtl lava\n"
                                               "v 0 9 0\nv 0 9 15\nv 12 9 15\nv 12 9 0\nf 5 6 7 8\n");
    return BAKE(mesh, "--json", "--marks", scratch_file("marks.json", marks));
}

TEST(marks_give_surfaces_volumes_and_links) {
    expect_area(bake_with_marks("\xEF\xBB\xBF{}"), 2 * FLOOR_AREA);
    expect_area(bake_with_marks("{\"materials\": [{\"name\": \"lava\", \"surface\": \"blocked\"}]}"), FLOOR_AREA);
    expect_area(bake_with_marks("{\"volumes\": [{\"id\": 1, \"center\": [6, 9, 7], \"half_size\": [9, 1, 7], "
                                "\"degrees\": 90, \"surface\": \"blocked\"}]}"),
                FLOOR_AREA);
    expect_area(
        bake_with_marks("{\"links\": [{\"id\": 1, \"from\": [6, 9, 7], \"to\": [6, 0, 7], \"one_way\": true}]}"),
        2 * FLOOR_AREA);
    const char *table = scratch_file("ways.txt", "3 9 3 9 0 9\n9 0 9 3 9 3\n");
    assert_contains(RUN_WITS("path", scratch_path("out.nav"), "--queries", table).out, "1 of 2 found");

    expect_refused_run(bake_with_marks("{\n,"), 1, "marks.json:2:");
    expect_refused_run(bake_with_marks("{\"volume\": []}"), 1, "volume");
    expect_refused_run(bake_with_marks("{\"links\": {}}"), 1, "must be a list");
    expect_refused_run(bake_with_marks("{\"links\": [{\"id\": 1}]}"), 1, "item 1 of \"links\"");
    expect_refused_run(bake_with_marks("{\"materials\": [{\"name\": \"lava\", \"surface\": 64}]}"), 1, "from 0 to 63");
    expect_refused_run(bake_with_marks("{\"materials\": [{\"name\": \"Lava\"}]}"), 1, "marks the material 'Lava'");
}

TEST(obj_files_are_read_however_they_were_saved) {
    const char *const texts[] = {
        "\xEF\xBB\xBF" FLOOR,
        "v 0 0 0\r\nv 0 0 15\r\nv 12 0 15\r\nv 12 0 0\r\nf 1 2 3 4",
        "v 0 0 0\rv 0 0 15\rv 12 0 15\rv 12 0 0\rf 1 2 3 4\r",
        "  v 0 0 0\n\n\tv\t0\t0\t15 \nv 1.2e1 0 15\nv 12 0 0\n  f -4 -3 -2 -1\n",
        "# by hand\nmtllib gone.mtl\no H\xC3\xB6he\nusemtl stone\n" FLOOR "v 90000 0 0\nl 1 5\n",
        "v 0 0 0\nv 0 0 15\nv 12 0 15\nv 12 0 0\nvt 0 0\nvn 0 1 0\nf 1/1/1 2/1/1 3/1/1\nf 1//1 3//1 4//1\nf 1 1 2\n",
        "# from C:\\levels\\\nv 0 0 0 # a corner\nv 0 0 15\nv 12 0 15\nv 12 0 0\nf 1 2\\\n3 4 # face 5\nf 1 2\n",
        "v -.0 ,0 0.\nv\u00A00 \u22120 15 1 1 1 1\n\uFEFFv +12,0 0 15\nv 12 0 0\nvn -nan(ind) 0 0\nf 1//9 2//9 3//9 "
        "4//9\n",
    };
    for (uint32_t i = 0; i < COUNT_OF(texts); i++)
        expect_area(BAKE(scratch_file("My Levels/Gro\xC3\x9F"
                                      "e Halle.OBJ",
                                      texts[i]),
                         "--json"),
                    FLOOR_AREA);
    uint8_t wide[2 * sizeof FLOOR] = {0xFF, 0xFE};
    for (size_t i = 0; FLOOR[i]; i++) wide[2 + 2 * i] = (uint8_t)FLOOR[i];
    expect_area(BAKE(scratch_bytes("wide.obj", wide, sizeof wide), "--json"), FLOOR_AREA);
}

TEST(gltf_nodes_place_their_meshes) {
    const char *text = text_of("\xEF\xBB\xBF%s", gltf_text("\"uri\":\"square.bin\","));
    const char *mesh = scratch_file("a folder/yard.gltf", text);
    expect_refused_run(BAKE(mesh, "--json"), 1, "square.bin");
    scratch_bytes("a folder/square.bin", square, sizeof square);
    expect_area(BAKE(mesh, "--json"), 2 * FLOOR_AREA);
    expect_ground_at("106 5 7");
    expect_ground_at("88 5 7");
}

TEST(a_buffer_is_found_however_its_name_is_written) {
    scratch_bytes("50%25/data/my yärd.bin", square, sizeof square);
    const char *const uris[] = {"data/my yärd.bin", "data/my%20y%C3%A4rd.bin", "data\\\\My Yärd.BIN"};
    for (uint32_t i = 0; i < COUNT_OF(uris); i++) {
        const char *text = gltf_text(text_of("\"uri\":\"%s\",", uris[i]));
        expect_area(BAKE(scratch_file("50%25/yard.gltf", text), "--json"), 2 * FLOOR_AREA);
    }
}

TEST(glb_is_read) {
    size_t size;
    const char *bytes = glb_bytes(&size);
    expect_area(BAKE(scratch_bytes("YARD.GLB", bytes, size), "--json"), 2 * FLOOR_AREA);
    expect_area(BAKE(scratch_bytes("misnamed.gltf", bytes, size), "--json"), 2 * FLOOR_AREA);
    expect_refused_run(BAKE(scratch_bytes("short.glb", bytes, size / 2), "--json"), 1, "cannot import");
}

TEST(fbx_in_centimetres_is_read_with_a_scale) {
    const char *mesh = scratch_file("floor.fbx", fbx_text);
    expect_area(BAKE(mesh, "--json", "--scale", "0.01"), FLOOR_AREA);
    expect_ground_at("56 3 7");
}

TEST(bad_input_is_named_and_the_old_navmesh_is_kept) {
    const char *mesh = scratch_file("floor.obj", FLOOR);
    scratch_file("out.nav", "precious");
    expect_refused_run(BAKE(scratch_path("missing.obj"), "--json"), 1, "missing.obj: No such file");
    expect_refused_run(BAKE(scratch_file("empty.obj", ""), "--json"), 1, "no triangles");
    expect_refused_run(BAKE(scratch_file("points.obj", "v 0 0 0\nv 1 0 0\n"), "--json"), 1, "no triangles");
    expect_refused_run(BAKE(scratch_file("index.obj", FLOOR "f 1 2 9\n"), "--json"), 1, "index out of range");
    expect_refused_run(BAKE(scratch_file("nan.obj", FLOOR "v nan 0 0\nf 1 2 5\n"), "--json"), 1,
                       "not a finite position");
    expect_refused_run(BAKE(scratch_file("words.fbx", "not a mesh at all, just some words"), "--json"), 1,
                       "cannot import");
    expect_refused_run(BAKE(scratch_file("level.blend", FLOOR), "--json"), 1, ".obj, .gltf, .glb or .fbx");
    expect_refused_run(BAKE(mesh, "--scale", "1000"), 1, "too large");
    expect_refused_run(BAKE(mesh, "--scale", "0.01"), 1, "scale it up");
    assert_string_equal(contents_of(scratch_path("out.nav"), NULL), "precious");
    expect_refused_run(RUN_WITS("bake", mesh, "-o", text_of("%s/x.nav", scratch_path("nowhere"))), 1, "cannot write");
}

TEST(wrong_usage_exits_with_2) {
    const char *mesh = scratch_file("floor.obj", FLOOR);
    expect_refused_run(RUN_WITS("bake", mesh), 2, "--output FILE is missing");
    expect_refused_run(RUN_WITS("bake", mesh, "-o", mesh), 2, "is the name of a mesh");
    expect_refused_run(BAKE(mesh, "--up", "x"), 2, "--up takes y or z");
    expect_refused_run(BAKE(mesh, "--radius", "-1"), 2, "at least 0");
    expect_refused_run(BAKE(mesh, "--cell", "0"), 2, "at least 0.001");
    expect_refused_run(BAKE(mesh, "--raduis", "1"), 2, "did you mean --radius");
}

RUN_TESTS(CASE(it_reports_what_it_baked), CASE(options_reach_the_bake), CASE(tiles_and_threads_are_chosen),
          CASE(a_stray_is_left_out_and_named), CASE(a_vast_level_is_asked_for_its_scale),
          CASE(pictures_are_written_but_not_over_the_mesh), CASE(marks_give_surfaces_volumes_and_links),
          CASE(obj_files_are_read_however_they_were_saved), CASE(gltf_nodes_place_their_meshes),
          CASE(a_buffer_is_found_however_its_name_is_written), CASE(glb_is_read),
          CASE(fbx_in_centimetres_is_read_with_a_scale), CASE(bad_input_is_named_and_the_old_navmesh_is_kept),
          CASE(wrong_usage_exits_with_2))
