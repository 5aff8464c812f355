// SPDX-License-Identifier: GPL-2.0
/* Writing to a stream, or to a file that no reader ever sees half written. */
#include <errno.h>
#include <fcntl.h>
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
static int inherit_access(int fd, const char *path)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	if (stat(path, &old))
		return fchmod(fd, 0666 & ~mask);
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
	if (!inherit_access(fd, output->path))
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

	*output = (struct output){ .name = path ?: "standard output" };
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

/* What comes next follows what was committed before, or with @replace takes a file's place. */
int output_begin(struct output *output, bool replace)
{
	if (!output->path || (output->stream && !replace))
		return 0;
	if (output->stream)
		fclose(output->stream);
	output->stream = NULL;
	return start_draft(output);
}

int output_commit(struct output *output)
{
	bool written = !fflush(output->stream) && !ferror(output->stream);

	if (!output->draft)
		return written ? 0 : failed(output);
	if (!written || rename(output->draft, output->path)) {
		discard_draft(output);
		return failed(output);
	}
	free(output->draft);
	output->draft = NULL;
	return 0;
}

int output_close(struct output *output)
{
	free(output->path);
	if (output->stream && output->stream != stdout && fclose(output->stream))
		return failed(output);
	return 0;
}
