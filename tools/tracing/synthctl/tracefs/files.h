/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading and writing the files of tracefs. A "path" is relative to the top of tracefs.
 * A "folder" names a tracing instance: it is "" for the top one, and "instances/NAME/"
 * for any other. An engine's own files are reached through engine/engine.h.
 */
#ifndef TRACEFS_FILES_H
#define TRACEFS_FILES_H

#include "util/words.h"

/*
 * The event that a write to trace_marker causes. It cannot be enabled, so the kernel's
 * lists of events leave it out.
 */
#define MARKER_EVENT "ftrace:print"

void tfs_require(void);
const char *tfs_top(void);
const char *tfs_path(const char *path);
bool tfs_has(const char *path);
char *tfs_read(const char *path);
struct words tfs_lines(const char *path);
char *tfs_load(const char *path, bool drain);
int tfs_write(const char *path, const char *text);
bool tfs_lacked_memory(void);
struct words tfs_instances(void);
const char *instance_folder(const char *name);

#endif /* TRACEFS_FILES_H */
