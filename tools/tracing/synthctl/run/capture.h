/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --capture saves the events that led up to the worst sample. This is the part that
 * reads them during a run and writes the file. plan/capture.h sets up their recording.
 */
#ifndef RUN_CAPTURE_H
#define RUN_CAPTURE_H

#include "plan/measure.h"

struct capture;

struct capture *capture_open(const struct measurement *m);
int capture_start(struct capture *capture);
void capture_update(struct capture *capture);
void capture_stop(struct capture *capture);
int capture_close(struct capture *capture);

#endif /* RUN_CAPTURE_H */
