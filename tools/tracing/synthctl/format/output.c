// SPDX-License-Identifier: GPL-2.0
/* Writing to a stream, or to a file that no reader ever sees half written. */
#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/output.h"
#include "util/error.h"
#include "util/util.h"

static int failed(const struct output *output)
{
	return fail("%s: %m", output->name);
}

static void discard_draft(struct output *output)
{
	int saved_errno = errno;

	if (output->stream)
		fclose(output->stream);
	unlink(output->draft);
	free(output->draft);
	output->stream = NULL;
	output->draft = NULL;
	errno = saved_errno;
}

/* The new file gets the old one's mode and, if we may give it away, its owner. */
static int inherit_access(int fd, const struct output *output)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	if (stat(output->path, &old))
		return fchmod(fd, output->mode & ~mask);
	if (fchown(fd, old.st_uid, old.st_gid) && errno != EPERM && errno != EINVAL)
		return -1;
	return fchmod(fd, old.st_mode & 0777);
}

/* The draft's name does not end like the file's, so no collector takes it for one. */
static int start_draft(struct output *output)
{
	int fd, folder = basename(output->path) - output->path;

	output->draft = must_format("%.*s.synthctl-XXXXXX", folder, output->path);
	fd = mkostemp(output->draft, O_CLOEXEC);
	if (fd < 0) {
		free(output->draft);
		output->draft = NULL;
		return fail("%s: cannot make a file in its folder: %m", output->name);
	}
	output->stream = must(fdopen(fd, "w"));
	if (!inherit_access(fd, output))
		return 0;
	discard_draft(output);
	return failed(output);
}

static bool is_open_as(int fd, const struct stat *file)
{
	struct stat st;

	return !fstat(fd, &st) && st.st_dev == file->st_dev && st.st_ino == file->st_ino;
}

/* Finds out whether @path, or standard output if that is NULL, can be written. */
int output_open(struct output *output, const char *path)
{
	struct stat st;
	bool exists = path && !stat(path, &st);

	*output = (struct output){ .name = path ?: "standard output", .mode = 0666 };
	if (!path || (exists && is_open_as(STDOUT_FILENO, &st))) {
		output->stream = stdout;
		return 0;
	}
	if (exists && (!S_ISREG(st.st_mode) || is_open_as(STDERR_FILENO, &st))) {
		output->stream = fopen(path, "ae");
		return output->stream ? 0 : failed(output);
	}
	if (exists ? access(path, W_OK) : errno != ENOENT)
		return failed(output);
	output->path = exists ? realpath(path, NULL) : must_copy(path);
	if (!output->path)
		return failed(output);
	if (start_draft(output)) {
		free(output->path);
		return -1;
	}
	discard_draft(output);
	return 0;
}

/* Where the next write to @fd will go; -1 unless that is the end of a regular file. */
static off_t end_of_file(int fd)
{
	struct stat st;

	if (fstat(fd, &st) || !S_ISREG(st.st_mode))
		return -1;
	if (!(fcntl(fd, F_GETFL) & O_APPEND) && lseek(fd, 0, SEEK_CUR) != st.st_size)
		return -1;
	return st.st_size;
}

/* A text that does not fit is taken back, since half a line of JSON would spoil the file. */
static int write_whole(FILE *stream, output_fn *write, void *data)
{
	int error, fd = fileno(stream);
	off_t end = fflush(stream) ? -1 : end_of_file(fd);

	write(stream, data);
	/* A network file system reports a full disk only when a descriptor is closed. */
	if (!fflush(stream) && !ferror(stream) && (end < 0 || !close(dup(fd))))
		return 0;
	error = errno;
	__fpurge(stream);
	clearerr(stream);
	if (end >= 0 && !ftruncate(fd, end))
		fseeko(stream, end, SEEK_SET);
	errno = error;
	return -1;
}

/**
 * output_write() - write a text, to a regular file either whole or not at all
 * @output: where to
 * @replace: the text takes the place of a file's earlier ones, and does not follow them
 * @write: writes it
 * @data: for @write
 *
 * Return: 0 or -1.
 */
int output_write(struct output *output, bool replace, output_fn *write, void *data)
{
	if (output->path && (replace || !output->stream)) {
		if (output->stream)
			fclose(output->stream);
		output->stream = NULL;
		if (start_draft(output))
			return -1;
	}
	if (write_whole(output->stream, write, data) ||
	    (output->draft && rename(output->draft, output->path))) {
		if (output->draft)
			discard_draft(output);
		return failed(output);
	}
	free(output->draft);
	output->draft = NULL;
	return 0;
}

/**
 * output_rescue() - after output_write() has failed, write a text that exists nowhere else
 * @output: where it should have gone
 * @first: stdout or stderr; if that fails too, stderr is tried
 * @write: writes it
 * @data: for @write
 *
 * A reader that has gone, or for which the user has stopped waiting, wants no more.
 *
 * Return: -1, with a cause that also says where the text went.
 */
int output_rescue(const struct output *output, FILE *first, output_fn *write, void *data)
{
	int error = errno;

	if (error == EPIPE || error == EINTR)
		return -1;
	if (first == stdout && output->stream != stdout && !write_whole(stdout, write, data))
		set_last_error("%s; wrote to standard output instead", last_error());
	else if (!write_whole(stderr, write, data))
		set_last_error("%s; wrote to standard error instead", last_error());
	errno = error;
	return -1;
}

int output_close(struct output *output)
{
	free(output->path);
	if (output->stream && output->stream != stdout && fclose(output->stream))
		return failed(output);
	return 0;
}
