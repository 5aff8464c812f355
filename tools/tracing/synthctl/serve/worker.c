// SPDX-License-Identifier: GPL-2.0
/* Starting a worker, reading its results, and noticing its end. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "read/read.h"
#include "serve/worker.h"
#include "util/error.h"
#include "util/util.h"

#define CHUNK		65536
#define LONGEST_PAUSE	32

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A worker that keeps failing is tried less and less often. */
static void note_end(struct worker *worker, int status)
{
	worker->pause = worker->is_up || !worker->pause ? 1 : MIN(2 * worker->pause, LONGEST_PAUSE);
	worker->due = seconds() + worker->pause;
	worker->status = status;
	worker->is_up = false;
	worker->pid = 0;
	worker->size = 0;
	if (worker->series.total)
		result_clear_open(worker->series.total);
}

/* If we are killed, the worker finds that its reader has gone, and ends tidily. */
static int spawn(struct worker *worker, const char *program)
{
	posix_spawn_file_actions_t actions;
	int ends[2], error;

	if (pipe2(ends, O_CLOEXEC))
		return errno;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	error = posix_spawn(&worker->pid, program, &actions, NULL, worker->argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	if (error)
		close(ends[0]);
	worker->pipe = ends[0];
	return error;
}

void worker_keep_running(struct worker *worker, const char *program)
{
	if (worker->pid || seconds() < worker->due)
		return;
	errno = spawn(worker, program);
	if (!errno)
		return;
	warn("cannot start %s", program);
	note_end(worker, EXIT_FAILURE);
}

static int add_line(struct worker *worker, const char *line, size_t length)
{
	const struct result *total = worker->series.total;
	struct document doc;
	int status = 0;

	if (document_parse(&doc, line, length))
		return -1;
	/* An upgrade may have replaced the program. */
	if (doc.nr != 1 || (total && !result_same_shape(total, doc.results[0])))
		status = fail("its columns have changed, so serve must be restarted");
	else
		series_add(&worker->series, doc.results[0], worker->limit);
	document_clear(&doc);
	return status;
}

static void reap(struct worker *worker)
{
	int status = 0;

	close(worker->pipe);
	TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
	note_end(worker, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

bool worker_read(struct worker *worker)
{
	size_t searched = worker->size;
	bool has_news = false;
	ssize_t got;
	char *end;

	worker->text = must(realloc(worker->text, worker->size + CHUNK));
	got = TEMP_FAILURE_RETRY(read(worker->pipe, worker->text + worker->size, CHUNK));
	if (got <= 0) {
		reap(worker);
		return true;
	}
	worker->size += got;
	while ((end = memchr(worker->text + searched, '\n', worker->size - searched))) {
		size_t length = end + 1 - worker->text;

		worker->is_up = !add_line(worker, worker->text, length);
		if (!worker->is_up)
			fprintf(stderr, "%s: a result is left out: %s\n", *worker->argv,
				last_error());
		worker->size -= length;
		memmove(worker->text, end + 1, worker->size);
		searched = 0;
		has_news = true;
	}
	return has_news;
}

/* A signal could cut a write short, which the worker would report as a failure. */
void workers_end(struct worker *workers, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		if (workers[i].pid)
			close(workers[i].pipe);
	for (size_t i = 0; i < nr; i++) {
		if (workers[i].pid)
			TEMP_FAILURE_RETRY(waitpid(workers[i].pid, NULL, 0));
		series_clear(&workers[i].series);
		free(workers[i].text);
	}
}
