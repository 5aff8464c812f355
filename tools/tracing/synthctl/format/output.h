/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The destination of a report. A file is either replaced in one step or left as it was,
 * so no reader ever sees it half written.
 */
#ifndef FORMAT_OUTPUT_H
#define FORMAT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/**
 * struct output - a file or a stream that a report goes to
 * @name: what messages call it
 * @path: the path of a regular file, with links resolved. It is NULL for a pipe or a
 *	device.
 * @mode: the mode, before the umask, of a file that did not exist. The caller may change it.
 * @draft: the temporary file that is renamed to @path once it is written, or NULL
 * @stream: the open file, or NULL if nothing has been written to @path yet
 */
struct output {
	const char *name;
	char *path;
	mode_t mode;
	char *draft;
	FILE *stream;
};

/* Writes a text to @out. The caller looks for errors. */
typedef void output_fn(FILE *out, void *data);

int output_open(struct output *output, const char *path);
int output_write(struct output *output, bool replace, output_fn *write, void *data);
int output_rescue(const struct output *output, FILE *first, output_fn *write, void *data);
int output_close(struct output *output);

#endif /* FORMAT_OUTPUT_H */
