/* A quick form of `make fidelity`: a textured, a metal, a dielectric and a glass model against
 * their path-traced goldens. */
#include "driver.h"

#include <stdio.h>

static void pictures_are_far_closer_to_the_goldens_than_any_real_time_peer(void **state) {
    (void)state;
    const char *names = "Fox Suzanne SpecularTest AttenuationTest";
    assert_runs("'%s' penumbra '%s' report %s --samples 8", FIDELITY_PROGRAM,
                outside_file("corpus"), names);
    const pen_json listed = read_json(outside_file("corpus/fidelity/scenarios.json"));
    int checked = 0;
    PEN_JSON_EACH (scenario, pen_json_get(listed, "scenarios")) {
        char name[128];
        pen_json_copy_string(pen_json_get(scenario, "name"), name, sizeof name);
        const char *line = strstr(last_run.out, name);
        if (!line)
            continue;
        const double db = strtod(line + strlen(name), NULL);
        PEN_JSON_EACH (peer, pen_json_get(scenario, "peer_psnr_db"))
            require(db >= pen_json_double(peer) + 5, "%s has %g dB, and a peer %g", name, db,
                    pen_json_double(peer));
        checked++;
    }
    assert_int_equal(checked, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_are_far_closer_to_the_goldens_than_any_real_time_peer)};
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
