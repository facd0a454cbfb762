/* Keeps the look of scene files that earlier releases wrote. They left the defaults out. */
#include "scene_file.h"

static param_set bit(const char *name) {
    return params_bit(&option_params, name);
}

/* Version 1 had direct light, or three bounces with all shadows. It metered every picture, framed
 * all that there was with one margin, and had +Y up. Returns the rows that it adds to the layer. */
static param_set from_version_1(const setup *wanted, option_layer *layer) {
    static const char *const defaults[][2] = {{"shadows", "lights"},
                                              {"exposure", "meter"},
                                              {"framing", "all"},
                                              {"world-up", "y"},
                                              {"margin", "0.05"}};
    render_options *options = &layer->options;
    param_set chosen = layer->given | wanted->given | wanted->from_files, added = 0;
    app_error unused;
    for (size_t i = 0; i < APP_COUNT_OF(defaults); i++)
        if (!(chosen & bit(defaults[i][0])))
            params_set(&option_params, options, &added, defaults[i][0], defaults[i][1], &unused);
    if (layer->given & bit("exposure") && options->exposure_auto)
        options->exposure_auto = OPTION_EXPOSURE_METER;
    bool traces =
        layer->given & ~wanted->given & bit("shadows") && options->shadows == OPTION_SHADOWS_ALL;
    if (traces &&
        (layer->given & bit("bounces") ? options->bounces_auto : !(chosen & bit("bounces"))))
        params_set(&option_params, options, &added, "bounces", "3", &unused);
    return added;
}

void scene_file_add_layer(setup *wanted, option_layer layer, int version) {
    param_set added = version == 1 ? from_version_1(wanted, &layer) : 0;
    setup_add_file_options(wanted, &layer.options, layer.given | added);
    wanted->implied |= added;
}
