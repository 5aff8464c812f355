// SPDX-License-Identifier: GPL-2.0
/* Adds the kernel's %pS and %ps to the C library's printf(). */

/* Prints the conversion at the start of @format, and returns what follows it. */
static const char *print_one(FILE *stream, const char *format, va_list *args)
{
	size_t length = 1 + strspn(format + 1, "-0123456789.l");
	char spec[32] = "", symbol[KSYM_SYMBOL_LEN], kind = format[length];

	memcpy(spec, format, min(length + 1, sizeof(spec) - 1));
	if (kind == 'p') {
		bool has_offset = format[++length] == 'S';

		(has_offset ? sprint_symbol : sprint_symbol_no_offset)(symbol, va_arg(*args, long));
		*strchr(spec, 'p') = 's';
		fprintf(stream, spec, symbol);
	} else if (kind == 's') {
		const char *text = va_arg(*args, const char *);

		fprintf(stream, spec, text);
	} else if (strstr(spec, "ll")) {
		fprintf(stream, spec, va_arg(*args, u64));
	} else {
		int number = va_arg(*args, int);

		fprintf(stream, spec, number);
	}
	return format + length + 1;
}

/* Beside a symbol, a format may have only strings, ints and u64s, and no "*". */
static void print(FILE *stream, const char *format, va_list *args)
{
	while (*format) {
		if (*format == '%')
			format = print_one(stream, format, args);
		else
			fputc(*format++, stream);
	}
}

static bool has_symbol(const char *format)
{
	while ((format = strchr(format, '%'))) {
		format += 1 + strspn(format + 1, "-0123456789");
		if (*format == 'p')
			return true;
	}
	return false;
}

void seq_printf(struct seq_file *m, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (has_symbol(format))
		print(m->stream, format, &args);
	else
		vfprintf(m->stream, format, args);
	va_end(args);
}

int kernel_snprintf(char *buffer, size_t size, const char *format, ...)
{
	FILE *stream = has_symbol(format) ? fmemopen(buffer, size, "w") : NULL;
	va_list args;
	int length;

	va_start(args, format);
	if (stream) {
		print(stream, format, &args);
		fclose(stream);
		length = strlen(buffer);
	} else {
		length = vsnprintf(buffer, size, format, args);
	}
	va_end(args);
	return length;
}
