// SPDX-License-Identifier: GPL-2.0
/* Task names and paths are any bytes. This makes them harmless, and measures them. */
#include <wchar.h>

#include "util/text.h"
#include "util/util.h"

/**
 * text_decode() - read one UTF-8 character, whatever the locale
 * @text: not empty
 * @code: its code point
 *
 * Return: its length, or 0 if the bytes are not UTF-8.
 */
size_t text_decode(const char *text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length;

	*code = bytes[0];
	if (*code < 0x80)
		return 1;
	if (*code < 0xc0 || *code > 0xf4)
		return 0;
	length = 2 + (*code >= 0xe0) + (*code >= 0xf0);
	*code &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	if (*code < least[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

/* What a terminal acts on, and what breaks lines or changes their direction. */
bool text_is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static char *escape(const char *text, bool for_terminal)
{
	char *safe = must(malloc(4 * strlen(text) + 1)), *end = safe;

	while (*text) {
		uint32_t code;
		size_t length = text_decode(text, &code);

		if (!length || text_is_control(code) ||
		    (for_terminal ? wcwidth(code) < 0 : !!skip_prefix(text, "\\x"))) {
			end += sprintf(end, "\\x%02x", (unsigned char)*text++);
			continue;
		}
		end = mempcpy(end, text, length);
		text += length;
	}
	*end = '\0';
	return safe;
}

/*
 * Valid UTF-8 on one line: control characters and stray bytes become \xNN. So
 * does a backslash before an x, which keeps different texts different, and the
 * first character of a text that reads like the name of the row for excess events.
 */
char *text_escaped(const char *text)
{
	if (!strcmp(text, TEXT_OTHER))
		return must_format("\\x%02x%s", *text, text + 1);
	return escape(text, false);
}

/* For a terminal: escapes also what the locale cannot show, but nothing twice. */
char *text_printable(const char *text)
{
	return escape(text, true);
}

/* How many bytes of @text fit into *@width columns; *@width becomes what they take. */
static size_t measure(const char *text, size_t *width)
{
	size_t bytes = 0, used = 0;

	while (text[bytes]) {
		uint32_t code;
		size_t length = text_decode(text + bytes, &code) ?: 1;
		size_t columns = code < 0x80 ? 1 : abs(wcwidth(code));

		if (used + columns > *width)
			break;
		used += columns;
		bytes += length;
	}
	*width = used;
	return bytes;
}

size_t text_width(const char *printable)
{
	size_t width = SIZE_MAX;

	measure(printable, &width);
	return width;
}

/* At most @width columns, at least 1; a '~' at the end says that there was more. */
char *text_fitted(const char *printable, size_t width)
{
	if (text_width(printable) <= width)
		return must_copy(printable);
	width--;
	return must_format("%.*s~", (int)measure(printable, &width), printable);
}
