/* Plays a model's animation, by moving the options' time. */
#ifndef PLAYBACK_H
#define PLAYBACK_H

#include "options.h"

typedef struct playback {
    bool playing, loop;
    float speed;
} playback;

#define PLAYBACK_INIT                                                                              \
    { .loop = true, .speed = 1 }

/* Plays or pauses. An animation that has run to its end starts again. */
void playback_toggle(playback *player, render_options *options, float duration);
/* True if the time changed: stage_apply() then poses the models. */
bool playback_advance(playback *player, render_options *options, float duration, double seconds);
/* A pose holds still past its clip's end, so this changes the time but not the picture. */
void playback_keep_in_clip(render_options *options, float duration);

#endif
