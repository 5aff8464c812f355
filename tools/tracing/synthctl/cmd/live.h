/* SPDX-License-Identifier: GPL-2.0 */
/* The histograms that an event has now, for show and diff. */
#ifndef CMD_LIVE_H
#define CMD_LIVE_H

#include "cmd/arguments.h"
#include "result/document.h"

int live_read(struct document *doc, const struct arguments *args, const char *event);
void live_check_losses(struct document *doc, const char *format);

#endif /* CMD_LIVE_H */
