#include "fidelity.h"

#include "json.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "usage: penumbra-fidelity PENUMBRA CORPUS FOLDER [SCENARIO...] [RENDER-FLAG...]\n"
    "Renders the scenarios of CORPUS/fidelity/scenarios.json with the command PENUMBRA, and "
    "writes\n"
    "FOLDER/index.html. Render flags, from the first that starts with --, override the usual "
    "ones.\n";

static const char *const usual_flags[] = {"--exposure", "0",          "--tonemap",
                                          "aces",       "--transfer", "gamma2.2"};

enum { USUAL_FLAGS = sizeof usual_flags / sizeof *usual_flags, MOST_FLAGS = 64 };

typedef struct request {
    const char *penumbra, *corpus, *folder;
    char **names;
    int name_count;
    const char *flags[MOST_FLAGS + 1];
} request;

typedef struct text {
    char chars[PATH_MAX];
} text;

static text path_in(const char *folder, const char *name, const char *ending) {
    text path;
    snprintf(path.chars, sizeof path.chars, "%.2000s/%.2000s%s", folder, name, ending);
    return path;
}

static text corpus_path(const request *asked, pen_json scenario, const char *key) {
    text relative;
    pen_json_copy_string(pen_json_get(scenario, key), relative.chars, sizeof relative.chars);
    return path_in(asked->corpus, relative.chars, "");
}

/* A number, or an array's numbers with commas between them. */
static text numbers(pen_json scenario, const char *key) {
    const pen_json value = pen_json_get(scenario, key), x = pen_json_first(value);
    const pen_json y = pen_json_next(x), z = pen_json_next(y);
    text list;
    if (pen_json_count(value))
        snprintf(list.chars, sizeof list.chars, "%.9g,%.9g,%.9g", pen_json_double(x),
                 pen_json_double(y), pen_json_double(z));
    else
        snprintf(list.chars, sizeof list.chars, "%.9g", pen_json_double(value));
    return list;
}

static bool run(const char *const *arguments) {
    pid_t child;
    int status = 0;
    const int error = posix_spawnp(&child, arguments[0], NULL, NULL, (char **)arguments, environ);
    if (error)
        fprintf(stderr, "fidelity: cannot run %s: %s\n", arguments[0], strerror(error));
    return !error && waitpid(child, &status, 0) == child && status == 0;
}

static bool render(const request *asked, pen_json scenario, const char *output) {
    const text model = corpus_path(asked, scenario, "model");
    const text environment = corpus_path(asked, scenario, "environment");
    const text eye = numbers(scenario, "eye"), target = numbers(scenario, "target");
    const text fov = numbers(scenario, "vertical_fov_degrees");
    const bool sky = pen_json_is_true(pen_json_get(scenario, "render_skybox"));
    char size[64];
    snprintf(size, sizeof size, "%gx%g", pen_json_double(pen_json_get(scenario, "width")),
             pen_json_double(pen_json_get(scenario, "height")));
    const char *own[] = {asked->penumbra,
                         "render",
                         model.chars,
                         "-o",
                         output,
                         "--size",
                         size,
                         "--eye",
                         eye.chars,
                         "--target",
                         target.chars,
                         "--fov",
                         fov.chars,
                         "--env",
                         environment.chars,
                         "--background",
                         sky ? "env" : "transparent"};
    const char *arguments[sizeof own / sizeof *own + MOST_FLAGS + 1];
    memcpy(arguments, own, sizeof own);
    memcpy(arguments + sizeof own / sizeof *own, asked->flags, sizeof asked->flags);
    return run(arguments);
}

