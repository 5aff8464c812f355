/* SPDX-License-Identifier: GPL-2.0 */
/* --capture: the events that led up to the worst sample. */
#ifndef CAPTURE_H
#define CAPTURE_H

#include "measure.h"

struct capture;

const char *capture_folder(const struct measurement *m);
void capture_plan(struct measurement *m);
struct capture *capture_open(const struct measurement *m);
void capture_update(struct capture *capture);
int capture_close(struct capture *capture);

#endif /* CAPTURE_H */
