/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The destination of a report. A file is either replaced in one step or left as it was,
 * so no reader ever sees it half written.
 */
#ifndef FORMAT_OUTPUT_H
#define FORMAT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/**
 * struct output - a file or a stream that a report goes to
 * @name: what messages call it
 * @path: the path of a regular file, with links resolved. It is NULL for a pipe or a
 *	device.
 * @draft: the temporary file that output_commit() will rename to @path, or NULL
 * @stream: where to write, between output_begin() and output_commit()
 */
struct output {
	const char *name;
	char *path;
	char *draft;
	FILE *stream;
};

int output_open(struct output *output, const char *path);
int output_begin(struct output *output, bool replace);
int output_commit(struct output *output);
int output_close(struct output *output);

#endif /* FORMAT_OUTPUT_H */
