/* How many cores the process may use. */
#ifndef PEN_BASE_CORES_H
#define PEN_BASE_CORES_H

#include <stdint.h>

/* Within its affinity and its CPU quota; at least 1. */
uint32_t pen_usable_cores(void);

/* The tightest quota, in cores and rounded up, of the control groups that `membership` names and
 * of those above them. UINT32_MAX if there is none. The arguments stand for /proc/self/cgroup and
 * /sys/fs/cgroup. */
uint32_t pen_cpu_quota(const char *membership, const char *mount);

#endif
