/* SPDX-License-Identifier: GPL-2.0 */
/* Strings, and printing. The kernel's classes of characters are the same in every locale. */
#ifndef _HIST_USER_TEXT_H
#define _HIST_USER_TEXT_H

#include <ctype.h>

#include "numbers.h"

#define KSYM_SYMBOL_LEN 640

/* The program defines these two. They fill at most KSYM_SYMBOL_LEN bytes. */
int sprint_symbol(char *buffer, unsigned long address);
int sprint_symbol_no_offset(char *buffer, unsigned long address);

struct seq_file {
	FILE *stream;
};

/* These two also know %pS and %ps. */
__printf(2, 3) void seq_printf(struct seq_file *m, const char *format, ...);
__printf(3, 4) int kernel_snprintf(char *buffer, size_t size, const char *format, ...);

#undef snprintf
#define snprintf			kernel_snprintf
#define scnprintf(to, size, ...)	min_t(size_t, snprintf(to, size, __VA_ARGS__), (size) - 1)
#define seq_puts(m, text)		fputs_unlocked(text, (m)->stream)
#define seq_putc(m, byte)		putc_unlocked(byte, (m)->stream)
#define seq_put_decimal_ull(m, text, n)	fprintf((m)->stream, "%s%llu", text, (u64)(n))
#define seq_write(m, bytes, length)	fwrite_unlocked(bytes, 1, length, (m)->stream)

#define str_true_false(truth)		((truth) ? "true" : "false")

static inline bool kernel_isspace(unsigned char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool kernel_isalpha(unsigned char c)
{
	return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static inline bool kernel_isalnum(unsigned char c)
{
	return kernel_isalpha(c) || isdigit(c);
}

#undef isspace
#undef isalpha
#undef isalnum
#define isspace	kernel_isspace
#define isalpha	kernel_isalpha
#define isalnum	kernel_isalnum

static inline bool strstarts(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

static inline void memset64(u64 *words, u64 value, size_t count)
{
	while (count--)
		*words++ = value;
}

char *skip_spaces(const char *text);
char *strim(char *text);
ssize_t strscpy(char *to, const char *from, size_t size);
size_t str_has_prefix(const char *text, const char *start);
int match_string(const char *const *choices, size_t count, const char *text);
int kstrtoull(const char *text, unsigned int base, u64 *number);
int kstrtouint(const char *text, unsigned int base, unsigned int *number);

#define kstrtou64 kstrtoull

#endif /* _HIST_USER_TEXT_H */
