/* SPDX-License-Identifier: GPL-2.0 */
/* Which run owns what in tracefs, and removing what a run made. */
#ifndef TRACEFS_OWNER_H
#define TRACEFS_OWNER_H

#include <stdbool.h>

/* Of the second instance that a run may have. */
#define CAPTURE_SUFFIX "_capture"

const char *owner_new_name(void);
const char *owner_of(const char *name);
bool owner_is_alive(const char *run);
int owner_claim(const char *run);
int owner_release(void);
int owner_sweep(void);

#endif /* TRACEFS_OWNER_H */
