/* SPDX-License-Identifier: GPL-2.0 */
/* Writing results to a file or to standard output, in the chosen format. */
#ifndef FORMAT_WRITER_H
#define FORMAT_WRITER_H

#include "result/document.h"
#include "view/options.h"

/*
 * Open a writer before measuring: it finds an unwritable path at once, and
 * leaves an existing file alone until there is a result. Add one result, or one
 * per interval with only that interval's events; formats that need a running
 * total keep their own. Adding flushes, and fails with errno EPIPE once the
 * reader has gone. Losses and notes for which a format has no place go to
 * standard error.
 */
struct writer;

struct writer *writer_open(const struct report_options *options);
int writer_add(struct writer *writer, const struct result *result);
int writer_add_document(struct writer *writer, const struct document *doc);
int writer_close(struct writer *writer);

#endif /* FORMAT_WRITER_H */
