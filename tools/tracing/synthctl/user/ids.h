/* SPDX-License-Identifier: GPL-2.0 */
/*
 * In a container, the ids that we and /proc know differ from those in events. This translates
 * them. In the initial pid namespace, and for a recording, each id stands for itself.
 */
#ifndef USER_IDS_H
#define USER_IDS_H

#include "user/tasks.h"

extern bool ids_are_nested;

/* Returns 0, or -1 with the cause in last_error(). No id can then be translated. */
int ids_start(void);
void ids_stop(void);

/* These give the id that events have, or -1 if it is not known. */
s32 id_from_proc(s32 id);
s32 id_from_ours(s32 id);

/* The function vpid(). */
s64 id_to_ours(s64 pid);

#endif /* USER_IDS_H */
