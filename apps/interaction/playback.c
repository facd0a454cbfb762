#include "playback.h"

#include <math.h>

void playback_toggle(playback *player, render_options *options, float duration) {
    player->playing = !player->playing;
    if (player->playing && (options->time_rest || options->time >= duration)) {
        options->time = 0;
        options->time_rest = 0;
    }
}

bool playback_advance(playback *player, render_options *options, float duration, double seconds) {
    if (!player->playing || duration <= 0)
        return false;
    double time = options->time + seconds * player->speed;
    player->playing = player->loop || time < duration;
    options->time = player->playing ? (float)fmod(time, duration) : duration;
    options->time_rest = 0;
    return true;
}

void playback_keep_in_clip(render_options *options, float duration) {
    options->time = fminf(options->time, duration);
}
