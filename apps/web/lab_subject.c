/* Either lab. */
#include "params_json.h"
#include "subject.h"

static lab *shown;
static bool running;

static bool set(const char *name, const char *text) {
    return params_set(page_subject.params, page_subject.values, NULL, name, text, &page_error);
}

static void orbit(double dx, double dy, double view_height) {
    lab_drag(shown, dx, dy, view_height);
}

static void zoom(double pixels) {
    lab_wheel(shown, pixels);
}

static void reset(void) {
    lab_reset(shown);
}

static void write_state(FILE *out) {
    char text[PARAM_TEXT_MAX];
    write_text_member("caption", lab_readout(shown, text), out);
    fputs(",\"readouts\":{", out);
    for (size_t i = 0; i < page_subject.params->count; i++) {
        const param *row = &page_subject.params->rows[i];
        fprintf(out, "%s\"%s\":", i ? "," : "", row->name);
        json_write_string(lab_control_readout(shown, row, text), out);
    }
    fputs("}", out);
}

static web_status prepare_frame(double seconds, web_view view, lab_frame *frame) {
    if (!running)
        return WEB_NOT_YET;
    lab_advance(shown, seconds);
    lab_size size = lab_picture_size(shown, view.width, view.height, view.pixel_ratio);
    if (!view.wants_still && !lab_needs_redraw(shown, size))
        return WEB_NOT_YET;
    return lab_prepare(shown, size, frame, &page_error) ? WEB_DONE : WEB_FAILED;
}

bool lab_subject_create(const char *name) {
    shown = lab_create(lab_find(name, &page_error), &page_error);
    if (!shown)
        return false;
    page_subject = (web_subject){.params = &lab_get_kind(shown)->params,
                                 .values = lab_values(shown),
                                 .set = set,
                                 .orbit = orbit,
                                 .zoom = zoom,
                                 .reset = reset,
                                 .write_state = write_state,
                                 .prepare_frame = prepare_frame};
    return true;
}

bool web_lab_run(void) {
    running = lab_start(shown, display_renderer(), &page_error);
    lab_request_redraw(shown);
    return running;
}

void web_lab_redraw(void) {
    lab_request_redraw(shown);
}

static void write_experiments(FILE *out) {
    const lab_kind *kind = lab_get_kind(shown);
    fputs("[", out);
    for (size_t i = 0; i < kind->experiment_count; i++) {
        fprintf(out, "%s{\"title\":", i ? "," : "");
        json_write_string(kind->experiments[i].title, out);
        write_text_member("observation", kind->experiments[i].observation, out);
        fputs("}", out);
    }
    fputs("]", out);
}

const char *web_lab_experiments(void) {
    return capture_text(write_experiments);
}

bool web_lab_experiment(unsigned index) {
    return lab_run_experiment(shown, index, &page_error);
}
