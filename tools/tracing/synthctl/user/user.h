/* SPDX-License-Identifier: GPL-2.0 */
/* What the user engine offers beside its row, engine_user. The callbacks are listeners. */
#ifndef USER_USER_H
#define USER_USER_H

#include "record/reader.h"

/* The reader that feeds the engine between its start and its stop; otherwise NULL. */
struct reader *user_reader(void);

/*
 * @listener gets the synthetic event of its name while that is enabled and passes its filter, at
 * its cause's time. This lasts until the engine stops.
 */
void user_listen(struct listener *listener);

/* @note is called when the action snapshot() has found a new peak. */
void user_on_snapshot(void (*note)(void *data, uint64_t value), void *data);

#endif /* USER_USER_H */
