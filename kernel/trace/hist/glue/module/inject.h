/* SPDX-License-Identifier: GPL-2.0 */
/* The file inject, by which users try a trigger on an event that they make up. */
#ifndef _HIST_INJECT_H
#define _HIST_INJECT_H

#include "../standalone/files.h"

int hist_inject(const struct hist_where *place, char *text, size_t size);

#endif /* _HIST_INJECT_H */
