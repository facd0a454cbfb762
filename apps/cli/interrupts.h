/* Ctrl-C and its kin end the process at once, but not in the middle of writing a file. */
#ifndef CLI_INTERRUPTS_H
#define CLI_INTERRUPTS_H

void interrupts_install(void);
/* Any thread may bracket its writing with these. */
void interrupts_hold(void);
void interrupts_release(void);

#endif
