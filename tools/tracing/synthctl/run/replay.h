/* SPDX-License-Identifier: GPL-2.0 */
/* --input: the engine in synthctl, fed from a recording. */
#ifndef RUN_REPLAY_H
#define RUN_REPLAY_H

#include "plan/measure.h"

/* Opens the recording and makes it the engine in use, or ends the program. */
void replay_open(const struct measurement *m);
/* As recording_play(). @interval is the length of one of -I, or 0. */
int replay_until(uint64_t time, uint64_t interval);
/* Says what the recording lacked for the whole answer. */
void replay_add_notes(struct result *result);

#endif /* RUN_REPLAY_H */
