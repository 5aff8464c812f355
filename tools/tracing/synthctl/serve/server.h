/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps some measurements running, and offers their totals to Prometheus. */
#ifndef SERVE_SERVER_H
#define SERVE_SERVER_H

#include "serve/address.h"
#include "serve/worker.h"

/*
 * Runs until a signal comes, or until a worker ends that has never given a result. Other
 * workers that end are started again. Prints any error, and returns the exit status.
 */
int server_run(const struct address *address, struct worker *workers, size_t nr);

#endif /* SERVE_SERVER_H */
