/* SPDX-License-Identifier: GPL-2.0 */
/* A web server with one page, /metrics. It has no thread, and works when it is called. */
#ifndef SERVE_HTTP_H
#define SERVE_HTTP_H

#include "format/output.h"

struct http;

/* Takes over the listening socket @fd. @write writes the page. Returns NULL after a failure. */
struct http *http_open(int fd, output_fn *write, void *data);

/* Call http_work() when this descriptor is readable, and after http_patience_ms() at the latest. */
int http_fd(const struct http *http);
int http_patience_ms(const struct http *http, int longest);
void http_work(struct http *http);

/* The page has changed. Until then, all requests share one copy of it. */
void http_expire(struct http *http);
void http_close(struct http *http);

#endif /* SERVE_HTTP_H */
