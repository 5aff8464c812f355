/* SPDX-License-Identifier: GPL-2.0 */
/* The one line in which "why" says what has cost the most time, and what to do next. */
#ifndef VIEW_VERDICT_H
#define VIEW_VERDICT_H

#include "view/view.h"

/*
 * Returns that line, which is not escaped and is to be freed. Returns NULL for any other result,
 * and for one that has no rows or has lost the keys comm and state.
 */
char *verdict_of(const struct view *view);

#endif /* VIEW_VERDICT_H */
