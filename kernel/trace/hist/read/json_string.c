// SPDX-License-Identifier: GPL-2.0
/* Escapes text for JSON. The kernel's UTF-8 decoder is part of NLS, which may be absent. */
#include <linux/seq_file.h>

#include "json_string.h"

/* Gives the length of the well-formed sequence of two bytes or more at @bytes, or 0. */
static unsigned int sequence_length(const u8 *bytes)
{
	static const u32 least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	unsigned int length = *bytes >= 0xf0 ? 4 : *bytes >= 0xe0 ? 3 : 2;
	u32 point = *bytes & (0x7f >> length);

	if (*bytes < 0xc0 || *bytes >= 0xf8)
		return 0;
	for (unsigned int i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		point = point << 6 | (bytes[i] & 0x3f);
	}
	if (point < least[length] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
		return 0;
	return length;
}

static bool is_plain(u8 byte)
{
	return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

/**
 * hist_json_escape - print text as it must stand between quotes
 * @m: where to
 * @text: any bytes. Each that is not part of UTF-8 becomes U+FFFD.
 */
void hist_json_escape(struct seq_file *m, const char *text)
{
	const u8 *bytes = (const u8 *)text;

	while (*bytes) {
		unsigned int length = *bytes < 0x80 ? 1 : sequence_length(bytes);

		/* Most text needs no escape, and is written in one piece. */
		while (is_plain(*bytes) && is_plain(bytes[length]))
			length++;
		if (!length)
			seq_puts(m, "\\ufffd");
		else if (*bytes < ' ' || *bytes == 0x7f)
			seq_printf(m, "\\u%04x", *bytes);
		else if (*bytes == 0xc2 && bytes[1] < 0xa0)
			seq_printf(m, "\\u%04x", bytes[1]);
		else if (*bytes == '"' || *bytes == '\\')
			seq_printf(m, "\\%c", *bytes);
		else
			seq_write(m, bytes, length);
		bytes += length ?: 1;
	}
}
