/* SPDX-License-Identifier: GPL-2.0 */
/* A writer puts results into a file or on standard output, in the chosen format. */
#ifndef FORMAT_WRITER_H
#define FORMAT_WRITER_H

#include "result/document.h"
#include "view/options.h"

/*
 * Open the writer before measuring. It finds out at once if the path cannot be written,
 * and it leaves an existing file alone until there is a result.
 *
 * Then add one result, or one for each interval with only the events of that interval.
 * The writer keeps the running total for the formats that need one. Adding a result
 * flushes the output, and fails with errno set to EPIPE if the reader has gone. Losses
 * and notes go to standard error if the format has no place for them.
 */
struct writer;

struct writer *writer_open(const struct report_options *options);
int writer_add(struct writer *writer, const struct result *result);
int writer_add_document(struct writer *writer, const struct document *doc);
int writer_close(struct writer *writer);

#endif /* FORMAT_WRITER_H */
