/* SPDX-License-Identifier: GPL-2.0 */
/* Strings, and printing. A symbol prints as its address and an 'S' or 's'. */
#ifndef SHIM_TEXT_H
#define SHIM_TEXT_H

#define KSYM_SYMBOL_LEN 64

struct seq_file {
	FILE *stream;
};

#define seq_printf(m, ...)		fprintf((m)->stream, __VA_ARGS__)
#define seq_puts(m, text)		fputs(text, (m)->stream)
#define seq_putc(m, byte)		fputc(byte, (m)->stream)
#define seq_put_decimal_ull(m, text, n)	fprintf((m)->stream, "%s%llu", text, n)
#define seq_write(m, bytes, length)	fwrite(bytes, 1, length, (m)->stream)

#define str_true_false(truth)		((truth) ? "true" : "false")

size_t str_has_prefix(const char *text, const char *start);
int match_string(const char *const *choices, size_t count, const char *text);
int kstrtoull(const char *text, unsigned int base, u64 *number);
int kstrtouint(const char *text, unsigned int base, unsigned int *number);

#endif /* SHIM_TEXT_H */
