// SPDX-License-Identifier: GPL-2.0
/* The metrics name tasks and files, so an address that leaves the host out means the loopback. */
#include <netdb.h>
#include <unistd.h>

#include "serve/address.h"
#include "util/error.h"
#include "util/words.h"

int address_parse(struct address *address, const char *text)
{
	autofree char *copy = must_copy(text);
	char *host = copy, *port = strrchr(copy, ':'), *bracket = strchr(copy, ']');
	uint64_t number;

	if (*copy == '[' && bracket && (!bracket[1] || bracket + 1 == port)) {
		port = bracket[1] ? port + 1 : NULL;
		*bracket = '\0';
		host++;
	} else if (strpbrk(copy, "[]/") || port != strchr(copy, ':') || !*copy) {
		return fail("'%s' is not of the form HOST:PORT or [IPV6]:PORT", text);
	} else if (port) {
		*port++ = '\0';
	} else if (!copy[strspn(copy, "0123456789")]) {
		port = copy;
		host = "";
	}
	if (port && !parse_unsigned(port, UINT16_MAX, &number))
		return fail("'%s' is not a port from 0 to %d", port, UINT16_MAX);
	address->host = must_copy(*host ? host : USUAL_HOST);
	address->port = must_copy(port ?: USUAL_PORT);
	return 0;
}

static int listen_on(const struct addrinfo *place)
{
	int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd < 0)
		return fail("%m");
	if (!setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) &&
	    !bind(fd, place->ai_addr, place->ai_addrlen) && !listen(fd, SOMAXCONN))
		return fd;
	set_last_error("%m");
	close(fd);
	return -1;
}

int address_listen(const struct address *address)
{
	struct addrinfo wanted = { AI_NUMERICSERV, .ai_socktype = SOCK_STREAM }, *places;
	int error = getaddrinfo(address->host, address->port, &wanted, &places);
	int fd = error ? fail("%s", gai_strerror(error)) : listen_on(places);

	if (!error)
		freeaddrinfo(places);
	if (fd < 0)
		return fail("cannot listen on port %s of %s: %s", address->port, address->host,
			    last_error());
	return fd;
}

char *address_of(int fd)
{
	char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
	struct sockaddr_storage own = {};
	socklen_t size = sizeof(own);

	getsockname(fd, (struct sockaddr *)&own, &size);
	getnameinfo((struct sockaddr *)&own, size, host, sizeof(host), port, sizeof(port),
		    NI_NUMERICHOST | NI_NUMERICSERV);
	return must_format(strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}
