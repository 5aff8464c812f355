/* SPDX-License-Identifier: GPL-2.0 */
/* Reading histograms and saved results, from a file or from memory. */
#ifndef READ_READ_H
#define READ_READ_H

#include "result/document.h"

/*
 * Both take the text of a hist, hist_json or hist_drain file, or a result that was saved
 * as JSON, and find out for themselves which it is. A path of "-" means standard input.
 */
int document_read(struct document *doc, const char *path);
int document_parse(struct document *doc, const char *text, size_t size);

/*
 * The same for what people have kept, which may be quoted in a mail, pasted in part or cut
 * off. They read what is there, and the results get notes that say what is missing.
 */
int document_salvage(struct document *doc, const char *path);
int document_salvage_text(struct document *doc, const char *text, size_t size);

#endif /* READ_READ_H */
