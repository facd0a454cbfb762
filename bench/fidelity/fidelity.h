/* Compares Penumbra's pictures with the path-traced goldens of the Khronos Render Fidelity suite.
 */
#ifndef FIDELITY_H
#define FIDELITY_H

#include <stdbool.h>
#include <stddef.h>

#define LEAST_MEAN_DB 34.0
#define MOST_DB_UNDER_PEERS 1.0

typedef struct score {
    char name[128], golden_renderer[64];
    double db, peers_mean_db, best_peer_db;
} score;

/* Writes to `compared_path` ours, the golden and four times their difference, side by side
 * on white. Gives the PSNR, or prints why it cannot and gives NaN. */
double compare_pictures(const char *ours_path, const char *golden_path, const char *compared_path);

static inline bool trails_peers(const score *result) {
    return result->db < result->peers_mean_db - MOST_DB_UNDER_PEERS;
}

score mean_score(const score *scores, size_t count);
/* `flags` ends with NULL. */
bool write_report(const char *path, const score *scores, size_t count, const char *const *flags);

#endif
