/* Ctrl-C and its kin end the process at once, but give a file that is being written half a second.
 */
#ifndef CLI_INTERRUPTS_H
#define CLI_INTERRUPTS_H

#include <sys/types.h>

void interrupts_install(void);
/* Any thread may bracket its writing with these. */
void interrupts_hold(void);
void interrupts_release(void);

/* As fork(), for one child at a time, which ends with this process however that ends. */
pid_t interrupts_fork(void);
/* Waits for that child, and gives its wait status. */
int interrupts_wait(void);

#endif
