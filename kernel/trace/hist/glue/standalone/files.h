/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The control files, which have the paths that they have in tracefs. A home finds a file by its
 * path, calls one of its operations and then hist_tidy(), all under the lock of commands.
 */
#ifndef _HIST_FILES_H
#define _HIST_FILES_H

#include "../../control/control.h"
#include "../../read/copy.h"

/**
 * struct hist_where - what a path leads to
 * @instance: the instance in which it lies
 * @site: the event in whose folder it lies, or NULL
 * @file: the file, or NULL for a folder
 */
struct hist_where {
	struct hist_instance *instance;
	struct hist_site *site;
	const struct hist_file *file;
};

/**
 * struct hist_file - one kind of control file
 * @name: its name, or NULL at the end of an array
 * @show: prints all of it. It is NULL if the file has a @format, or is always empty.
 * @write: carries out one write, or is NULL if the file is read-only. It gets the @size bytes
 *	followed by a NUL, may change them, and returns 0 or a negative errno.
 * @truncate: optional; does what opening the file with O_TRUNC does
 * @format: if the file shows histograms, how it prints the copies from hist_read_site()
 * @reading: what such a file reads. %HIST_DRAIN_ROWS holds only if it is open for writing too.
 */
struct hist_file {
	const char *name;
	void (*show)(struct seq_file *m, const struct hist_where *place);
	int (*write)(const struct hist_where *place, char *text, size_t size);
	int (*truncate)(const struct hist_where *place);
	const struct hist_format *format;
	enum hist_reading reading;
};

/* No file takes more in one write. */
#define HIST_MAX_WRITE 0x100000

/* Gets each entry of a folder, where @file is NULL for another folder. false ends the list. */
typedef bool (*hist_visit_t)(void *data, const char *name, const struct hist_file *file);

int hist_path_find(const char *path, struct hist_where *place);
int hist_folder_list(const char *path, hist_visit_t visit, void *data);

/* Removes all that users have set up, as when the module is unloaded. */
void hist_remove_everything(void);

#endif /* _HIST_FILES_H */
