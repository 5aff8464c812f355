/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files of tracefs. A path is relative to its top, and a folder, which is
 * "" or "instances/NAME/", names an instance. A function that fails returns -1
 * or NULL, with the cause in last_error().
 */
#ifndef TRACEFS_FILES_H
#define TRACEFS_FILES_H

#include "util/words.h"

/* A write to trace_marker. It cannot be enabled, so no list of events has it. */
#define MARKER_EVENT "ftrace:print"

void tfs_require(void);
bool tfs_is_extended(void);
const char *tfs_path(const char *path);
bool tfs_has(const char *path);
char *tfs_read(const char *path);
struct words tfs_lines(const char *path);
int tfs_append(const char *folder, const char *file, const char *text);
const char *explain_failure(void);
struct words tfs_instances(void);
const char *instance_folder(const char *name);

#endif /* TRACEFS_FILES_H */
