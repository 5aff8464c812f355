// SPDX-License-Identifier: GPL-2.0
/* One loop waits for signals, for clients and for the workers. */
#include <malloc.h>
#include <poll.h>

#include "format/format.h"
#include "serve/http.h"
#include "serve/server.h"
#include "system/process.h"
#include "util/error.h"

/* The loop looks this often whether a worker is due to be started again. */
#define TICK_MS 1000

/*
 * Blocks of this size go back to the kernel when they are freed. Left to itself, the C library
 * raises the size to that of our page, and then keeps several times that much memory for good.
 */
#define LARGE_BLOCK (128 * 1024)

enum { FD_SIGNALS, FD_CLIENTS, FD_WORKERS };

struct server {
	struct worker *workers;
	size_t nr;
	struct http *http;
	int status;
};

static void write_metrics(FILE *out, void *data)
{
	/* The totals have their limits already. */
	static const struct report_options usual = { .series = SERIES_MAX_KEYS };
	const struct server *server = data;

	autofree struct view *views = must_zalloc(server->nr, sizeof(*views));
	autofree const char **names = must_zalloc(server->nr, sizeof(*names));
	autofree struct served *served = must_zalloc(server->nr, sizeof(*served));
	struct page page = { out, views, .names = names };

	for (size_t i = 0; i < server->nr; i++) {
		const struct worker *worker = &server->workers[i];
		const struct result *total = worker->series.total;

		served[i] = (struct served){ worker->name, worker->is_up };
		served[i].measured_ns = total ? total->duration_ns : 0;
		if (total && !view_build(&views[page.nr_views], total, &usual))
			names[page.nr_views++] = worker->name;
	}
	prometheus_write_health(out, served, server->nr);
	prometheus_write(&page);
	for (size_t i = 0; i < page.nr_views; i++)
		view_clear(&views[i]);
}

/* The worker has said why. A signal to the whole process group reaches it too. */
static void note_end(struct server *server, const struct worker *worker)
{
	if (signals_check())
		return;
	if (!worker->series.total)
		server->status = worker->status ?: EXIT_FAILURE;
	else
		fprintf(stderr, "%s: ended with status %d, and starts again in %u s\n",
			*worker->argv, worker->status, worker->pause);
}

static void work(struct server *server, const char *program, struct pollfd *fds)
{
	for (size_t i = 0; i < server->nr; i++) {
		struct worker *worker = &server->workers[i];

		worker_keep_running(worker, program);
		fds[FD_WORKERS + i] = (struct pollfd){ worker->pid ? worker->pipe : -1, POLLIN };
	}
	poll(fds, FD_WORKERS + server->nr, http_patience_ms(server->http, TICK_MS));
	for (size_t i = 0; i < server->nr; i++) {
		struct worker *worker = &server->workers[i];

		if (!fds[FD_WORKERS + i].revents || !worker_read(worker))
			continue;
		http_expire(server->http);
		if (!worker->pid)
			note_end(server, worker);
	}
	http_work(server->http);
}

int server_run(const struct address *address, struct worker *workers, size_t nr)
{
	autofree struct pollfd *fds = must_zalloc(FD_WORKERS + nr, sizeof(*fds));
	/* Started by that link, a worker would be called "exe". */
	autofree char *program = realpath("/proc/self/exe", NULL), *place = NULL;
	struct server server = { workers, nr };
	int fd = program ? address_listen(address) : fail("cannot find synthctl's own file: %m");

	server.http = fd < 0 ? NULL : http_open(fd, write_metrics, &server);
	if (!server.http) {
		warnx("%s", last_error());
		return EXIT_FAILURE;
	}
	mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
	fds[FD_SIGNALS] = (struct pollfd){ signals_catch(), POLLIN };
	fds[FD_CLIENTS] = (struct pollfd){ http_fd(server.http), POLLIN };
	place = address_of(fd);
	warnx("serving http://%s/metrics", place);
	while (!server.status && !signals_check())
		work(&server, program, fds);
	http_close(server.http);
	workers_end(workers, nr);
	return server.status;
}
