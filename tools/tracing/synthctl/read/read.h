/* SPDX-License-Identifier: GPL-2.0 */
/* Reading hist text and JSON into results. */
#ifndef READ_READ_H
#define READ_READ_H

#include "result/document.h"

/*
 * These take the text of hist, hist_json or hist_drain, or saved JSON, and tell
 * them apart themselves. A path of "-" is standard input.
 */
int document_read(struct document *doc, const char *path);
int document_parse(struct document *doc, const char *text, size_t size);

#endif /* READ_READ_H */
