/* SPDX-License-Identifier: GPL-2.0 */
/* Where a report goes. A file is replaced in one step, or not at all. */
#ifndef FORMAT_OUTPUT_H
#define FORMAT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/**
 * struct output - a destination
 * @name: for messages
 * @path: the regular file, with links resolved; NULL for a pipe or a device
 * @draft: the file that output_commit() will rename to @path, or NULL
 * @stream: write here between output_begin() and output_commit()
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
