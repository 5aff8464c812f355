/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Everything that a run makes in tracefs is named after that run. These functions tell
 * which run owns a name and whether that run is still alive, and remove what it made.
 */
#ifndef TRACEFS_OWNER_H
#define TRACEFS_OWNER_H

#include <stdbool.h>

/* With --capture a run has a second instance, whose name ends with this. */
#define CAPTURE_SUFFIX "_capture"
/* So it has with --explain, unless the engine in user space is in use. */
#define EXPLAIN_SUFFIX "_explain"
/* That engine may have one more beside either, for the events that describe tasks. */
#define APART_SUFFIX "_tasks"

const char *owner_new_name(void);
const char *owner_of(const char *name);
bool owner_is_alive(const char *run);
int owner_claim(const char *run);
void owner_add_undo(const char *folder, const char *file, const char *text);
int owner_release(void);
int owner_sweep(void);

#endif /* TRACEFS_OWNER_H */
