// SPDX-License-Identifier: GPL-2.0
/*
 * libmicrohttpd brings a TLS library and eight more with it. To spare every other subcommand
 * the time that those take to load, it is loaded only here.
 */
#include <dlfcn.h>
#include <microhttpd.h>
#include <sys/param.h>

#include "serve/http.h"
#include "util/error.h"
#include "util/util.h"

#define LIBRARY		"libmicrohttpd.so.12"
#define MAX_CLIENTS	64
#define IDLE_SECONDS	30

static void *library;

/* The library's function MHD_@name. */
#define MHD(name) ((typeof(MHD_##name) *)must(dlsym(library, "MHD_" #name)))

struct http {
	struct MHD_Daemon *daemon;
	struct MHD_Response *page;	/* NULL until it is asked for */
	output_fn *write;
	void *data;
};

/* Takes over @text. */
static struct MHD_Response *new_response(char *text, const char *header, const char *value)
{
	struct MHD_Response *response =
		must(MHD(create_response_from_buffer)(strlen(text), text, MHD_RESPMEM_MUST_FREE));

	MHD(add_response_header)(response, header, value);
	return response;
}

static struct MHD_Response *page_of(struct http *http)
{
	char *text;
	size_t size;
	FILE *out;

	if (http->page)
		return http->page;
	out = must(open_memstream(&text, &size));
	http->write(out, http->data);
	fclose(out);
	http->page = new_response(text, "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
	return http->page;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned int status)
{
	struct MHD_Response *response =
		new_response(must_copy("synthctl has only GET /metrics\n"), "Allow", "GET, HEAD");
	enum MHD_Result queued = MHD(queue_response)(connection, status, response);

	MHD(destroy_response)(response);
	return queued;
}

static enum MHD_Result answer(void *http, struct MHD_Connection *connection, const char *path,
			      const char *method, const char *version, const char *upload,
			      size_t *upload_size, void **request)
{
	if (strcmp(method, "GET") && strcmp(method, "HEAD"))
		return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED);
	if (strcmp(path, "/metrics"))
		return refuse(connection, MHD_HTTP_NOT_FOUND);
	return MHD(queue_response)(connection, MHD_HTTP_OK, page_of(http));
}

struct http *http_open(int fd, output_fn *write, void *data)
{
	struct http *http;

	library = dlopen(LIBRARY, RTLD_NOW);
	if (!library) {
		set_last_error("serve needs libmicrohttpd: %s", dlerror());
		return NULL;
	}
	http = must_zalloc(1, sizeof(*http));
	*http = (struct http){ .write = write, .data = data };
	http->daemon = MHD(start_daemon)(MHD_USE_EPOLL, 0, NULL, NULL, answer, http,
					 MHD_OPTION_LISTEN_SOCKET, fd,
					 MHD_OPTION_CONNECTION_LIMIT, MAX_CLIENTS,
					 MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
					 MHD_OPTION_END);
	if (http->daemon)
		return http;
	set_last_error("cannot start the web server: %m");
	free(http);
	return NULL;
}

int http_fd(const struct http *http)
{
	return MHD(get_daemon_info)(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

int http_patience_ms(const struct http *http, int longest)
{
	MHD_UNSIGNED_LONG_LONG ms;

	return MHD(get_timeout)(http->daemon, &ms) ? (int)MIN(ms, (unsigned int)longest) : longest;
}

void http_work(struct http *http)
{
	MHD(run)(http->daemon);
}

/* A client that is still reading holds the old page. */
void http_expire(struct http *http)
{
	if (http->page)
		MHD(destroy_response)(http->page);
	http->page = NULL;
}

void http_close(struct http *http)
{
	MHD(stop_daemon)(http->daemon);
	http_expire(http);
	free(http);
}
