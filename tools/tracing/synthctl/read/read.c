// SPDX-License-Identifier: GPL-2.0
/* Reading a file, and telling hist text from JSON. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read/parse.h"
#include "read/read.h"
#include "util/error.h"
#include "util/util.h"

#define MAX_FILE_MIB	512
#define MAX_FILE_SIZE	((size_t)MAX_FILE_MIB << 20)
#define UTF8_BOM	"\xef\xbb\xbf"

/* The first line that starts an object with a quoted name, unless a hist file starts first. */
static char *find_json(char *text)
{
	for (; *(text = skip_blanks(text)); text = strchrnul(text, '\n')) {
		const char *brace = *text == '[' ? skip_blanks(text + 1) : text;

		if (skip_prefix(text, "# trigger info:"))
			break;
		if (*brace == '{' && (*skip_blanks(brace + 1) == '"' || !*skip_blanks(brace + 1)))
			return text;
	}
	return NULL;
}

static int too_large(void)
{
	return fail("larger than the limit of %d MiB", MAX_FILE_MIB);
}

/* What copying from a web page or a terminal leaves behind, and no editor shows. */
static const char *invisible_cause(const char *text)
{
	if (strstr(text, "\xc2\xa0"))
		return " (the file has no-break spaces, U+00A0)";
	return strstr(text, "\033[") ? " (the file has terminal colour codes)" : "";
}

/* @text has room for a NUL after its @size bytes. */
static int parse(struct document *doc, char *text, size_t size, bool salvage)
{
	const char *nul = memchr(text, '\0', size), *hint;
	char *json;

	text[size] = '\0';
	if (skip_prefix(text, "\xff\xfe") || skip_prefix(text, "\xfe\xff"))
		return fail("line 1: this is UTF-16; convert it with iconv -f UTF-16 -t UTF-8");
	if (nul)
		return fail("line %zu: a NUL byte: this is binary or compressed, not text",
			    line_number(text, nul));
	text = skip_prefix(text, UTF8_BOM) ?: text;
	/* A file with no LF at all ends its lines with CR. */
	if (!strchr(text, '\n'))
		for (char *c = text; (c = strchr(c, '\r'));)
			*c = '\n';
	if (salvage)
		paste_unquote(text);
	hint = invisible_cause(text);
	json = find_json(text);
	if (!(json ? json_parse(doc, text, json) : hist_text_parse(doc, text))) {
		/* What seems to be missing may only be hidden behind the invisible characters. */
		if (!doc->gap || (salvage && !*hint))
			return 0;
		set_last_error("%s", doc->gap);
	}
	document_clear(doc);
	return fail("%s%s", last_error(), hint);
}

static int parse_copy(struct document *doc, const char *text, size_t size, bool salvage)
{
	char *copy;
	int status;

	*doc = (struct document){};
	if (size > MAX_FILE_SIZE)
		return too_large();
	copy = memcpy(must(malloc(size + 1)), text, size);
	status = parse(doc, copy, size, salvage);
	free(copy);
	return status;
}

/* Stops early at a NUL, so that a device or a disk image is refused at once. */
static int read_all(int fd, char **text, size_t *size)
{
	size_t room = 0;
	struct stat st;

	if (!fstat(fd, &st) && st.st_size > (off_t)MAX_FILE_SIZE)
		return too_large();
	for (;;) {
		ssize_t got;

		if (*size == room) {
			room = room < MAX_FILE_SIZE ? 2 * room ?: 1 << 16 : room + 1;
			*text = must(realloc(*text, room + 1));
		}
		got = TEMP_FAILURE_RETRY(read(fd, *text + *size, room - *size));
		if (got < 0)
			return fail("%m");
		*size += got;
		if (*size > MAX_FILE_SIZE)
			return too_large();
		if (!got || memchr(*text + *size - got, '\0', got))
			return 0;
	}
}

static int parse_file(struct document *doc, const char *path, bool salvage)
{
	bool piped = !strcmp(path, "-");
	int status, fd = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	char *text = NULL;
	size_t size = 0;

	*doc = (struct document){};
	if (fd < 0)
		return fail("%s: %m", path);
	status = read_all(fd, &text, &size) ?: parse(doc, text, size, salvage);
	free(text);
	if (!piped)
		close(fd);
	return status ? fail("%s: %s", piped ? "standard input" : path, last_error()) : 0;
}

/**
 * document_parse() - read hist text or JSON from memory
 * @doc: filled in; left empty after a failure
 * @text: need not end with a NUL
 * @size: its length
 *
 * Return: 0 or -1.
 */
int document_parse(struct document *doc, const char *text, size_t size)
{
	return parse_copy(doc, text, size, false);
}

/**
 * document_read() - read hist text or JSON from a file
 * @doc: filled in; left empty after a failure
 * @path: or "-" for standard input
 *
 * Return: 0, or -1 with a cause that starts with @path.
 */
int document_read(struct document *doc, const char *path)
{
	return parse_file(doc, path, false);
}

int document_salvage_text(struct document *doc, const char *text, size_t size)
{
	return parse_copy(doc, text, size, true);
}

int document_salvage(struct document *doc, const char *path)
{
	return parse_file(doc, path, true);
}