static bool measure(const request *asked, pen_json scenario, score *result) {
    pen_json_copy_string(pen_json_get(scenario, "name"), result->name, sizeof result->name);
    pen_json_copy_string(pen_json_get(scenario, "golden_renderer"), result->golden_renderer,
                         sizeof result->golden_renderer);
    const pen_json peers = pen_json_get(scenario, "peer_psnr_db");
    PEN_JSON_EACH (peer, peers) {
        result->peers_mean_db += pen_json_double(peer) / pen_json_count(peers);
        result->best_peer_db = fmax(result->best_peer_db, pen_json_double(peer));
    }
    const text ours = path_in(asked->folder, result->name, ".png");
    const text compared = path_in(asked->folder, result->name, "-compared.png");
    const text golden = corpus_path(asked, scenario, "golden");
    if (!render(asked, scenario, ours.chars))
        return false;
    result->db = compare_pictures(ours.chars, golden.chars, compared.chars);
    return !isnan(result->db);
}

static bool is_asked_for(const request *asked, pen_json scenario) {
    for (int i = 0; i < asked->name_count; i++)
        if (pen_json_equals(pen_json_get(scenario, "name"), asked->names[i]))
            return true;
    return asked->name_count == 0;
}

static void print_score(const score *result) {
    printf("%-26s %6.2f dB   peers %6.2f%s\n", result->name, result->db, result->peers_mean_db,
           trails_peers(result) ? "   too far under them" : "");
    fflush(stdout);
}

/* True if every picture was made and the goals are met. The mean counts only over all scenarios. */
static bool measure_all(const request *asked, pen_json scenarios, score *scores) {
    size_t count = 0;
    bool passed = true;
    PEN_JSON_EACH (scenario, scenarios) {
        if (!is_asked_for(asked, scenario))
            continue;
        if (!measure(asked, scenario, &scores[count]))
            return false;
        print_score(&scores[count]);
        passed &= !trails_peers(&scores[count++]);
    }
    if (!count || count < (size_t)asked->name_count) {
        fputs("fidelity: a scenario is missing from scenarios.json\n", stderr);
        return false;
    }
    const score mean = mean_score(scores, count);
    print_score(&mean);
    const text report = path_in(asked->folder, "index.html", "");
    if (!write_report(report.chars, scores, count, asked->flags)) {
        perror(report.chars);
        return false;
    }
    printf("Wrote %s\n", report.chars);
    return passed && (asked->name_count || mean.db >= LEAST_MEAN_DB);
}

static bool measure_corpus(const request *asked) {
    const text path = path_in(asked->corpus, "fidelity/scenarios.json", "");
    FILE *file = fopen(path.chars, "r");
    if (!file) {
        perror(path.chars);
        return false;
    }
    char *content = NULL;
    size_t capacity = 0;
    const ssize_t size = getdelim(&content, &capacity, 0, file);
    fclose(file);
    pen_json_error error;
    pen_json_document *document = pen_json_parse(content, size > 0 ? (size_t)size : 0, &error);
    bool passed = false;
    if (document) {
        const pen_json scenarios = pen_json_get(pen_json_root(document), "scenarios");
        score *scores = calloc(pen_json_count(scenarios) + 1, sizeof *scores);
        passed = scores && measure_all(asked, scenarios, scores);
        free(scores);
    } else {
        fprintf(stderr, "%s:%zu: %s\n", path.chars, error.position.line, error.message);
    }
    pen_json_free(document);
    free(content);
    return passed;
}

int main(int argc, char **argv) {
    if (argc < 4 || argc > MOST_FLAGS - USUAL_FLAGS) {
        fputs(usage, stderr);
        return 2;
    }
    request asked = {.penumbra = argv[1], .corpus = argv[2], .folder = argv[3], .names = argv + 4};
    int next = 4;
    for (; next < argc && argv[next][0] != '-'; next++)
        asked.name_count++;
    memcpy(asked.flags, usual_flags, sizeof usual_flags);
    memcpy(asked.flags + USUAL_FLAGS, argv + next, (size_t)(argc - next) * sizeof *argv);
    if (mkdir(asked.folder, 0777) && errno != EEXIST) {
        perror(asked.folder);
        return 1;
    }
    return measure_corpus(&asked) ? 0 : 1;
}
