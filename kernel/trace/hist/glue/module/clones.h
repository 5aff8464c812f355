/* SPDX-License-Identifier: GPL-2.0 */
/* Remembers whose work each clone of a bio does, until the clone is submitted. */
#ifndef _HIST_CLONES_H
#define _HIST_CLONES_H

#include "../common/io.h"

/* Whether any bio has been cloned since hist_clones_create() */
extern bool hist_has_clones;

int hist_clones_create(void);
void hist_clones_destroy(void);

/* These two need preemption off. */
void hist_clone_note(const struct bio *clone, const struct bio *source);
struct hist_io_ref hist_clone_take(const struct bio *clone);

#endif /* _HIST_CLONES_H */
