// SPDX-License-Identifier: GPL-2.0
/* Starting the server of a trace.dat, and talking to it. */
#include <errno.h>
#include <event-parse.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/dat.h"
#include "util/error.h"
#include "util/words.h"

/* The magic is followed by the version as a string, the byte order and the size of a long. */
#define MAGIC		"\x17\x08\x44tracing"
#define MAGIC_SIZE	(sizeof(MAGIC) - 1)

#define MAX_ANSWER	(256 << 20)
#define PIPE_BYTES	(1 << 20)

static int check_head(const char *head, ssize_t length)
{
	const char *version = head + MAGIC_SIZE;

	if (length < 0)
		return fail("%m");
	if (!length)
		return fail("the file is empty");
	if (skip_prefix(head, "PERFILE2"))
		return fail("this is a recording of perf, and not of trace-cmd");
	if (!skip_prefix(head, MAGIC))
		return fail("this is not a recording of trace-cmd");
	if ((size_t)length < MAGIC_SIZE + 4)
		return fail("the recording is truncated");
	if (strcmp(version, "6") && strcmp(version, "7"))
		return fail("only versions 6 and 7 of trace-cmd's format can be read");
	if (version[2] != tep_is_bigendian())
		return fail("the recording is from a machine with another byte order");
	return 0;
}

/* Returns the file's size, or -1. */
static off_t check_file(const char *path)
{
	int status, fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char head[MAGIC_SIZE + 5] = "";
	struct stat file;

	if (fd < 0)
		return fail("%m");
	if (fstat(fd, &file) || !S_ISREG(file.st_mode))
		status = fail("a recording must be a regular file");
	else
		status = check_head(head, read(fd, head, sizeof(head) - 1));
	close(fd);
	return status ?: file.st_size;
}

int dat_open(struct dat *dat, const char *path)
{
	off_t size = check_file(path);
	int answers[2];

	if (size < 0)
		return -1;
	if (pipe2(dat->questions, O_CLOEXEC) || pipe2(answers, O_CLOEXEC))
		return fail("cannot make a pipe: %m");
	fcntl(answers[0], F_SETPIPE_SZ, PIPE_BYTES);
	fflush(NULL);
	dat->server = fork();
	if (!dat->server) {
		close(dat->questions[1]);
		close(answers[0]);
		dat_serve(path, size, dat->questions[0], answers[1]);
	}
	close(answers[1]);
	dat->answers = answers[0];
	return dat->server < 0 ? fail("cannot start a process: %m") : 0;
}

/* The server ends when its pipes do. */
void dat_close(struct dat *dat)
{
	close(dat->questions[0]);
	close(dat->questions[1]);
	close(dat->answers);
	if (dat->server > 0)
		waitpid(dat->server, NULL, 0);
}

/* The pipe's other end is kept open here too, so only the answer tells of a dead server. */
void dat_ask(struct dat *dat, enum dat_topic topic, uint32_t value)
{
	struct dat_message question = { topic, value };

	TEMP_FAILURE_RETRY(write(dat->questions[1], &question, sizeof(question)));
}

static bool read_all(struct dat *dat, void *into, size_t size)
{
	while (size) {
		ssize_t got = TEMP_FAILURE_RETRY(read(dat->answers, into, size));

		if (got <= 0)
			return false;
		into += got;
		size -= got;
	}
	return true;
}

/**
 * dat_receive() - read the next answer
 * @dat: the file
 * @answer: gets its head
 * @before: how many bytes to leave free before its text
 *
 * Return: memory to be freed, in which a zero follows the text; or NULL.
 */
void *dat_receive(struct dat *dat, struct dat_message *answer, size_t before)
{
	char *memory = NULL;

	if (read_all(dat, answer, sizeof(*answer)) && answer->size <= MAX_ANSWER)
		memory = must(malloc(before + answer->size + 1));
	if (!memory || !read_all(dat, memory + before, answer->size)) {
		set_last_error("the recording is damaged, and libtracecmd fails on it");
		free(memory);
		return NULL;
	}
	memory[before + answer->size] = '\0';
	if (answer->topic != DAT_REFUSAL)
		return memory;
	set_last_error("%s", printable(memory + before));
	free(memory);
	return NULL;
}
