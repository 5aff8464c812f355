/* SPDX-License-Identifier: GPL-2.0 */
/* Where the server listens. */
#ifndef SERVE_ADDRESS_H
#define SERVE_ADDRESS_H

#define USUAL_HOST	"127.0.0.1"
#define USUAL_PORT	"9746"

/**
 * struct address - its two parts as text, for the caller to free
 * @host: a name, or a number without brackets
 * @port: from 0 to 65535
 */
struct address {
	char *host;
	char *port;
};

/* @text is HOST:PORT, [IPV6]:PORT or either part alone. Returns 0, or -1 with nothing to free. */
int address_parse(struct address *address, const char *text);

/* Returns a socket that listens, or -1. */
int address_listen(const struct address *address);

/* Returns the HOST:PORT that socket @fd has got. The caller frees it. */
char *address_of(int fd);

#endif /* SERVE_ADDRESS_H */
